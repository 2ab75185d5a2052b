package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/sim"
)

// idleTime is how long a worker keeps a job's engines and bots for its next shard.
const idleTime = 15 * time.Second

// A shardWorker does shards, one at a time.
type shardWorker struct {
	WorkerOptions
	identity string
	workers  func(context.Context) []string // those on the queue; may be nil

	handedBack time.Time
	mutex      sync.Mutex
	open       *openJob
	idle       *time.Timer
}

// An openJob lasts from shard to shard, so that bots in other processes start once, and shared tables are made once.
type openJob struct {
	key    string
	work   *job.Work
	runner *sim.Runner[*job.Tally]
}

// renew gives built-in bots fresh engines. A job's first games come in ranges so short that one core may allocate the
// engines of several, which then share cache lines, and play much slower for as long as they last.
func (o *openJob) renew() error {
	if refs, err := botref.ParseAll(append([]string{o.work.Job.Spec.Game}, o.work.Job.Spec.Bots...)); err != nil || slices.ContainsFunc(refs, botref.Ref.IsExternal) {
		return err
	}
	old := o.runner
	o.runner = sim.NewRunner(o.work, old.Workers())
	return old.Close()
}

// A refusal is why this worker cannot do any shard of a job.
type refusal struct{ error }

// doShard is the activity.
func (w *shardWorker) doShard(ctx context.Context, s shard) (shardResult, error) {
	heartbeat := startHeartbeat(ctx)
	defer heartbeat.stop()
	w.mutex.Lock()
	defer w.mutex.Unlock()

	y := shardResult{Worker: w.identity, Cores: min(cmp.Or(s.Cores, w.Cores), w.Cores)}
	var err error
	switch {
	case s.Format != Format:
		err = refusal{otherVersion("cluster format", s.Format, Format)}
	case s.unknownKey != nil:
		err = refusal{s.unknownKey}
	case (s.Job == nil) == (s.Gen == nil) || s.First >= s.End:
		err = refusal{errors.New("it needs some numbers, and either games or puzzles")}
	case s.Job != nil:
		err = w.play(ctx, s, &y, heartbeat)
	default:
		err = w.generate(ctx, s, &y)
	}
	switch {
	case ctx.Err() != nil:
		return shardResult{}, ctx.Err()
	case err == nil || len(y.Pieces) > 0:
		// A stopping rule may end the job on these pieces. If not, the error comes again with the next shard.
		return y, nil
	}
	if refused, ok := errors.AsType[refusal](err); ok {
		return shardResult{}, w.handBack(ctx, refused)
	}
	return shardResult{}, w.classify(err)
}

// classify marks the errors that Temporal must not try again.
func (w *shardWorker) classify(err error, details ...any) error {
	kind, message := "", fmt.Sprintf("on worker %s: %v", w.identity, err)
	_, panicked := errors.AsType[*sim.PanicError](err)
	_, faulty := errors.AsType[*sim.FaultyError](err)
	if _, refused := errors.AsType[refusal](err); refused {
		kind, message = refusedType, fmt.Sprintf("worker %s refuses the shard: %v", w.identity, err)
	} else if panicked || faulty {
		kind = faultyType
	}
	w.Notes.Printf("%s", message)
	return temporal.NewApplicationErrorWithOptions(message, kind, temporal.ApplicationErrorOptions{NonRetryable: kind != "", Details: details})
}

// stopCondition returns a function that tells when to hand a shard back: its time is up, or the worker is to stop.
func stopCondition(ctx context.Context, start time.Time, limit time.Duration) func() bool {
	stopping := activity.GetWorkerStopChannel(ctx)
	return func() bool {
		select {
		case <-stopping:
			return true
		default:
			return time.Since(start) >= limit
		}
	}
}

var errShardStopped = errors.New("the shard stops here")

func (w *shardWorker) play(ctx context.Context, s shard, y *shardResult, heartbeat *heartbeat) error {
	open, err := w.openJob(ctx, *s.Job, y.Cores)
	if errors.Is(err, context.Canceled) { // the worker was told to stop while a bot started
		return err
	} else if err != nil {
		return refusal{err}
	}
	defer w.idle.Reset(idleTime)
	work, runner := open.work, open.runner
	start, before := time.Now(), runner.Done()
	heartbeat.count(func() uint64 { return (runner.Done() - before) * work.GamesEach() })

	shouldStop := stopCondition(ctx, start, s.Limit)
	save := func(sim.Progress[*job.Tally]) error {
		if shouldStop() {
			return errShardStopped
		}
		return nil
	}
	for next := s.First; next < s.End && y.Bytes < maxResultBytes && err == nil; {
		at := sim.Progress[*job.Tally]{Next: next, Tally: work.NewTally()}
		at, err = runner.Run(ctx, sim.Plan[*job.Tally]{From: &at, End: min(s.End, nextCut(work, next)), Save: save})
		if at.Next > next {
			text, _ := json.Marshal(at.Tally) // it is all integers and strings
			y.Pieces, y.Bytes = append(y.Pieces, piece{span: span{next, at.Next}, Tally: at.Tally}), y.Bytes+len(text)
		}
		next = at.Next
	}
	if y.Elapsed = time.Since(start); err == nil || errors.Is(err, errShardStopped) {
		return nil
	}
	w.closeJob() // its bots may be in the middle of a game
	return work.Explain(err)
}

func (w *shardWorker) openJob(ctx context.Context, j job.Job, cores int) (*openJob, error) {
	text, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprint(cores, string(text))
	if w.open != nil && w.open.key == key {
		return w.open, w.open.renew()
	}
	w.closeJob()
	// A bot may be slow to start, and a worker that is told to stop must not wait for it.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-activity.GetWorkerStopChannel(ctx):
			cancel()
		case <-ctx.Done():
		}
	}()
	work, err := w.Bots.open(ctx, w.Games, j)
	if err != nil {
		return nil, err
	}
	w.open = &openJob{key, work, sim.NewRunner(work, cores)}
	w.idle = time.AfterFunc(idleTime, func() {
		if w.mutex.TryLock() { // or else a shard is running, and sets the timer again
			defer w.mutex.Unlock()
			w.closeJob()
		}
	})
	return w.open, nil
}

func (w *shardWorker) closeJob() {
	if w.open == nil {
		return
	}
	w.idle.Stop()
	if err := w.open.runner.Close(); err != nil {
		w.Notes.Printf("warning: %v", err)
	}
	w.open = nil
}

func (w *shardWorker) close() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.closeJob()
}

// A heartbeat reports that a shard is alive, with the games played so far. It has a goroutine of its own, since one game
// may last longer than the server waits.
type heartbeat struct {
	counters chan func() uint64
	stop     func()
}

func startHeartbeat(ctx context.Context) *heartbeat {
	quit, gone := make(chan struct{}), make(chan struct{})
	p := &heartbeat{counters: make(chan func() uint64, 1), stop: func() { close(quit); <-gone }}
	go func() {
		defer close(gone)
		games := func() uint64 { return 0 }
		for ticks := time.Tick(activity.GetInfo(ctx).HeartbeatTimeout / missedHeartbeats); ; {
			select {
			case games = <-p.counters:
			case <-ticks:
				activity.RecordHeartbeat(ctx, games())
			case <-quit:
				return
			}
		}
	}()
	return p
}

func (p *heartbeat) count(games func() uint64) { p.counters <- games }
