package rules

import (
	"context"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/solver/mcts"
)

// Search returns the workload in which mcts chooses a first move again and again, each time with so many simulations.
func Search(simulations int) bench.Workload {
	return bench.Workload{
		Name: "connect4/search", Unit: "simulations", Size: 400_000, Target: 300_000,
		Prepare: func() (bench.Run, error) {
			game, params := New(), mcts.Default()
			params.Simulations = simulations
			entrant, err := mcts.New(game, params)
			if err != nil {
				return nil, err
			}
			empty, bot := game.NewEngine(), entrant.New().(sim.Searcher[Board, int])
			empty.Reset(1, 0)
			bot.Attach(sim.NewPosition(empty, 0))
			bot.Reset(0, rng.New(1))
			bot.Act(nil) // makes the tree
			return func(_ context.Context, size uint64, _ int) (work bench.Work, _ error) {
				for bot.Reset(0, rng.New(1)); work.Units < float64(size); work.Units += float64(simulations) {
					work.Digest = sim.Digest(rng.Fold(uint64(work.Digest), uint64(bot.Act(nil))))
				}
				return work, nil
			}, nil
		},
	}
}
