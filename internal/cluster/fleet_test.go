package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"testing"
	"time"

	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	wumpusgame "github.com/playout/playout/games/wumpus"
	"github.com/playout/playout/internal/job"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// wumpusJob returns a job that is not yet stamped.
func wumpusJob(kind job.Kind, mode string, seats int, games uint64, bots ...string) job.Job {
	spec := must(wumpusgame.Game.Entry().Spec(context.Background(), []string{"--mode", mode}, bots...))
	spec.Seats, spec.Seed = seats, 7
	return job.Job{Kind: kind, Spec: spec, Games: games}
}

func stateOf(works ...*job.Work) *State {
	return must(ForJobs(works, Tuning{ShardTime: 5 * time.Second}))
}

var silentLogger = log.NewStructuredLogger(slog.New(slog.DiscardHandler))

func newSuite() *testsuite.WorkflowTestSuite {
	suite := &testsuite.WorkflowTestSuite{}
	suite.SetLogger(silentLogger)
	return suite
}

func newEnvironment() *testsuite.TestWorkflowEnvironment {
	env := newSuite().NewTestWorkflowEnvironment()
	env.SetDataConverter(payloads)
	env.RegisterWorkflowWithOptions((&shardWorker{identity: "one"}).runWorkflow, workflow.RegisterOptions{Name: workflowName})
	return env
}

// toTheEnd runs the workflow, and each run that continues it, in a fresh environment.
func toTheEnd(t *testing.T, state *State, environment func() *testsuite.TestWorkflowEnvironment) (*State, error) {
	t.Helper()
	for range 1000 {
		env := environment()
		env.ExecuteWorkflow(workflowName, state)
		state = &State{}
		next, continues := errors.AsType[*workflow.ContinueAsNewError](env.GetWorkflowError())
		if !continues {
			return state, env.GetWorkflowResult(state)
		}
		if err := payloads.FromPayloads(next.Input, state); err != nil {
			t.Fatal(err)
		}
	}
	t.Fatal("the workflow does not end")
	return nil, nil
}

// A fleet stands in for workers on the test's clock, and keeps the accounts that a server would.
type fleet struct {
	// answer gives what a shard yields, and how long after it was scheduled.
	answer func(s shard) (shardResult, time.Duration, error)
	// eventsEach is how many events a shard adds to the history. Seven is the most that one does.
	eventsEach int
	// tick, if set, is the time between the moments at which shards end.
	tick time.Duration

	runs, shards                             int
	maxPending, maxEvents, maxBytes, maxSent int
}

func (f *fleet) environment() *testsuite.TestWorkflowEnvironment {
	f.runs++
	env := newEnvironment()
	run := &fleetRun{fleet: f, env: env, ending: map[time.Time][]func(){}}
	env.SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: time.Minute, Interceptors: onShard(run.start)})
	return env
}

// A fleetRun takes the place of the activities of one run.
type fleetRun struct {
	*fleet
	env                          *testsuite.TestWorkflowEnvironment
	pending, events, bytes, sent int
	ending                       map[time.Time][]func()
}

func (r *fleetRun) start(ctx workflow.Context, s shard, _ func() workflow.Future) workflow.Future {
	input := len(must(json.Marshal(s)))
	r.shards, r.pending, r.events, r.bytes, r.sent = r.shards+1, r.pending+1, r.events+1, r.bytes+input, r.sent+input
	r.maxPending, r.maxSent = max(r.maxPending, r.pending), max(r.maxSent, r.sent)

	y, delay, err := r.answer(s)
	future, settable := workflow.NewFuture(ctx)
	r.after(delay, func() {
		if err != nil {
			settable.SetError(err)
		} else {
			settable.SetValue(y)
		}
		r.pending, r.events, r.bytes, r.sent = r.pending-1, r.events+r.eventsEach-1, r.bytes+y.Bytes+1<<10, 0
		r.maxEvents, r.maxBytes = max(r.maxEvents, r.events), max(r.maxBytes, r.bytes)
		r.env.SetCurrentHistoryLength(r.events)
		r.env.SetCurrentHistorySize(r.bytes)
	})
	return future
}

// after lets the shards that end in one tick share a timer, since each of the SDK's takes milliseconds of real time.
func (r *fleetRun) after(delay time.Duration, end func()) {
	now := r.env.Now()
	due := now.Add(delay + r.tick).Truncate(r.tick)
	if r.ending[due] == nil {
		r.env.RegisterDelayedCallback(func() {
			for _, end := range r.ending[due] {
				end()
			}
		}, due.Sub(now))
	}
	r.ending[due] = append(r.ending[due], end)
}

// piecesOf cuts a span as a worker does.
func piecesOf(work *job.Work, s span, tally func(span) *job.Tally) (pieces []piece) {
	for s.size() > 0 {
		part := span{s.First, min(s.End, nextCut(work, s.First))}
		pieces, s.First = append(pieces, piece{span: part, Tally: tally(part)}), part.End
	}
	return pieces
}
