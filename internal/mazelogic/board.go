// Package mazelogic makes the deductions of Arrow Maze, for the solver and the generator alike.
//
// Each ray keeps a least and a greatest length, and each cell the set of directions from which a ray can still reach
// it. A cell and a direction name at most one ray, that of the nearest number behind the cell, so the two views say
// the same thing. Every deduction narrows a ray, and a trail lets any of them be taken back.
package mazelogic

import (
	"encoding/binary"
	"math/bits"

	"github.com/playout/playout/sim/maze"
)

// A Frame lays a grid out with a wall around it, so that a step in any direction is one addition. A spot is an index
// in that layout.
type Frame struct {
	Width, Height int
	Steps         [maze.Directions]int
}

// NewFrame returns the frame of a size. One column of wall serves both sides.
func NewFrame(width, height int) Frame {
	f := Frame{Width: width, Height: height}
	for d := range f.Steps {
		rows, columns := maze.Direction(d).Step()
		f.Steps[d] = rows*(width+1) + columns
	}
	return f
}

// Size returns the count of spots, walls included.
func (f *Frame) Size() int { return (f.Height+2)*(f.Width+1) + 1 }

// Spot returns the spot of an index of Grid.Cells.
func (f *Frame) Spot(index int) int { return index + index/f.Width + f.Width + 2 }

// Index is the inverse of Spot.
func (f *Frame) Index(spot int) int { return spot - spot/(f.Width+1) - f.Width - 1 }

// A Set is a set of directions.
type Set uint8

// Has tells whether a direction is in the set.
func (s Set) Has(d maze.Direction) bool { return s>>d&1 != 0 }

// First returns the lowest direction of a set that is not empty.
func (s Set) First() maze.Direction { return maze.Direction(bits.TrailingZeros8(uint8(s)) & 7) }

// Several tells whether the set has more than one member.
func (s Set) Several() bool { return s&(s-1) != 0 }

// A Ray is the spot of a number, times eight, plus a direction.
type Ray int32

// RayOf returns a ray of the number at a spot.
func RayOf(spot int, d maze.Direction) Ray { return Ray(spot)<<3 | Ray(d) }

// Spot returns where the ray's number is.
func (r Ray) Spot() int { return int(r >> 3) }

// Direction returns the way that the ray points.
func (r Ray) Direction() maze.Direction { return maze.Direction(r & 7) }

// A number holds the bounds of its eight rays. Each array is also read as one word, a byte to a ray.
type number struct {
	least, most [maze.Directions]uint8
	spare       int32 // the number minus the sum of least
	excess      int32 // the sum of most minus the number
	queued      bool
}

const eachByte = 0x0101010101010101

// play returns most minus least for each ray. No byte borrows, and none exceeds maze.MaxSide.
func (n *number) play() uint64 {
	return binary.LittleEndian.Uint64(n.most[:]) - binary.LittleEndian.Uint64(n.least[:])
}

// above sets the top bit of each byte of play that is greater than limit.
func above(play uint64, limit int32) uint64 {
	return (play + uint64(127-min(limit, 127))*eachByte) & (0x80 * eachByte)
}

// A change is an entry of the trail: a ray with the bounds that it had.
type change struct {
	ray         Ray
	least, most uint8
}

// A Board is a maze in the course of being solved. The zero Board is ready for Load, which reuses its memory.
type Board struct {
	Frame
	// Numbers lists the spots of the numbers.
	Numbers []int32
	// Log, if set, hears of each deduction before it is made. Probe must not be called while it is set.
	Log func(Deduction)

	spots     []int32 // by index of Grid.Cells
	free      []bool  // by spot: neither a wall nor a number
	reach     []Set   // by spot: the directions of the rays that can reach it
	distance  [][maze.Directions]uint8
	numbers   []number // by spot
	open      int      // cells that no ray has taken
	trail     []change
	cellQueue []int32 // cells that one ray alone can reach
	numQueue  []int32 // numbers whose rays have changed
	failure   Deduction
	probes    probes
	round     []Deduction
}

func (b *Board) resize(width, height int) {
	if b.Width == width && b.Height == height {
		return
	}
	*b = Board{Frame: NewFrame(width, height), Log: b.Log}
	size := b.Size()
	b.free, b.reach, b.numbers = make([]bool, size), make([]Set, size), make([]number, size)
	b.distance = make([][maze.Directions]uint8, size)
	b.cellQueue = make([]int32, 0, size)
	for i := range width * height {
		b.spots = append(b.spots, int32(b.Spot(i)))
	}
}

