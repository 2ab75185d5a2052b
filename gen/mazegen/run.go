package mazegen

import (
	"context"
	"io"
	"iter"
	"math"
	"runtime"
	"sync"
)

// Run writes the job's records to w, with some workers (0 for one to a core), and returns how many it wrote. It tells
// progress, unless that is nil, of each. On an error the records written so far are whole and good.
func Run(ctx context.Context, job Job, workers int, w io.Writer, progress func(written uint64)) (uint64, error) {
	writer := NewWriter(job, w)
	err := writer.Finish(ctx, workers, nil, progress)
	return writer.Written(), err
}

// Finish makes the candidates that follow those added so far, and adds them until the job is Done, as Run does. It
// first gives each to save, unless that is nil: a later Writer that is given those again goes on where this one stopped.
func (w *Writer) Finish(ctx context.Context, workers int, save func(Candidate) error, progress func(written uint64)) error {
	if err := w.job.Validate(); err != nil {
		return err
	}
	for !w.Done() {
		end := uint64(math.MaxUint64)
		if w.job.Difficulty == Extreme { // too costly for spare workers to make in case some fail
			end = w.next + min(w.job.Count-w.Written(), end-w.next)
		}
		for candidate, err := range Candidates(ctx, w.job, w.next, end, workers) {
			before := w.Written()
			if err == nil && save != nil {
				err = save(candidate)
			}
			if err == nil {
				err = w.Add(candidate)
			}
			if progress != nil && w.Written() > before {
				progress(w.Written())
			}
			if err != nil || w.Done() {
				return err
			}
		}
	}
	return nil
}

// Candidates yields the job's candidates from one index up to another, not included, in order. Some workers (0 for
// one to a core) make them a little ahead. An error, of an invalid job or of the context, is the last thing yielded.
func Candidates(ctx context.Context, job Job, from, to uint64, workers int) iter.Seq2[Candidate, error] {
	return func(yield func(Candidate, error) bool) {
		if err := job.Validate(); err != nil {
			yield(Candidate{}, err)
			return
		}
		var running sync.WaitGroup
		defer running.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()

		inOrder := startWorkers(ctx, &running, job, from, to, workers)
		for next := from; next < to; {
			var made []Candidate
			select {
			case b := <-inOrder:
				made = <-b.made
			case <-ctx.Done():
			}
			if err := ctx.Err(); err != nil { // the batch may have been cut short
				yield(Candidate{}, err)
				return
			}
			for _, candidate := range made {
				if next++; !yield(candidate, nil) {
					return
				}
			}
		}
	}
}

// A batch is a run of candidates that one worker makes.
type batch struct {
	from, to uint64
	made     chan []Candidate
}

// startWorkers returns the batches in order, each once a worker has taken it.
func startWorkers(ctx context.Context, running *sync.WaitGroup, job Job, from, to uint64, workers int) <-chan batch {
	const (
		cellsPerBatch = 4096 // of easy mazes: some milliseconds of work
		batchesAhead  = 8    // for each worker, so that one slow candidate does not idle the rest
	)
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	size := uint64(1)
	if job.Difficulty == Easy {
		size = max(1, min(job.Count, uint64(cellsPerBatch/(job.Width*job.Height))))
	}
	todo, inOrder := make(chan batch), make(chan batch, batchesAhead*workers)
	running.Go(func() {
		defer close(todo)
		for from < to && ctx.Err() == nil {
			b := batch{from, from + min(size, to-from), make(chan []Candidate, 1)}
			todo <- b
			select {
			case inOrder <- b:
			case <-ctx.Done():
			}
			from = b.to
		}
	})
	for range workers {
		running.Go(func() {
			var s *search
			for b := range todo {
				if s == nil {
					s = newSearch(job.Width, job.Height)
				}
				made := make([]Candidate, 0, b.to-b.from)
				for index := b.from; index < b.to && ctx.Err() == nil; index++ {
					made = append(made, s.candidate(ctx, job, index))
				}
				b.made <- made
			}
		})
	}
	return inOrder
}
