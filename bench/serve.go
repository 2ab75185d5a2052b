package bench

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"

	"github.com/playout/playout/catalog"
	battleshipgame "github.com/playout/playout/games/battleship"
	warriorgame "github.com/playout/playout/games/warrior"
	wumpusgame "github.com/playout/playout/games/wumpus"
	"github.com/playout/playout/internal/serve"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// These leave Python out. The targets count it, so they are in results/learning.md.
func init() {
	register(
		served("wumpus/sp/serve", wumpusgame.Game, 7, "345a8eb2b95466ab"),
		served("battleship/solo/serve", battleshipgame.Game, 100, "5807537f3b266137"),
		served("warrior/beginner-1/serve", warriorgame.Game, 35, "9906ce31757ce349"),
	)
}

// served steps a learner's environments of a game's default settings, with random actions below a number.
func served(name string, game catalog.Game, actions int, digest string) Workload {
	const envs, rounds = 1024, 251
	prepare := func() (Run, error) {
		random, drawn := rng.New(1), []byte(nil)
		for range envs * rounds {
			drawn = binary.LittleEndian.AppendUint32(drawn, uint32(random.Below(actions)))
		}
		return func(ctx context.Context, size uint64, _ int) (Work, error) {
			spec, err := game.Entry().Spec(ctx, nil)
			if err != nil {
				return Work{}, err
			}
			spec.Bots = nil
			batch, err := game.Entry().OpenBatch(ctx, spec, serve.Options{Envs: envs, Learners: 1})
			if err != nil {
				return Work{}, err
			}
			out, finals := make([]byte, batch.Description().Size), make([]byte, batch.Description().Size)
			commands, steps := bytes.Repeat([]byte{serve.StepAndRestart}, envs), uint64(0)
			for ; steps < size && err == nil && ctx.Err() == nil; steps += envs {
				_, err = batch.Step(ctx, commands, drawn[steps%(envs*rounds)*4:][:envs*4], out, finals)
			}
			var last textDigest
			_, _ = last.Write(out)
			return Work{float64(steps), sim.Digest(last)}, errors.Join(err, ctx.Err(), batch.Close())
		}, nil
	}
	return Workload{Name: name, Unit: "steps", Size: 1000 * envs, Digest: digest, Prepare: prepare}
}
