package mazesolve

import (
	"testing"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
)

// looseMaze lays short rays from each cell that is still free, in reading order, and pre-fills a few arrows.
func looseMaze(random *rng.Stream, side int) maze.Grid {
	laid, puzzle := maze.NewGrid(side, side), maze.NewGrid(side, side)
	for i := range laid.Cells {
		if laid.Cells[i] != maze.Empty {
			if random.Below(50) == 0 {
				puzzle.Cells[i] = laid.Cells[i]
			}
			continue
		}
		total := 0
		for _, d := range []maze.Direction{maze.Right, maze.DownRight, maze.Down, maze.DownLeft} {
			rows, columns := d.Step()
			row, column := i/side+rows, i%side+columns
			for left := random.Below(7); left > 0 && row < side && column >= 0 && column < side && laid.At(row, column) == maze.Empty; left-- {
				laid.Cells[row*side+column] = maze.Arrow(d)
				row, column, total = row+rows, column+columns, total+1
			}
		}
		puzzle.Cells[i] = maze.Number(total)
	}
	return puzzle
}

func TestRepairFindsSolutions(t *testing.T) {
	random := rng.New(1)
	for side := 4; side <= 20; side++ {
		puzzle := looseMaze(&random, side)
		var b mazelogic.Board
		if !b.Load(puzzle) || !b.Propagate() {
			t.Fatalf("no solution of\n%s", puzzle)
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
	puzzle := looseMaze(&random, 20)
	puzzle.Cells[0] = maze.Number(puzzle.Cells[0].Value() + 1)
	var b mazelogic.Board
	if !b.Load(puzzle) || !b.Propagate() || newRepair(&b, 1).run(t.Context(), 10_000) {
		t.Error("propagation settles the maze, or local search solves it")
	}
}
