package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cli"
	shards "github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/internal/tune"
)

// tuneCommand returns tune, which leads the search from here and sends each round to the cluster as a job.
func tuneCommand(games registry.Games) *cobra.Command {
	f := &submitFlags{}
	group := cli.TuneCommand(games, func(cmd *cobra.Command, flags *cli.GameFlags, work *job.Work) (tune.Executor, error) {
		s, err := connect(cmd)
		return &roundSender{session: s, search: work, tuning: shards.Tuning{ShardTime: f.shardTime, Cores: flags.Workers}}, err
	})
	for _, cmd := range group.Commands() {
		cmd.Example = strings.ReplaceAll(cmd.Example, "playout ", "playout-cluster ")
		cmd.PreRunE = func(*cobra.Command, []string) error { return f.prepare() }
		f.addSpreadFlags(cmd)
	}
	return group
}

// A roundSender is a tune.Executor.
type roundSender struct {
	session
	search *job.Work
	tuning shards.Tuning
	name   string // which the IDs of the rounds share
	rounds int
	done   atomic.Uint64
}

func (r *roundSender) Done() uint64 { return r.done.Load() }

func (r *roundSender) Close() error {
	r.session.Close()
	return nil
}

func (r *roundSender) Play(ctx context.Context, round *trial.Round, tally *trial.Tally, save func() error) error {
	j := r.search.Job
	j.Round = round
	work, err := j.On(r.search.Arena)
	if err != nil {
		return err
	}
	state, err := shards.ForJobs([]*job.Work{work}, r.tuning)
	if err != nil {
		return err
	}
	if tally.Count > 0 {
		state.Jobs[0].Tally.Round = tally
	}
	if r.rounds++; r.name == "" {
		r.name = shards.NewID(state)
		r.notes.Printf("Each round is a job, named %s-1 and so on. This command leads the search, so keep it running.", r.name)
	}
	id := fmt.Sprintf("%s-%d", r.name, r.rounds)
	if err := r.Submit(ctx, id, state); err != nil {
		return err
	}
	if state, err = r.await(ctx, id, tally.Count, work); err != nil {
		return err
	}
	if err := work.CheckTally(&state.Jobs[0].Tally); err != nil {
		return err
	}
	*tally = *state.Jobs[0].Tally.Round
	return save()
}

// await counts the numbers that the round plays beyond those it had. It ends a round for which nobody is left to wait.
func (r *roundSender) await(ctx context.Context, id string, had uint64, work *job.Work) (*shards.State, error) {
	before := r.done.Load()
	stopWatch := r.Watch(ctx, id, r.notes, func(now *shards.Status) {
		r.done.Store(before + max(now.Done/work.GamesEach(), had) - had)
	})
	state, err := r.Wait(ctx, id)
	stopWatch()
	if ctx.Err() != nil {
		const patience = 5 * time.Second
		ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		return nil, errors.Join(ctx.Err(), r.Cancel(ending, id))
	}
	r.done.Store(before + work.Plan().End - had)
	return state, err
}
