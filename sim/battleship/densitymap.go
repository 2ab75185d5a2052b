package battleship

import (
	"math/bits"
	"slices"
)

// colours chooses among the two colours of the checkerboard, where a1 is even.
type colours struct{ first, end int }

var evenColour, oddColour, bothColours = colours{0, 1}, colours{1, 2}, colours{0, 2}

// A densityMap keeps the number of placements over each cell, for the density shooter.
//
//  1. The placements over a cell along one line depend only on the free cells on either side of it, so a table has them.
//  2. A shot changes one row and one column, and only those are looked up again. A sink changes the table, and all lines.
//  3. Each placement lies in a row or in a column, so the sum of a cell's two numbers is the plain count.
//
// Its loops have fixed lengths, since mispredicted branches would cost more than the work that they skip.
type densityMap struct {
	sides [2]int // the length of a row, and of a column
	// Each cell has a slot, with the even colour first, so that a colour is contiguous in memory.
	slot   [2][rowStep][rowStep]uint16
	bounds [3]int
	// By direction and slot, the placements over a cell, shifted up by 16 bits. A name is the cell's complement, so the
	// highest sum of two keys and a name is the lowest of the densest cells.
	keys, opening [2][]uint32
	names         []uint32
	stale         [2]uint32 // the lines whose keys are out of date

	// The placements over a cell along one line, by the free cells up to it and from it on, each including the cell.
	cover, fullCover []uint32
	coverOf          [MaxSide + 1][]uint32 // one ship's part of that, by size
	stride           int
	places           []uint16 // what locate gives for every line, on boards small enough for that
	scratch          [MaxSide]uint16
}

func (s *densityMap) prepare(rules *Rules) {
	s.sides, s.stride = [2]int{rules.Width, rules.Height}, max(rules.Width, rules.Height)+1
	var board lines
	for colour := range 2 {
		for index := range rules.Cells() {
			if c := rules.CellAt(index); (c.Col()+c.Row())%2 == colour {
				s.slot[0][c.Row()][c.Col()], s.slot[1][c.Col()][c.Row()] = uint16(len(s.names)), uint16(len(s.names))
				s.names = append(s.names, uint32(^c))
				board.add(c)
			}
		}
		for len(s.names)%4 != 0 {
			s.names = append(s.names, 0)
		}
		s.bounds[colour+1] = len(s.names)
	}
	if side, maxTabled := s.stride-1, 12; side <= maxTabled {
		s.places = make([]uint16, s.stride<<side)
		for free := range 1 << side {
			s.locate(s.places[free*s.stride:][:side], uint32(free))
		}
	}
	s.fullCover = make([]uint32, s.stride*s.stride)
	for _, ship := range rules.Fleet {
		own := make([]uint32, len(s.fullCover))
		for i := range own {
			upTo, from := i/s.stride, i%s.stride
			own[i] = uint32(max(min(upTo, from, ship.Size, upTo+from-ship.Size), 0)) << 16
			s.fullCover[i] += own[i]
		}
		s.coverOf[ship.Size] = own
	}
	s.cover, s.keys = slices.Clone(s.fullCover), [2][]uint32{make([]uint32, len(s.names)), make([]uint32, len(s.names))}
	s.touchAll()
	s.refresh(&board, &lines{})
	s.opening = [2][]uint32{slices.Clone(s.keys[0]), slices.Clone(s.keys[1])}
}

func (s *densityMap) reset() {
	copy(s.cover, s.fullCover)
	copy(s.keys[0], s.opening[0])
	copy(s.keys[1], s.opening[1])
	s.stale = [2]uint32{}
}

func (s *densityMap) touch(c Cell) {
	s.stale[0] |= 1 << (c.Row() % rowStep)
	s.stale[1] |= 1 << c.Col()
}

func (s *densityMap) touchAll() { s.stale = [2]uint32{1<<s.sides[1] - 1, 1<<s.sides[0] - 1} }

// drop takes a sunk ship out of the counts.
func (s *densityMap) drop(size int) {
	cover := s.cover[:len(s.coverOf[size])]
	for i, own := range s.coverOf[size] {
		cover[i] -= own
	}
	s.touchAll()
}

func (s *densityMap) refresh(free, hits *lines) {
	for direction, stale := range s.stale {
		for ; stale != 0; stale &= stale - 1 {
			line := bits.TrailingZeros32(stale) % rowStep
			s.refreshLine(s.keys[direction], s.slot[direction][line][:s.sides[direction]], free[direction][line])
			for rest := hits[direction][line]; rest != 0; rest &= rest - 1 {
				s.keys[direction][s.slot[direction][line][bits.TrailingZeros32(rest)]] = 0
			}
		}
	}
	s.stale = [2]uint32{}
}

// locate writes the index into cover of each cell of a line.
func (s *densityMap) locate(places []uint16, free uint32) {
	upTo := 0
	for i := range places {
		upTo = (upTo + s.stride) & -int(free&1)
		places[i] = uint16(upTo + bits.TrailingZeros32(^free))
		free >>= 1
	}
}

func (s *densityMap) refreshLine(keys []uint32, slots []uint16, free uint32) {
	places, cover := s.scratch[:len(slots)], s.cover
	if s.places != nil {
		places = s.places[int(free)*s.stride:][:len(slots)]
	} else {
		s.locate(places, free)
	}
	for i, slot := range slots {
		keys[slot] = cover[places[i]]
	}
}

// densest returns the unshot cell that the most placements cover.
func (s *densityMap) densest(among colours) (cell Cell, count uint32) {
	first, end := s.bounds[among.first], s.bounds[among.end]
	names := s.names[first:end]
	rows, columns := s.keys[0][first:][:len(names)], s.keys[1][first:][:len(names)]
	var a, b uint32
	for i := 0; i+4 <= len(names); i += 4 {
		n, r, c := (*[4]uint32)(names[i:]), (*[4]uint32)(rows[i:]), (*[4]uint32)(columns[i:])
		a = max(a, n[0]+r[0]+c[0], n[1]+r[1]+c[1])
		b = max(b, n[2]+r[2]+c[2], n[3]+r[3]+c[3])
	}
	return ^Cell(max(a, b)), max(a, b) >> 16
}
