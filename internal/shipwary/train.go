package shipwary

import (
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// A Trainer improves wary's policy by its [Gradient].
type Trainer struct {
	// Model learns what each layout costs the policy. Games count for less with every round.
	Model *CostModel

	shooter  *shooter
	deal     battleship.Placer
	gradient *Gradient
	steps    []Step
}

// An Opponent lays so many of a round's fleets, with chances that go as exp(score).
type Opponent struct {
	Scores *Scores
	Games  int
}

// NewTrainer returns a trainer that changes policy in place.
func NewTrainer(prior *Prior, policy *Policy) (*Trainer, error) {
	deal, err := battleship.Uniform(prior.rules)
	gradient := NewGradient(situations, func(situation int) []float32 { return policy.Weights[situation][:] })
	return &Trainer{Model: NewCostModel(prior.rules), shooter: newShooter(newBelief(prior), policy), deal: deal, gradient: gradient}, err
}

// Round plays each opponent, and then moves the weights by rate, from 0 to 1, toward their fit. It returns the mean
// shots against each, less luck. The first two rounds should have rate 0, since they know little of luck.
func (t *Trainer) Round(seed uint64, opponents []Opponent, rate float64) (means []float64) {
	const keep, ridge, burnIn = 0.7, 10, 20
	random, s := rng.New(seed), t.shooter
	t.Model.fit.fade(keep)
	for _, opponent := range opponents {
		start := make([]battleship.Placement, len(s.rules.Fleet))
		t.deal(&random, start)
		fleets := newChain(s.table, opponent.Scores, start)
		for range burnIn {
			fleets.next(&random)
		}
		shots := 0.0
		for range opponent.Games {
			t.play(&random, fleets)
			shots += t.gradient.Review(t.steps)
		}
		means = append(means, shots/float64(opponent.Games))
	}
	t.gradient.Update(rate, ridge, keep)
	return means
}

func (t *Trainer) play(random *rng.Stream, fleets *chain) {
	var waters battleship.Waters
	s := t.shooter
	waters.Place(&s.rules, fleets.next(random))
	s.Reset(random)
	for t.steps = t.steps[:0]; waters.Afloat() > 0; {
		s.consider()
		choice := s.draw()
		t.steps = append(t.steps, Step{Situation: s.situation})
		now := &t.steps[len(t.steps)-1]
		if t.observe(now, choice.cell, &waters, fleets); len(s.candidates) > 1 {
			now.Deviation = deviationOf(choice, s)
		}
		s.Learn(waters.Fire(s.rules.CellAt(choice.cell)))
	}
	t.Model.Add(waters.Fleet(), len(t.steps))
}

func deviationOf(choice *candidate, s *shooter) []float32 {
	deviation := choice.features
	for i := range s.candidates {
		if c := &s.candidates[i]; c.odds > 0 {
			share := c.odds / s.totalOdds
			for k, f := range &c.features {
				deviation[k] -= share * f
			}
		}
	}
	return deviation[:]
}

// observe may look at the true fleet: the forecast only lessens noise, since no choice depends on it.
func (t *Trainer) observe(now *Step, cell int, waters *battleship.Waters, fleets *chain) {
	s := t.shooter
	var hidden [3]float64 // ships not yet hit: those of the two hunts, and the rest
	var whole, open float64
	luck := &now.Luck
	for ship, kind := range s.rules.Fleet {
		health := waters.Health(ship)
		if health == 0 {
			continue
		}
		surprise := fleets.surprise(ship, cell)
		if whole, open = whole+float64(health), open+float64(kind.Size-health); health < kind.Size {
			luck[9] += surprise
			continue
		}
		rank := 2
		for i, h := range s.studied {
			if s.sizes[h.kind] == kind.Size {
				rank = i
			}
		}
		hidden[rank]++
		luck[rank] += surprise
	}
	var expected [2]float64
	for i, h := range s.studied {
		if hidden[i] > 0 {
			expected[i] = float64(h.expected)
		}
	}
	a, b, first, second, unusual := expected[0], expected[1], min(hidden[0], 1), min(hidden[1], 1), 1-s.styleChance[0]
	luck[3], luck[4], luck[5], luck[6] = luck[0]*a, luck[0]*b, luck[1]*a, luck[1]*b
	luck[7], luck[8], luck[10] = luck[2]*a, luck[0]*a*unusual, luck[9]*open
	now.State = [...]float64{
		1, first, a, a * a, a * hidden[0], hidden[1], b * hidden[1], b * first * second, a * b, hidden[2], whole, open,
		a * unusual, a * s.styleChance[min(1, len(s.styles)-1)],
	}
}
