// Package mazesolve solves Arrow Mazes and counts their solutions.
//
// It tries four methods, from weak to strong: the sum of the numbers, propagation of named deductions, probing, and
// search with a SAT solver on what those leave open. The weakest that settles a maze is the measure of its difficulty.
package mazesolve

import (
	"context"
	"errors"
	"fmt"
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
	Search      Method = "search"      // SAT, helped to a first solution by local search
)

// Options change how a maze is solved. The zero value tells one solution from several, with no budget.
type Options struct {
	// MaxSolutions is where counting stops; 0 means 2. With 1, a maze that needs search stays Unknown.
	MaxSolutions int
	// Budget is the most conflicts that the built-in SAT solver may meet; 0 means no limit.
	Budget int64
	// SAT, if set, is a new solver that counts the solutions, from the formula of the whole maze. The deductions
	// then only give Needs.
	SAT sat.Interface
	// Known, if set, is a solution. It counts as the first, and the search for others starts near it.
	Known *maze.Grid
	// Explain, if set, is told each step in turn.
	Explain func(Step)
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
	return s.result, err
}

// solving is the state of one call of Solve.
type solving struct {
	Options
	puzzle maze.Grid
	board  mazelogic.Board
	result Result
}

func (s *solving) run(ctx context.Context) error {
	if numbers, others := s.puzzle.Totals(); numbers != others {
		s.result.Needs, s.result.Exact = Total, true
		s.say("total", fmt.Sprintf("The numbers add up to %d, but there are %d other cells to cover.", numbers, others))
		return nil
	}
	possible := s.deduce(ctx)
	if err := ctx.Err(); err != nil {
		return err
	}
	if possible && s.board.Open() > 0 {
		s.result.Needs = Search
		s.say("search", fmt.Sprintf("Deduction leaves %d cells open, for the SAT solver.", s.board.Open()))
	}
	switch {
	case s.SAT != nil:
		return s.enumerate(ctx, s.SAT, encodeWhole(s.puzzle, s.SAT), s.puzzle)
	case s.result.Needs == Search:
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
	if s.Explain != nil {
		b.Log = s.explain
	}
	s.result.Needs = Propagation
	possible := b.Load(s.puzzle) && b.Propagate()
	if possible && b.Open() > 0 {
		s.result.Needs = Probing
		_, possible = b.Probe(ctx, s.Known)
	}
	if !possible && s.Explain != nil {
		s.explain(b.Failure())
	}
	return possible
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
	solver := new(sat.Solver)
	defer func() { s.result.Conflicts += solver.Conflicts() }()
	e := encode(&s.board, solver)
	for turn := int64(1); turn <= turns && turn*conflictsPerTurn < budget && s.Known == nil; turn++ {
		solver.Budget = turn * conflictsPerTurn
		if outcome, err := solver.Solve(ctx); outcome != sat.Unknown || err != nil {
			break // enumerate gets the same again at once, from the saved phases
		}
		if r := newRepair(&s.board, uint64(turn)); r.run(ctx, triesPerOpenCell*s.board.Open()) {
			solution := s.puzzle.Clone()
			r.fill(solution)
			if verdict := maze.Check(s.puzzle, solution); !verdict.Correct() {
				return errors.New("local search gave no solution: " + verdict.Reason)
			}
			// A new solver starts near this solution, where the old one would go back to its own troubles.
			s.Known, s.result.Conflicts, solver = &solution, solver.Conflicts(), new(sat.Solver)
			e = encode(&s.board, solver)
		}
	}
	solver.Budget = budget - s.result.Conflicts
	if s.Known != nil {
		e.prefer(solver, *s.Known)
	}
	return s.enumerate(ctx, solver, e, s.deduced())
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
