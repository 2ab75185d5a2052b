package battleship

import (
	"math/bits"
	"slices"

	"github.com/playout/playout/internal/shipline"
	"github.com/playout/playout/rng"
)

// Density returns a shooter that counts each afloat ship's placements on its own, and fires at the cell that most of
// them cover, with ties to the lowest cell.
//
// While a hit is open, only placements through a hit count, each weighted 32 to the power of its hits that no sunk ship
// could own. Otherwise, while a ship of size 2 is afloat, it keeps to the colour of the checkerboard that has fewer
// cells which that ship could cover.
//
// It takes a sink without a name for the longest ship that fits the hits. In a volley it shoots the heavier cells around
// hits, and spreads the rest as if each had missed.
func Density(rules Rules) Shooter {
	s := &densityShooter{rules: rules}
	for index := range rules.Cells() {
		s.board.add(rules.CellAt(index))
	}
	s.densityMap.prepare(&rules)
	if rules.Announce != "" || rules.NameHits || rules.Salvo {
		return &houseDensity{densityShooter: s, named: make([][]Cell, len(rules.Fleet))}
	}
	return s
}

// lines is a set of cells kept both as rows (element 0) and as columns (element 1).
type lines [2]grid

func transposed(c Cell) Cell { return c/rowStep%rowStep + c%rowStep*rowStep }

func (l *lines) add(c Cell)    { l[0].add(c); l[1].add(transposed(c)) }
func (l *lines) remove(c Cell) { l[0].remove(c); l[1].remove(transposed(c)) }

// A sunkShip is one whose place is in doubt: it starts at one of these bits of its row or column.
type sunkShip struct {
	cell   Cell
	size   int
	starts [2]uint32
}

type densityShooter struct {
	rules Rules
	board lines

	free      lines     // not missed, and not certain to belong to a sunk ship
	hits      lines     // the free cells that were hit
	doubtful  lines     // the hits that a sunk ship could own
	hitLines  [2]uint32 // the rows and columns that may hold hits
	sunkShips []sunkShip
	open      int   // hits on ships still afloat
	afloat    []int // sizes

	sunk uint64

	densityMap densityMap
	lineChoice [1 << choiceBits]lineChoice
}

func (s *densityShooter) Reset(*rng.Stream) {
	s.free, s.hits, s.doubtful = s.board, lines{}, lines{}
	s.sunkShips, s.afloat, s.open, s.sunk, s.hitLines = s.sunkShips[:0], s.afloat[:0], 0, 0, [2]uint32{}
	for _, ship := range s.rules.Fleet {
		s.afloat = append(s.afloat, ship.Size)
	}
	s.densityMap.reset()
}

func (s *densityShooter) block(c Cell) {
	s.free.remove(c)
	s.densityMap.touch(c)
}

// blockNeighbours blocks the cells at these offsets from c, other than hits.
func (s *densityShooter) blockNeighbours(c Cell, offsets ...int) {
	for _, offset := range offsets {
		if near := c + Cell(offset); s.free[0].has(near) && !s.hits[0].has(near) {
			s.block(near)
		}
	}
}

func (s *densityShooter) Learn(shot Shot) {
	if shot.Result == Miss {
		s.block(shot.Cell)
	}
	if !shot.Struck() {
		return
	}
	s.hits.add(shot.Cell)
	s.densityMap.touch(shot.Cell)
	s.hitLines[0] |= 1 << shot.Cell.Row()
	s.hitLines[1] |= 1 << shot.Cell.Col()
	s.open++
	if s.rules.NoTouch {
		s.blockNeighbours(shot.Cell, -rowStep-1, -rowStep+1, rowStep-1, rowStep+1)
	}
	if shot.Result == Sunk {
		s.addSunk(shot.Cell, s.drop(shot.Ship))
	}
}

// drop takes a ship that has sunk out of the counts.
func (s *densityShooter) drop(ship uint8) (size int) {
	size = s.rules.Fleet[ship].Size
	at := slices.Index(s.afloat, size)
	s.afloat = slices.Delete(s.afloat, at, at+1)
	s.open -= size
	s.sunk |= 1 << ship
	s.densityMap.drop(size)
	return size
}

// cellOf returns the cell at an offset in a row (direction 0) or a column (direction 1).
func cellOf(direction, line, offset int) Cell {
	if direction == 0 {
		return At(offset, line)
	}
	return At(line, offset)
}

func (w *sunkShip) line(direction int) (line, offset int) {
	if direction == 0 {
		return w.cell.Row(), w.cell.Col()
	}
	return w.cell.Col(), w.cell.Row()
}

// addSunk blocks the cells that all readings of a sink share, and marks the other cells of its readings as doubtful.
func (s *densityShooter) addSunk(cell Cell, size int) {
	w := sunkShip{cell: cell, size: size}
	for direction := range min(size, 2) {
		line, offset := w.line(direction)
		w.starts[direction] = shipline.StartsIn(s.hits[direction][line], size) & shipline.StartsOver(offset, size)
	}
	s.sunkShips, s.doubtful = append(s.sunkShips, w), lines{}
	if s.open == 0 { // however the sunk ships lie, they own every hit
		for rows := s.hitLines[0]; rows != 0; rows &= rows - 1 {
			y := bits.TrailingZeros32(rows)
			s.removeSunk(0, y, s.hits[0][y])
		}
		s.sunkShips, s.hitLines = s.sunkShips[:0], [2]uint32{}
	}
	for _, w := range s.sunkShips {
		for direction, starts := range w.starts {
			line, offset := w.line(direction)
			some, all := uint32(0), ^uint32(0)
			for ; starts != 0; starts &= starts - 1 {
				cells := uint32(1<<w.size-1) << bits.TrailingZeros32(starts)
				some, all = some|cells, all&cells
			}
			if w.starts[1-direction] != 0 {
				all = 1 << offset
			}
			s.removeSunk(direction, line, some&all)
			for some &^= all; some != 0; some &= some - 1 {
				s.doubtful.add(cellOf(direction, line, bits.TrailingZeros32(some)))
			}
		}
	}
}

