package bench

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"time"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

//go:embed wumpus_random.py
var pythonRandom []byte

func init() {
	register(Workload{
		Name: "wumpus/sp/python-random", Unit: "games", Size: 20_000, Digest: "d7523ca81a447b49", Target: 10_000, Parallel: true,
		Prepare: func() (Run, error) { return playPythonRandom, nil },
	})
}

func playPythonRandom(ctx context.Context, size uint64, workers int) (Work, error) {
	settings := wumpus.Standard(wumpus.SP, 1)
	game, err := wumpus.New(settings)
	if err != nil {
		return Work{}, err
	}
	return playFile(game, settings, "bot.py", pythonRandom, Games)(ctx, size, workers)
}

// playFile does all that a user's run of a bot's file does, so starting its interpreter is timed too.
func playFile[O, A any](game *sim.Game[O, A], settings any, name string, source []byte,
	counted func(func() (sim.Arena, error)) func() (Run, error),
) Run {
	return func(ctx context.Context, size uint64, workers int) (Work, error) {
		dir, err := os.MkdirTemp("", "playout-bench-")
		if err != nil {
			return Work{}, err
		}
		defer os.RemoveAll(dir)
		file := filepath.Join(dir, name)
		if err := os.WriteFile(file, source, 0o600); err != nil {
			return Work{}, err
		}
		run, err := counted(func() (sim.Arena, error) {
			bot, err := extern.Open(ctx, game, file, extern.Options{Settings: settings, MoveTimeout: time.Minute})
			if err != nil {
				return nil, err
			}
			return sim.NewArena(game, bot)
		})()
		if err != nil {
			return Work{}, err
		}
		return run(ctx, size, workers)
	}
}
