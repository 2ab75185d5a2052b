package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/sim"
)

// A gameSearch is a sim.Task that finds the first games that pass a test.
type gameSearch struct {
	arena  sim.Arena
	seed   uint64
	passes func(*sim.Outcome) bool
	limit  int
}

// foundGames are the lowest numbers, in order.
type foundGames struct {
	numbers []uint64
	limit   int
}

func (f *foundGames) isFull() bool { return len(f.numbers) >= f.limit }

func (f *foundGames) Merge(other *foundGames) {
	f.numbers = append(f.numbers, other.numbers...)
	slices.Sort(f.numbers)
	f.numbers = f.numbers[:min(len(f.numbers), f.limit)]
}

// find looks from first up to end. With an error come the games that were found before it.
func (s *gameSearch) find(cmd *cobra.Command, first, end uint64, workers int) (numbers []uint64, err error) {
	runner, found := sim.NewRunner(s, workers), s.NewTally()
	defer cmdkit.ShowProgress(cmd.ErrOrStderr(), "games", 0, runner.Done)()
	// Spans double, so that no more than about twice the games needed are played.
	for span := uint64(s.limit); first < end && !found.isFull() && err == nil; first, span = first+span, 2*span {
		span = min(span, end-first)
		_, err = runner.Run(sim.WithoutEarlyStop(cmd.Context()), sim.Plan[*foundGames]{From: &sim.Progress[*foundGames]{Next: first, Tally: found}, End: first + span})
	}
	return found.numbers, errors.Join(err, runner.Close())
}

func (s *gameSearch) NewTally() *foundGames { return &foundGames{limit: s.limit} }

func (s *gameSearch) NewWorker() (sim.Worker[*foundGames], error) {
	const batch = 1024
	player, err := s.arena.NewPlayer()
	return &searchWorker{s, player, sim.NewOutcomes(batch, s.arena.Info().Seats)}, err
}

type searchWorker struct {
	*gameSearch
	sim.Player
	outcomes []sim.Outcome
}

func (w *searchWorker) Grain() uint64 { return sim.GrainOf(w.Player) }

// Work stops once the tally is full, since a worker's ranges rise.
func (w *searchWorker) Work(ctx context.Context, first, end uint64, found *foundGames) error {
	for first < end && !found.isFull() {
		out := w.outcomes[:min(end-first, uint64(len(w.outcomes)))]
		if err := w.Play(ctx, w.seed, first, sim.InOrder(w.arena.Info().Seats), out); err != nil {
			return err
		}
		for i := range out {
			if w.passes(&out[i]) {
				found.numbers = append(found.numbers, first+uint64(i))
			}
		}
		first += uint64(len(out))
	}
	return nil
}
