package tune

import (
	"context"

	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/sim"
)

// An Executor plays rounds.
type Executor interface {
	// Play adds the rest of a round to a tally of its first numbers, in place. It calls save whenever the tally has grown.
	Play(ctx context.Context, round *trial.Round, tally *trial.Tally, save func() error) error
	// Done returns how many numbers it has played, in all rounds. Any goroutine may call it.
	Done() uint64
	Close() error
}

// A local executor has the same workers, and so the same processes, for every round.
type local struct {
	*sim.Runner[*trial.Tally]
	task *trial.Task
}

// Local returns an executor on this machine, with one worker for each core if workers is 0.
func Local(arena registry.Tunable, seed uint64, workers int) Executor {
	task := &trial.Task{Arena: arena, Seed: seed}
	return local{sim.NewRunner(task, workers), task}
}

func (l local) Play(ctx context.Context, round *trial.Round, tally *trial.Tally, save func() error) error {
	l.task.Round = round
	_, err := l.Run(ctx, sim.Plan[*trial.Tally]{
		From: &sim.Progress[*trial.Tally]{Next: tally.Count, Tally: tally}, End: round.Size(),
		Save: func(sim.Progress[*trial.Tally]) error { return save() },
	})
	return err
}

// Direct returns a player that keeps no checkpoint.
func Direct(executor Executor) Player {
	return func(ctx context.Context, round *trial.Round) (*trial.Tally, error) {
		tally := round.NewTally()
		return tally, executor.Play(ctx, round, tally, func() error { return nil })
	}
}
