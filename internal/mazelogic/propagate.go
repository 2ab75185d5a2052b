package mazelogic

import (
	"math/bits"

	"github.com/playout/playout/sim/maze"
)

// A Rule names a deduction, or the contradiction that ends a line of them.
type Rule uint8

// The deductions, from easy to hard, and then the contradictions.
const (
	Given     Rule = iota // a pre-filled arrow lies on its ray
	OnlyRay               // a cell that one ray alone can reach joins it
	Blocked               // a ray stops before a cell that another has taken
	Spent                 // a ray gets no more than its number's other rays leave
	Shortfall             // a ray makes up what its number's other rays cannot
	Matched               // a ray stops before a cell that its number gets in no matching

	Unreachable // no ray can reach a cell
	StrayArrow  // no ray can reach a pre-filled arrow in its direction
	TooLong     // the rays of a number are longer than it
	TooShort    // the rays of a number cannot add up to it
)

// A Deduction is a new bound on a ray's length, or a contradiction at a spot.
type Deduction struct {
	Rule   Rule
	Ray    Ray
	Length int
	Spot   int // of a contradiction
}

// Failure returns the contradiction that was met last.
func (b *Board) Failure() Deduction { return b.failure }

func (b *Board) fail(rule Rule, spot int) bool {
	b.failure.Rule, b.failure.Spot = rule, spot
	return false
}

func (b *Board) note(rule Rule, r Ray, length int) {
	if b.Log != nil {
		b.Log(Deduction{Rule: rule, Ray: r, Length: length})
	}
}

// Give fixes the arrow at a spot. Like every change, it reports false on a contradiction.
func (b *Board) Give(spot int, d maze.Direction) bool {
	if !b.reach[spot].Has(d) {
		return b.fail(StrayArrow, spot)
	}
	return b.take(Given, spot, d)
}

func (b *Board) take(rule Rule, spot int, d maze.Direction) bool {
	r, length := b.RayTo(spot, d)
	if length <= int(b.numbers[r.Spot()].least[r.Direction()]) {
		return true
	}
	b.note(rule, r, length)
	return b.lengthen(r, length)
}

// touch saves a ray's bounds before a change, and queues its number.
func (b *Board) touch(r Ray) *number {
	n := &b.numbers[r.Spot()]
	b.trail = append(b.trail, change{r, n.least[r.Direction()], n.most[r.Direction()]})
	if !n.queued {
		n.queued = true
		b.numQueue = append(b.numQueue, int32(r.Spot()))
	}
	return n
}

// lengthen raises a ray's least length to one within its bounds, and stops other rays before the cells that it takes.
func (b *Board) lengthen(r Ray, least int) bool {
	n, d := b.touch(r), r.Direction()
	old := int(n.least[d])
	n.least[d] = uint8(least)
	n.spare -= int32(least - old)
	b.open -= least - old
	if n.spare < 0 {
		return b.fail(TooLong, r.Spot())
	}
	for k := old + 1; k <= least; k++ {
		spot := r.Spot() + k*b.Steps[d]
		for others := b.reach[spot] &^ (1 << d); others != 0; others &= others - 1 {
			other, length := b.RayTo(spot, others.First())
			b.note(Blocked, other, length-1)
			if !b.shorten(other, length-1) {
				return false
			}
		}
	}
	return true
}

// shorten lowers a ray's greatest length to one within its bounds.
func (b *Board) shorten(r Ray, most int) bool {
	n, d := b.touch(r), r.Direction()
	old := int(n.most[d])
	n.most[d] = uint8(most)
	n.excess -= int32(old - most)
	ok := n.excess >= 0 || b.fail(TooShort, r.Spot())
	reach, step := b.reach, b.Steps[d]
	for k := most + 1; k <= old; k++ {
		spot := r.Spot() + k*step
		left := reach[spot] &^ (1 << d)
		reach[spot] = left
		if left == 0 {
			ok = b.fail(Unreachable, spot)
		} else if !left.Several() {
			b.cellQueue = append(b.cellQueue, int32(spot))
		}
	}
	return ok
}

// Propagate applies the deductions short of probing until none is left. Their order does not change where they end.
func (b *Board) Propagate() bool {
	for next := 0; ; next++ {
		for len(b.cellQueue) > 0 {
			spot := int(b.cellQueue[len(b.cellQueue)-1])
			b.cellQueue = b.cellQueue[:len(b.cellQueue)-1]
			if !b.take(OnlyRay, spot, b.reach[spot].First()) {
				return false
			}
		}
		if next == len(b.numQueue) {
			b.numQueue = b.numQueue[:0]
			return true
		}
		if !b.balance(int(b.numQueue[next])) {
			return false
		}
	}
}

// balance tightens the rays of a number against its total. A ray never blocks one of the same number, so each loop
// leaves its own limit as it was.
func (b *Board) balance(spot int) bool {
	n := &b.numbers[spot]
	if n.spare < 0 {
		return b.fail(TooLong, spot)
	}
	for wide := above(n.play(), n.spare); wide != 0; wide &= wide - 1 {
		r := RayOf(spot, maze.Direction(bits.TrailingZeros64(wide)/8))
		most := int(n.least[r.Direction()]) + int(n.spare)
		if b.note(Spent, r, most); !b.shorten(r, most) {
			return false
		}
	}
	if n.queued = false; n.excess < 0 {
		return b.fail(TooShort, spot)
	}
	for wide := above(n.play(), n.excess); wide != 0; wide &= wide - 1 {
		r := RayOf(spot, maze.Direction(bits.TrailingZeros64(wide)/8))
		least := int(n.most[r.Direction()]) - int(n.excess)
		if b.note(Shortfall, r, least); !b.lengthen(r, least) {
			return false
		}
	}
	return true
}
