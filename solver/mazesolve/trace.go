package mazesolve

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazetrace"
)

// TraceOptions change how a maze is traced. The zero value solves it first, with no budget.
type TraceOptions struct {
	// Solved, if set, is what Solve found. Only its Status and Solution are read.
	Solved *Result
	// MaxSteps is the most steps that a trace may have, with those inside cases; 0 means a million.
	MaxSteps int
}

// ErrTraceTooLong comes with the first steps of a trace that would have more than MaxSteps.
var ErrTraceTooLong = errors.New("the trace has too many steps")

var errWrongStatus = errors.New("the maze's solutions are not as the given result says")

// Trace returns the steps that solve a maze, or that show it to have no solution, without their texts. It always
// tries the simpler rules first, and leaves out each step that no later one needs. In a maze with several solutions
// it guesses its way to the one that Solve found. Any steps that come with an error are sound, but do not reach the
// end; for a maze whose status is Unknown that error is mazetrace.ErrIncomplete.
func Trace(ctx context.Context, puzzle maze.Grid, options TraceOptions) ([]mazetrace.Step, error) {
	return trace(ctx, puzzle, options, false)
}

// NextSteps returns the start of a trace: a short run of steps of which the last fills an empty cell, or is a
// contradiction. Arrows already drawn in the grid count as pre-filled. A solved grid has no steps.
func NextSteps(ctx context.Context, grid maze.Grid, options TraceOptions) ([]mazetrace.Step, error) {
	return trace(ctx, grid, options, true)
}

func trace(ctx context.Context, puzzle maze.Grid, options TraceOptions, oneCell bool) ([]mazetrace.Step, error) {
	if err := puzzle.Validate(); err != nil {
		return nil, err
	}
	if numbers, others := puzzle.Totals(); numbers != others {
		return []mazetrace.Step{{Rule: mazetrace.Total}}, nil
	}
	if options.Solved == nil {
		result, err := Solve(ctx, puzzle, Options{})
		if err != nil {
			return nil, err
		}
		options.Solved = &result
	}
	if options.MaxSteps <= 0 {
		options.MaxSteps = 1_000_000
	}
	t := tracer{proof: proof{puzzle: puzzle}, ctx: ctx, status: options.Solved.Status, oneCell: oneCell}
	if t.status == Unique || t.status == Multiple {
		if t.solution = &options.Solved.Solution; !maze.Check(puzzle, *t.solution).Correct() {
			return nil, errWrongStatus
		}
	}
	// More is proved than is kept.
	t.factsLeft = options.MaxSteps + 7*min(options.MaxSteps, 50_000)
	facts := t.run()
	steps, count := t.steps(facts, make([]uint8, len(t.latest))), 0
	for i := range steps {
		if count += mazetrace.Count(steps[i : i+1]); count > options.MaxSteps {
			return steps[:i], cmp.Or(t.err, ErrTraceTooLong)
		}
	}
	return steps, t.err
}

// A tracer solves a maze by rules that a reader can follow. Its methods return the contradiction that they meet, or nil.
type tracer struct {
	proof
	ctx      context.Context
	status   Status
	solution *maze.Grid
	matching mazelogic.Matching
	oneCell  bool // stop once an empty cell is filled

	depth     int // of cases
	factsLeft int // that cases may still hold
	err       error
}

// run returns the facts of the trace.
func (t *tracer) run() []*fact {
	t.start.Load(withoutArrows(t.puzzle))
	t.latest, t.board.Log = make([][2]*fact, t.start.Size()*maze.Directions), t.record
	var end *fact
	if !t.board.Load(t.puzzle) {
		end = t.failure()
	} else if end = t.propagate(); end == nil {
		end = t.solve()
	}
	switch {
	case end != nil:
		return t.support([]*fact{end}, 0)
	case t.err != nil:
		return t.facts
	case t.oneCell:
		return t.shortestFilling()
	}
	goals := make([]*fact, len(t.latest))
	for r := range goals {
		goals[r] = t.latest[r][endOf(true)]
	}
	return t.support(goals, 0)
}

// fills tells whether a fact covers an empty cell that the one before it on its ray did not.
func (t *tracer) fills(f *fact) bool {
	for k := f.bound.Length; f.bound.AtLeast && k > 0 && (f.weaker == nil || k > f.weaker.bound.Length); k-- {
		if t.isEmpty(f.bound.Ray.Spot() + k*t.board.Steps[f.bound.Ray.Direction()]) {
			return true
		}
	}
	return false
}

func (t *tracer) shortestFilling() (shortest []*fact) {
	for _, f := range t.facts {
		if t.fills(f) {
			if facts := t.support([]*fact{f}, 0); shortest == nil || len(facts) < len(shortest) {
				shortest = facts
			}
		}
	}
	return shortest
}

// stopped tells whether to make no more deductions.
func (t *tracer) stopped() bool {
	if t.err == nil && t.factsLeft < 0 {
		t.err = ErrTraceTooLong
	}
	t.err = cmp.Or(t.err, t.ctx.Err())
	return t.err != nil || t.oneCell && t.depth == 0 && slices.ContainsFunc(t.facts, t.fills)
}

