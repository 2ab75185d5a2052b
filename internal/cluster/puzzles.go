package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"

	"github.com/playout/playout/internal/registry"
)

// ReadPuzzles writes the records of a gen job from the first on, as a local run would, and returns how many it wrote.
// The candidates come from the histories of the job's runs, as its shards complete.
func (c *Client) ReadPuzzles(ctx context.Context, id string, generator registry.Generator, asked *GenState, out io.Writer, progress func(uint64)) (uint64, error) {
	writer, err := generator.NewWriter(asked.Job, out)
	if err != nil {
		return 0, err
	}
	r := &puzzleReader{client: c, id: id, writer: writer, progress: progress}
	for err == nil && !r.writer.Done() {
		err = persist(ctx, func() error { return r.readOn(ctx) })
	}
	if errors.Is(err, registry.ErrExhausted) {
		_ = c.Cancel(ctx, id) // it would end by itself, only later
	}
	return r.writer.Written(), c.explain(err)
}

type puzzleReader struct {
	client   *Client
	id       string
	writer   registry.GenWriter
	progress func(written uint64)

	read  string  // the last run that was read to its end
	next  uint64  // the candidate that the writer needs
	early []piece // those that came before their turn
}

// readOn reads the runs that are new. If there is none, the job has ended short of puzzles, and is told to make more.
func (r *puzzleReader) readOn(ctx context.Context) error {
	status, err := r.client.describe(ctx, r.id)
	if err != nil {
		return err
	}
	if status.run == r.read {
		return r.askForMore(ctx, status)
	}
	var runs []string
	for run := status.run; run != r.read && run != ""; {
		began, err := r.client.input(ctx, r.id, run)
		if _, gone := errors.AsType[*serviceerror.NotFound](err); gone {
			return fmt.Errorf("the server no longer has the first records of job %s: its namespace's retention has run out", r.id)
		} else if err != nil {
			return err
		}
		runs, run = append(runs, run), began.Previous
	}
	for _, run := range slices.Backward(runs) {
		if err := r.readRun(ctx, run); err != nil || r.writer.Done() {
			return err
		}
		r.read = run
	}
	return nil
}

func (r *puzzleReader) askForMore(ctx context.Context, status *Status) error {
	s, err := r.client.outcome(ctx, r.id, status.run)
	if err != nil {
		return err
	}
	// Half as many again, since duplicates grow more common; but no more than doubling, since there may be none left.
	m, written := s.Gen, r.writer.Written()
	more := m.triesFor(m.limits().Count-written, written)
	m.MinEnd = m.Next + min(more+more/2, m.Next) + triesPerPuzzle*min(m.MinEnd, 1)
	return r.client.carryOn(ctx, status, s)
}

func (r *puzzleReader) readRun(ctx context.Context, run string) error {
	events := r.client.temporal.GetWorkflowHistory(ctx, r.id, run, true, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for !r.writer.Done() && events.HasNext() {
		event, err := events.Next()
		if err != nil {
			return err
		}
		completed := event.GetActivityTaskCompletedEventAttributes()
		if completed == nil {
			continue
		}
		var y shardResult
		if err := payloads.FromPayloads(completed.GetResult(), &y); err != nil {
			return err
		}
		if err := r.add(y.Pieces); err != nil {
			return err
		}
	}
	return nil
}

// add writes the pieces whose turn has come. They may overlap, since a run starts again where the last had a gap.
func (r *puzzleReader) add(pieces []piece) error {
	r.early = append(r.early, pieces...)
	for {
		at := slices.IndexFunc(r.early, func(p piece) bool { return p.First <= r.next })
		if at < 0 {
			return nil
		}
		p := r.early[at]
		r.early = slices.Delete(r.early, at, at+1)
		if err := r.writer.Add(p.Candidates, r.next, p.End); err != nil {
			return err
		}
		r.next = max(r.next, p.End)
		r.progress(r.writer.Written())
	}
}
