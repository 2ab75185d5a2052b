// Package mazesolve solves Arrow Mazes and counts their solutions.
//
// It tries four methods, from weak to strong: the sum of the numbers, propagation of named deductions, probing, and
// search on what those leave open, by a matching of cells to numbers and then a SAT solver. The weakest that settles a
// maze is its grade; a Rater gives a finer measure, and Trace the reasoning.
package mazesolve

import (
	"context"
	"errors"
	"math"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/sat"
)

// A Status says how many solutions a maze has.
type Status string

// The statuses. Unknown means that solving stopped before it could tell.
const (
	Unique        Status = "unique"
	Multiple      Status = "multiple"
	Unsatisfiable Status = "unsatisfiable"
	Unknown       Status = "unknown"
)

// A Method is a way to settle a maze: to find its one solution, or to show that it has none.
type Method string

// The methods, from weak to strong.
const (
	Total       Method = "total"       // the numbers do not add up to the count of the other cells
	Propagation Method = "propagation" // deductions about one cell or one number at a time
	Probing     Method = "probing"     // suppose one bound on a ray, propagate, and keep the opposite on a contradiction
	Search      Method = "search"      // whatever probing cannot settle: matching, SAT and local search
)

// Options change how a maze is solved. The zero value tells one solution from several, with no budget.
type Options struct {
	// MaxSolutions is where counting stops; 0 means 2. With 1, a maze that needs the SAT solver stays Unknown.
	MaxSolutions int
	// Budget is the most conflicts that the built-in SAT solver may meet; 0 means no limit.
	Budget int64
	// SAT, if set, is a new solver that counts the solutions, from the formula of the whole maze. The deductions
	// then only give Needs.
	SAT sat.Interface
	// Known, if set, is a solution. It counts as the first, and the search for others starts near it.
	Known *maze.Grid
	// Explain, if set, is told each sentence of the maze's Trace in turn.
	Explain func(Step)
	// NoMatching leaves the matching deduction out, so that Conflicts shows what clause learning needs by itself.
	NoMatching bool
}

// A Result is what solving found.
type Result struct {
	Status    Status
	Solutions int       // how many were found
	Exact     bool      // there are no more than that
	Solution  maze.Grid // the first; the zero Grid if there is none
	Needs     Method    // the weakest method that settles the maze; empty if Multiple or Unknown
	Conflicts int64     // met by the built-in SAT solver
}

// Solve solves a maze. When the context ends, it returns what it has found so far, with the context's error.
func Solve(ctx context.Context, puzzle maze.Grid, options Options) (Result, error) {
	if err := puzzle.Validate(); err != nil {
		return Result{Status: Unknown}, err
	}
	if options.Known != nil {
		if verdict := maze.Check(puzzle, *options.Known); !verdict.Correct() {
			return Result{Status: Unknown}, errors.New("the known solution is wrong: " + verdict.Reason)
		}
	}
	if options.MaxSolutions <= 0 {
		options.MaxSolutions = 2
	}
	s := solving{Options: options, puzzle: puzzle}
	err := s.run(ctx)
	switch r := &s.result; {
	case r.Solutions > 1:
		r.Status, r.Needs = Multiple, ""
	case !r.Exact:
		r.Status, r.Needs = Unknown, ""
	case r.Solutions == 1:
		r.Status = Unique
	default:
		r.Status = Unsatisfiable
	}
	if options.Explain != nil && err == nil {
		err = explain(ctx, puzzle, &s.result, options.Explain)
	}
	return s.result, err
}

// solving is the state of one call of Solve.
type solving struct {
	Options
	puzzle   maze.Grid
	board    mazelogic.Board
	matching mazelogic.Matching
	result   Result
}

