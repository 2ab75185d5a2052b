package battleship

import (
	"math/bits"
	"slices"

	"github.com/playout/playout/rng"
)

// Density returns a shooter that counts each afloat ship's placements on its own, and fires at the cell that most of
// them cover, with ties to the lowest cell.
//
// While a hit is open, only placements through a hit count, each weighted 32 to the power of its hits that no sunk ship
// could own. Otherwise, while a ship of size 2 is afloat, it keeps to the colour of the checkerboard that has fewer
// cells which that ship could cover.
func Density(rules Rules) Shooter {
	s := &densityShooter{rules: rules}
	for index := range rules.Cells() {
		s.board.add(rules.CellAt(index))
	}
	s.sides = [2]int{rules.Width, rules.Height}
	return s
}

// lines is a set of cells kept both as rows (element 0) and as columns (element 1).
type lines [2]grid

func transposed(c Cell) Cell { return c/rowStep%rowStep + c%rowStep*rowStep }

func (l *lines) add(c Cell)    { l[0].add(c); l[1].add(transposed(c)) }
func (l *lines) remove(c Cell) { l[0].remove(c); l[1].remove(transposed(c)) }

// A wreck is a sunk ship whose place is in doubt: it starts at one of these bits of its row or column.
type wreck struct {
	cell   Cell
	size   int
	starts [2]uint32
}

type densityShooter struct {
	rules Rules
	board lines
	sides [2]int // the length of a row, and of a column

	free     lines // not missed, and not certain to belong to a sunk ship
	hits     lines // the free cells that were hit
	doubtful lines // the hits that a wreck could own
	wrecks   []wreck
	open     int   // hits on ships still afloat
	afloat   []int // sizes

	stale   [2]uint32                    // the lines whose cover is out of date
	cover   [2][rowStep][rowStep]uint16  // by direction, line and offset: the placements over a cell
	runs    [MaxSide + 1][rowStep]uint16 // the same for a free run, by its length and the offset in it
	hasRun  uint32                       // the lengths for which runs is up to date
	weights [rowStep * rowStep]uint64    // all zero between calls
	weighed [2 * MaxSide * MaxSide]Cell  // the cells that have weight
}

func (s *densityShooter) Reset(*rng.Stream) {
	s.free, s.hits, s.doubtful = s.board, lines{}, lines{}
	s.wrecks, s.afloat, s.open = s.wrecks[:0], s.afloat[:0], 0
	for _, ship := range s.rules.Fleet {
		s.afloat = append(s.afloat, ship.Size)
	}
	s.forgetCover()
}

func (s *densityShooter) forgetCover() {
	s.stale, s.hasRun = [2]uint32{1<<s.rules.Height - 1, 1<<s.rules.Width - 1}, 0
}

func (s *densityShooter) block(c Cell) {
	s.free.remove(c)
	s.stale[0] |= 1 << c.Row()
	s.stale[1] |= 1 << c.Col()
}

// clearWater blocks the cells at these offsets from c, other than hits.
func (s *densityShooter) clearWater(c Cell, offsets ...int) {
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
	s.open++
	if s.rules.NoTouch {
		s.clearWater(shot.Cell, -rowStep-1, -rowStep+1, rowStep-1, rowStep+1)
	}
	if shot.Result == Sunk {
		size := s.rules.Fleet[shot.Ship].Size
		at := slices.Index(s.afloat, size)
		s.afloat = slices.Delete(s.afloat, at, at+1)
		s.open -= size
		s.forgetCover()
		s.addWreck(shot.Cell, size)
	}
}

// startsIn returns where in a line a ship can start.
func startsIn(line uint32, size int) uint32 {
	starts := line
	for range size - 1 {
		line >>= 1
		starts &= line
	}
	return starts
}

// startsOver returns the starts from which a ship covers an offset.
func startsOver(offset, size int) uint32 {
	return uint32((uint64(1)<<size - 1) << (offset + 1) >> size)
}

// cellOf returns the cell at an offset in a row (direction 0) or a column (direction 1).
func cellOf(direction, line, offset int) Cell {
	if direction == 0 {
		return At(offset, line)
	}
	return At(line, offset)
}

func (w *wreck) line(direction int) (line, offset int) {
	if direction == 0 {
		return w.cell.Row(), w.cell.Col()
	}
	return w.cell.Col(), w.cell.Row()
}

// addWreck blocks the cells that all readings of a sink share, and marks the other cells of its readings as doubtful.
func (s *densityShooter) addWreck(cell Cell, size int) {
	w := wreck{cell: cell, size: size}
	for direction := range min(size, 2) {
		line, offset := w.line(direction)
		w.starts[direction] = startsIn(s.hits[direction][line], size) & startsOver(offset, size)
	}
	s.wrecks, s.doubtful = append(s.wrecks, w), lines{}
	if s.open == 0 { // however the wrecks lie, they own every hit
		s.wrecks = s.wrecks[:0]
		for y, row := range s.hits[0][:s.rules.Height] {
			s.bury(0, y, row)
		}
	}
	for _, w := range s.wrecks {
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
			s.bury(direction, line, some&all)
			for some &^= all; some != 0; some &= some - 1 {
				s.doubtful.add(cellOf(direction, line, bits.TrailingZeros32(some)))
			}
		}
	}
}

