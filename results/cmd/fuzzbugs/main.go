// Command fuzzbugs plants bugs in the example engines, and writes a page on how many games fuzzing needs to catch each.
// It runs in the top folder of the checkout.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/playout/playout/fuzz"
	"github.com/playout/playout/internal/enginefuzz"
	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/internal/textio"
)

const (
	seeds    = 3
	maxGames = 5000
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: fuzzbugs PAGE")
	}
	page, err := measure(context.Background())
	if err == nil {
		err = textio.WriteBytes(os.Args[1], []byte(page))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context) (string, error) {
	dir, err := os.MkdirTemp("", "fuzzbugs-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	page := fmt.Sprintf("# Planted bugs\n\nMade by `make results-fuzz`. Each bug is one change to an example engine; the list is in\n"+
		"[bugs.go](cmd/fuzzbugs/bugs.go). The figures are over `playout fuzz` with seeds 1 to %d, whose default is %d games: the games up to\n"+
		"and including the first that failed, and that game's steps once shrunk. A hang and a game without an end are not shrunk.\n"+
		"`game.py` is the Liar's Dice of `playout game new`.\n\n"+
		"| bug | engine | `--against` | games, median | games, most | steps, median |\n|---|---|---|---|---|---|\n", seeds, enginefuzz.DefaultGames)
	for _, b := range bugs {
		game, err := b.plant(".", dir)
		if err != nil {
			return "", err
		}
		var games, steps []int
		for seed := range uint64(seeds) {
			caught, err := b.hunt(ctx, ".", game, seed+1, maxGames)
			if err != nil || caught == nil {
				return "", errors.Join(fmt.Errorf("%s: not caught with seed %d", b.name, seed+1), err)
			}
			games, steps = append(games, caught.games), append(steps, caught.steps)
		}
		slices.Sort(games)
		slices.Sort(steps)
		against := ""
		if b.against != "" {
			against = "`" + filepath.Base(b.against) + "`"
		}
		page += fmt.Sprintf("| %s | `%s` | %s | %d | %d | %d |\n", b.name, filepath.Base(b.file), against, games[seeds/2], games[seeds-1], steps[seeds/2])
	}
	return page, nil
}

// plant writes the example with the bug into a folder, and returns its text as a GAME.
func (b bug) plant(root, dir string) (string, error) {
	source, err := os.ReadFile(filepath.Join(root, b.file))
	if err != nil {
		return "", err
	}
	if b.right != "" && strings.Count(string(source), b.right) != 1 {
		return "", fmt.Errorf("%s must hold %q once", b.file, b.right)
	}
	file := filepath.Join(dir, filepath.Base(b.file))
	if err := os.WriteFile(file, []byte(strings.Replace(string(source), b.right, b.wrong, 1)), 0o600); err != nil {
		return "", err
	}
	switch b.example {
	case fastC:
		program := strings.TrimSuffix(file, ".c")
		if out, err := exec.Command("clang", "-o", program, file).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w\n%s", err, out)
		}
		return "exec:" + textio.ShellWord(program), nil
	case wumpus, battleship:
		return "exec:python3 " + textio.ShellWord(file), nil
	}
	return file, nil
}

// A catch is a failure, with the games that it took and the steps that it has once shrunk.
type catch struct {
	failure      error
	games, steps int
}

// hunt returns nil if every game passes.
func (b bug) hunt(ctx context.Context, root, game string, seed, games uint64) (*catch, error) {
	// A busy machine must not pass for a hang.
	limits := engine.Limits{Timeout: time.Minute, MaxSteps: 1200}
	if b.told == "hangs" {
		limits.Timeout = 2 * time.Second
	}
	suites := fuzz.Suites()
	if at := slices.IndexFunc(suites, func(s fuzz.Suite) bool { return s.Name == b.against+"/engine" }); at >= 0 {
		comparison, err := suites[at].Against(ctx, game, limits.Timeout)
		if err != nil {
			return nil, err
		}
		defer comparison.Close()
		passed, err := comparison.Run(ctx, fuzz.Options{Seed: seed, Trials: games, Workers: 1})
		if failure, ok := errors.AsType[*fuzz.Failure](err); ok {
			return &catch{failure, int(passed) + 1, len(failure.Steps)}, nil
		}
		return nil, err
	}
	against := b.against
	if against != "" {
		against = filepath.Join(root, against)
	}
	subject, err := enginefuzz.Open(ctx, game, against, limits)
	if err != nil {
		return nil, err
	}
	report, err := subject.Run(ctx, seed, games, 1)
	if failure, ok := errors.AsType[*enginefuzz.Failure](err); ok {
		return &catch{failure, int(report.Passed) + 1, failure.Step}, nil
	}
	return nil, err
}
