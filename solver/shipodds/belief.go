package shipodds

import "math/bits"

// A field holds a number for each cell, indexed by the cell.
type field [maxLines * maxLines]float32

// A belief explains the open hits in every possible way, and treats the ships that are left over as independent.
// Unlike a count, it tells which ship is where.
type belief struct {
	*evidence
	placements [maxLines]float64 // by size: those clear of every shot, to be set by the caller

	total        float64
	unhit        [maxLines]float64 // by size: the expected number of ships that are on no hit
	struck       field             // the chance that a ship which has been hit covers a cell
	smallest     field             // the same for ships of the smallest size afloat
	sinks        field             // the chance that a shot there sinks a ship
	explanations []explanation
	frames       []frame
	steps        int
}

type explanation struct {
	placement
	weight float64
}

// update reports false if the hits have too many explanations, or none.
func (b *belief) update() bool {
	const maxSteps = 50_000
	cells := b.rules.Height * rowStep
	clear(b.struck[:cells])
	clear(b.smallest[:cells])
	clear(b.sinks[:cells])
	b.unhit, b.explanations, b.steps = [maxLines]float64{}, b.explanations[:0], maxSteps
	if b.open() == 0 {
		b.total = b.leaf(b.afloat, 1)
	} else {
		b.total = b.placeSunk(&b.notMissed, b.sunkShips, b.hitCount)
	}
	if b.total == 0 || b.steps < 0 {
		return false
	}
	for size := range b.afloat[0] + 1 {
		b.unhit[size] /= b.total
	}
	for _, e := range b.explanations {
		chance, whole := float32(e.weight/b.total), e.cells()&^b.hits[e.direction][e.line]
		for rest := whole; rest != 0; rest &= rest - 1 {
			cell := cellOf(e.direction, e.line, lowest(rest))
			b.struck[cell] += chance
			if e.size == b.afloat[len(b.afloat)-1] {
				b.smallest[cell] += chance
			}
			if whole&(whole-1) == 0 {
				b.sinks[cell] += chance
			}
		}
	}
	return true
}

func (b *belief) leaf(sizes []int, weight float64) float64 {
	ways := 1.0
	for _, size := range sizes {
		ways *= b.placements[size]
	}
	for _, size := range sizes {
		b.unhit[size] += float64(ways * weight)
	}
	return ways
}

func (b *belief) placeSunk(free *lines, sunkShips []sunkShip, open int) (total float64) {
	if len(sunkShips) == 0 {
		return b.coverHits(free, b.afloat, open, 1)
	}
	f := &b.frames[len(sunkShips)+len(b.afloat)]
	f.placements = b.sunkPlacements(f.placements[:0], free, &sunkShips[0])
	for _, reading := range f.placements {
		if b.steps--; b.steps < 0 {
			break
		}
		f.free = *free
		f.free.take(reading, 0)
		total += b.placeSunk(&f.free, sunkShips[1:], open-reading.size)
	}
	return total
}

func (b *belief) coverHits(free *lines, sizes []int, open int, weight float64) (total float64) {
	f, hit := &b.frames[len(sizes)], b.firstOpen(free)
	for ship, same := 0, 0; ship < len(sizes); ship += same {
		same = alike(sizes, ship)
		rest, each := without(f.sizes[:], sizes, ship), weight*float64(same)
		f.placements = b.through(f.placements[:0], free, hit, sizes[ship])
		for _, over := range f.placements {
			if b.steps--; b.steps < 0 {
				return 0
			}
			var ways float64
			if left := open - bits.OnesCount32(over.cells()&b.hits[over.direction][over.line]); left == 0 {
				ways = b.leaf(rest, each)
			} else if sum(rest) > left {
				f.free = *free
				f.free.take(over, 0)
				ways = b.coverHits(&f.free, rest, left, each)
			}
			if ways > 0 {
				b.explanations = append(b.explanations, explanation{over, each * ways})
				total += float64(ways * float64(same))
			}
		}
	}
	return total
}
