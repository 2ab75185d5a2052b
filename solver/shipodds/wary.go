package shipodds

import (
	"errors"
	"fmt"
	"sync"

	"github.com/playout/playout/internal/shipwary"
	"github.com/playout/playout/sim/battleship"
)

// Wary returns a maker of shooters for opponents who do not lay their fleets at random. They take about one shot more
// than Master to sink a uniform fleet, and far fewer to sink one that was laid to be hard. They draw their shots at
// random, so that no layout is safe from them. Their weights were fitted to the standard game.
//
// The rules must be valid. The shooters can learn any shot, not only those that they chose.
func Wary(rules battleship.Rules) func() battleship.Shooter {
	return shipwary.Shooters(shipwary.Stranger(rules), shipwary.Wary())
}

// Cunning returns a placer whose fleets cost Wary and Master many shots, and which varies them enough to be hard to learn.
func Cunning(rules battleship.Rules) (battleship.Placer, error) {
	return shipwary.Cunning().Placer(rules)
}

// A Prior is what an opponent's past fleets say about the next one: where the ships like to lie, whether they touch,
// and whether a whole fleet comes again. It rules out no legal fleet. Goroutines may share it.
type Prior struct {
	fleets int
	prior  *shipwary.Prior

	mutex     sync.Mutex
	estimator *shipwary.Estimator
}

// NewPrior learns from one or more fleets, oldest first.
func NewPrior(rules battleship.Rules, past [][]battleship.Placement) (*Prior, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	if len(past) == 0 {
		return nil, errors.New("a prior needs at least one past fleet")
	}
	for i, fleet := range past {
		if err := rules.CheckFleet(fleet); err != nil {
			return nil, fmt.Errorf("fleet %d: %w", i+1, err)
		}
	}
	return &Prior{fleets: len(past), prior: shipwary.Learn(rules, past)}, nil
}

// Wary returns a maker of shooters like those of the function Wary, which start from the prior.
func (p *Prior) Wary() func() battleship.Shooter {
	return shipwary.Shooters(p.prior, shipwary.Informed())
}

// Weigh takes the odds that a Solver with the same rules gave for some shots, and returns them under the prior. They are
// then an Estimate, whose Total still counts every fleet once. Odds that leave nothing to weigh are returned as they are:
// those of a contradiction, of a single fleet, or of a position for which sampling finds no fleet.
func (p *Prior) Weigh(uniform *Odds, shots []battleship.Shot) *Odds {
	if uniform.Exact && (uniform.Total <= 1 || len(uniform.Best()) == 0) {
		return uniform
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.estimator == nil {
		p.estimator = shipwary.NewEstimator(p.prior)
	}
	weighed := p.estimator.Odds(shots)
	if weighed.Effective == 0 {
		return uniform
	}
	odds := *uniform
	odds.Exact, odds.Total, odds.Cells = false, 0, make([]uint64, len(uniform.Cells))
	odds.Chance, odds.PastFleets = weighed.Chance, p.fleets
	odds.Estimate = &Estimate{
		Total: float64(uniform.Total), ChanceError: weighed.ChanceError, Samples: weighed.Samples, Effective: weighed.Effective,
	}
	if e := uniform.Estimate; e != nil {
		odds.Estimate.Total, odds.Estimate.TotalError = e.Total, e.TotalError
	}
	return &odds
}
