package mazesolve_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
	"github.com/playout/playout/solver/mazetrace"
)

func ExampleTrace() {
	puzzle, _ := maze.Parse([]byte(". 2 . . 1"))
	steps, _ := mazesolve.Trace(context.Background(), puzzle, mazesolve.TraceOptions{})
	mazetrace.Narrate(puzzle, steps, mazetrace.English)
	fmt.Print(mazetrace.Text(steps))
	proof, err := mazetrace.Check(puzzle, steps)
	fmt.Println(proof.Solution, proof.Unique, err)
	// Output:
	// Only the ← ray of the 2 at row 1, column 2 can reach row 1, column 1, so it has at least 1 arrow.
	// Only the → ray of the 2 at row 1, column 2 can reach row 1, column 3, so it has at least 1 arrow.
	// The other rays of the 1 at row 1, column 5 cannot make up the total, so its ← ray has at least 1 arrow.
	// ← 2 → ← 1 true <nil>
}

func TestEveryReferenceTraceReplays(t *testing.T) {
	for i, ref := range slices.Concat(readReferences(t, "hard.jsonl"), readReferences(t, "extreme.jsonl"), readReferences(t, "synlogic-sample.jsonl")) {
		if testing.Short() && len(ref.Maze.Cells) > 400 {
			continue
		}
		result := solve(t, ref.Maze, mazesolve.Options{})
		steps, err := mazesolve.Trace(t.Context(), ref.Maze, mazesolve.TraceOptions{Solved: &result})
		proof, checkErr := mazetrace.Check(ref.Maze, steps)
		if err != nil || checkErr != nil || !proof.Solution.Equal(result.Solution) || proof.Unique != (result.Status == mazesolve.Unique) {
			t.Errorf("maze %d is %s, but its trace shows unique: %t (%v, %v)", i+1, result.Status, proof.Unique, err, checkErr)
		}
	}
}

func TestATraceThatStopsEarlyIsStillSound(t *testing.T) {
	puzzle, other := hardExample(t), parse(t, "1 →/← 1")
	for name, c := range map[string]struct {
		options mazesolve.TraceOptions
		want    error
	}{
		"short limit":  {mazesolve.TraceOptions{MaxSteps: 5}, mazesolve.ErrTraceTooLong},
		"longer limit": {mazesolve.TraceOptions{MaxSteps: 200}, mazesolve.ErrTraceTooLong},
		"unknown":      {mazesolve.TraceOptions{Solved: &mazesolve.Result{Status: mazesolve.Unknown}}, mazetrace.ErrIncomplete},
	} {
		steps, err := mazesolve.Trace(t.Context(), puzzle, c.options)
		_, checkErr := mazetrace.Check(puzzle, steps)
		if count := mazetrace.Count(steps); !errors.Is(err, c.want) || !errors.Is(checkErr, mazetrace.ErrIncomplete) || count == 0 || c.options.MaxSteps > 0 && count > c.options.MaxSteps {
			t.Errorf("%s: %d steps, %v, %v", name, count, err, checkErr)
		}
	}
	for _, lie := range []mazesolve.Result{{Status: mazesolve.Unique, Solution: other}, {Status: mazesolve.Unsatisfiable}, {Status: mazesolve.Unique}} {
		if _, err := mazesolve.Trace(t.Context(), parse(t, "1 x/x 1"), mazesolve.TraceOptions{Solved: &lie}); err == nil {
			t.Errorf("a maze with two solutions was traced as %+v", lie)
		}
	}
}

func TestNextStepsLeadToTheSolution(t *testing.T) {
	for _, grid := range []maze.Grid{hardExample(t), parse(t, "1 x/x 1"), parse(t, "3 x x → x 1")} {
		result := solve(t, grid, mazesolve.Options{})
		for !grid.Equal(result.Solution) {
			steps, err := mazesolve.NextSteps(t.Context(), grid, mazesolve.TraceOptions{Solved: &result})
			if _, checkErr := mazetrace.Check(grid, steps); err != nil || checkErr != nil && !errors.Is(checkErr, mazetrace.ErrIncomplete) {
				t.Fatalf("%v, %v in\n%s", err, checkErr, grid)
			}
			if len(steps) == 0 || len(steps[len(steps)-1].Cells) == 0 {
				t.Fatalf("%d steps fill nothing in\n%s", len(steps), grid)
			}
			for _, cell := range steps[len(steps)-1].Cells {
				i := (cell.Row-1)*grid.Width + cell.Column - 1
				if grid.Cells[i] != maze.Empty || result.Solution.Cells[i].String() != cell.Arrow {
					t.Fatalf("%+v is wrong or no news in\n%s", cell, grid)
				}
				grid.Cells[i] = result.Solution.Cells[i]
			}
		}
		if steps, err := mazesolve.NextSteps(t.Context(), grid, mazesolve.TraceOptions{}); len(steps) > 0 || err != nil {
			t.Errorf("a solved grid has %d steps, %v", len(steps), err)
		}
	}
}