// bury takes cells that belong to a sunk ship out of play.
func (s *densityShooter) bury(direction, line int, cells uint32) {
	for ; cells != 0; cells &= cells - 1 {
		cell := cellOf(direction, line, bits.TrailingZeros32(cells))
		s.block(cell)
		s.hits.remove(cell)
		if s.rules.NoTouch {
			s.clearWater(cell, -rowStep, -1, 1, rowStep)
		}
	}
}

func (s *densityShooter) Aim() Cell {
	if s.open > 0 {
		if cell, ok := s.target(); ok {
			return cell
		}
	}
	s.refreshCover()
	if colour, ok := s.scarcerColour(); ok {
		if cell, count := s.densest(colour); count > 0 {
			return cell
		}
	}
	cell, _ := s.densest(^uint64(0))
	return cell
}

// target weighs the placements through hits.
func (s *densityShooter) target() (best Cell, ok bool) {
	const mostHits = 10 // keeps the sums within 64 bits
	weighed := s.weighed[:0]
	for direction := range 2 {
		for line, hits := range s.hits[direction][:s.sides[1-direction]] {
			if hits == 0 {
				continue
			}
			var sums [rowStep]uint64
			var reached uint32
			free, sure := s.free[direction][line], hits&^s.doubtful[direction][line]
			for _, size := range s.afloat {
				for starts := startsIn(free, size) &^ startsIn(^hits, size); starts != 0; starts &= starts - 1 {
					start := bits.TrailingZeros32(starts)
					cells := uint32(1<<size-1) << start
					weight := uint64(1) << (5 * min(bits.OnesCount32(cells&sure), mostHits))
					sums[start%rowStep] += weight
					sums[(start+size)%rowStep] -= weight
					reached |= cells
				}
			}
			var sum uint64
			for offset := bits.TrailingZeros32(reached); reached>>offset != 0; offset++ {
				if sum += sums[offset%rowStep]; sum != 0 && hits>>offset&1 == 0 {
					cell := cellOf(direction, line, offset)
					s.weights[cell] += sum
					weighed = append(weighed, cell)
				}
			}
		}
	}
	var most uint64
	for _, cell := range weighed {
		if weight := s.weights[cell]; weight > most || weight == most && cell < best {
			best, most = cell, weight
		}
		s.weights[cell] = 0
	}
	return best, most > 0
}

func (s *densityShooter) refreshCover() {
	for direction, stale := range s.stale {
		for ; stale != 0; stale &= stale - 1 {
			line := bits.TrailingZeros32(stale) % rowStep
			cover := &s.cover[direction][line]
			for free := s.free[direction][line]; free != 0; free &= free + free&-free {
				start := bits.TrailingZeros32(free)
				length := bits.TrailingZeros32(^(free >> start))
				if s.hasRun>>length&1 == 0 {
					s.countRun(length)
				}
				copy(cover[start:start+length], s.runs[length][:length])
			}
		}
	}
	s.stale = [2]uint32{}
}

func (s *densityShooter) countRun(length int) {
	s.hasRun |= 1 << length
	for offset := range (length + 1) / 2 {
		count := 0
		for _, size := range s.afloat {
			count += max(min(offset+1, size, length-size+1), 0)
		}
		s.runs[length][offset], s.runs[length][length-1-offset] = uint16(count), uint16(count)
	}
}

// scarcerColour returns a checkerboard colour as a pattern, which row y reads from bit y on.
func (s *densityShooter) scarcerColour() (pattern uint64, ok bool) {
	const even = 0x5555555555555555
	if !slices.Contains(s.afloat, 2) {
		return 0, false
	}
	surplus, above := 0, uint32(0)
	for y, row := range s.free[0][:s.rules.Height] {
		usable := row & (row<<1 | row>>1 | above | s.free[0][(y+1)%rowStep])
		surplus += 2*bits.OnesCount32(usable&uint32(uint64(even)>>y)) - bits.OnesCount32(usable)
		above = row
	}
	if surplus > 0 {
		return even << 1, true
	}
	return even, true
}

// densest returns the unshot cell of a pattern that the most placements cover.
func (s *densityShooter) densest(pattern uint64) (cell Cell, count uint32) {
	var best uint32 // the count, above the complement of the cell so that the lowest cell wins a tie
	for y, row := range s.free[0][:s.rules.Height] {
		across := &s.cover[0][y]
		for cells := row &^ s.hits[0][y] & uint32(pattern>>y); cells != 0; cells &= cells - 1 {
			x := bits.TrailingZeros32(cells) % rowStep
			best = max(best, uint32(across[x]+s.cover[1][x][y])<<16|uint32(^At(x, y)))
		}
	}
	return ^Cell(best), best >> 16
}
