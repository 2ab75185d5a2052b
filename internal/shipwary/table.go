// Package shipwary plays Battleships against fleets that are not laid at random. It holds the wary shooter, the cunning
// placer, priors learned from past fleets, and the self-play that fits the first two. solver/shipodds is its public face.
//
// Wherever a sum decides a shot or a fleet, each product is converted before it is added. That forbids fused
// multiply-add, so that every processor plays the same games.
package shipwary

import (
	"slices"

	"github.com/playout/playout/sim/battleship"
)

// A table lists every placement of every size of ship. Cells are numbered in reading order, and a kind is an index into
// sizes. Ships of one size are alike here. A table never changes, so workers share it.
type table struct {
	rules battleship.Rules
	sizes []int // smallest first
	ships []int // by kind: how many the fleet has

	placements []placement
	firstOf    []int     // by kind, and one more: where its placements start
	through    [][]int32 // by cell: the placements that cover it
	beside     [][]int32 // by cell: those that share an edge with it
	diagonal   [][]int32 // by cell: those that only share a corner with it
	numbers    map[battleship.Placement]int32
}

// A placement covers the cells from first up to end, by step.
type placement struct {
	battleship.Placement
	kind             int
	first, step, end int
	box              box
	// depth is the number of lines between the ship and the nearest rim that it lies along, and gap the number of cells
	// between its end and the nearest rim that it points at.
	depth, gap int
	walls      int // the edges of its cells that are on the rim
	traits     traits
}

// A box is a rectangle, by its first and last column and row.
type box struct{ left, right, top, bottom int8 }

// gaps returns the columns and the rows between two boxes, each negative if they have some in common.
func (a box) gaps(b box) (columns, rows int) {
	return int(max(a.left, b.left) - min(a.right, b.right) - 1), int(max(a.top, b.top) - min(a.bottom, b.bottom) - 1)
}

// distance is negative for boxes that overlap, and 0 for those that touch, if only at a corner.
func (a box) distance(b box) int { return max(a.gaps(b)) }

// traits holds a count in each byte, so that one addition counts a placement under every trait that it has.
type traits uint64

const (
	anywhere traits = 1 << (8 * iota)
	flatOnRim
	inCorner
	endOnRim
	besideRim
	besideHit
	inPocket // counted once for each level
)

func (t traits) count(trait traits) uint8 { return uint8(t / trait) }

// traitsWith returns the traits of a placement that shares an edge with so many hits. It is in a pocket once the rim and
// the hits close more than one long side's worth of it. Few other placements cover its cells then, so a shooter that went
// by density would look there last.
func (p *placement) traitsWith(hits uint8) traits {
	const maxLevel = 4
	level := min(max(p.walls+int(hits)-int(p.Size), 0), maxLevel)
	return p.traits + besideHit*traits(min(hits, 1)) + inPocket*traits(level)
}

// shared returns how many edges two boxes that do not overlap have in common.
func (a box) shared(b box) int {
	if columns, rows := a.gaps(b); max(columns, rows) == 0 {
		return -min(columns, rows)
	}
	return 0
}

func newTable(rules battleship.Rules) *table {
	rules.Fleet = slices.Clone(rules.Fleet)
	cells := rules.Cells()
	t := &table{
		rules: rules, numbers: map[battleship.Placement]int32{},
		through: make([][]int32, cells), beside: make([][]int32, cells), diagonal: make([][]int32, cells),
	}
	for _, ship := range rules.Fleet {
		t.sizes = append(t.sizes, ship.Size)
	}
	slices.Sort(t.sizes)
	t.sizes = slices.Compact(t.sizes)
	t.ships = make([]int, len(t.sizes))
	for _, ship := range rules.Fleet {
		t.ships[t.kindOf(ship.Size)]++
	}
	for kind, size := range t.sizes {
		t.firstOf = append(t.firstOf, len(t.placements))
		for index := range cells {
			start := rules.CellAt(index)
			if start.Col()+size <= rules.Width {
				t.add(kind, battleship.Placement{Start: start, Size: uint8(size)})
			}
			if start.Row()+size <= rules.Height && size > 1 {
				t.add(kind, battleship.Placement{Start: start, Size: uint8(size), Down: true})
			}
		}
	}
	t.firstOf = append(t.firstOf, len(t.placements))
	return t
}

func (t *table) kindOf(size int) int { return slices.Index(t.sizes, size) }

// span returns the numbers of a kind's placements, from first up to end.
func (t *table) span(kind int) (first, end int) { return t.firstOf[kind], t.firstOf[kind+1] }

// number finds a legal placement.
func (t *table) number(p battleship.Placement) int32 {
	p.Down = p.Down && p.Size > 1
	return t.numbers[p]
}

// clash reports whether two placements cannot be in one fleet.
func (t *table) clash(a, b *placement) bool {
	distance := a.box.distance(b.box)
	return distance < 0 || distance == 0 && t.rules.NoTouch
}

func (t *table) add(kind int, at battleship.Placement) {
	width, height := t.rules.Width, t.rules.Height
	left, top, right, bottom := at.Start.Col(), at.Start.Row(), at.End().Col(), at.End().Row()
	p := placement{
		Placement: at, kind: kind, first: t.rules.Index(at.Start), step: 1,
		box:   box{int8(left), int8(right), int8(top), int8(bottom)},
		depth: min(top, height-1-bottom), gap: min(left, width-1-right),
	}
	if at.Down {
		p.step = width
	}
	if at.Down || at.Size == 1 && p.gap < p.depth {
		p.depth, p.gap = p.gap, p.depth
	}
	for _, side := range [...]struct{ room, length int }{
		{left, bottom - top + 1}, {width - 1 - right, bottom - top + 1}, {top, right - left + 1}, {height - 1 - bottom, right - left + 1},
	} {
		if side.room == 0 {
			p.walls += side.length
		}
	}
	p.end = p.first + int(at.Size)*p.step
	p.traits = anywhere + [zones]traits{flatOnRim + inCorner, flatOnRim, endOnRim, besideRim, 0}[p.zone()]

	number := int32(len(t.placements))
	t.placements, t.numbers[at] = append(t.placements, p), number
	for y := max(top-1, 0); y <= min(bottom+1, height-1); y++ {
		for x := max(left-1, 0); x <= min(right+1, width-1); x++ {
			lists, inColumns, inRows := t.diagonal, left <= x && x <= right, top <= y && y <= bottom
			if inColumns && inRows {
				lists = t.through
			} else if inColumns || inRows {
				lists = t.beside
			}
			lists[y*width+x] = append(lists[y*width+x], number)
		}
	}
}

// The zones in which a ship can lie.
const (
	cornerZone = iota
	flatZone   // along the rim
	endZone    // with one end on the rim
	secondZone // one cell from the rim
	innerZone
	zones
)

func (p *placement) zone() int {
	switch {
	case p.depth == 0 && p.gap == 0:
		return cornerZone
	case p.depth == 0:
		return flatZone
	case p.gap == 0:
		return endZone
	case min(p.depth, p.gap) == 1:
		return secondZone
	}
	return innerZone
}
