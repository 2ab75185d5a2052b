package shipodds

import (
	"github.com/playout/playout/internal/shipline"
	"github.com/playout/playout/sim/battleship"
)

// A shipStats describes the hunt for one ship among the unshot cells.
type shipStats struct {
	size       int
	placements int
	most       int                        // the highest density
	density    [maxLines * maxLines]uint8 // the placements over each cell

	// The rest is filled in by measureSearch.
	runs     [maxLines * maxLines]uint8 // the directions in which a shot lessens the shots that its run needs
	leads    [maxLines * maxLines]uint8 // the placements of which a cell is the densest
	scarcity field                      // the sum, over the placements through a cell, of 1 over their highest density
	// A lattice is every size-th diagonal, rising or falling, and so meets each placement once. These are the expected
	// shots to find the ship by firing along each, densest cells first, and the shots that make sure of it.
	expected, needed          [2][maxLines]float32
	bestExpected, leastNeeded float32
	residue                   [2 * maxLines]uint8 // by number, what is left of it after division by size
	histogram                 [2][maxLines][2 * maxLines]uint16
}

// eachRun calls visit with the first cell, the step between cells and the length of each run that can hold the ship.
func (s *shipStats) eachRun(unshot *lines, lineCount [2]int, visit func(first, step, length int)) {
	for direction, n := range lineCount[:directions(s.size)] {
		step := int(cellOf(direction, 0, 1))
		for line, cells := range unshot[direction][:n] {
			for starts, start, end := shipline.StartsIn(cells, s.size), 0, 0; starts != 0; {
				start, end, starts = firstRun(starts)
				visit(int(cellOf(direction, line, start)), step, end-start+s.size-1)
			}
		}
	}
}

func (s *shipStats) measure(size int, unshot *lines, lineCount [2]int) {
	if s.size != size {
		for i := range s.residue {
			s.residue[i] = uint8(i % size)
		}
	}
	s.size, s.placements, s.most = size, 0, 1
	clear(s.density[:lineCount[inRow]*rowStep])
	s.eachRun(unshot, lineCount, func(cell, step, length int) {
		plateau, most := min(size, length-size+1), s.most
		s.placements += length - size + 1
		for i := range length {
			density := &s.density[(cell+i*step)&(maxLines*maxLines-1)]
			*density += uint8(min(i+1, length-i, plateau))
			most = max(most, int(*density))
		}
		s.most = most
	})
}

func (s *shipStats) measureSearch(unshot *lines, lineCount [2]int) {
	cells, size := lineCount[inRow]*rowStep, s.size
	clear(s.runs[:cells])
	clear(s.leads[:cells])
	clear(s.scarcity[:cells])
	s.eachRun(unshot, lineCount, func(first, step, length int) {
		for i := range length {
			if s.residue[i] >= s.residue[length] {
				s.runs[(first+i*step)&(maxLines*maxLines-1)]++
			}
		}
		for start := first; start <= first+(length-size)*step; start += step {
			var top uint8
			for i := range size {
				top = max(top, s.density[(start+i*step)&(maxLines*maxLines-1)])
			}
			share := 1 / float32(top)
			for i := range size {
				cell := (start + i*step) & (maxLines*maxLines - 1)
				s.scarcity[cell] += share
				s.leads[cell] += uint8((int(top) - int(s.density[cell]) - 1) >> 8 & 1)
			}
		}
	})
	s.measureLattices(unshot, lineCount[inRow])
}

func (s *shipStats) lattices(cell battleship.Cell) (rising, falling uint8) {
	x, y := cell.Col(), cell.Row()%maxLines
	return s.residue[x+y] % maxLines, s.residue[x+maxLines-y-1] % maxLines
}

func (s *shipStats) measureLattices(unshot *lines, height int) {
	for y, cells := range unshot[inRow][:height] {
		for ; cells != 0; cells &= cells - 1 {
			cell := battleship.At(lowest(cells), y)
			rising, falling := s.lattices(cell)
			s.histogram[0][rising][s.density[cell]]++
			s.histogram[1][falling][s.density[cell]]++
		}
	}
	s.bestExpected, s.leastNeeded = maxLines*maxLines, maxLines*maxLines
	for slope := range 2 {
		for lattice := range s.size {
			shots, rankSum, counts := 0, 0, s.histogram[slope][lattice][:s.most+1]
			for density := s.most; density > 0; density-- {
				n := int(counts[density])
				rankSum += density * (n*shots + n*(n+1)/2)
				shots += n
			}
			clear(counts)
			s.expected[slope][lattice], s.needed[slope][lattice] = float32(rankSum)/float32(max(s.placements, 1)), float32(shots)
			s.bestExpected = min(s.bestExpected, s.expected[slope][lattice])
			s.leastNeeded = min(s.leastNeeded, float32(shots))
		}
	}
}

// statFeatures is how many numbers describe returns.
const statFeatures = 8

// describe says how well a shot serves this hunt, which matters as much as scale says.
func (s *shipStats) describe(features []float32, cell battleship.Cell, scale float32) {
	rising, falling := s.lattices(cell)
	slower := min(s.expected[0][rising], s.expected[1][falling]) - s.bestExpected
	longer := min(s.needed[0][rising], s.needed[1][falling]) - s.leastNeeded
	unit := 1 / float32(s.most)
	density := float32(s.density[cell]) * unit
	*(*[statFeatures]float32)(features) = [...]float32{
		scale * density,
		scale * density * density,
		scale * s.scarcity[cell],
		scale * float32(s.leads[cell]) * unit,
		scale * float32(s.runs[cell]),
		scale / (1 + float32(8*slower)),
		scale * min(slower, 3),
		scale / (1 + longer),
	}
}