// removeSunk takes cells that belong to a sunk ship out of play.
func (s *densityShooter) removeSunk(direction, line int, cells uint32) {
	for ; cells != 0; cells &= cells - 1 {
		cell := cellOf(direction, line, bits.TrailingZeros32(cells))
		s.block(cell)
		s.hits.remove(cell)
		if s.rules.NoTouch {
			s.blockNeighbours(cell, -rowStep, -1, 1, rowStep)
		}
	}
}

func (s *densityShooter) Aim() Cell {
	if s.open > 0 {
		if cell, ok := s.target(); ok {
			return cell
		}
	}
	cell, _ := s.search()
	return cell
}

// search returns the densest cell, and whether any placement covers it.
func (s *densityShooter) search() (Cell, bool) {
	s.densityMap.refresh(&s.free, &s.hits)
	if slices.Contains(s.afloat, 2) {
		if cell, count := s.densityMap.densest(s.scarcerColour()); count > 0 {
			return cell, true
		}
	}
	cell, count := s.densityMap.densest(bothColours)
	return cell, count > 0
}

// scarcerColour returns the colour that has fewer cells which a ship of size 2 could cover.
func (s *densityShooter) scarcerColour() colours {
	surplus, above, even := 0, uint32(0), uint32(0x55555555)
	for y, row := range s.free[0][:s.rules.Height] {
		usable := row & (row<<1 | row>>1 | above | s.free[0][(y+1)%rowStep])
		surplus += bits.OnesCount64(uint64(usable&even)<<32|uint64(^(usable&^even))) - 32
		above, even = row, ^even
	}
	if surplus > 0 {
		return oddColour
	}
	return evenColour
}

// A lineChoice remembers the best cell of a segment of line that holds hits. Few different segments ever occur.
type lineChoice struct {
	segment
	weight uint64
	offset int
}

type segment struct {
	free, hits, sure uint32
	sunk             uint64
}

const choiceBits = 13

// segmentOf returns the part of a line that placements through its hits can reach, and where that starts.
func (s *densityShooter) segmentOf(direction, line int) (part segment, start int) {
	free, hits := s.free[direction][line], s.hits[direction][line]
	start = bits.Len32(^free & (hits&-hits - 1))
	top := uint32(1) << (bits.Len32(hits) - 1)
	free &= (free + top) ^ free | (top - 1)
	return segment{free >> start, hits >> start, hits &^ s.doubtful[direction][line] >> start, s.sunk}, start
}

// weigh sums, for each cell of a segment, the weights of the placements that cover it and a hit.
func (s *densityShooter) weigh(part segment) (sums [rowStep]uint64) {
	const maxHits = 10 // keeps the sums within 64 bits
	for _, size := range s.afloat {
		for starts := shipline.StartsIn(part.free, size) &^ shipline.StartsIn(^part.hits, size); starts != 0; starts &= starts - 1 {
			start := bits.TrailingZeros32(starts)
			weight := uint64(1) << (5 * min(bits.OnesCount32(part.sure>>start&(1<<size-1)), maxHits))
			sums[start] += weight
			sums[start+size] -= weight
		}
	}
	for offset := range bits.Len32(part.free) {
		sums[offset+1] += sums[offset]
	}
	return sums
}

func (s *densityShooter) bestOf(part segment) *lineChoice {
	hash := (uint64(part.free) | uint64(part.hits)<<26 ^ part.sunk<<52) * 0x9e3779b97f4a7c15
	v := &s.lineChoice[hash>>(64-choiceBits)]
	if v.segment != part {
		*v = lineChoice{segment: part}
		for offset, weight := range s.weigh(part) {
			if weight > v.weight && part.hits>>offset&1 == 0 {
				v.weight, v.offset = weight, offset
			}
		}
	}
	return v
}

// target returns the cell that has the most weight of placements through hits.
//
//  1. Such a placement lies in a line with a hit. It takes the best cell of each of those lines, from a cache.
//  2. Only a cell where two of them cross has weight from both, and it adds those up in full. So no heavier cell is missed.
func (s *densityShooter) target() (best Cell, ok bool) {
	var most uint64
	offer := func(cell Cell, weight uint64) {
		if weight > most || weight == most && cell < best {
			best, most = cell, weight
		}
	}
	var reach [2][rowStep]uint32
	for direction := range 2 {
		for rest := s.hitLines[direction]; rest != 0; rest &= rest - 1 {
			line := bits.TrailingZeros32(rest) % rowStep
			if s.hits[direction][line] == 0 {
				s.hitLines[direction] &^= 1 << line
				continue
			}
			part, start := s.segmentOf(direction, line)
			v := s.bestOf(part)
			offer(cellOf(direction, line, start+v.offset), v.weight)
			reach[direction][line] = part.free &^ part.hits << start
		}
	}
	for rows := s.hitLines[0]; rows != 0; rows &= rows - 1 {
		y := bits.TrailingZeros32(rows) % rowStep
		for crossings := reach[0][y] & s.hitLines[1]; crossings != 0; crossings &= crossings - 1 {
			if x := bits.TrailingZeros32(crossings) % rowStep; reach[1][x]>>y&1 != 0 {
				row, left := s.segmentOf(0, y)
				column, top := s.segmentOf(1, x)
				offer(At(x, y), s.weigh(row)[x-left]+s.weigh(column)[y-top])
			}
		}
	}
	return best, most > 0
}
