package shipwary

import (
	"math"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// The features of a shot. The two hunts are those for the smallest ships that may be loose.
const (
	relativeChance = iota // of a hit, against the likeliest cell
	plainChance
	struckChance // that a struck ship covers the cell
	struckSquared
	struckSmallest // the same for a ship of the smallest size afloat
	struckOnRim    // the same for a ship that lies along the rim
	sinkChance
	largerChance // that a loose ship of neither hunt covers the cell, against the likeliest cell
	firstHunt
	secondHunt   = firstHunt + huntFeatures
	featureCount = secondHunt + huntFeatures
)

type features [featureCount]float32

func (f *features) dot(g *features) float32 {
	var a, b, c, d float32
	for i := 0; i < featureCount; i += 4 {
		a += float32(f[i] * g[i])
		b += float32(f[i+1] * g[i+1])
		c += float32(f[i+2] * g[i+2])
		d += float32(f[i+3] * g[i+3])
	}
	return a + b + c + d
}

// greedy goes by the chance of a hit alone. Ships of size 1 are found only by shooting all the water, so no pattern of
// search saves shots while one is loose; but where ships may not touch, each hit shows water that needs no shot.
var greedy = features{relativeChance: 1}

type candidate struct {
	cell     int
	odds     float32 // its score, until that is turned into its weight in the draw
	features features
}

// struckCell holds the chances that struck ships give one cell.
type struckCell struct{ any, smallest, onRim, sinks float32 }

// A shooter scores each likely cell with a policy, and draws one by the softmax of the scores.
type shooter struct {
	*belief
	opening *belief
	policy  *Policy
	random  *rng.Stream

	hunts      []hunt
	studied    []*hunt
	struck     []struckCell
	chance     []float32
	nearHits   []float32 // by cell: the hits around it, counting nearer ones for more
	situation  int
	following  bool // some struck ship is likely to be afloat
	candidates []candidate
	totalOdds  float32
}

// Shooters returns a maker of shooters that start from a prior and choose by a policy.
func Shooters(prior *Prior, policy *Policy) func() battleship.Shooter {
	opening := newBelief(prior)
	return func() battleship.Shooter { return newShooter(opening, policy) }
}

func newShooter(opening *belief, policy *Policy) *shooter {
	cells := opening.rules.Cells()
	s := &shooter{
		belief: newBelief(opening.Prior), opening: opening, policy: policy,
		struck: make([]struckCell, cells), chance: make([]float32, cells), nearHits: make([]float32, cells),
		candidates: make([]candidate, cells),
	}
	for kind := range s.sizes {
		s.hunts = append(s.hunts, newHunt(s.table, kind))
	}
	return s
}

func (s *shooter) Reset(random *rng.Stream) {
	s.random = random
	s.restore(s.opening)
	clear(s.nearHits)
}

func (s *shooter) Learn(shot battleship.Shot) {
	if s.learn(shot); !shot.Struck() {
		return
	}
	const reach, unit = 4, 1.0 / 32
	col, row, width := shot.Cell.Col(), shot.Cell.Row(), s.rules.Width
	for y := max(row-reach, 0); y <= min(row+reach, s.rules.Height-1); y++ {
		for x := max(col-reach, 0); x <= min(col+reach, width-1); x++ {
			s.nearHits[y*width+x] += float32(unit * float32(reach+1-max(x-col, col-x, y-row, row-y)))
		}
	}
}

func (s *shooter) Aim() battleship.Cell {
	if len(s.unshot) == 0 {
		return battleship.NoCell
	}
	s.consider()
	cell := s.draw().cell
	if s.rules.Salvo {
		s.await(cell)
	}
	return s.rules.CellAt(cell)
}

func (s *shooter) draw() *candidate {
	chosen := &s.candidates[0]
	if len(s.candidates) == 1 {
		return chosen
	}
	left := float32(float32(s.random.Float64()) * s.totalOdds)
	for i := 0; i < len(s.candidates) && left >= 0; i++ {
		if c := &s.candidates[i]; c.odds > 0 {
			chosen, left = c, left-c.odds
		}
	}
	return chosen
}

// consider lists at least one candidate, with its odds if there are more.
func (s *shooter) consider() {
	s.update()
	for i := range s.hunts {
		s.hunts[i].weigh(s.belief)
	}
	s.spreadCredit(s.classify())
	highest := s.shortlist()
	if len(s.candidates) == 1 {
		return
	}
	s.describe(highest)
	weights, best := &s.policy.Weights[s.situation], float32(math.Inf(-1))
	if s.sizes[0] == 1 && s.hunts[0].matters > 0.5 && s.rules.NoTouch {
		weights = &greedy
	}
	for i := range s.candidates {
		c := &s.candidates[i]
		if c.odds = weights.dot(&c.features); c.odds > best {
			best = c.odds
		}
	}
	coldness := 1 / s.temperature()
	s.totalOdds = 0
	for i := range s.candidates {
		c := &s.candidates[i]
		c.odds = decay(float32((best - c.odds) * coldness))
		s.totalOdds += c.odds
	}
}

// decay is close to exp(-x), and 0 from x = 8 on. The last bits of math.Exp differ between processors.
func decay(x float32) float32 {
	if x >= 8 {
		return 0
	}
	y := 1 - float32(x/64)
	for range 6 {
		y = float32(y * y)
	}
	return y
}

func (s *shooter) temperature() float32 {
	switch cells := len(s.chance); {
	case s.following:
		return s.policy.Temperature.Following
	case cells-len(s.unshot) < cells/6:
		return s.policy.Temperature.Opening
	}
	return s.policy.Temperature.Hunting
}

// classify finds the situation, and returns the smallest kind that is likely to be afloat. A ship of size 1 cannot be
// hunted, only come upon, so it does not count while larger ones are afloat.
func (s *shooter) classify() (smallest int) {
	var afloat [battleship.MaxSide]float64
	for i, ships := range s.looseShips {
		afloat[i/len(s.styles)] += ships
	}
	struck := 0.0
	for _, number := range s.credited {
		if p := &s.placements[number]; s.marks[number].hits < p.Size {
			afloat[p.kind] += s.credit[number]
			struck += s.credit[number]
		}
	}
	const likely = 0.25
	ships := 0.0
	for kind := len(s.sizes) - 1; kind >= 0; kind-- {
		if s.sizes[kind] == 1 && ships > likely {
			break
		}
		if ships += afloat[kind]; afloat[kind] > likely {
			smallest = kind
		}
	}
	s.following = struck > likely
	s.situation = situationOf(s.following, s.sizes[smallest], int(ships+0.5))
	s.studied = s.studied[:0]
	for kind := smallest; kind < len(s.sizes) && len(s.studied) < 2; kind++ {
		if afloat[kind] > likely {
			s.studied = append(s.studied, &s.hunts[kind])
		}
	}
	return smallest
}

func (s *shooter) spreadCredit(smallest int) {
	clear(s.struck)
	for _, number := range s.credited {
		p, chance := &s.placements[number], float32(s.credit[number])
		var part struckCell
		if p.kind == smallest {
			part.smallest = chance
		}
		if p.depth == 0 {
			part.onRim = chance
		}
		if s.marks[number].hits+1 == p.Size {
			part.sinks = chance
		}
		for cell := p.first; cell < p.end; cell += p.step {
			c := &s.struck[cell]
			*c = struckCell{c.any + chance, c.smallest + part.smallest, c.onRim + part.onRim, c.sinks + part.sinks}
		}
	}
}

// shortlist keeps the cells whose chance is not far below the highest, or one cell that is sure to be a hit.
func (s *shooter) shortlist() (highest float32) {
	const sure = 0.99999
	clear(s.chance)
	for i := range s.hunts {
		if h := &s.hunts[i]; h.matters > 0 {
			for _, cell := range s.unshot {
				s.chance[cell] += h.chance[cell]
			}
		}
	}
	s.candidates = s.candidates[:1]
	for _, cell := range s.unshot {
		struck := s.struck[cell].any
		if struck > sure {
			s.candidates[0].cell = cell
			return 1
		}
		if s.chance[cell] = struck + float32((1-struck)*s.chance[cell]); s.chance[cell] > highest {
			highest = s.chance[cell]
		}
	}
	least := 0.12 * highest
	if s.following {
		least = 0.35 * highest
	}
	s.candidates[0].cell = s.unshot[0] // if no ship can be anywhere
	all, n := s.candidates[:cap(s.candidates)], 0
	for _, cell := range s.unshot {
		if s.chance[cell] > least {
			all[n].cell = cell
			n++
		}
	}
	s.candidates = all[:max(n, 1)]
	return highest
}

func (s *shooter) describe(highest float32) {
	var active [2]*hunt
	for rank, h := range s.studied {
		if h.matters > 0 {
			h.study(s.belief)
			active[rank] = h
		}
	}
	perChance := 1 / highest
	for i := range s.candidates {
		cell, f := s.candidates[i].cell, &s.candidates[i].features
		chance, struck := s.chance[cell], &s.struck[cell]
		f[relativeChance], f[plainChance] = chance*perChance, chance
		f[struckChance], f[struckSquared] = struck.any, struck.any*struck.any
		f[struckSmallest], f[struckOnRim], f[sinkChance] = struck.smallest, struck.onRim, struck.sinks
		others := chance - struck.any
		for rank, h := range active {
			part := (*[huntFeatures]float32)(f[firstHunt+rank*huntFeatures:])
			if h == nil {
				clear(part[:])
				continue
			}
			h.describe(part, cell, 1-struck.any, s.nearHits[cell])
			others -= float32((1 - struck.any) * h.chance[cell])
		}
		f[largerChance] = others * perChance
	}
}
