package mazesolve

import (
	"context"
	"errors"

	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazetrace"
)

// A Step is one sentence of a trace, in English. Rows and columns count from 1. Trace gives the steps as data.
type Step struct {
	// Rule is a mazetrace.Rule. A supposition has the rule probe or search, and its steps follow it.
	Rule string `json:"rule"`
	Text string `json:"text"`
}

// explain tells the sentences of a solved maze's trace, as far as that goes.
func explain(ctx context.Context, puzzle maze.Grid, result *Result, tell func(Step)) error {
	steps, err := Trace(ctx, puzzle, TraceOptions{Solved: result})
	mazetrace.Narrate(puzzle, steps, mazetrace.English)
	for line := range mazetrace.Lines(steps) {
		tell(Step{string(line.Rule), line.Text})
	}
	if errors.Is(err, ErrTraceTooLong) || errors.Is(err, mazetrace.ErrIncomplete) {
		tell(Step{string(mazetrace.Search), "The trace stops here, with cells still open."})
		return nil
	}
	return err
}
