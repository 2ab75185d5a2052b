package cluster

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

const (
	// missedHeartbeats is how many in a row show that a worker is gone.
	missedHeartbeats = 10
	maxAttempts      = 10
	// probeTime limits a job's first shard, which covers all of it and shows how fast it goes.
	probeTime = 900 * time.Millisecond
	// burstBytes keeps what one workflow task schedules inside Temporal's 4 MB message.
	burstBytes = 2 << 20
)

// Temporal ends a workflow whose history reaches 51,200 events or 50 MB. Past the first pair of limits a run only
// fills gaps, and past the second it starts nothing. That leaves room for the shards in flight, at 7 events each.
const (
	drainEvents, drainBytes = 30_000, 20 << 20
	stopEvents, stopBytes   = 36_000, 28 << 20
	// A run with few workers drains sooner, since a short history is quick to replay.
	minEvents, eventsPerSlot = 1000, 40
)

// runWorkflow is the workflow. It carries a state on for one run: to the end of a job, or until the history is long enough.
// Any worker must be able to replay it, so only a refusal may depend on which one this is.
func (w *shardWorker) runWorkflow(ctx workflow.Context, state *State) (*State, error) {
	if err := state.check(); err != nil {
		return nil, w.classify(refusal{err})
	}
	if err := workflow.SetQueryHandler(ctx, stateQuery, func() (*State, error) { return state, nil }); err != nil {
		return nil, err
	}
	state.Previous = workflow.GetInfo(ctx).WorkflowExecution.RunID
	more, err := advance(ctx, state)
	switch {
	case err == nil && !more:
		return state, nil
	case ctx.Err() != nil:
		return nil, temporal.NewCanceledError(state)
	case err != nil:
		return nil, temporal.NewNonRetryableApplicationError(err.Error(), stoppedType, nil, state)
	}
	return nil, workflow.NewContinueAsNewError(ctx, workflowName, state)
}

// advance works on the first unfinished job, and tells whether anything is left to do.
func advance(ctx workflow.Context, state *State) (more bool, err error) {
	c, err := state.cursor(workflow.Now(ctx))
	if c == nil || err != nil {
		return false, err
	}
	input, err := json.Marshal(c.template())
	if err != nil {
		return false, err
	}
	w := &window{
		state: state, cursor: c, inputBytes: len(input), selector: workflow.NewSelector(ctx),
		gaps: []span{{c.next(), math.MaxUint64}}, failedAt: math.MaxUint64,
	}
	if w.progress, err = state.progress(); err != nil {
		return false, err
	}
	if err := w.slide(ctx); err != nil || !c.finished() {
		return true, err
	}
	state.Throughput = throughput{Workers: state.Throughput.Workers} // the next job has a speed of its own
	c, err = state.cursor(workflow.Now(ctx))
	return c != nil, err
}

// A window slides over a job. Each number from the cursor's next on is in a gap, in flight, or in a piece that waits.
type window struct {
	state      *State
	cursor     jobCursor
	inputBytes int
	selector   workflow.Selector
	progress   Progress

	inFlight int
	gaps     []span  // in order; the last has no end
	waiting  []piece // in order
	// failure counts only once every number below failedAt is taken, since a stopping rule may end the job before that.
	failure  error
	failedAt uint64
	refusals refusals

	task, sent int // the history's length at the current workflow task, and the bytes scheduled in that
}

