package bench

import (
	"context"
	_ "embed"
	"time"

	"github.com/playout/playout/catalog"
	wumpusgame "github.com/playout/playout/games/wumpus"
	"github.com/playout/playout/sim"
)

//go:embed wumpus_random.py
var pythonRandom []byte

func init() {
	solo := func(source []byte, err error) func() (Run, error) {
		return func() (Run, error) { return playFile(wumpusgame.Game, nil, "bot.py", source, Games), err }
	}
	register(
		Workload{
			Name: "wumpus/sp/python-random", Unit: "games", Size: 20_000, Digest: "d7523ca81a447b49", Target: 10_000, Parallel: true,
			Prepare: solo(pythonRandom, nil),
		},
		Workload{
			Name: "wumpus/sp/python-cautious", Unit: "games", Size: 20_000, Digest: "d04304df05e2a088", Target: 10_000, Parallel: true,
			Prepare: solo(exampleBot("cautious.py")),
		},
		Workload{
			Name: "wumpus/sp/numpy-cautious", Unit: "games", Size: 400_000, Digest: "3e619f5dc6b40c6d", Target: 75_000, Parallel: true,
			Prepare: solo(exampleBot("cautious_numpy.py")),
		},
	)
}

// playFile does all that a user's run of a bot's file does, so starting its interpreter is timed too.
func playFile(game catalog.Game, flags []string, name string, source []byte,
	counted func(func() (sim.Arena, error)) func() (Run, error),
) Run {
	return func(ctx context.Context, size uint64, workers int) (Work, error) {
		return withFile(name, source, func(file string) (Work, error) {
			run, err := counted(func() (sim.Arena, error) {
				spec, err := game.Entry().Spec(ctx, flags, file)
				if err != nil {
					return nil, err
				}
				spec.MoveTimeout = time.Minute
				return game.Entry().Open(ctx, spec)
			})()
			if err != nil {
				return Work{}, err
			}
			return run(ctx, size, workers)
		})
	}
}
