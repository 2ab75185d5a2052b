package shipodds

import (
	"math"
	"math/bits"
	"slices"

	"github.com/playout/playout/rng"
)

// A sampler estimates counts by sequential importance sampling (Knuth, 1975). It follows one random path through the
// search that a counter would make, and weighs the fleet at its end by the inverse of the path's chance. The mean
// weight is an unbiased estimate of the total, and likewise for each cell.
//
// Products are converted before they are added, which forbids fused multiply-add: bots choose by these sums.
type sampler struct {
	*evidence
	random        rng.Stream
	free, starts  lines
	sizes         []int
	placed, found []placement
	proposal      []float64
	perPlacement  [maxLines]float64 // by size: 1 over the number of placements
	perHit        [maxLines]float64 // by hits covered: how much likelier that makes a placement
}

// A weightSums is the sums over samples from which estimates and their errors follow. Weights are in units of the first.
type weightSums struct {
	samples            int
	unit, sum, squares float64
	cells, cellSquares []float64
}

func (s *sampler) sample(samples int) *weightSums {
	s.random = rng.New(0)
	s.prepare()
	t := &weightSums{samples: samples, cells: make([]float64, s.rules.Cells()), cellSquares: make([]float64, s.rules.Cells())}
	for range samples {
		weight := s.draw()
		if weight == 0 {
			continue
		}
		if t.unit == 0 {
			t.unit = weight
		}
		weight /= t.unit
		square := float64(weight * weight)
		t.sum, t.squares = t.sum+weight, t.squares+square
		for _, b := range s.placed {
			for offset := b.start; offset < b.start+b.size; offset++ {
				index := s.rules.Index(cellOf(b.direction, b.line, offset))
				t.cells[index] += weight
				t.cellSquares[index] += square
			}
		}
	}
	return t
}

// prepare guesses how many fleets follow from each way to cover a hit. A poor guess costs precision, never bias.
func (s *sampler) prepare() {
	for _, size := range s.afloat {
		s.perPlacement[size] = 1 / float64(1+s.notMissed.fit(&s.starts, size, s.lineCount))
	}
	sparseness := float64(s.notMissed.fit(&s.starts, 1, s.lineCount)+1) / float64(sum(s.afloat)+1)
	s.perHit[0] = 1
	for hits := 1; hits < maxLines; hits++ {
		s.perHit[hits] = s.perHit[hits-1] * max(sparseness, 2)
	}
}

// draw returns 0 for a path that ends without a fleet.
func (s *sampler) draw() float64 {
	s.free, s.placed, s.sizes = s.notMissed, s.placed[:0], append(s.sizes[:0], s.unclaimed()...)
	weight, open := 1.0, s.hitCount
	for i := range s.sunkShips {
		if s.found = s.sunkPlacements(s.found[:0], &s.free, &s.sunkShips[i]); len(s.found) == 0 {
			return 0
		}
		weight *= float64(len(s.found))
		open -= s.place(rng.Pick(&s.random, s.found))
	}
	for i := range s.claims {
		if s.claims[i].met(&s.free) {
			continue
		}
		b, inverseChance := s.meet(&s.claims[i])
		if inverseChance == 0 {
			return 0
		}
		weight *= inverseChance
		open -= s.place(b)
	}
	for open > 0 {
		b, inverseChance := s.overHit()
		if inverseChance == 0 {
			return 0
		}
		weight *= inverseChance
		open -= s.place(b)
	}
	for _, size := range s.sizes {
		choices := s.free.fit(&s.starts, size, s.lineCount)
		if choices == 0 {
			return 0
		}
		weight *= float64(choices)
		s.place(s.nth(s.random.Below(choices), size))
	}
	return weight
}

// meet chooses one of a claim's options.
func (s *sampler) meet(k *claim) (b placement, inverseChance float64) {
	s.proposal = s.proposal[:0]
	total := 0.0
	for _, o := range k.options {
		var proposal float64
		if s.free.holds(o.placement) && (!o.anyShip || slices.Contains(s.sizes, o.size)) {
			proposal = float64(s.perPlacement[o.size] * s.perHit[s.hitsUnder(o.placement)])
		}
		s.proposal, total = append(s.proposal, proposal), total+proposal
	}
	if total == 0 {
		return b, 0
	}
	chosen := s.pick(total)
	if s.proposal[chosen] == 0 { // by rounding
		return b, 0
	}
	o := k.options[chosen]
	if inverseChance = total / s.proposal[chosen]; o.anyShip {
		inverseChance *= s.takeShip(o.size)
	}
	return o.placement, inverseChance
}

// pick draws an index into proposal, whose sum is total.
func (s *sampler) pick(total float64) (chosen int) {
	for left := float64(s.random.Float64() * total); chosen < len(s.proposal)-1 && left >= s.proposal[chosen]; chosen++ {
		left -= s.proposal[chosen]
	}
	return chosen
}

// takeShip takes a ship from sizes, and returns how many it could have been.
func (s *sampler) takeShip(size int) float64 {
	ship := slices.Index(s.sizes, size)
	same := alike(s.sizes, ship)
	s.sizes = without(s.sizes, s.sizes, ship)
	return float64(same)
}

func (s *sampler) place(b placement) (hitsCovered int) {
	s.free.take(b, s.margin)
	s.placed = append(s.placed, b)
	return s.hitsUnder(b)
}

// overHit chooses a ship and its placement over the lowest open hit, and takes the ship from sizes.
func (s *sampler) overHit() (b placement, inverseChance float64) {
	hit, total := s.firstOpen(&s.free), 0.0
	s.found, s.proposal = s.found[:0], s.proposal[:0]
	for ship, same := 0, 0; ship < len(s.sizes); ship += same {
		same = alike(s.sizes, ship)
		s.found = s.through(s.found, &s.free, hit, s.sizes[ship])
		for _, b := range s.found[len(s.proposal):] {
			proposal := float64(float64(same) * s.perPlacement[b.size] * s.perHit[s.hitsUnder(b)])
			s.proposal, total = append(s.proposal, proposal), total+proposal
		}
	}
	if len(s.found) == 0 {
		return b, 0
	}
	chosen := s.pick(total)
	return s.found[chosen], total / s.proposal[chosen] * s.takeShip(s.found[chosen].size)
}

func (s *sampler) nth(n, size int) placement {
	for direction := 0; ; direction++ {
		for line, starts := range s.starts[direction][:s.lineCount[direction]] {
			if count := bits.OnesCount32(starts); n >= count {
				n -= count
				continue
			}
			for range n {
				starts &= starts - 1
			}
			return placement{direction, line, lowest(starts), size}
		}
	}
}

// estimate fills in the chances. They are ratios of two unbiased sums, with errors by the delta method.
func (t *weightSums) estimate(chance []float64) *Estimate {
	e := &Estimate{Samples: t.samples, ChanceError: make([]float64, len(chance))}
	if t.sum == 0 {
		return e
	}
	n := float64(t.samples)
	e.Total = t.sum / n * t.unit
	e.TotalError = math.Sqrt(max(t.squares-t.sum*t.sum/n, 0)/(n-1)/n) * t.unit
	e.Effective = t.sum * t.sum / t.squares
	for i, cell := range t.cells {
		p := cell / t.sum
		chance[i] = p
		e.ChanceError[i] = math.Sqrt(max(float64(t.cellSquares[i]*(1-float64(2*p)))+float64(t.squares*p*p), 0)) / t.sum
	}
	return e
}
