package bench

import (
	"context"

	battleshipgame "github.com/playout/playout/games/battleship"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

func init() {
	solo := battleship.Settings{Rules: battleship.Standard()}
	register(
		battleshipGames("solo/random", 1_000_000, "e5b59f12ddf3b172", 2e6, "solo", "random"),
		battleshipGames("solo/hunt", 300_000, "efa313bbe74a3c41", 1e6, "solo", "hunt"),
		battleshipGames("solo/density", 50_000, "3edd78582eb324e7", 100e3, "solo", "density"),
		// The tree pays more the longer a run lasts, so the target, which is for 100,000 games, has a run of its own in results/speed.md.
		battleshipGames("solo/exact", 200, "34e17b9bb970345f", 0, "solo", "exact"),
		battleshipGames("solo/master", 1000, "d630a46409133865", 20, "solo", "master"),
		battleshipGames("solo/wary", 1000, "8c5983fb85a395b8", 2000, "solo", "wary"),
		battleshipCunning("place/cunning", 5000, "71848477203d73df"),
		battleshipPrior("odds/prior", 4, "5715e22cf13e372b"),
		battleshipGames("duel/density", 20_000, "a638d480739a4b86", 0, "duel", "density", "density"),
		Workload{
			Name: "battleship/solo/go-bot", Unit: "games", Size: 200_000, Digest: "50e90dfb8af91c66", Target: 500e3, Parallel: true,
			Prepare: Games(func() (sim.Arena, error) {
				game, err := battleship.New(solo)
				if err != nil {
					return nil, err
				}
				return sim.NewArena(game, userShooter(solo.Rules))
			}),
		},
		battleshipOdds("odds/empty", 300, "70f4295adb5297f1", 1/2e-3, func() ([][]battleship.Shot, error) { return [][]battleship.Shot{nil}, nil }),
		battleshipOdds("odds/games", 1000, "debc369030f32209", 0, func() ([][]battleship.Shot, error) { return battleshipPositions(22) }),
	)
}

func battleshipGames(name string, size uint64, digest string, target float64, mode string, bots ...string) Workload {
	return Workload{
		Name: "battleship/" + name, Unit: "games", Size: size, Digest: digest, Target: target, Parallel: true,
		Prepare: Games(func() (sim.Arena, error) {
			game := battleshipgame.Game.Entry()
			spec, err := game.Spec(context.Background(), []string{"--mode", mode}, bots...)
			if err != nil {
				return nil, err
			}
			return game.Open(context.Background(), spec)
		}),
	}
}

// battleshipPositions returns every position of some games of the exact bot.
func battleshipPositions(games int) (positions [][]battleship.Shot, err error) {
	rules := battleship.Standard()
	deal, err := battleship.Uniform(rules)
	if err != nil {
		return nil, err
	}
	var waters battleship.Waters
	shooter, random, fleet := shipodds.Exact(rules)(), rng.New(1), make([]battleship.Placement, len(rules.Fleet))
	for range games {
		deal(&random, fleet)
		waters.Place(&rules, fleet)
		shooter.Reset(&random)
		for shots := []battleship.Shot(nil); waters.Afloat() > 0; shooter.Learn(shots[len(shots)-1]) {
			positions = append(positions, shots)
			shots = append(shots, waters.Fire(shooter.Aim()))
		}
	}
	return positions, nil
}

// battleshipOdds computes the total and every cell of each position in turn. A solver remembers no answers.
func battleshipOdds(name string, size uint64, digest string, target float64, list func() ([][]battleship.Shot, error)) Workload {
	return Workload{
		Name: "battleship/" + name, Unit: "positions", Size: size, Digest: digest, Target: target,
		Prepare: func() (Run, error) {
			positions, err := list()
			if err != nil {
				return nil, err
			}
			solver, err := shipodds.NewSolver(battleship.Standard())
			return func(ctx context.Context, size uint64, _ int) (Work, error) {
				var hash uint64
				for i := 0; i < int(size) && ctx.Err() == nil; i++ {
					odds, err := solver.Solve(positions[i%len(positions)])
					if err != nil {
						return Work{}, err
					}
					hash = rng.Fold(hash, odds.Total)
					for _, count := range odds.Cells {
						hash = rng.Fold(hash, count)
					}
				}
				return Work{float64(size), sim.Digest(hash)}, ctx.Err()
			}, err
		},
	}
}
