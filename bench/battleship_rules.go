package bench

import (
	"context"
	"math"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

func init() {
	register(
		battleshipAdvice("russian", "927b7686a87eb8f6", "", func() (battleship.Rules, error) { return battleship.Preset("russian") }),
		battleshipAdvice("15x15", "7886ecc471ab5141", "h8 hit", func() (battleship.Rules, error) {
			fleet, err := battleship.ParseFleet("6,5,4,4,3,3,2,2")
			return battleship.Rules{Width: 15, Height: 15, Fleet: fleet}, err
		}),
	)
}

// battleshipAdvice solves a large position with a new solver, as the command does. A person should wait less than a second.
func battleshipAdvice(name, digest, typed string, newRules func() (battleship.Rules, error)) Workload {
	return Workload{
		Name: "battleship/odds/" + name, Unit: "positions", Size: 1, Digest: digest, Target: 1,
		Prepare: func() (Run, error) {
			rules, err := newRules()
			if err != nil {
				return nil, err
			}
			shots, err := rules.ParseShots(typed)
			return func(ctx context.Context, size uint64, _ int) (Work, error) {
				var hash uint64
				for i := uint64(0); i < size && ctx.Err() == nil; i++ {
					solver, err := shipodds.NewSolver(rules)
					if err != nil {
						return Work{}, err
					}
					odds, err := solver.Solve(shots)
					if err != nil {
						return Work{}, err
					}
					hash = rng.Fold(hash, odds.Total)
					for _, chance := range odds.Chance {
						hash = rng.Fold(hash, math.Float64bits(chance))
					}
				}
				return Work{float64(size), sim.Digest(hash)}, ctx.Err()
			}, err
		},
	}
}
