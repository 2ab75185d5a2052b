package mazelogic

import (
	"context"
	"math/bits"

	"github.com/playout/playout/sim/maze"
)

// A Bound says that a ray is at least, or at most, of some length.
type Bound struct {
	Ray     Ray
	Length  int
	AtLeast bool
}

// Not returns the opposite bound.
func (x Bound) Not() Bound {
	if x.AtLeast {
		return Bound{x.Ray, x.Length - 1, false}
	}
	return Bound{x.Ray, x.Length + 1, true}
}

// Holds tells whether a bound is known.
func (b *Board) Holds(x Bound) bool {
	least, most := b.Bounds(x.Ray)
	return x.AtLeast && least >= x.Length || !x.AtLeast && most <= x.Length
}

// Impose narrows a ray to a bound whose opposite is not known, and does not propagate.
func (b *Board) Impose(x Bound) bool {
	switch {
	case b.Holds(x):
		return true
	case x.AtLeast:
		return b.lengthen(x.Ray, x.Length)
	}
	return b.shorten(x.Ray, x.Length)
}

// Bound returns what a deduction says of its ray.
func (d Deduction) Bound() Bound {
	return Bound{d.Ray, d.Length, d.Rule == Given || d.Rule == OnlyRay || d.Rule == Shortfall}
}

// Round makes, all at once, the deductions that Propagate could make next, and counts them.
// Rounds end where Propagate does, more slowly, but each is the same however the maze is turned.
func (b *Board) Round() (count int, ok bool) {
	found := b.round[:0]
	for _, spot := range b.cellQueue {
		if r, length := b.RayTo(int(spot), b.reach[spot].First()); !b.Holds(Bound{r, length, true}) {
			found = append(found, Deduction{Rule: OnlyRay, Ray: r, Length: length})
		}
	}
	for _, spot := range b.numQueue {
		n := &b.numbers[spot]
		if n.excess < 0 {
			return 0, b.fail(TooShort, int(spot))
		}
		for wide := above(n.play(), n.excess); wide != 0; wide &= wide - 1 {
			d := maze.Direction(bits.TrailingZeros64(wide) / 8)
			found = append(found, Deduction{Rule: Shortfall, Ray: RayOf(int(spot), d), Length: int(n.most[d]) - int(n.excess)})
		}
		for wide := above(n.play(), n.spare); wide != 0; wide &= wide - 1 {
			d := maze.Direction(bits.TrailingZeros64(wide) / 8)
			found = append(found, Deduction{Rule: Spent, Ray: RayOf(int(spot), d), Length: int(n.least[d]) + int(n.spare)})
		}
	}
	b.round = found
	b.dropQueues()
	// No deduction crosses its ray's other bound: the change that would make it do so fails first.
	for _, d := range found {
		if x := d.Bound(); !b.Holds(x) {
			if b.note(d.Rule, d.Ray, d.Length); !b.Impose(x) {
				return len(found), false
			}
		}
	}
	return len(found), true
}

// Refutations appends every supposition of Probe that fails on the board as it stands, and changes nothing. A solution,
// if one is known, saves the trials that agree with it. The list is cut short if the context ends.
func (b *Board) Refutations(ctx context.Context, solution *maze.Grid, list []Bound) []Bound {
	log := b.Log
	b.Log = nil
	b.startPass()
	for _, spot := range b.Numbers {
		wide := above(b.numbers[spot].play(), 0)
		if wide != 0 && ctx.Err() != nil {
			break
		}
		for ; wide != 0; wide &= wide - 1 {
			r := RayOf(int(spot), maze.Direction(bits.TrailingZeros64(wide)/8))
			least, most := b.Bounds(r)
			known := b.KnownLength(r, solution)
			for e, x := range [...]Bound{shortest: {r, least, false}, longest: {r, most, true}} {
				if x.Length != known && b.probes.passed[r][e] != b.probes.pass && !b.try(r, end(e)) {
					list = append(list, x)
				}
			}
		}
	}
	b.Log = log
	return list
}

// RoundsToFail returns the rounds in which a supposition meets a contradiction, up to a limit, and changes nothing.
func (b *Board) RoundsToFail(x Bound, limit int) (rounds int) {
	mark, log := b.Mark(), b.Log
	b.Log = nil
	for ok := b.Impose(x); ok && rounds < limit; rounds++ {
		_, ok = b.Round()
	}
	b.Undo(mark)
	b.Log = log
	return rounds
}

// BestSplit returns the least length, for some ray, of which both it and its opposite lead propagation furthest. The
// board must have open cells.
func (b *Board) BestSplit() (best Bound) {
	log, mark, highest := b.Log, b.Mark(), 0
	b.Log = nil
	progress := func(x Bound) int {
		open := b.open
		_ = b.Impose(x) && b.Propagate()
		defer b.Undo(mark)
		return b.Mark() - mark + open - b.open
	}
	for _, spot := range b.Numbers {
		for d := range maze.Direction(maze.Directions) {
			r := RayOf(int(spot), d)
			for least, most := b.Bounds(r); least < most; least++ {
				x := Bound{r, least + 1, true}
				if score := progress(x) * progress(x.Not()); score > highest {
					best, highest = x, score
				}
			}
		}
	}
	b.Log = log
	return best
}
