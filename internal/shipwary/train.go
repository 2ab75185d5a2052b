package shipwary

import (
	"gonum.org/v1/gonum/floats"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// A Trainer improves a policy by natural policy gradient (Kakade, 2001). It regresses the shots that each game still took
// on how the chosen shot's features differed from the usual, and moves the weights toward the fitted ones.
type Trainer struct {
	// Model learns what each layout costs the policy. Games count for less with every round.
	Model *CostModel

	shooter   *shooter
	deal      battleship.Placer
	history   [situations]Regression
	forecasts [situations][stateTerms + luckTerms]float64
	steps     []step
}

// An Opponent lays so many of a round's fleets, with chances that go as exp(score).
type Opponent struct {
	Scores *Scores
	Games  int
}

// The shots still to come are forecast from the state, and from luck: terms with mean 0 that say which ship, if any, a
// shot found. Taking both away leaves far less noise around the effect of the choice.
const (
	stateTerms = 14
	luckTerms  = 11
)

type step struct {
	situation int
	terms     [stateTerms + luckTerms]float64
	deviation [featureCount]float64 // the chosen shot's features, less their mean under the policy
	chosen    bool
}

// NewTrainer returns a trainer that changes policy in place.
func NewTrainer(prior *Prior, policy *Policy) (*Trainer, error) {
	deal, err := battleship.Uniform(prior.rules)
	return &Trainer{Model: NewCostModel(prior.rules), shooter: newShooter(newBelief(prior), policy), deal: deal}, err
}

// Round plays each opponent, and then moves the weights by rate, from 0 to 1, toward their fit. It returns the mean
// shots against each, less luck. The first two rounds should have rate 0, since they know little of luck.
func (t *Trainer) Round(seed uint64, opponents []Opponent, rate float64) (means []float64) {
	const keep, burnIn = 0.7, 20
	var effects [situations]Regression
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
			shots += t.review(&effects)
		}
		means = append(means, shots/float64(opponent.Games))
	}
	for situation := range situations {
		t.history[situation].Solve(t.forecasts[situation][:], 10)
		t.history[situation].fade(keep)
		var change [featureCount]float64
		effects[situation].Solve(change[:], 10)
		for k := range change {
			s.policy.Weights[situation][k] += float32(rate * change[k])
		}
	}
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
		t.steps = append(t.steps, step{situation: s.situation, chosen: len(s.candidates) > 1})
		now := &t.steps[len(t.steps)-1]
		if t.observe(now, choice.cell, &waters, fleets); now.chosen {
			now.compare(choice, s)
		}
		s.Learn(waters.Fire(s.rules.CellAt(choice.cell)))
	}
	t.Model.Add(waters.Fleet(), len(t.steps))
}

func (now *step) compare(choice *candidate, s *shooter) {
	deviation := choice.features
	for i := range s.candidates {
		if c := &s.candidates[i]; c.odds > 0 {
			share := c.odds / s.totalOdds
			for k, f := range &c.features {
				deviation[k] -= share * f
			}
		}
	}
	for k, d := range &deviation {
		now.deviation[k] = float64(d)
	}
}

// observe may look at the true fleet: the forecast only lessens noise, since no choice depends on it.
func (t *Trainer) observe(now *step, cell int, waters *battleship.Waters, fleets *chain) {
	s := t.shooter
	var hidden [3]float64 // ships not yet hit: those of the two hunts, and the rest
	var whole, open float64
	luck := now.terms[stateTerms:]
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
	*(*[stateTerms]float64)(now.terms[:]) = [...]float64{
		1, first, a, a * a, a * hidden[0], hidden[1], b * hidden[1], b * first * second, a * b, hidden[2], whole, open,
		a * unusual, a * s.styleChance[min(1, len(s.styles)-1)],
	}
}

// review adds a game's choices to the fits, and returns its length less luck.
func (t *Trainer) review(effects *[situations]Regression) (toCome float64) {
	for i := len(t.steps) - 1; i >= 0; i-- {
		now := &t.steps[i]
		if toCome++; !now.chosen {
			continue
		}
		t.history[now.situation].Add(now.terms[:], toCome)
		forecast := &t.forecasts[now.situation]
		toCome -= floats.Dot(forecast[stateTerms:], now.terms[stateTerms:])
		saved := floats.Dot(forecast[:stateTerms], now.terms[:stateTerms]) - toCome
		for k, d := range &now.deviation {
			saved -= d * float64(t.shooter.policy.Weights[now.situation][k])
		}
		effects[now.situation].Add(now.deviation[:], saved)
	}
	return toCome
}

// forbidden is a score that all but rules a feature out.
const forbidden = -12

// OnRim returns scores for fleets whose ships all lie along the rim, or if not flat, all have a cell on it.
func OnRim(flat bool) *Scores {
	var scores Scores
	for f := range shipFeatures {
		if depth, gap := f/rimSteps%rimSteps, f%rimSteps; depth > 0 && (flat || gap > 0) {
			scores[f] = forbidden
		}
	}
	return &scores
}

// Apart returns scores for fleets in which no ships touch.
func Apart() *Scores {
	var scores Scores
	for gap := range 2 * gapSteps * gapSteps {
		if gap/gapSteps%gapSteps <= 1 && gap%gapSteps <= 1 {
			scores[shipFeatures+pairGaps+gap], scores[shipFeatures+pairFeatures+pairGaps+gap] = forbidden, forbidden
		}
	}
	return &scores
}

// Clustered returns scores for fleets whose ships tend to touch and to lie close together.
func Clustered() *Scores {
	scores := new(Scores).Plus(1.0/forbidden, Apart())
	for _, base := range []int{shipFeatures, shipFeatures + pairFeatures} {
		for distance := range distances {
			scores[base+pairDistances+distance] = -0.7 * float64(distance)
		}
	}
	return scores
}

// Pocketed returns scores for fleets whose smallest ship tends to be shut in. Those are too rare to be found by chance.
func Pocketed() *Scores {
	var scores Scores
	for level := range enclosures {
		scores[firstEnclosure+level] = 1.7
	}
	return &scores
}
