package cluster

import (
	"context"
	"errors"
	"testing"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/sim"
)

func TestBotsAreConfinedIfTheJobOrTheWorkerSaysSo(t *testing.T) {
	for _, c := range []struct{ job, worker bool }{{false, false}, {true, false}, {false, true}} {
		var opened *registry.Spec
		games := registry.Games{{Name: "toy", Open: func(_ context.Context, spec registry.Spec) (sim.Arena, error) {
			opened = &spec
			return nil, errors.New("far enough")
		}}}
		spec := registry.Spec{Game: "toy", Limits: registry.Limits{Confine: c.job}}
		_, err := BotFolder{Confine: c.worker}.open(t.Context(), games, job.Job{Format: job.Format, Spec: spec})
		if opened == nil || opened.Confine != (c.job || c.worker) {
			t.Errorf("%+v opened %+v: %v", c, opened, err)
		}
	}
}
