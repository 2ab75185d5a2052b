// Package enginefuzz tests an engine in another process with random games, alone or against a second one.
//
// Games are played in blocks, each in a new process. So what a process has played before a game does not depend on the
// number of workers, and a bug that needs those earlier games can be repeated.
package enginefuzz

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/sim"
)

// DefaultGames is how many games a run plays unless it is told.
const DefaultGames = 500

const blockSize = 100

// A Subject is an engine to test, and perhaps another that must play the same games.
type Subject struct {
	Engine, Against *engine.Program
}

// Open starts the engines that two texts name. The second may be empty.
func Open(ctx context.Context, game, against string, limits engine.Limits) (s Subject, err error) {
	options := engine.Options{Limits: limits, Fuzz: true}
	if s.Engine, err = engine.Open(ctx, game, options); err != nil || against == "" {
		return s, err
	}
	if s.Against, err = engine.Open(ctx, against, options); err == nil && s.Against.Seats != s.Engine.Seats {
		err = errors.New("the two engines have different numbers of seats")
	}
	return s, err
}

// Unchecked tells which checks the engine gives no means for.
func (s Subject) Unchecked() (list []string) {
	e := s.Engine
	if !e.Knows("check") {
		list = append(list, "invariants, since it has no check")
	}
	if !e.Knows("copy") {
		list = append(list, "copies and leaks, since it has no copy")
	} else if !e.Knows("resample") && (e.Hidden == nil || *e.Hidden) {
		list = append(list, "leaks of hidden state, since it has no resample")
	}
	return list
}

// A Report is what some games showed.
type Report struct {
	Passed uint64
	Lines  map[string]engine.Coverage // of Python engines, by file
}

// Merge adds other games.
func (r *Report) Merge(other *Report) {
	r.Passed += other.Passed
	for file, lines := range other.Lines {
		if known, ok := r.Lines[file]; ok {
			lines.Missed = slices.DeleteFunc(known.Missed, func(line int) bool { return !slices.Contains(lines.Missed, line) })
		}
		r.Lines[file] = lines
	}
}

// Run plays random games, or the default number for 0. If one fails, the error is a *Failure: the first in order, shrunk.
func (s Subject) Run(ctx context.Context, seed, games uint64, workers int) (*Report, error) {
	task := blockTask{s, seed, cmp.Or(games, DefaultGames)}
	runner := sim.NewRunner(task, workers)
	defer runner.Close()
	at, err := runner.Run(ctx, sim.Plan[*Report]{End: (task.games + blockSize - 1) / blockSize})
	if failure, ok := errors.AsType[*Failure](err); ok {
		return &Report{Passed: failure.Trial}, s.diagnose(ctx, failure)
	}
	return at.Tally, err
}

// A blockTask has no state, so it is its own worker.
type blockTask struct {
	Subject
	seed, games uint64
}

func (t blockTask) NewTally() *Report                       { return &Report{Lines: map[string]engine.Coverage{}} }
func (t blockTask) NewWorker() (sim.Worker[*Report], error) { return t, nil }
func (t blockTask) Close() error                            { return nil }

func (t blockTask) Work(ctx context.Context, first, end uint64, report *Report) error {
	for block := first; block < end; block++ {
		if err := t.playBlock(ctx, t.seed, block*blockSize, min((block+1)*blockSize, t.games), report); err != nil {
			return err
		}
	}
	return nil
}

// playBlock checks some games in one process. A second process then plays them in the opposite order.
func (s Subject) playBlock(ctx context.Context, seed, first, end uint64, report *Report) error {
	t := s.newTester(ctx)
	defer t.close()
	var played []*record
	for trial := first; trial < end; trial++ {
		game, err := t.try(Case{Seed: seed, Trial: trial})
		if err != nil {
			return err
		}
		played = append(played, game)
	}
	for _, process := range t.processes() {
		if process.IsPython {
			answers, err := process.Call(ctx, engine.Request{Op: "lines"})
			if err != nil {
				return err
			}
			report.Merge(&Report{Lines: answers[0].Lines})
		}
	}
	t.close()
	for _, game := range slices.Backward(played) {
		if err := t.repeat(game, "after other games, in another process"); err != nil {
			err = t.failure(game, err)
			if failure, ok := errors.AsType[*Failure](err); ok {
				failure.Block = &Block{first, end}
			}
			return err
		}
	}
	report.Passed += end - first
	return nil
}
