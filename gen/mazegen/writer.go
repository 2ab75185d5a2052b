package mazegen

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
)

// ErrExhausted is the cause of the error with which a job stops short of its count.
var ErrExhausted = errors.New("cannot make enough mazes")

// A Writer turns a job's candidates, taken in order from index 0, into JSON lines. It drops a maze whose numbers are
// those of an earlier one, even turned or mirrored, for which it keeps a 64-bit hash of each.
type Writer struct {
	job        Job
	out        io.Writer
	seen       map[uint64]struct{}
	next       uint64 // the index of the next candidate
	fruitless  uint64 // candidates since the last record
	duplicates uint64 // among those
	line       []byte
}

// NewWriter returns a Writer for a valid job. It calls out.Write once for each record.
func NewWriter(job Job, out io.Writer) *Writer {
	return &Writer{job: job, out: out, seen: map[uint64]struct{}{}}
}

// Written returns the count of records so far.
func (w *Writer) Written() uint64 { return uint64(len(w.seen)) }

// Done tells whether the job has all of its records.
func (w *Writer) Done() bool { return w.Written() >= w.job.Count }

// Add takes the next candidate, and does nothing once the job is Done. An error that wraps ErrExhausted says that the
// job should be given up, and why.
func (w *Writer) Add(c Candidate) error {
	switch {
	case w.Done():
		return nil
	case c.Index != w.next:
		return fmt.Errorf("got candidate %d where candidate %d is due", c.Index, w.next)
	}
	w.next++
	w.fruitless++
	if c.Found() {
		key := Hash(c.Maze)
		if _, seen := w.seen[key]; seen {
			w.duplicates++
		} else {
			w.line = appendRecord(w.line[:0], w.job, c, key)
			if _, err := w.out.Write(w.line); err != nil {
				return err
			}
			w.seen[key], w.fruitless, w.duplicates = struct{}{}, 0, 0
		}
	}
	return w.checkHope()
}

// patience is how many fruitless candidates in a row end a job that has written nothing yet.
var patience = map[Grade]uint64{Easy: 5000, Any: 5000, Medium: 200, Hard: 60, Extreme: 10}

func (w *Writer) checkHope() error {
	job := w.job
	limit := patience[job.Difficulty]
	if w.Written() > 0 {
		// Mazes that are merely rare must not end a long job by bad luck.
		limit += min(20*(w.next-w.fruitless)/w.Written(), 20*limit)
	}
	var why string
	switch {
	case w.Done():
		return nil
	case job.MaxAttempts > 0 && w.next >= job.MaxAttempts:
		why = "the limit of " + textio.Counted(job.MaxAttempts, "attempt") + " is reached: raise it"
	case w.fruitless < limit:
		return nil
	case w.duplicates > 0:
		why = fmt.Sprintf("the size %dx%d has run out of different %s, with nothing new in %s attempts: ask for fewer, or for a larger size",
			job.Width, job.Height, job.kind(), textio.Grouped(w.fruitless))
	default:
		advice := "a larger size or a lower difficulty"
		if job.MaxFill > 0 {
			advice = "a lower arrow fill rate, " + advice
		}
		why = fmt.Sprintf("%s attempts in a row found no %s of size %dx%d: try %s",
			textio.Grouped(w.fruitless), job.kind(), job.Width, job.Height, advice)
	}
	return fmt.Errorf("%w (%s of %s): %s", ErrExhausted, textio.Grouped(w.Written()), textio.Grouped(job.Count), why)
}

func (j Job) kind() string {
	if j.Difficulty == Any {
		return "mazes"
	}
	return string(j.Difficulty) + " mazes"
}

// Hash hashes a maze's numbers so that its rotations and reflections give the same, whatever arrows are pre-filled.
// It is uniform, and the same in every release.
func Hash(g maze.Grid) uint64 {
	// Each of the eight is a sum over the numbers, which needs no turned copy.
	var sums [8]uint64
	for i, cell := range g.Cells {
		if !cell.IsNumber() {
			continue
		}
		row, column := i/g.Width, i%g.Width
		for turn, at := range [4][2]int{
			{row, column}, {g.Height - 1 - row, column}, {row, g.Width - 1 - column}, {g.Height - 1 - row, g.Width - 1 - column},
		} {
			sums[turn] += rng.Mix(uint64(cell)<<32 | uint64(at[0]<<16|at[1]))
			sums[4+turn] += rng.Mix(uint64(cell)<<32 | uint64(at[1]<<16|at[0]))
		}
	}
	least := uint64(math.MaxUint64)
	for _, sum := range sums {
		least = min(least, sum)
	}
	return rng.Mix(least)
}
