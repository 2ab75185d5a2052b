package mazesolve

import (
	"cmp"
	"slices"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazetrace"
)

// A fact is a bound on a ray or a contradiction, with the facts that it follows from.
type fact struct {
	rule     mazetrace.Rule // none for a supposition
	cause    mazetrace.Cause
	bound    mazelogic.Bound // the zero Bound for a contradiction
	spot     int             // what the rule or cause is about, or 0
	numbers  []int32
	cases    []refutedCase
	premises []*fact
	weaker   *fact // the one before, on the same end of the same ray
	order    int
	stamp    int
}

// A refutedCase is a supposition with the facts that take it to a contradiction.
type refutedCase struct {
	supposed mazelogic.Bound
	facts    []*fact
}

// A proof records why each bound on a board holds, so that a trace can leave out what no later step needs.
type proof struct {
	puzzle  maze.Grid
	board   mazelogic.Board
	start   mazelogic.Board // before any deduction: it knows every ray that could reach a cell
	latest  [][2]*fact      // by ray: of its greatest and its least length
	facts   []*fact         // those in force
	tight   []int32         // the numbers behind the matching cuts being made
	counter int
}

func endOf(atLeast bool) int {
	if atLeast {
		return 1
	}
	return 0
}

// add puts a fact in force. The caller narrows the board.
func (p *proof) add(f *fact) *fact {
	p.counter++
	f.order = p.counter
	if f.bound.Ray != 0 {
		latest := &p.latest[f.bound.Ray][endOf(f.bound.AtLeast)]
		f.weaker, *latest, p.facts = *latest, f, append(p.facts, f)
	}
	return f
}

// retract takes back the facts from one on.
func (p *proof) retract(first *fact) {
	for f := (*fact)(nil); f != first; {
		f, p.facts = p.facts[len(p.facts)-1], p.facts[:len(p.facts)-1]
		p.latest[f.bound.Ray][endOf(f.bound.AtLeast)] = f.weaker
	}
}

// record hears of a deduction from the board.
func (p *proof) record(d mazelogic.Deduction) {
	f := &fact{bound: d.Bound(), spot: d.Ray.Spot()}
	tip := f.spot + d.Length*p.board.Steps[d.Ray.Direction()]
	switch d.Rule {
	case mazelogic.Given:
		f.rule, f.spot = mazetrace.Given, tip
	case mazelogic.OnlyRay:
		f.rule, f.spot = mazetrace.OnlyRay, tip
		p.needRaysTo(f, false)
	case mazelogic.Blocked:
		f.rule, f.spot = mazetrace.Blocked, tip+p.board.Steps[d.Ray.Direction()]
		p.needRaysTo(f, true)
	case mazelogic.Spent:
		f.rule = mazetrace.Spent
		p.needRaysOf(f, f.spot, true)
	case mazelogic.Shortfall:
		f.rule = mazetrace.Shortfall
		p.needRaysOf(f, f.spot, false)
	default:
		f.rule, f.spot = mazetrace.Matching, 0
		p.needNumbers(f, p.tight)
	}
	p.add(f)
}

// failure returns the contradiction that the board has met.
func (p *proof) failure() *fact {
	failure := p.board.Failure()
	f := &fact{rule: mazetrace.Contradiction, spot: failure.Spot}
	switch failure.Rule {
	case mazelogic.Unreachable:
		f.cause = mazetrace.Unreachable
		p.needRaysTo(f, false)
	case mazelogic.StrayArrow:
		f.cause = mazetrace.StrayArrow
		p.needRaysTo(f, false)
	case mazelogic.TooLong:
		f.cause = mazetrace.TooLong
		p.needRaysOf(f, f.spot, true)
	default:
		f.cause = mazetrace.TooShort
		p.needRaysOf(f, f.spot, false)
	}
	return p.add(f)
}

// needRaysTo adds as premises the earliest facts by which other rays cover the fact's cell, or else stop short of it.
func (p *proof) needRaysTo(f *fact, cover bool) {
	for reach := p.start.Reach(f.spot); reach != 0; reach &= reach - 1 {
		r, length := p.start.RayTo(f.spot, reach.First())
		var earliest *fact
		for g := p.latest[r][endOf(cover)]; g != nil && g.bound.Length >= length == cover; g = g.weaker {
			earliest = g
		}
		if earliest != nil && r != f.bound.Ray {
			f.premises = append(f.premises, earliest)
		}
	}
}

