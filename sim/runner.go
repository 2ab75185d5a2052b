package sim

import (
	"context"
	"errors"
	"runtime"
	"runtime/trace"
	"sync"
	"sync/atomic"
	"time"
)

// MaxGames is the most games in one job.
const MaxGames = 1_000_000_000_000_000

// TraceRegion names the region of an execution trace in which a worker claims and does ranges.
const TraceRegion = "playout.work"

// A Merger is a tally that can take in another. Merging must be exact, and give the same in any order.
type Merger[T any] interface{ Merge(other T) }

// A Task is numbered work for a Runner: games, pairs of games, puzzles. What number i adds to a tally depends on i alone.
type Task[T any] interface {
	NewTally() T
	// NewWorker is called once for each worker, from that worker's goroutine.
	NewWorker() (Worker[T], error)
}

// A Worker does ranges of a task on one goroutine.
type Worker[T any] interface {
	// Work adds the numbers from first up to end to the tally. Ranges are sized to take milliseconds, so it may
	// ignore ctx. If it returns ctx's error, the work since the last complete slice is dropped.
	Work(ctx context.Context, first, end uint64, tally T) error
	Close() error
}

// Grained is a Worker or Player that is much slower on ranges shorter than its Grain, which may change as it works.
type Grained interface{ Grain() uint64 }

// GrainOf returns the Grain of a Worker or Player, or 1 if it has none. One that wraps another passes this on.
func GrainOf(worker any) uint64 {
	if grained, ok := worker.(Grained); ok {
		return max(grained.Grain(), 1)
	}
	return 1
}

// Progress is the state of a task: the tally of every number below Next. It is all that resuming needs.
type Progress[T any] struct {
	Next    uint64 `json:"next"`
	Tally   T      `json:"tally"`
	Settled bool   `json:"settled"` // the stopping rule ended the task
}

// A Plan says how far a Runner goes.
type Plan[T any] struct {
	From *Progress[T] // where to resume; nil to start at 0. Its tally is added to in place.
	End  uint64
	// Settled, if set, is a stopping rule. It is asked at the numbers that NextLook gives, and nowhere else.
	Settled func(tally T) bool
	// Save, if set, is called between slices of about a second, and at each look. It must not keep the tally.
	Save func(Progress[T]) error
}

// NextLook returns the first number above n at which a stopping rule is asked. Looks are fixed in advance, so a task
// stops at the same number however it is split. They come every 32 at first, then 16 times in each doubling.
func NextLook(n uint64) uint64 {
	step := uint64(32)
	for step <= n/32 {
		step *= 2
	}
	return (n/step + 1) * step
}

const (
	sliceTime = time.Second          // how long workers run between merges
	claimTime = 2 * time.Millisecond // a worker doubles its claims until one takes this long
	maxClaim  = 1 << 16

	barrierTime = 5 * time.Millisecond // the longest that a new worker waits for the others
)

// A Runner spreads a task over workers. They claim ranges from an atomic counter and keep their own tallies, so
// nothing takes a lock. Workers last until Close. Only Done may be called while another method runs.
type Runner[T Merger[T]] struct {
	task  Task[T]
	slots []workerSlot[T]
	done  atomic.Uint64
}

// A workerSlot is one worker with what it remembers between slices.
type workerSlot[T any] struct {
	worker   Worker[T]
	claim    uint64
	grain    uint64
	tally    T
	err      error
	failedAt uint64
}

// NewRunner returns a runner with the given number of workers, or one for each core if that is 0.
func NewRunner[T Merger[T]](task Task[T], workers int) *Runner[T] {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	return &Runner[T]{task: task, slots: make([]workerSlot[T], workers)}
}

// Workers returns the number of workers.
func (r *Runner[T]) Workers() int { return len(r.slots) }

// Done returns how many numbers this runner has finished, for a progress bar. Any goroutine may call it.
func (r *Runner[T]) Done() uint64 { return r.done.Load() }

// Close ends the workers.
func (r *Runner[T]) Close() error {
	var errs []error
	for i := range r.slots {
		if worker := r.slots[i].worker; worker != nil {
			errs = append(errs, worker.Close())
		}
		r.slots[i] = workerSlot[T]{}
	}
	return errors.Join(errs...)
}

