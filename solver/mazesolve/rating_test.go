package mazesolve_test

import (
	"testing"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

// ratingOf also wants the same rating in every orientation.
func ratingOf(t *testing.T, puzzle maze.Grid) (rating float64) {
	t.Helper()
	var rater mazesolve.Rater
	solution := solve(t, puzzle, mazesolve.Options{}).Solution
	for turn := range mazelogic.Symmetries {
		got, err := rater.Rate(t.Context(), turn.Apply(puzzle), turn.Apply(solution))
		if err != nil || turn > 0 && got != rating {
			t.Fatalf("symmetry %d: %v, not %v: %v", turn, got, rating, err)
		}
		rating = got
	}
	return rating
}

func TestRatings(t *testing.T) {
	for _, c := range []struct {
		puzzle maze.Grid
		want   float64
	}{
		{parse(t, "2 → →"), 0},
		{parse(t, "2 x x"), 2}, // one round of 3 deductions in 2 open cells: log2(1 + 3 + 0)
		{hardExample(t), 18},
	} {
		if got := ratingOf(t, c.puzzle); got != c.want {
			t.Errorf("%v, want %v, for\n%s", got, c.want, c.puzzle)
		}
	}
}

func TestExtremeReferencesRateAboveHardOnesOfTheirSize(t *testing.T) {
	highest := map[int]float64{}
	for _, ref := range readReferences(t, "hard.jsonl") {
		if ref.Family == "unique_hardened" && ref.Maze.Width == ref.Maze.Height {
			highest[ref.Maze.Width] = max(highest[ref.Maze.Width], ratingOf(t, ref.Maze))
		}
	}
	for i, ref := range readReferences(t, "extreme.jsonl") {
		if got := ratingOf(t, ref.Maze); got <= highest[ref.Maze.Width] {
			t.Errorf("line %d: %v, and a hard maze has %v", i+1, got, highest[ref.Maze.Width])
		}
	}
}

func TestOnlyARightAndSingleSolutionIsRated(t *testing.T) {
	for _, answer := range []string{"1 →/← 1", "1 →/↓ 1"} {
		if _, err := new(mazesolve.Rater).Rate(t.Context(), parse(t, "1 x/x 1"), parse(t, answer)); err == nil {
			t.Errorf("%s was rated", answer)
		}
	}
}
