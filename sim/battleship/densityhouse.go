package battleship

import (
	"math/bits"

	"github.com/playout/playout/internal/shipline"
	"github.com/playout/playout/rng"
)

// A houseDensity is the density shooter for named hits, sinks without a name, and volleys.
type houseDensity struct {
	*densityShooter
	unshot grid     // and not in this volley
	struck grid     // every hit, on sunk ships too
	named  [][]Cell // by ship, the hits that named it
	volley []Cell   // the cells that count as missed until the answers come
	lost   bool     // a guess at a sunk ship's size has proved wrong

	weights [cellSpace]float64 // of the placements through hits, as the volley began
	top     float64
	aiming  bool
}

func (s *houseDensity) Reset(random *rng.Stream) {
	s.densityShooter.Reset(random)
	s.unshot, s.struck, s.volley, s.lost, s.aiming = s.board[0], grid{}, s.volley[:0], false, false
	for ship := range s.named {
		s.named[ship] = s.named[ship][:0]
	}
}

func (s *houseDensity) Learn(shot Shot) {
	for _, cell := range s.volley {
		s.free.add(cell)
		s.densityMap.touch(cell)
	}
	s.volley, s.aiming = s.volley[:0], false
	if shot.Result == Wasted {
		return
	}
	s.unshot.remove(shot.Cell)
	if shot.Struck() {
		s.struck.add(shot.Cell)
	}
	switch {
	case shot.Struck() && s.rules.NameHits:
		s.learnNamed(shot)
	case shot.Result == Sunk && shot.Naming != 0:
		s.densityShooter.Learn(s.identify(shot))
	default:
		s.densityShooter.Learn(shot)
	}
}

// learnNamed knows each ship's own hits, and so when it sinks and where it lay, whatever is announced.
func (s *houseDensity) learnNamed(shot Shot) {
	s.densityShooter.Learn(Shot{Cell: shot.Cell, Result: Hit})
	hits := append(s.named[shot.Ship], shot.Cell)
	if len(hits) == s.rules.Fleet[shot.Ship].Size {
		s.drop(shot.Ship)
		for _, cell := range hits {
			s.removeSunk(0, cell.Row(), 1<<cell.Col())
		}
		hits = hits[:0]
	}
	s.named[shot.Ship] = hits
}

// identify names a sink after a ship afloat of the size told, or else the longest one that fits on the hits there.
// Only ships that touch can make that guess wrong.
func (s *houseDensity) identify(shot Shot) Shot {
	named, longest := Shot{Cell: shot.Cell, Result: Hit}, 0
	for i, ship := range s.rules.Fleet {
		fits := ship.Size == s.rules.Fleet[shot.Ship].Size
		if x, y := shot.Cell.Col(), shot.Cell.Row(); shot.Naming == Nameless {
			fits = shipline.StartsIn(s.hits[0][y]|1<<x, ship.Size)&shipline.StartsOver(x, ship.Size) != 0 ||
				shipline.StartsIn(s.hits[1][x]|1<<y, ship.Size)&shipline.StartsOver(y, ship.Size) != 0
		}
		if fits && ship.Size > longest && s.sunk>>i&1 == 0 {
			named, longest = Shot{Cell: shot.Cell, Result: Sunk, Ship: uint8(i)}, ship.Size
		}
	}
	s.lost = s.lost || longest == 0
	return named
}

// Aim follows up hits while a cell is a good bet, and then searches as if the volley so far had missed.
func (s *houseDensity) Aim() Cell {
	const goodBet = 0.25 // of the heaviest cell's weight
	if !s.aiming {
		s.weighHits()
	}
	cell, weight := s.heaviest()
	if s.top = max(s.top, weight); weight == 0 || weight < goodBet*s.top {
		if searched, ok := s.search(); ok && !s.lost {
			cell = searched
		} else if weight == 0 {
			cell = s.lastResort()
		}
	}
	if s.aiming = s.rules.Salvo; s.aiming && cell != NoCell {
		s.unshot.remove(cell)
		if s.free[0].has(cell) {
			s.block(cell)
			s.volley = append(s.volley, cell)
		}
	}
	return cell
}

func (s *houseDensity) weighHits() {
	clear(s.weights[:s.rules.Height*rowStep])
	if s.top = 0; s.rules.NameHits {
		for ship, hits := range s.named {
			if len(hits) > 0 {
				s.weighNamed(hits, s.rules.Fleet[ship].Size)
			}
		}
		return
	}
	for direction := range 2 {
		for line, hits := range s.hits[direction] {
			if hits == 0 || s.open <= 0 {
				continue
			}
			part, start := s.segmentOf(direction, line)
			sums := s.weigh(part)
			for offset, weight := range sums[:bits.Len32(part.free)] {
				s.weights[cellOf(direction, line, start+offset)] += float64(weight)
			}
		}
	}
}

// weighNamed shares one unit among the placements of a ship that cover its own hits and no others.
func (s *houseDensity) weighNamed(hits []Cell, size int) {
	var own lines
	for _, cell := range hits {
		own.add(cell)
	}
	found := make([]Placement, 0, 2*MaxSide)
	for direction, first := range [2]Cell{hits[0], transposed(hits[0])} {
		line := first.Row()
		mine := own[direction][line]
		starts := shipline.StartsIn(s.free[direction][line]&^s.hits[direction][line]|mine, size)
		for ; starts != 0; starts &= starts - 1 {
			if start := bits.TrailingZeros32(starts); bits.OnesCount32(mine&shipline.Span(start, size)) == len(hits) {
				found = append(found, Placement{Start: cellOf(direction, line, start), Size: uint8(size), Down: direction == 1})
			}
		}
	}
	for _, p := range found {
		for i := range size {
			s.weights[p.Cell(i)] += 1 / float64(len(found))
		}
	}
}

func (s *houseDensity) heaviest() (best Cell, most float64) {
	if s.open <= 0 {
		return NoCell, 0
	}
	for y, row := range s.unshot[:s.rules.Height] {
		for ; row != 0; row &= row - 1 {
			if cell := At(bits.TrailingZeros32(row), y); s.weights[cell] > most {
				best, most = cell, s.weights[cell]
			}
		}
	}
	return best, most
}

// lastResort is for when no placement seems left. It takes the cell with the longest lines of hits leading up to it.
func (s *houseDensity) lastResort() Cell {
	best, most := NoCell, -1
	for y, row := range s.unshot[:s.rules.Height] {
		for ; row != 0; row &= row - 1 {
			cell, score := At(bits.TrailingZeros32(row), y), 0
			for _, step := range [...]int{-rowStep, -1, 1, rowStep} {
				for near := cell + Cell(step); s.struck.has(near); near += Cell(step) {
					score++
				}
			}
			if score > most {
				best, most = cell, score
			}
		}
	}
	return best
}