// solve goes on from a propagated board until it is full or fails.
func (t *tracer) solve() (end *fact) {
	for end == nil && t.board.Open() > 0 && !t.stopped() {
		before := t.board.Mark()
		for _, method := range [...]func() *fact{t.probe, t.match, t.search} {
			if end = method(); end != nil || t.board.Mark() > before || t.stopped() {
				break
			}
		}
	}
	return end
}

// propagate goes round by round, which finds the shortest chains.
func (t *tracer) propagate() *fact {
	for !t.stopped() {
		if count, ok := t.board.Round(); !ok {
			return t.failure()
		} else if count == 0 {
			break
		}
	}
	return nil
}

// impose puts a new bound in force, and propagates.
func (t *tracer) impose(f *fact) *fact {
	if t.add(f); !t.board.Impose(f.bound) {
		return t.failure()
	}
	return t.propagate()
}

// probe rules out the suppositions that fail at once, the shallowest first.
func (t *tracer) probe() *fact {
	known := t.solution
	if t.depth > 0 {
		known = nil
	}
	list := t.board.Refutations(t.ctx, known, nil)
	rounds := make(map[mazelogic.Bound]int, len(list))
	for _, x := range list {
		rounds[x] = t.board.RoundsToFail(x, math.MaxInt)
	}
	slices.SortStableFunc(list, func(a, b mazelogic.Bound) int { return cmp.Compare(rounds[a], rounds[b]) })
	for _, x := range list {
		if t.stopped() {
			break
		} else if t.board.Holds(x) || t.board.Holds(x.Not()) {
			continue
		}
		if end := t.ruleOut(mazetrace.Probe, x); end != nil {
			return end
		}
	}
	return nil
}

// ruleOut refutes a bound, and goes on with its opposite.
func (t *tracer) ruleOut(rule mazetrace.Rule, x mazelogic.Bound) *fact {
	f := &fact{rule: rule, bound: x.Not()}
	if end := t.refute(f, x); end != nil || t.err != nil {
		return end
	}
	return t.impose(f)
}

// refute takes a supposition to a contradiction, as a case of a fact. If that turns out not to need the supposition,
// it returns the contradiction instead.
func (t *tracer) refute(f *fact, x mazelogic.Bound) *fact {
	mark, supposed := t.board.Mark(), &fact{bound: x}
	t.depth++
	end := t.impose(supposed)
	if end == nil {
		end = t.solve()
	}
	t.depth--
	t.board.Undo(mark)
	t.retract(supposed)
	if end == nil {
		t.err = cmp.Or(t.err, errWrongStatus)
		return nil
	}
	facts := t.support([]*fact{end}, supposed.order)
	at := slices.Index(facts, supposed)
	if at < 0 {
		return end
	}
	f.premises, f.cases = append(f.premises, facts[:at]...), append(f.cases, refutedCase{x, facts[at+1:]})
	t.factsLeft -= len(facts) - at
	for _, inner := range facts[at+1:] {
		inner.premises, inner.weaker = nil, nil // frees the facts that went unused
	}
	return nil
}

// match cuts the rays that lead into the smallest set of numbers which need all of their cells.
func (t *tracer) match() *fact {
	if t.matching.Start(&t.board, nil); !t.matching.Complete(t.board.Mark()) {
		f := &fact{rule: mazetrace.Contradiction, cause: mazetrace.Crowded}
		t.needNumbers(f, slices.Sorted(slices.Values(t.matching.Crowded())))
		return t.add(f)
	}
	var smallest *mazelogic.Group
	groups := t.matching.FindGroups()
	for i := range groups {
		if g := &groups[i]; g.Entered && !g.Leaves && (smallest == nil || len(g.Numbers) < len(smallest.Numbers)) {
			smallest = g
		}
	}
	if smallest == nil {
		return nil
	}
	t.tight = slices.Sorted(slices.Values(smallest.Numbers))
	if !t.matching.Cut(func(_, to *mazelogic.Group) bool { return to == smallest }) {
		return t.failure()
	}
	return t.propagate()
}

// search splits the lengths of one ray in two. It refutes both halves, or the one that the solution is not in.
func (t *tracer) search() *fact {
	if t.solution == nil && t.status != Unsatisfiable {
		t.err = mazetrace.ErrIncomplete
		return nil
	}
	if t.depth == 0 && t.status == Multiple {
		return t.guess()
	}
	x := t.board.BestSplit()
	if t.depth == 0 && t.status == Unique {
		if t.board.KnownLength(x.Ray, t.solution) >= x.Length {
			x = x.Not()
		}
		return t.ruleOut(mazetrace.Search, x)
	}
	f := &fact{rule: mazetrace.Search}
	for _, half := range [...]mazelogic.Bound{x, x.Not()} {
		if end := t.refute(f, half); end != nil || t.err != nil {
			return end
		}
	}
	return t.add(f)
}

// guess follows the solution to the end. Nothing but propagation comes between guesses: a large maze needs hundreds.
func (t *tracer) guess() *fact {
	for _, spot := range t.board.Numbers {
		for d := range maze.Direction(maze.Directions) {
			r := mazelogic.RayOf(int(spot), d)
			if x := (mazelogic.Bound{Ray: r, Length: t.board.KnownLength(r, t.solution), AtLeast: true}); !t.board.Holds(x) && !t.stopped() {
				t.impose(&fact{rule: mazetrace.Guess, bound: x})
			}
		}
	}
	return nil
}
