package doom

import (
	"math"
	"slices"
	"sync"
)

// A Barrier says what a line of the map stops.
type Barrier uint8

// The barriers.
const (
	Solid Barrier = iota // everything; only its right-hand side can be seen
	Fence                // walkers, but not bullets, missiles or sight
	Step                 // nothing: it is the edge of a low crate
)

// A Line is one straight piece of a map, in map units.
type Line struct {
	X1, Y1, X2, Y2 float64
	Barrier        Barrier
}

// Lines returns the scenario's map.
func (s Scenario) Lines() []Line {
	var lines []Line
	for _, c := range plans[s].chains {
		for i, to := range c.corners[1:] {
			lines = append(lines, Line{c.corners[i].x, c.corners[i].y, to.x, to.y, c.barrier})
		}
	}
	return lines
}

// A plan is a map as it is written down.
type plan struct {
	ceiling float64
	chains  []chain
}

// A chain is a run of lines that join.
type chain struct {
	barrier Barrier
	room    uint8 // chooses the colour
	corners []point
}

var plans = [scenarioCount]*plan{
	&basicMap, &corridorMap, &centerMap, &lineMap, &gatheringMap, &homeMap, &predictMap, &coverMap,
}

var levels = func() (all [scenarioCount]func() *level) {
	for i, p := range plans {
		all[i] = sync.OnceValue(p.build)
	}
	return all
}()

// A wall is a line that stops walkers.
type wall struct {
	from, along     vec
	low, high       vec   // the corners of its bounding box
	manhattanLength int64 // a square of radius r reaches the wall's line if |side| < r*manhattanLength
	solid           bool
	blocks          [maxBlocks / 64]uint64 // the blocks that it enters
}

// side is positive behind the wall, in proportion to the distance from its line.
func (w *wall) side(p vec) int64 { return w.along.cross(p.minus(w.from)) }

func (w *wall) lineCuts(p vec, radius fixed) bool {
	side := w.side(p)
	return max(side, -side) < int64(radius)*w.manhattanLength
}

// cuts reports whether the wall passes through a square. Touching is not cutting.
func (w *wall) cuts(p vec, radius fixed) bool {
	return p.x+radius > w.low.x && p.x-radius < w.high.x && p.y+radius > w.low.y && p.y-radius < w.high.y &&
		w.lineCuts(p, radius)
}

func (w *wall) enters(block int) bool { return w.blocks[uint(block)/64%4]>>(uint(block)%64)&1 != 0 }

// A face is a solid wall as the senses need it.
type face struct {
	from, to point
	room     uint8
	light    uint32 // in 256ths
}

const (
	cellBits  = fractionBits + 4 // cells of 16 units index the walls
	blockBits = fractionBits + 7 // blocks of 128 units are part of the rules of sliding
	maxBlocks = 256
)

// A level is a map prepared for play. It never changes.
type level struct {
	walls     []wall
	occluders []wall // the solid walls that can stand between two places on the map
	faces     []face
	ceiling   float64

	low, high           vec
	columns, rows       uint32
	blockColumns        int
	narrow, wide, slide index // walls near each cell: for the player's size, for any size, and for a slide's casts
}

// An index lists some walls for each cell. Most lists are empty.
type index struct {
	starts []uint16
	walls  []*wall
}

func (x *index) at(cell uint32) []*wall { return x.walls[x.starts[cell]:x.starts[cell+1]] }

func (p *plan) build() *level {
	l := &level{ceiling: p.ceiling, low: vec{math.MaxInt32, math.MaxInt32}, high: vec{math.MinInt32, math.MinInt32}}
	for _, c := range p.chains {
		for i, to := range c.corners[1:] {
			l.add(c.corners[i], to, c)
		}
	}
	size := l.high.minus(l.low)
	l.columns, l.rows = uint32(size.x>>cellBits+1), uint32(size.y>>cellBits+1)
	l.blockColumns = int(size.x>>blockBits + 1)
	for i := range l.walls {
		w := &l.walls[i]
		l.markBlocks(w)
		if w.solid && slices.ContainsFunc(l.walls, func(other wall) bool { return w.side(other.from) > 0 }) {
			l.occluders = append(l.occluders, *w)
		}
	}
	const slack = 1 << cellBits / 2 // from a cell's centre to its edge
	l.narrow = l.index(func(w *wall, centre vec) bool { return w.cuts(centre, playerRadius+slack) })
	l.wide = l.index(func(w *wall, centre vec) bool { return w.cuts(centre, widestRadius+slack) })
	l.slide = l.index(func(w *wall, centre vec) bool {
		const reach = playerRadius + maxPart + slack + 1 // to the far end of a cast from a corner
		inBlock := func(dx, dy fixed) bool { return w.enters(l.block(centre.plus(vec{dx, dy}))) }
		return w.lineCuts(centre, reach) && (!w.solid || w.side(centre) < 0 || w.lineCuts(centre, slack+1)) &&
			(inBlock(-reach, -reach) || inBlock(-reach, reach) || inBlock(reach, -reach) || inBlock(reach, reach))
	})
	return l
}

