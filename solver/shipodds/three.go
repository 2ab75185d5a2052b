package shipodds

import "github.com/playout/playout/internal/shipline"

// A threeShipCounter counts three ships that may touch, in time that grows only with the number of placements.
//
//  1. It notes how many placements of each ship lie on each cell, and on each joint between two cells.
//  2. Straight ships that all overlap share one stretch, which has one more cell than joints. So the pairs or triples
//     that overlap are those that share each cell, summed over cells, less the same sum over joints: each counts once.
//  3. For each placement of one ship, inclusion and exclusion over those overlaps leaves the pairs of the other two that
//     avoid it and each other, which is what trying every pair would count.
//
// The three ships have a lane each of one word.
type threeShipCounter struct {
	ships [3][]indexedPlacement
	// By cell, three words: the cell, its joint to the right, and its joint downward.
	density, second wordField
}

// A wordField has room for three words for each cell of any board.
type wordField [fieldSize]uint64

const fieldSize = 2048

// An indexedPlacement is a placement, with the number of each ship's placements that overlap it.
type indexedPlacement struct {
	first    int // into the fields
	step     int
	place    int // direction, line and start, packed
	overlaps uint64
}

const (
	laneBits = 21
	laneMask = 1<<laneBits - 1
)

func lane(word uint64, i int) uint64 { return word >> (laneBits * i & 63) & laneMask }

func (s indexedPlacement) spread(field *wordField, size int, amount uint64) {
	at, joint := s.first, 1+s.place&1
	for range size - 1 {
		field[at&(fieldSize-1)] += amount
		field[(at+joint)&(fieldSize-1)] += amount
		at += s.step
	}
	field[at&(fieldSize-1)] += amount
}

func (s indexedPlacement) gather(field *wordField, size int) (total uint64) {
	at, joint := s.first, 1+s.place&1
	for range size - 1 {
		total += field[at&(fieldSize-1)] - field[(at+joint)&(fieldSize-1)]
		at += s.step
	}
	return total + field[at&(fieldSize-1)]
}

func (t *threeShipCounter) count(c *counter, free *lines, sizes []int, weight int64) (total int64) {
	t.list(c, free, sizes)
	// Lane a of second will count the overlapping pairs of the other two ships that also overlap a placement of a.
	for i, word := range t.density[:3*c.rules.Cells()] {
		a, b, c := lane(word, 0), lane(word, 1), lane(word, 2)
		t.second[i] = -(b*c + a*c<<laneBits + a*b<<(2*laneBits))
	}
	var pairs [3]uint64 // the overlapping pairs of the other two ships
	for a, placements := range t.ships {
		b, c := (a+1)%3, (a+2)%3
		for i := range placements {
			s := &placements[i]
			s.overlaps = s.gather(&t.density, sizes[a])
			withB, withC := lane(s.overlaps, b), lane(s.overlaps, c)
			s.spread(&t.second, sizes[a], withC<<(laneBits*b&63)+withB<<(laneBits*c&63))
			pairs[c] += withB
		}
	}
	for a, placements := range t.ships {
		b, d := (a+1)%3, (a+2)%3
		total = 0
		for i := range placements {
			s := &placements[i]
			avoiding := (uint64(len(t.ships[b])) - lane(s.overlaps, b)) * (uint64(len(t.ships[d])) - lane(s.overlaps, d))
			n := int64(avoiding - pairs[a] + lane(s.gather(&t.second, sizes[a]), a))
			c.creditShip(placement{s.place & 1, s.place >> 1 & (maxLines - 1), s.place >> 6, sizes[a]}, weight*n)
			total += n
		}
		c.budget -= int64(c.rules.Cells() + 5*sizes[a]*len(placements))
	}
	return total
}

// list finds the placements, and their density.
func (t *threeShipCounter) list(c *counter, free *lines, sizes []int) {
	clear(t.density[:3*c.rules.Cells()])
	steps := [2]int{3, 3 * c.rules.Width}
	for ship, size := range sizes {
		placements := t.ships[ship][:0]
		for direction, n := range c.lineCount[:directions(size)] {
			for line, cells := range free[direction][:n] {
				for starts := shipline.StartsIn(cells, size); starts != 0; starts &= starts - 1 {
					start := lowest(starts)
					s := indexedPlacement{first: start*steps[direction] + line*steps[1-direction], step: steps[direction], place: direction | line<<1 | start<<6}
					s.spread(&t.density, size, 1<<(laneBits*ship&63))
					placements = append(placements, s)
				}
			}
		}
		t.ships[ship] = placements
	}
}
