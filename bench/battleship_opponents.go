package bench

import (
	"context"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

func battleshipCunning(name string, size uint64, digest string) Workload {
	return Workload{
		Name: "battleship/" + name, Unit: "fleets", Size: size, Digest: digest,
		Prepare: func() (Run, error) {
			rules := battleship.Standard()
			place, err := shipodds.Cunning(rules)
			return func(ctx context.Context, size uint64, _ int) (Work, error) {
				random, fleet, hash := rng.New(1), make([]battleship.Placement, len(rules.Fleet)), uint64(0)
				for i := uint64(0); i < size && ctx.Err() == nil; i++ {
					place(&random, fleet)
					for _, p := range fleet {
						hash = rng.Fold(hash, uint64(p.Start)<<16|uint64(p.End()))
					}
				}
				return Work{float64(size), sim.Digest(hash)}, ctx.Err()
			}, err
		},
	}
}

// battleshipPrior weighs the odds of every tenth position of a game by a prior from 20 fleets.
func battleshipPrior(name string, size uint64, digest string) Workload {
	return Workload{
		Name: "battleship/" + name, Unit: "positions", Size: size, Digest: digest,
		Prepare: func() (Run, error) {
			rules := battleship.Standard()
			place, err := battleship.Edge(rules)
			if err != nil {
				return nil, err
			}
			random, past := rng.New(1), make([][]battleship.Placement, 20)
			for i := range past {
				past[i] = make([]battleship.Placement, len(rules.Fleet))
				place(&random, past[i])
			}
			prior, err := shipodds.NewPrior(rules, past)
			if err != nil {
				return nil, err
			}
			positions, err := battleshipPositions(1)
			if err != nil {
				return nil, err
			}
			solver, err := shipodds.NewSolver(rules)
			return func(ctx context.Context, size uint64, _ int) (Work, error) {
				var hash uint64
				for i := 0; i < int(size) && ctx.Err() == nil; i++ {
					shots := positions[10*i%len(positions)]
					odds, err := solver.Solve(shots)
					if err != nil {
						return Work{}, err
					}
					for _, chance := range prior.Weigh(odds, shots).Chance {
						hash = rng.Fold(hash, uint64(float64(1000*chance)+0.5)) // the last bits may differ between processors
					}
				}
				return Work{float64(size), sim.Digest(hash)}, ctx.Err()
			}, err
		},
	}
}