func (l *level) add(from, to point, c chain) {
	if c.barrier == Step {
		return
	}
	a, b := from.vec(), to.vec()
	w := wall{from: a, along: b.minus(a), solid: c.barrier == Solid}
	w.low, w.high = vec{min(a.x, b.x), min(a.y, b.y)}, vec{max(a.x, b.x), max(a.y, b.y)}
	w.manhattanLength = int64(w.along.x.abs() + w.along.y.abs())
	l.walls = append(l.walls, w)
	l.low = vec{min(l.low.x, w.low.x), min(l.low.y, w.low.y)}
	l.high = vec{max(l.high.x, w.high.x), max(l.high.y, w.high.y)}
	if w.solid {
		// Walls that run east and west are darker, so that corners show.
		light := uint32(256 - 16*(9*int64(w.along.x.abs())/(2*w.manhattanLength)))
		l.faces = append(l.faces, face{from, to, c.room, light})
	}
}

// markBlocks notes the blocks that a wall enters. A block includes its west and south edges.
func (l *level) markBlocks(w *wall) {
	const half = 1 << blockBits / 2
	low, high := w.low.minus(l.low), w.high.minus(l.low)
	for row := low.y >> blockBits; row <= high.y>>blockBits; row++ {
		for column := low.x >> blockBits; column <= high.x>>blockBits; column++ {
			corner := l.low.plus(vec{column << blockBits, row << blockBits})
			if w.lineCuts(corner.plus(vec{half, half}), half+1) {
				block := l.block(corner)
				w.blocks[block/64] |= 1 << (block % 64)
			}
		}
	}
}

func (l *level) index(near func(w *wall, centre vec) bool) index {
	const half = 1 << cellBits / 2
	x := index{starts: make([]uint16, 1, l.rows*l.columns+1)}
	for row := range fixed(l.rows) {
		for column := range fixed(l.columns) {
			centre := l.low.plus(vec{column<<cellBits + half, row<<cellBits + half})
			for i := range l.walls {
				if near(&l.walls[i], centre) {
					x.walls = append(x.walls, &l.walls[i])
				}
			}
			x.starts = append(x.starts, uint16(len(x.walls)))
		}
	}
	return x
}

// cell is not ok for a place off the map.
func (l *level) cell(p vec) (cell uint32, ok bool) {
	column, row := uint32(p.x-l.low.x)>>cellBits, uint32(p.y-l.low.y)>>cellBits
	return row*l.columns + column, column < l.columns && row < l.rows
}

// block returns the nearest block to a place.
func (l *level) block(p vec) int {
	x, y := min(max(p.x, l.low.x), l.high.x)-l.low.x, min(max(p.y, l.low.y), l.high.y)-l.low.y
	return int(y>>blockBits)*l.blockColumns + int(x>>blockBits)
}

// clear reports whether no wall is near a place. It is small enough to be inlined, and spares most moves a call.
func (l *level) clear(near *index, p vec) bool {
	cell, ok := l.cell(p)
	return ok && near.starts[cell] == near.starts[cell+1]
}

// stopsWalker reports whether a wall passes through a square.
func (l *level) stopsWalker(near *index, p vec, radius fixed) bool {
	cell, ok := l.cell(p)
	if !ok {
		return true
	}
	for _, w := range near.at(cell) {
		if w.cuts(p, radius) {
			return true
		}
	}
	return false
}

// stopsMissile reports whether a solid wall passes through a square.
func (l *level) stopsMissile(p vec, radius fixed) bool {
	cell, ok := l.cell(p)
	if !ok {
		return true
	}
	for _, w := range l.wide.at(cell) {
		if w.solid && w.cuts(p, radius) {
			return true
		}
	}
	return false
}

// inSight reports whether no solid wall lies between two places on the map.
func (l *level) inSight(a, b vec) bool { return len(l.occluders) == 0 || l.missesOccluders(a, b) }

func (l *level) missesOccluders(a, b vec) bool {
	line := b.minus(a)
	west, east, south, north := min(a.x, b.x), max(a.x, b.x), min(a.y, b.y), max(a.y, b.y)
	for i := range l.occluders {
		w := &l.occluders[i]
		if w.high.x < west || w.low.x > east || w.high.y < south || w.low.y > north || (w.side(a) > 0) == (w.side(b) > 0) {
			continue
		}
		start := line.cross(w.from.minus(a))
		if (start > 0) != (start+line.cross(w.along) > 0) {
			return false
		}
	}
	return true
}