func (s *solving) run(ctx context.Context) error {
	if numbers, others := s.puzzle.Totals(); numbers != others {
		s.result.Needs, s.result.Exact = Total, true
		return nil
	}
	possible := s.deduce(ctx)
	if err := ctx.Err(); err != nil {
		return err
	}
	if possible && s.board.Open() > 0 {
		s.result.Needs = Search
		possible = s.NoMatching || s.SAT != nil || s.match()
	}
	switch {
	case s.SAT != nil:
		return s.enumerate(ctx, s.SAT, encodeWhole(s.puzzle, s.SAT), s.puzzle)
	case possible && s.board.Open() > 0:
		return s.search(ctx)
	case possible:
		s.result.Solutions, s.result.Solution = 1, s.deduced()
	}
	s.result.Exact = true
	return nil
}

// deduce propagates and then, if need be, probes. It reports false on a contradiction.
func (s *solving) deduce(ctx context.Context) bool {
	b := &s.board
	s.result.Needs = Propagation
	possible := b.Load(s.puzzle) && b.Propagate()
	if possible && b.Open() > 0 {
		s.result.Needs = Probing
		_, possible = b.Probe(ctx, s.Known)
	}
	return possible
}

// match makes the matching deduction. It reports false on a contradiction.
func (s *solving) match() bool {
	s.matching.Start(&s.board, s.Known)
	return s.matching.Complete(s.board.Mark()) && s.matching.Deduce()
}

func (s *solving) newSolver() (*sat.Solver, *matchingTheory, *encoding) {
	solver, theory := newSolver(&s.board, &s.matching)
	if s.NoMatching {
		solver.Theory = nil
	}
	return solver, theory, theory.encoding
}

// deduced returns the maze with every arrow that the board knows.
func (s *solving) deduced() maze.Grid {
	g := s.puzzle.Clone()
	s.board.Fill(g)
	return g
}

// search counts the solutions of what deduction left open. While the SAT solver is slow to find a first one, local
// search takes turns with it.
func (s *solving) search(ctx context.Context) error {
	const (
		turns            = 10
		conflictsPerTurn = 2000
		triesPerOpenCell = 150
	)
	budget := s.Budget
	if budget <= 0 {
		budget = math.MaxInt64
	}
	base := s.deduced()
	solver, theory, e := s.newSolver()
	defer func() { s.result.Conflicts += solver.Conflicts() }()
	for turn := int64(1); turn <= turns && turn*conflictsPerTurn < budget && s.Known == nil; turn++ {
		solver.Budget = turn * conflictsPerTurn
		if outcome, err := solver.Solve(ctx); outcome != sat.Unknown || err != nil {
			break // enumerate gets the same again at once, from the saved phases
		}
		theory.release()
		if r := newRepair(&s.board, uint64(turn)); r.run(ctx, triesPerOpenCell*s.board.Open()) {
			solution := s.puzzle.Clone()
			r.fill(solution)
			if verdict := maze.Check(s.puzzle, solution); !verdict.Correct() {
				return errors.New("local search gave no solution: " + verdict.Reason)
			}
			// A new solver starts near this solution, where the old one would go back to its own troubles.
			s.Known, s.result.Conflicts = &solution, solver.Conflicts()
			solver, theory, e = s.newSolver()
		}
	}
	solver.Budget = budget - s.result.Conflicts
	if s.Known != nil {
		e.prefer(solver, *s.Known)
	}
	return s.enumerate(ctx, solver, e, base)
}

// enumerate counts solutions by ruling each out in turn. base holds the cells that the encoding leaves out.
func (s *solving) enumerate(ctx context.Context, solver sat.Interface, e *encoding, base maze.Grid) error {
	if s.Known != nil {
		s.result.Solutions, s.result.Solution = 1, s.Known.Clone()
		e.forbid(*s.Known)
	}
	for s.result.Solutions < s.MaxSolutions {
		outcome, err := solver.Solve(ctx)
		if outcome != sat.Satisfiable {
			s.result.Exact = outcome == sat.Unsatisfiable
			return err
		}
		solution := base.Clone()
		e.decode(solver, solution)
		if verdict := maze.Check(s.puzzle, solution); !verdict.Correct() {
			return errors.New("the SAT solver's model is not a solution: " + verdict.Reason)
		}
		if s.result.Solutions++; s.result.Solutions == 1 {
			s.result.Solution = solution
		}
		e.forbid(solution)
	}
	return nil
}
