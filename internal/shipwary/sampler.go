package shipwary

import (
	"math"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// A sampler draws fleets that agree with a belief's shots, by sequential importance sampling. Unlike the posterior it
// leaves nothing out, so its sums are unbiased.
type sampler struct {
	*belief
	fleet   []int32
	toPlace []int     // by kind
	factors []float64 // by placement: what the ships placed so far make of its weight
	nearTo  []int     // by placement: the last of those ships that it touches, counted from 1
	options []int32
	appeal  []float64
}

func newSampler(b *belief) *sampler {
	n := len(b.placements)
	return &sampler{belief: b, toPlace: make([]int, len(b.sizes)), factors: make([]float64, n), nearTo: make([]int, n)}
}

// samples is how many fleets can be drawn in a few tenths of a second.
func (s *sampler) samples() int {
	return min(max(25_000_000/(s.rules.Cells()*len(s.rules.Fleet)+len(s.placements)), 200), 40_000)
}

// draw lays a fleet in a style, and returns its weight over the chance of drawing it, or 0 at a dead end.
func (s *sampler) draw(random *rng.Stream, style int) float64 {
	s.fleet = s.fleet[:0]
	copy(s.toPlace, s.ships)
	clear(s.nearTo)
	for i := range s.factors {
		s.factors[i] = 1
	}
	weight := 1.0
	for _, number := range s.settled {
		weight *= s.place(number, style)
	}
	for _, hit := range s.open {
		if s.covered(hit, s.fleet) {
			continue
		}
		s.options, s.appeal = s.options[:0], s.appeal[:0]
		for _, number := range s.through[hit] {
			if kind := s.placements[number].kind; s.possible(number) && s.toPlace[kind] > 0 {
				// A guess at how many fleets follow from the placement. A poor one costs precision, never bias.
				follow := math.Ldexp(float64(s.toPlace[kind]), 3*int(s.marks[number].hits)) / (s.loose[kind].total[style] + 1)
				s.offer(number, style, follow)
			}
		}
		if weight *= s.choose(random, style, true); weight == 0 {
			return 0
		}
	}
	for kind := len(s.sizes) - 1; kind >= 0; kind-- {
		for s.toPlace[kind] > 0 {
			s.options, s.appeal = s.options[:0], s.appeal[:0]
			for _, p := range s.loose[kind].list {
				s.offer(int32(p.number), style, 1)
			}
			if weight *= s.choose(random, style, false); weight == 0 {
				return 0
			}
		}
	}
	return weight
}

func (s *sampler) offer(number int32, style int, factor float64) {
	s.options = append(s.options, number)
	s.appeal = append(s.appeal, s.weightsOf(number)[style]*s.factors[number]*factor)
}

// choose places one of the options, which any of the unplaced ships of its size could take or else only the next one.
func (s *sampler) choose(random *rng.Stream, style int, anyShip bool) float64 {
	total := sum(s.appeal)
	if total == 0 {
		return 0
	}
	at := pick(random, s.appeal, total)
	inverseChance := total / s.appeal[at]
	if anyShip {
		inverseChance *= float64(s.toPlace[s.placements[s.options[at]].kind])
	}
	return inverseChance * s.place(s.options[at], style)
}

func (s *sampler) place(number int32, style int) (weight float64) {
	p, contact := &s.placements[number], s.contact
	if s.rules.NoTouch {
		contact = 0
	}
	weight = s.weightsOf(number)[style] * s.factors[number]
	s.fleet = append(s.fleet, number)
	s.toPlace[p.kind]--
	for cell := p.first; cell < p.end; cell += p.step {
		for _, other := range s.through[cell] {
			s.factors[other] = 0
		}
		if contact == 1 {
			continue
		}
		for _, others := range [...][]int32{s.beside[cell], s.diagonal[cell]} {
			for _, other := range others {
				if s.nearTo[other] != len(s.fleet) {
					s.nearTo[other], s.factors[other] = len(s.fleet), s.factors[other]*contact
				}
			}
		}
	}
	return weight
}

// Odds are the chances of a ship on each cell under a prior, with their standard errors.
type Odds struct {
	Chance, ChanceError []float64
	Samples             int
	Effective           float64 // how many independent fleets the samples are worth; 0 if none was found
}

// An Estimator works out odds under one prior. One goroutine may use it at a time.
type Estimator struct {
	opening *belief
	sampler *sampler
	scales  []float64 // by style: its share, over the weight of all legal fleets
}

// NewEstimator returns an estimator for a prior.
func NewEstimator(prior *Prior) *Estimator {
	e := &Estimator{opening: newBelief(prior), sampler: newSampler(newBelief(prior))}
	random := rng.New(0)
	for i, style := range prior.styles {
		total, samples := 0.0, e.sampler.samples()/200+int(float64(e.sampler.samples()/4)*style.share)
		for range samples {
			total += e.sampler.draw(&random, i)
		}
		if e.scales = append(e.scales, 0); total > 0 {
			e.scales[i] = style.share * float64(samples) / total
		}
	}
	return e
}

// Odds returns the odds after some shots. They are ratios of two unbiased sums, with errors by the delta method.
func (e *Estimator) Odds(shots []battleship.Shot) *Odds {
	s, random := e.sampler, rng.New(1)
	s.restore(e.opening)
	for _, shot := range shots {
		s.learn(shot)
	}
	s.update()
	rates := make([]float64, len(s.styles)) // at which the styles are tried
	for i, style := range s.styles {
		rates[i] = float64(0.8*s.styleChance[i]) + float64(0.2*style.share)
	}
	odds := &Odds{Chance: make([]float64, s.rules.Cells()), ChanceError: make([]float64, s.rules.Cells()), Samples: s.samples()}
	var unit, total, squares float64
	for range odds.Samples {
		style := pick(&random, rates, 1)
		weight := s.draw(&random, style) * e.scales[style] / rates[style]
		if weight == 0 {
			continue
		}
		if unit == 0 {
			unit = weight
		}
		weight /= unit
		total, squares = total+weight, squares+float64(weight*weight)
		for _, number := range s.fleet {
			p := &s.placements[number]
			for cell := p.first; cell < p.end; cell += p.step {
				odds.Chance[cell] += weight
				odds.ChanceError[cell] += float64(weight * weight)
			}
		}
	}
	if total == 0 {
		return odds
	}
	odds.Effective = total * total / squares
	for cell, weight := range odds.Chance {
		p := weight / total
		odds.Chance[cell], odds.ChanceError[cell] = p, math.Sqrt(max(float64(odds.ChanceError[cell]*(1-float64(2*p)))+float64(squares*p*p), 0))/total
	}
	return odds
}

// Reading returns a fleet that would have given these answers, or nil if it finds none. It is meant for a finished game,
// where few do, and reports whether it found another that is more than the same ships renamed.
func Reading(rules battleship.Rules, shots []battleship.Shot) (fleet []battleship.Placement, ambiguous bool) {
	s, random := newSampler(newBelief(Stranger(rules))), rng.New(0)
	for _, shot := range shots {
		s.learn(shot)
	}
	var found []int32
	for range s.samples() / 10 {
		if s.draw(&random, 0) == 0 {
			continue
		}
		if slices.Sort(s.fleet); found == nil {
			found = slices.Clone(s.fleet)
		}
		ambiguous = ambiguous || !slices.Equal(found, s.fleet)
	}
	if found == nil {
		return nil, false
	}
	fleet = make([]battleship.Placement, len(found))
	for ship, kind := range rules.Fleet {
		named := int8(nobody)
		if s.hitsOn[ship] > 0 {
			named = int8(ship)
		}
		at := slices.IndexFunc(found, func(n int32) bool { return s.marks[n].ship == named && int(s.placements[n].Size) == kind.Size })
		fleet[ship] = s.placements[found[at]].Placement
		found = slices.Delete(found, at, at+1)
	}
	return fleet, ambiguous
}
