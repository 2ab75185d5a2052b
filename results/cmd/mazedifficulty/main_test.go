package main

import (
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
)

func TestLimitedSolversSolveOnlyWhatHasASolution(t *testing.T) {
	random := rng.New(1)
	for text, want := range map[string]bool{"3 . .\n. . .\n. . 4": true, ". 2 . . 1": true, ". . 1 1 . . 2": false} {
		puzzle, _ := maze.Parse([]byte(text))
		for _, solver := range limitedSolvers {
			if solver.solves(puzzle, &random) != want && (solver.name != "guesser" || puzzle.Height == 1) {
				t.Errorf("the %s is wrong about\n%s", solver.name, puzzle)
			}
		}
	}
}

func TestAreaUnderCurve(t *testing.T) {
	failed, solved := []bool{true}, []bool{false}
	samples := []sample{{rating: 3, failed: failed}, {rating: 2, failed: failed}, {rating: 2, failed: solved}, {rating: 1, failed: solved}}
	if got := areaUnderCurve(samples, 0, func(s sample) float64 { return s.rating }, func(_, _ sample) bool { return true }); got != 3.5/4 {
		t.Error(got)
	}
}
