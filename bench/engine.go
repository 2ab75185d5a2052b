package bench

import (
	"context"
	_ "embed"
	"os/exec"
	"strconv"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/sim"
)

//go:embed noughts.py
var noughts []byte

// The target is half the rate of the plain loop. Both workloads count the start of Python.
func init() {
	register(
		Workload{
			Name: "engine/noughts/python-random", Unit: "games", Size: 20_000, Digest: "2c5e4814d8787f14", Target: 7000, Parallel: true,
			Prepare: withNoughts(playNoughts),
		},
		Workload{Name: "engine/noughts/python-plain-loop", Unit: "games", Size: 20_000, Digest: "0000000000002db6", Prepare: withNoughts(loopNoughts)},
	)
}

func withNoughts(play func(ctx context.Context, file string, size uint64, workers int) (Work, error)) func() (Run, error) {
	run := func(ctx context.Context, size uint64, workers int) (Work, error) {
		return withFile("noughts.py", noughts, func(file string) (Work, error) { return play(ctx, file, size, workers) })
	}
	return func() (Run, error) { return run, nil }
}

func playNoughts(ctx context.Context, file string, size uint64, workers int) (Work, error) {
	run, err := Games(func() (sim.Arena, error) {
		program, err := engine.Open(ctx, file, engine.Options{})
		if err != nil {
			return nil, err
		}
		return sim.NewArena(program.NewGame(), engine.Random(), engine.Random())
	})()
	if err != nil {
		return Work{}, err
	}
	return run(ctx, size, workers)
}

// loopNoughts has the first seat's wins for its digest.
func loopNoughts(ctx context.Context, file string, size uint64, _ int) (Work, error) {
	python, err := extern.FindPython(ctx)
	if err != nil {
		return Work{}, err
	}
	out, err := exec.CommandContext(ctx, python, file, strconv.FormatUint(size, 10)).Output()
	if err != nil {
		return Work{}, err
	}
	wins, err := strconv.ParseUint(string(out), 10, 64)
	return Work{float64(size), sim.Digest(wins)}, err
}
