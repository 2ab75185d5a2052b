package job

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/playout/playout/sim"
)

// A State is how far a job has come: all that resuming it needs.
type State struct {
	Tally *Tally  `json:"tally"` // of every number below some point
	Trace []Point `json:"trace,omitempty"`
}

// A Local says how to carry out a job on this machine. Only Workers is needed.
type Local struct {
	Workers int
	From    *State // where to resume; it is added to in place
	Trace   bool   // note a Point at each mark
	Log     *Log
	// Save is called every few seconds or sooner, when the workers are at rest and the log is up to date.
	Save func(*State) error
	// Watch is called at the start with a function that counts the games played so far, and returns what ends the watch.
	Watch func(games func() uint64) (stop func())
}

// Execute carries out a job. With an error, cancellation included, comes the result so far, marked as partial.
func (l Local) Execute(ctx context.Context, w *Work) (*Result, error) {
	state := l.From
	if state == nil {
		state = &State{Tally: w.NewTally()}
	}
	task, resumed := w, state.Tally.Count()
	if l.Log != nil {
		var err error
		if task, err = w.Job.On(l.Log.watch(w)); err != nil {
			return nil, err
		}
	}
	runner, start := sim.NewRunner(task, l.Workers), time.Now()
	if l.Watch != nil {
		defer l.Watch(func() uint64 { return runner.Done() * w.GamesEach() })()
	}
	err := l.advance(ctx, w, runner, state)
	c := Circumstances{Partial: err != nil, ResumedFrom: resumed, Workers: runner.Workers(), Elapsed: time.Since(start), Trace: state.Trace}
	err = errors.Join(err, runner.Close())
	c.Costs = sim.Costs(w.Arena) // which agents add to as they are closed
	if stored, ok := w.Arena.(storedArena); ok {
		costs, storeErr := stored.Costs()
		c.Costs, c.Reused, err = costs, stored.Reused(), cmp.Or(err, storeErr)
	}
	return w.Result(state.Tally, c), w.Explain(w.blame(err))
}

// A storedArena takes some of its games from a store.
type storedArena interface {
	Reused() uint64
	Costs() ([]sim.Cost, error)
}

// chunkTime is how long a chunk of work should take when there is something to save. Slow bots in other processes
// would otherwise take on minutes of games at once.
const chunkTime = 2 * time.Second

// advance runs the job in chunks, which end at marks, before the log holds too much, and in time to save.
func (l Local) advance(ctx context.Context, w *Work, runner *sim.Runner[*Tally], state *State) (err error) {
	at := sim.Progress[*Tally]{Next: state.Tally.Count(), Tally: state.Tally, Settled: w.Settled(state.Tally)}
	minChunk := uint64(runner.Workers())
	chunk := minChunk
	for err == nil && at.Next < w.plan.End && !at.Settled {
		plan, mark := w.plan, NextMark(at.Next)
		plan.From = &at
		if l.Trace {
			plan.End = min(plan.End, mark)
		}
		check := nextFaultCheck(at.Next)
		if w.Job.Kind == Tournament {
			plan.End = min(plan.End, check)
		}
		if l.Log != nil {
			plan.End = min(plan.End, at.Next+max(maxHeldRows/w.GamesEach(), minChunk))
		}
		if l.Save != nil {
			plan.End = min(plan.End, at.Next+chunk)
		}
		plan.Save = func(reached sim.Progress[*Tally]) error {
			if l.Trace && reached.Next == mark {
				state.Trace = append(state.Trace, w.Result(state.Tally, Circumstances{}).Point())
			}
			if l.Log != nil {
				if err := l.Log.drain(); err != nil {
					return err
				}
			}
			if l.Save == nil {
				return nil
			}
			return l.Save(state)
		}
		start, from := time.Now(), at.Next
		if at, err = runner.Run(ctx, plan); err == nil && at.Next == check {
			err = w.CheckFaults(state.Tally)
		}
		if took := time.Since(start); took > 2*chunkTime {
			chunk = max((at.Next-from)/2, minChunk)
		} else if took < chunkTime {
			chunk = max(chunk, 2*(at.Next-from))
		}
	}
	if err != nil {
		return err
	}
	return w.CheckFaults(state.Tally)
}
