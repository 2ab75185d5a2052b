package mazesolve

import (
	"context"
	"errors"
	"math"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/sat"
)

// A Rater measures how much reasoning mazes need. The zero Rater is ready. It keeps its memory from one maze to the
// next, and belongs to one goroutine.
type Rater struct {
	board       mazelogic.Board
	matching    mazelogic.Matching
	refutations []mazelogic.Bound
}

// Rate returns the difficulty of a maze with one solution, to one decimal: the logarithm of the work of solving it, so
// that each point doubles the work. It is the same on every machine, and however the maze is turned or mirrored.
//
// The maze is solved in rounds, each of which makes every deduction of the simplest kind that has any. A round costs
// its depth, times the sum of the deductions made and the open cells that there are to each of them.
func (r *Rater) Rate(ctx context.Context, puzzle, solution maze.Grid) (float64, error) {
	if err := puzzle.Validate(); err != nil {
		return 0, err
	}
	if verdict := maze.Check(puzzle, solution); !verdict.Correct() {
		return 0, errors.New("the solution is wrong: " + verdict.Reason)
	}
	// The rounds are the same in any orientation, but a search is not.
	turn := mazelogic.Canonical(puzzle)
	work, err := r.work(ctx, turn.Apply(puzzle), turn.Apply(solution))
	if err != nil {
		return 0, err
	}
	return float64((10*mazelogic.Log2(1+work)+mazelogic.Bit/2)/mazelogic.Bit) / 10, nil
}

func (r *Rater) work(ctx context.Context, puzzle, solution maze.Grid) (work uint64, _ error) {
	// With a solution, no deduction meets a contradiction.
	r.board.Load(puzzle)
	r.matching.Start(&r.board, &solution)
	for r.board.Open() > 0 && ctx.Err() == nil {
		open := r.board.Open()
		count, depth := r.round(ctx, &solution)
		if count == 0 {
			rest, err := r.search(ctx, solution)
			return work + rest, err
		}
		work += uint64(depth) * uint64(count+open/count)
	}
	return work, ctx.Err()
}

// round makes the deductions of the simplest kind that has any. The depth is that of the shallowest.
func (r *Rater) round(ctx context.Context, solution *maze.Grid) (count, depth int) {
	const probeDepth = 4 // for each round of a chain, since the supposition must be found and taken back too
	b := &r.board
	if count, _ = b.Round(); count > 0 {
		return count, 1
	}
	depth = math.MaxInt
	if r.refutations = b.Refutations(ctx, solution, r.refutations[:0]); len(r.refutations) > 0 {
		for _, x := range r.refutations {
			depth = b.RoundsToFail(x, depth)
		}
		for _, x := range r.refutations {
			b.Impose(x.Not())
		}
		return len(r.refutations), probeDepth * (1 + depth)
	}
	for _, g := range r.matching.FindGroups() {
		if g.Tight() {
			count, depth = count+1, min(depth, g.Options*g.Options/4)
		}
	}
	r.matching.Cut(nil)
	return count, depth
}

// search returns the work of the cases that are left: each one that fails costs a look at every open cell.
func (r *Rater) search(ctx context.Context, solution maze.Grid) (work uint64, err error) {
	const (
		maxConflicts = 100_000
		searchDepth  = 32
	)
	open := r.board.Open()
	solver, theory := newSolver(&r.board, &r.matching)
	solver.Budget = maxConflicts
	theory.encoding.prefer(solver, solution)
	theory.encoding.forbid(solution)
	outcome, err := solver.Solve(ctx)
	if outcome == sat.Satisfiable {
		err = errors.New("the maze has several solutions, and so no rating")
	}
	return searchDepth * uint64(open) * uint64(1+solver.Conflicts()), err
}
