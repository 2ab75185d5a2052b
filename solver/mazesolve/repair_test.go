package mazesolve

import (
	"testing"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
)

// looseMaze tiles a grid with 3x3 stars, and then moves units between the stars by turning some arrows round.
func looseMaze(random *rng.Stream, stars int) maze.Grid {
	side := 3 * stars
	puzzle := maze.NewGrid(side, side)
	for star := range stars * stars {
		puzzle.Cells[(star/stars*3+1)*side+star%stars*3+1] = maze.Number(8)
	}
	for i, cell := range puzzle.Cells {
		// The star on the right, or the one below, takes the nearest arrow of this one.
		if step := rng.Pick(random, []int{3, 3 * side}); cell.IsNumber() && i+step < len(puzzle.Cells) && (step > 3 || i%side+3 < side) {
			puzzle.Cells[i] = maze.Number(puzzle.Cells[i].Value() - 1)
			puzzle.Cells[i+step] = maze.Number(puzzle.Cells[i+step].Value() + 1)
		}
	}
	return puzzle
}

func TestRepairFindsSolutions(t *testing.T) {
	random := rng.New(1)
	for stars := 3; stars <= 10; stars++ {
		puzzle := looseMaze(&random, stars)
		var b mazelogic.Board
		if !b.Load(puzzle) || !b.Propagate() || b.Open() == 0 {
			t.Fatalf("propagation settles\n%s", puzzle)
		}
		r, solution := newRepair(&b, 1), puzzle.Clone()
		found := r.run(t.Context(), 200_000)
		if r.fill(solution); !found || !maze.Check(puzzle, solution).Correct() {
			t.Errorf("found: %t\n%s", found, solution)
		}
	}
}

func TestRepairClaimsNoSolutionWhereThereIsNone(t *testing.T) {
	random := rng.New(1)
	puzzle := looseMaze(&random, 6)
	middle := 7*puzzle.Width + 7
	puzzle.Cells[middle] = maze.Number(puzzle.Cells[middle].Value() + 1)
	var b mazelogic.Board
	if !b.Load(puzzle) || !b.Propagate() || newRepair(&b, 1).run(t.Context(), 10_000) {
		t.Error("propagation settles the maze, or local search solves it")
	}
}