// Run carries out a plan. The progress that it returns is whole even with an error, cancellation included.
// Where several numbers fail, the error is that of the lowest.
func (r *Runner[T]) Run(ctx context.Context, plan Plan[T]) (Progress[T], error) {
	at := Progress[T]{Tally: r.task.NewTally()}
	if plan.From != nil {
		at = *plan.From
	}
	for at.Next < plan.End && !at.Settled {
		if err := ctx.Err(); err != nil {
			return at, err
		}
		end, look := plan.End, NextLook(at.Next)
		if plan.Settled != nil {
			end = min(end, look)
		}
		reached, err := r.slice(ctx, at.Next, end, at.Tally)
		if err != nil {
			return at, err
		}
		at.Next = reached
		at.Settled = plan.Settled != nil && reached == look && plan.Settled(at.Tally)
		if plan.Save != nil {
			if err := plan.Save(at); err != nil {
				return at, err
			}
		}
	}
	return at, nil
}

// Range returns the tally of the numbers from first up to end: one shard of a larger job.
func (r *Runner[T]) Range(ctx context.Context, first, end uint64) (T, error) {
	at, err := r.Run(ctx, Plan[T]{From: &Progress[T]{Next: first, Tally: r.task.NewTally()}, End: end})
	return at.Tally, err
}

// A rangeCounter is the counter that the workers of one slice share.
type rangeCounter struct {
	next  atomic.Uint64
	stop  atomic.Bool
	end   uint64
	share uint64 // an equal part for each worker
	cores int    // how many of the workers can run at once
	// New workers wait for each other before they set up, and again once each has its first range, in which engines are made.
	settingUp, starting barrier
}

// A barrier holds new workers until each core has one. Go allocates from memory that belongs to the core, so workers
// that set up one after another on the same core would share cache lines, and could lose over half of their speed.
type barrier struct{ arrived atomic.Int64 }

// wait spins, since a worker that slept would give up its core.
func (b *barrier) wait(workers int) {
	b.arrived.Add(1)
	for start := time.Now(); b.arrived.Load() < int64(workers) && time.Since(start) < barrierTime; {
	}
}

// slice works from first towards end for about sliceTime. Every claimed range is finished, so what it adds to the
// tally has no gaps; after an error it adds nothing.
func (r *Runner[T]) slice(ctx context.Context, first, end uint64, tally T) (reached uint64, err error) {
	shared := &rangeCounter{end: end}
	shared.next.Store(first)
	defer context.AfterFunc(ctx, func() { shared.stop.Store(true) })()

	slots := r.slots[:min(uint64(len(r.slots)), end-first)]
	shared.share = (end-first-1)/uint64(len(slots)) + 1
	shared.cores = min(len(slots), runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i := range slots {
		running.Go(func() {
			if slots[i].err = r.work(ctx, &slots[i], shared); slots[i].err != nil {
				shared.stop.Store(true)
			}
		})
	}
	running.Wait()

	var failed *workerSlot[T]
	for i := range slots {
		if slots[i].err != nil && (failed == nil || slots[i].failedAt < failed.failedAt) {
			failed = &slots[i]
		}
	}
	if failed != nil {
		return first, failed.err
	}
	for i := range slots {
		tally.Merge(slots[i].tally)
	}
	return min(shared.next.Load(), end), nil
}

func (r *Runner[T]) work(ctx context.Context, slot *workerSlot[T], shared *rangeCounter) error {
	isNew := slot.worker == nil
	if isNew {
		shared.settingUp.wait(shared.cores)
	}
	slot.tally, slot.failedAt = r.task.NewTally(), 0
	if isNew {
		worker, err := r.task.NewWorker()
		if err != nil {
			return err
		}
		slot.worker, slot.grain = worker, GrainOf(worker)
		slot.claim = slot.grain
	}
	defer trace.StartRegion(ctx, TraceRegion).End()
	workers := uint64(len(r.slots))
	for start, elapsed := time.Now(), time.Duration(0); elapsed < sliceTime && !shared.stop.Load(); {
		// Claims shrink near the end, so that the workers finish together.
		left := shared.end - min(shared.next.Load(), shared.end)
		size := max(min(slot.claim, left/(2*workers)), min(slot.grain, left/workers), 1)
		if slot.grain >= shared.share { // smaller claims would only be slower
			size = shared.share
		}
		first := shared.next.Add(size) - size
		if isNew {
			shared.starting.wait(shared.cores)
			start, isNew = time.Now(), false
		}
		if first >= shared.end {
			break
		}
		end := min(first+size, shared.end)
		if err := slot.worker.Work(ctx, first, end, slot.tally); err != nil {
			slot.failedAt = first
			return err
		}
		r.done.Add(end - first)

		took := time.Since(start) - elapsed
		elapsed += took
		slot.grain = GrainOf(slot.worker)
		slot.claim = max(slot.claim, slot.grain)
		if took < claimTime && size == slot.claim {
			slot.claim = min(2*slot.claim, max(maxClaim, slot.grain))
		} else if took > 4*claimTime {
			slot.claim = max(slot.claim/2, slot.grain)
		}
	}
	return nil
}
