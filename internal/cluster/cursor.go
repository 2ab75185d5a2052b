package cluster

import (
	"math"
	"time"

	"github.com/playout/playout/internal/job"
)

// A jobCursor is one job as the workflow sees it: numbers to be taken in order, until it has finished.
type jobCursor interface {
	// template returns a shard without its numbers and limits.
	template() shard
	// next returns the number below which all have been taken.
	next() uint64
	// limit returns the number from which, as things stand, none is needed.
	limit() uint64
	// largest returns the most numbers to put in a shard, however fast they go.
	largest() uint64
	// smallest returns the fewest, however slowly they go.
	smallest() uint64
	// cutAt tells whether two pieces that meet at a number must be taken apart.
	cutAt(n uint64) bool
	// count returns the games or puzzles in a piece.
	count(p piece) uint64
	// take adds the piece that starts at next.
	take(p piece, now time.Time, record recorder) error
	finished() bool
}

// A recorder asks a stopping rule. The workflow's keeps the verdict in its history.
type recorder func(settled func() bool) (bool, error)

// cursor returns the first job that has not finished, or nil.
func (s *State) cursor(now time.Time) (jobCursor, error) {
	if s.Gen != nil {
		if c := (genCursor{s.Gen, s.Gen.limits(), &s.Throughput}); !c.finished() {
			return c, nil
		}
	}
	for _, j := range s.Jobs {
		if !j.Finished {
			work, err := j.describe()
			return &gameCursor{j, work, &s.Throughput, now.Add(-j.Elapsed)}, err
		}
	}
	return nil, nil
}

type gameCursor struct {
	*JobState
	work       *job.Work
	throughput *throughput
	start      time.Time
}

func (c *gameCursor) template() shard      { return shard{Format: Format, Job: &c.Job} }
func (c *gameCursor) next() uint64         { return c.Tally.Count() }
func (c *gameCursor) limit() uint64        { return c.work.Plan().End }
func (c *gameCursor) largest() uint64      { return math.MaxUint64 }
func (c *gameCursor) smallest() uint64     { return 1 }
func (c *gameCursor) cutAt(n uint64) bool  { return nextCut(c.work, n-1) == n }
func (c *gameCursor) count(p piece) uint64 { return p.size() * c.work.GamesEach() }
func (c *gameCursor) finished() bool       { return c.Finished }

func (c *gameCursor) take(p piece, now time.Time, record recorder) (err error) {
	c.Tally.Merge(p.Tally)
	c.Elapsed, c.Cores = now.Sub(c.start), max(c.Cores, c.throughput.cores())
	if traced(c.Job) && job.NextMark(p.End-1) == p.End {
		c.Trace = append(c.Trace, c.work.Result(&c.Tally, job.Circumstances{}).Point())
	}
	c.Finished = p.End == c.limit()
	if c.Finished || c.work.Plan().Settled == nil || !c.cutAt(p.End) {
		return nil
	}
	c.Finished, err = record(func() bool { return c.work.Settled(&c.Tally) })
	return err
}

// A genCursor ends when it has probably made enough. Only the reader, which drops duplicates, can be sure.
type genCursor struct {
	*GenState
	genLimits
	throughput *throughput
}

// triesPerPuzzle ends a job that finds next to nothing, so that none runs for ever with nobody reading it.
const triesPerPuzzle = 256

func (c genCursor) template() shard {
	return shard{Format: Format, Gen: c.Job, GenGame: c.Game, GenVersion: c.Version}
}

func (c genCursor) next() uint64         { return c.Next }
func (c genCursor) largest() uint64      { return c.throughput.numbersThatFit() }
func (c genCursor) cutAt(uint64) bool    { return false }
func (c genCursor) count(p piece) uint64 { return p.Found }

func (c genCursor) smallest() uint64 {
	if workers := len(c.throughput.Workers); c.Slow && workers > 0 {
		return uint64(max(1, (c.throughput.cores()+workers-1)/workers))
	}
	return 1
}

func (c genCursor) limit() uint64 {
	missing := c.Count - min(c.Found, c.Count)
	end := max(c.Next+c.triesFor(missing, c.Found)+uint64(c.throughput.cores()), c.MinEnd)
	if c.MaxAttempts > 0 {
		return min(end, c.MaxAttempts)
	}
	return end
}

// triesFor guesses how many more candidates give the missing puzzles, if those so far gave found.
func (m *GenState) triesFor(missing, found uint64) uint64 {
	return wholeNumbers(float64(missing) * min(float64(m.Next+1)/float64(found+1), triesPerPuzzle))
}

func (c genCursor) take(p piece, _ time.Time, _ recorder) error {
	c.Next, c.Found = p.End, c.Found+p.Found
	return nil
}

func (c genCursor) finished() bool {
	if c.MaxAttempts > 0 && c.Next >= c.MaxAttempts {
		return true
	}
	return c.Next >= c.MinEnd && (c.Found >= c.Count || c.Next/triesPerPuzzle > c.Found)
}