// needRaysOf adds as premises one end of each of a number's rays, but for the fact's own.
func (p *proof) needRaysOf(f *fact, spot int, atLeast bool) {
	for d := range maze.Direction(maze.Directions) {
		if r := mazelogic.RayOf(spot, d); r != f.bound.Ray && p.latest[r][endOf(atLeast)] != nil {
			f.premises = append(f.premises, p.latest[r][endOf(atLeast)])
		}
	}
}

func (p *proof) needNumbers(f *fact, numbers []int32) {
	f.numbers = numbers
	for _, spot := range numbers {
		p.needRaysOf(f, int(spot), false)
	}
}

// support returns, in order, some facts and all that they rest on. It looks behind none of a given order or less.
func (p *proof) support(goals []*fact, floor int) (all []*fact) {
	p.counter++
	visit := func(facts []*fact) {
		for _, f := range facts {
			if f != nil && f.stamp != p.counter {
				f.stamp, all = p.counter, append(all, f)
			}
		}
	}
	visit(goals)
	for i := 0; i < len(all); i++ {
		if all[i].order > floor {
			visit(all[i].premises)
		}
	}
	slices.SortFunc(all, func(a, b *fact) int { return cmp.Compare(a.order, b.order) })
	return all
}

// steps writes facts out, and joins neighbours that have one reason. least holds the rays' lengths so far.
func (p *proof) steps(facts []*fact, least []uint8) []mazetrace.Step {
	steps := make([]mazetrace.Step, 0, len(facts))
	for i, f := range facts {
		if i == 0 || !f.sharesReason(facts[i-1]) {
			steps = append(steps, p.reason(f, least))
		}
		if x, step := f.bound, &steps[len(steps)-1]; x.Ray != 0 {
			step.Bounds, step.Cells = append(step.Bounds, p.bound(x)), p.fill(x, least, step.Cells)
		}
	}
	return steps
}

func (f *fact) sharesReason(g *fact) bool {
	return f.rule == g.rule && f.spot == g.spot && slices.Equal(f.numbers, g.numbers) && (f.spot != 0 || f.numbers != nil)
}

func (p *proof) reason(f *fact, least []uint8) mazetrace.Step {
	step := mazetrace.Step{Rule: f.rule, Cause: f.cause}
	if f.spot != 0 {
		step.At = new(p.place(f.spot))
	}
	for _, spot := range f.numbers {
		step.Numbers = append(step.Numbers, p.place(int(spot)))
	}
	for _, c := range f.cases {
		inside := slices.Clone(least)
		p.fill(c.supposed, inside, nil)
		step.Cases = append(step.Cases, mazetrace.Case{Suppose: p.bound(c.supposed), Steps: p.steps(c.facts, inside)})
	}
	return step
}

// fill lengthens a ray to a bound, and appends the empty cells that it comes to cover.
func (p *proof) fill(x mazelogic.Bound, least []uint8, cells []mazetrace.Cell) []mazetrace.Cell {
	for d := x.Ray.Direction(); x.AtLeast && int(least[x.Ray]) < x.Length; {
		least[x.Ray]++
		if spot := x.Ray.Spot() + int(least[x.Ray])*p.board.Steps[d]; p.isEmpty(spot) {
			cells = append(cells, mazetrace.Cell{Place: p.place(spot), Arrow: d.String()})
		}
	}
	return cells
}

func (p *proof) isEmpty(spot int) bool { return p.puzzle.Cells[p.board.Index(spot)] == maze.Empty }

func (p *proof) place(spot int) mazetrace.Place {
	index := p.board.Index(spot)
	return mazetrace.Place{Row: index/p.puzzle.Width + 1, Column: index%p.puzzle.Width + 1}
}

func (p *proof) bound(x mazelogic.Bound) mazetrace.Bound {
	limit := [...]mazetrace.Limit{mazetrace.AtMost, mazetrace.AtLeast}[endOf(x.AtLeast)]
	return mazetrace.Bound{Place: p.place(x.Ray.Spot()), Arrow: x.Ray.Direction().String(), Limit: limit, Length: x.Length}
}