// slide returns when the job has finished or the run has drained. Temporal drops the shards that are then in flight.
func (w *window) slide(ctx workflow.Context) error {
	for {
		for w.selector.HasPending() {
			w.selector.Select(ctx)
		}
		if err := w.takeWaiting(ctx); err != nil {
			return err
		}
		if err := w.publish(ctx); err != nil || w.cursor.finished() {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if w.failedAt == w.cursor.next() {
			return w.failure
		}
		for w.startShard(ctx) {
		}
		if w.inFlight == 0 {
			return nil
		}
		w.selector.Select(ctx)
	}
}

func (w *window) takeWaiting(ctx workflow.Context) error {
	// A replay on another processor might round a logarithm the other way.
	record := func(settled func() bool) (verdict bool, err error) {
		err = workflow.SideEffect(ctx, func(workflow.Context) any { return settled() }).Get(&verdict)
		return verdict, err
	}
	for len(w.waiting) > 0 && w.waiting[0].First == w.cursor.next() && !w.cursor.finished() {
		if err := w.cursor.take(w.waiting[0], workflow.Now(ctx), record); err != nil {
			return err
		}
		w.waiting = slices.Delete(w.waiting, 0, 1)
	}
	return nil
}

func (w *window) publish(ctx workflow.Context) (err error) {
	if w.cursor.finished() { // what was played beyond the end does not count
		if w.progress, err = w.state.progress(); err != nil {
			return err
		}
	}
	w.progress.Workers = len(w.state.Throughput.Workers)
	return workflow.UpsertMemo(ctx, map[string]any{progressMemo: w.progress})
}

// startShard starts a shard in the lowest gap, if there is need and room for one.
func (w *window) startShard(ctx workflow.Context) bool {
	throughput, gap := &w.state.Throughput, &w.gaps[0]
	limit := min(w.cursor.limit(), w.failedAt)
	if gap.First >= limit || !w.hasRoom(workflow.GetInfo(ctx)) {
		return false
	}
	s, shardTime := w.cursor.template(), ShardTimeFor(len(throughput.Workers), w.state.ShardTime)
	s.span, s.Limit, s.Cores = span{gap.First, min(gap.End, limit)}, probeTime, w.state.Cores
	if throughput.known() {
		size := min(throughput.numbersIn(shardTime), w.cursor.largest())
		// Shards shrink near the end, so that the workers finish together.
		size = min(size, max((limit-gap.First)/uint64(max(len(throughput.Workers), 1)), size/8, 1))
		size = max(size, w.cursor.smallest())
		s.End, s.Limit = min(s.End, s.First+size), 2*shardTime
	}
	if gap.First = s.End; gap.size() == 0 {
		w.gaps = slices.Delete(w.gaps, 0, 1)
	}

	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		HeartbeatTimeout:    missedHeartbeats * HeartbeatTimeFor(shardTime),
		StartToCloseTimeout: s.Limit + time.Hour, // one game or puzzle cannot be cut short
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: maxAttempts, MaximumInterval: 30 * time.Second},
	})
	w.inFlight++
	w.sent += w.inputBytes
	w.selector.AddFuture(workflow.ExecuteActivity(ctx, activityName, s), func(f workflow.Future) {
		w.inFlight--
		var y shardResult
		if err := f.Get(ctx, &y); err == nil {
			w.receive(s.span, y, workflow.Now(ctx))
		} else if w.refusals.othersMayTake(err, workflow.Now(ctx)) {
			w.progress.HandedBack = handBackNote(err)
			w.reopen(s.span)
		} else if s.First < w.failedAt {
			w.failure, w.failedAt = explain(err), s.First
		}
	})
	return true
}

func (w *window) hasRoom(info *workflow.Info) bool {
	events, bytes, slots := info.GetCurrentHistoryLength(), info.GetCurrentHistorySize(), w.state.Throughput.window(w.inputBytes)
	if events != w.task {
		w.task, w.sent = events, 0
	}
	switch {
	case w.inFlight >= slots || events > stopEvents || bytes > stopBytes:
		return false
	case w.inFlight > 0 && w.sent+w.inputBytes > burstBytes:
		return false
	case events > min(max(slots*eventsPerSlot, minEvents), drainEvents) || bytes > drainBytes:
		// The next run starts from the state alone, so the pieces that wait behind a gap would be lost.
		return len(w.waiting) > 0 && w.gaps[0].First < w.waiting[len(w.waiting)-1].First
	}
	return true
}

func (w *window) receive(asked span, y shardResult, now time.Time) {
	rest := asked
	for _, p := range y.Pieces {
		p.Candidates, rest.First = nil, p.End
		w.progress.Done += w.cursor.count(p)
		at, _ := slices.BinarySearchFunc(w.waiting, p.First, func(q piece, n uint64) int { return cmp.Compare(q.First, n) })
		w.waiting = slices.Insert(w.waiting, at, p)
		w.join(at + 1)
		w.join(at)
	}
	w.state.Throughput.note(y, rest.First-asked.First, now, w.state.ShardTime)
	if w.refusals.worked(y.Worker); rest.size() > 0 {
		w.reopen(rest)
	}
}

// reopen puts numbers that were in flight back among the gaps.
func (w *window) reopen(rest span) {
	at, _ := slices.BinarySearchFunc(w.gaps, rest.First, func(gap span, n uint64) int { return cmp.Compare(gap.First, n) })
	if w.gaps[at].First == rest.End {
		w.gaps[at].First = rest.First
	} else {
		w.gaps = slices.Insert(w.gaps, at, rest)
	}
}

// join merges a waiting piece into the one before it, where it may, so that few pile up behind a slow shard.
func (w *window) join(at int) {
	if at < 1 || at >= len(w.waiting) {
		return
	}
	low, high := &w.waiting[at-1], w.waiting[at]
	if low.End != high.First || w.cursor.cutAt(high.First) {
		return
	}
	if low.End, low.Found = high.End, low.Found+high.Found; low.Tally != nil {
		low.Tally.Merge(high.Tally)
	}
	w.waiting = slices.Delete(w.waiting, at, at+1)
}

// explain gives a shard's error without the layers that Temporal puts around it.
func explain(err error) error {
	if _, timedOut := errors.AsType[*temporal.TimeoutError](err); timedOut {
		return fmt.Errorf("a shard failed %d times; the last time, its worker stopped answering", maxAttempts)
	}
	cause, ok := errors.AsType[*temporal.ApplicationError](err)
	switch {
	case !ok:
		return err
	case cause.NonRetryable():
		return errors.New(cause.Message())
	}
	return fmt.Errorf("a shard failed %d times; the last time, %s", maxAttempts, cause.Message())
}
