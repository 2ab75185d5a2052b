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

const heading = `# Planted bugs

Made by ` + "`make results-fuzz`" + `, and held by the tests. Each bug is [one change](cmd/fuzzbugs/bugs.go) to an example engine; game.py is the
Liar's Dice that a new game starts from. The figures are for the default seed: the games up to and including the first that fails, of a
default 500, and that game's steps once it is shrunk. A hang is not shrunk, nor a game without an end, which is given up here after 1,200 steps.

| bug | engine | against | games | steps |
|---|---|---|---|---|
`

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
	page := heading
	for _, b := range bugs {
		game, err := b.plant(".", dir)
		if err != nil {
			return "", err
		}
		caught, err := b.hunt(ctx, ".", game, enginefuzz.DefaultGames)
		if err != nil || caught == nil {
			return "", errors.Join(fmt.Errorf("%s: it is not caught", b.name), err)
		}
		page += b.row(caught)
	}
	return page, nil
}

func (b bug) row(caught *catch) string {
	against := ""
	if b.against != "" {
		against = "`" + filepath.Base(b.against) + "`"
	}
	return fmt.Sprintf("| %s | `%s` | %s | %d | %d |\n", b.name, filepath.Base(b.file)+b.settings, against, caught.games, caught.steps)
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
	return file + b.settings, nil
}

// A catch is a failure, with the games that it took and the steps that it has once shrunk.
type catch struct {
	failure      error
	games, steps int
}

// hunt returns nil if every game passes.
func (b bug) hunt(ctx context.Context, root, game string, games uint64) (*catch, error) {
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
		passed, err := comparison.Run(ctx, fuzz.Options{Seed: 1, Trials: games, Workers: 1})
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
	report, err := subject.Run(ctx, 1, games, 1)
	if failure, ok := errors.AsType[*enginefuzz.Failure](err); ok {
		return &catch{failure, int(report.Passed) + 1, failure.Step}, nil
	}
	return nil, err
}
