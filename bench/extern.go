package bench

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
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
		Name: "wumpus/sp/python-random", Unit: "games", Size: 20_000, Digest: "", Target: 10_000, Parallel: true,
		Prepare: func() (Run, error) { return playPythonRandom, nil },
	})
}

// playPythonRandom does all that a user's run does, so starting Python is timed too.
func playPythonRandom(ctx context.Context, size uint64, workers int) (Work, error) {
	dir, err := os.MkdirTemp("", "playout-bench-")
	if err != nil {
		return Work{}, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "bot.py")
	if err := os.WriteFile(file, pythonRandom, 0o600); err != nil {
		return Work{}, err
	}
	run, err := Games(func() (sim.Arena, error) {
		settings := wumpus.Standard(wumpus.SP, 1)
		game, err := wumpus.New(settings)
		if err != nil {
			return nil, err
		}
		bot, err := extern.Open(ctx, game, file, extern.Options{Settings: settings, MoveTimeout: time.Minute})
		if errors.Is(err, exec.ErrNotFound) {
			return nil, fmt.Errorf("it needs python3: %w", exec.ErrNotFound)
		} else if err != nil {
			return nil, err
		}
		return sim.NewArena(game, bot)
	})()
	if err != nil {
		return Work{}, err
	}
	return run(ctx, size, workers)
}
