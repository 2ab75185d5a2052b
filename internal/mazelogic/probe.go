package mazelogic

import (
	"context"
	"math/bits"

	"github.com/playout/playout/sim/maze"
)

// An end is one of a ray's two bounds.
type end uint8

const (
	shortest end = iota
	longest
)

// probes remembers, for each end of each ray, the last pass in which it was seen to lead to no contradiction.
type probes struct {
	passed [][2]uint32
	pass   uint32
	fixed  []change
}

// Probe supposes each ray to be as long, and as short, as it can be, propagates, and keeps the opposite on a
// contradiction, until nothing changes or the context ends. A bound between the two needs no trial: if it fails, so
// does the extreme beyond it. Propagate must have run to its end.
//
// A solution, if one is known, saves the trials that agree with it. The effort is the sum, over the passes,
// of the cells open after each. Probe reports false if the maze has no solution.
func (b *Board) Probe(ctx context.Context, solution *maze.Grid) (effort int, ok bool) {
	for before := -1; before != len(b.trail) && b.open > 0; {
		before = len(b.trail)
		b.startPass()
		for _, spot := range b.Numbers {
			play := b.numbers[spot].play()
			if play != 0 && ctx.Err() != nil {
				return effort, true
			}
			for wide := above(play, 0); wide != 0; wide &= wide - 1 {
				if !b.probeRay(RayOf(int(spot), maze.Direction(bits.TrailingZeros64(wide)/8)), solution) {
					return effort, false
				}
			}
		}
		effort += b.open
	}
	return effort, true
}

func (b *Board) startPass() {
	if b.probes.passed == nil {
		b.probes.passed = make([][2]uint32, b.Size()*maze.Directions)
	}
	if b.probes.pass++; b.probes.pass == 0 {
		clear(b.probes.passed)
		b.probes.pass++
	}
}

// KnownLength returns a ray's length in a solution, or -1 without one.
func (b *Board) KnownLength(r Ray, solution *maze.Grid) int {
	if solution == nil {
		return -1
	}
	index := b.Index(r.Spot())
	return solution.RayLength(index/b.Width, index%b.Width, r.Direction())
}

func (b *Board) probeRay(r Ray, solution *maze.Grid) bool {
	known := b.KnownLength(r, solution)
	for _, e := range [...]end{longest, shortest} {
		for b.probes.passed[r][e] != b.probes.pass {
			least, most := b.Bounds(r)
			if least == most || known == [...]int{least, most}[e] || b.try(r, e) {
				break
			}
			if !b.exclude(r, e) {
				return false
			}
		}
	}
	return true
}

// suppose fixes a ray at one end of its bounds, and propagates.
func (b *Board) suppose(r Ray, e end) bool {
	least, most := b.Bounds(r)
	if e == longest {
		return b.lengthen(r, most) && b.Propagate()
	}
	return b.shorten(r, least) && b.Propagate()
}

// exclude rules one end of a ray's bounds out, and propagates.
func (b *Board) exclude(r Ray, e end) bool {
	least, most := b.Bounds(r)
	if e == longest {
		return b.shorten(r, most-1) && b.Propagate()
	}
	return b.lengthen(r, least+1) && b.Propagate()
}

// try tells whether a supposition survives propagation, and leaves the board as it was. If it does, so would that of
// any ray which it fixed at an end, and those are spared their trial in this pass.
func (b *Board) try(r Ray, e end) bool {
	mark, fixed := b.Mark(), b.probes.fixed[:0]
	ok := b.suppose(r, e)
	if ok {
		for _, old := range b.trail[mark:] {
			if least, most := b.Bounds(old.ray); least == most {
				fixed = append(fixed, change{old.ray, uint8(least), uint8(most)})
			}
		}
	}
	b.Undo(mark)
	for _, was := range fixed {
		if least, most := b.Bounds(was.ray); int(was.least) == least {
			b.probes.passed[was.ray][shortest] = b.probes.pass
		} else if int(was.most) == most {
			b.probes.passed[was.ray][longest] = b.probes.pass
		}
	}
	b.probes.fixed = fixed
	return ok
}