// Load sets the board to a valid maze, with no deduction made but that pre-filled arrows lie on their rays. It
// reports false if the maze is seen to have no solution.
func (b *Board) Load(g maze.Grid) bool {
	b.resize(g.Width, g.Height)
	b.dropQueues()
	b.Numbers, b.trail = b.Numbers[:0], b.trail[:0]
	clear(b.reach)
	for i, cell := range g.Cells {
		spot := b.spots[i]
		b.free[spot] = !cell.IsNumber()
		if cell.IsNumber() {
			b.Numbers = append(b.Numbers, spot)
			b.numbers[spot] = number{spare: int32(cell.Value()), queued: true}
		}
	}
	b.open = len(g.Cells) - len(b.Numbers)
	b.numQueue = append(b.numQueue, b.Numbers...)
	for _, spot := range b.Numbers {
		b.castRays(int(spot))
	}
	for _, spot := range b.spots {
		if reach := b.reach[spot]; !reach.Several() && b.free[spot] {
			if reach == 0 {
				return b.fail(Unreachable, int(spot))
			}
			b.cellQueue = append(b.cellQueue, spot)
		}
	}
	for i, cell := range g.Cells {
		if cell.IsArrow() && !b.Give(int(b.spots[i]), cell.Direction()) {
			return false
		}
	}
	return true
}

// castRays lets each ray of a number run to a wall, another number, or the number's value.
func (b *Board) castRays(spot int) {
	n := &b.numbers[spot]
	free, reach, distance, total := b.free, b.reach, b.distance, 0
	for d, step := range &b.Steps {
		length := 0
		for at := spot + step; length < int(n.spare) && free[at]; at += step {
			length++
			reach[at] |= 1 << d
			distance[at][d] = uint8(length)
		}
		n.most[d] = uint8(length)
		total += length
	}
	n.excess = int32(total) - n.spare
}

// Open returns the count of cells whose arrow is not known. The maze is solved when Propagate leaves none.
func (b *Board) Open() int { return b.open }

// Reach returns the directions that the arrow at a spot may still have.
func (b *Board) Reach(spot int) Set { return b.reach[spot] }

// Bounds returns the least and the greatest length that a ray may still have.
func (b *Board) Bounds(r Ray) (least, most int) {
	n := &b.numbers[r.Spot()]
	return int(n.least[r.Direction()]), int(n.most[r.Direction()])
}

// Slack returns how far the number at a spot is above the sum of its rays' least lengths, and below that of their
// greatest.
func (b *Board) Slack(spot int) (spare, excess int) {
	return int(b.numbers[spot].spare), int(b.numbers[spot].excess)
}

// RayTo returns the ray that can reach a spot in a direction of its Reach, and the length at which it does.
func (b *Board) RayTo(spot int, d maze.Direction) (r Ray, length int) {
	length = int(b.distance[spot][d&7])
	return RayOf(spot-length*b.Steps[d&7], d), length
}

// Fill writes into a copy of the maze each arrow that is known.
func (b *Board) Fill(g maze.Grid) {
	for i, spot := range b.spots {
		if reach := b.reach[spot]; reach != 0 && !reach.Several() {
			g.Cells[i] = maze.Arrow(reach.First())
		}
	}
}

// Mark returns a point for Undo. Propagate must have run to its end.
func (b *Board) Mark() int { return len(b.trail) }

// Undo takes back everything since a Mark, a contradiction included.
func (b *Board) Undo(mark int) {
	b.dropQueues()
	reach := b.reach
	for i := len(b.trail) - 1; i >= mark; i-- {
		old := b.trail[i]
		spot, d := old.ray.Spot(), old.ray.Direction()
		n, step := &b.numbers[spot], b.Steps[d]
		for k := int(n.most[d]) + 1; k <= int(old.most); k++ {
			reach[spot+k*step] |= 1 << d
		}
		b.open += int(n.least[d] - old.least)
		n.spare += int32(n.least[d] - old.least)
		n.excess += int32(old.most - n.most[d])
		n.least[d], n.most[d] = old.least, old.most
	}
	b.trail = b.trail[:mark]
}

func (b *Board) dropQueues() {
	for _, spot := range b.numQueue {
		b.numbers[spot].queued = false
	}
	b.cellQueue, b.numQueue = b.cellQueue[:0], b.numQueue[:0]
}
