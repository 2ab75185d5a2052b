package job

import (
	"context"
	"errors"
	"slices"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/sim"
)

// Open returns the arena that a job of this kind needs. That of a search is a registry.Tunable.
func (k Kind) Open(ctx context.Context, games registry.Games, spec registry.Spec) (sim.Arena, error) {
	if k != Tune {
		return games.Open(ctx, spec)
	}
	game, err := games.Find(spec.Game)
	if err != nil {
		return nil, err
	}
	return game.OpenTunable(ctx, spec)
}

func (w *Work) prepareRound() error {
	if w.Job.Round == nil {
		return nil
	}
	w.plan.End = w.Job.Round.Size()
	return w.Job.Round.Validate()
}

func (w *Work) newRoundWorker() (sim.Worker[*Tally], error) {
	arena, ok := w.Arena.(registry.Tunable)
	if !ok || w.Job.Round == nil {
		return nil, errors.ErrUnsupported
	}
	inner, err := (&trial.Task{Arena: arena, Seed: w.Job.Spec.Seed, Round: w.Job.Round}).NewWorker()
	return worker[*trial.Tally]{inner, func(t *Tally) *trial.Tally { return t.Round }}, err
}

// withParams returns the job with other parameters for its first bot.
func (j Job) withParams(values []botref.Assignment) Job {
	ref, _ := botref.Parse(j.Spec.Bots[0]) // it has been opened
	j.Spec.Bots = slices.Concat([]string{ref.With(values).Text}, j.Spec.Bots[1:])
	return j
}
