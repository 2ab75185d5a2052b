package cluster

import (
	"math"
	"time"

	"github.com/playout/playout/internal/job"
)

// A course is one job as the workflow sees it: numbers to be taken in order, until it has finished.
type course interface {
	// template returns a shard without its numbers and limits.
	template() shard
	// next returns the number below which all have been taken.
	next() uint64
	// horizon returns the number from which, as things stand, none is needed.
	horizon() uint64
	// largest returns the most numbers to put in a shard, however fast they go.
	largest() uint64
	// cutAt tells whether two pieces that meet at a number must be taken apart.
	cutAt(n uint64) bool
	// weigh returns the games or puzzles in a piece.
	weigh(p piece) uint64
	// take adds the piece that starts at next.
	take(p piece, now time.Time, record recorder) error
	finished() bool
}

// A recorder asks a stopping rule. The workflow's keeps the verdict in its history.
type recorder func(settled func() bool) (bool, error)

// course returns the first job that has not finished, or nil.
func (s *State) course(now time.Time) (course, error) {
	if s.Gen != nil {
		if c := (genCourse{s.Gen, s.Gen.limits(), &s.Pace}); !c.finished() {
			return c, nil
		}
	}
	for _, j := range s.Jobs {
		if !j.Finished {
			work, err := j.describe()
			return &gameCourse{j, work, &s.Pace, now.Add(-j.Elapsed)}, err
		}
	}
	return nil, nil
}

type gameCourse struct {
	*JobState
	work  *job.Work
	pace  *pace
	start time.Time
}

func (c *gameCourse) template() shard      { return shard{Format: Format, Job: &c.Job} }
func (c *gameCourse) next() uint64         { return c.Tally.Count() }
func (c *gameCourse) horizon() uint64      { return c.work.Plan().End }
func (c *gameCourse) largest() uint64      { return math.MaxUint64 }
func (c *gameCourse) cutAt(n uint64) bool  { return nextCut(c.work, n-1) == n }
func (c *gameCourse) weigh(p piece) uint64 { return p.size() * c.work.GamesEach() }
func (c *gameCourse) finished() bool       { return c.Finished }

func (c *gameCourse) take(p piece, now time.Time, record recorder) (err error) {
	c.Tally.Merge(p.Tally)
	c.Elapsed, c.Cores = now.Sub(c.start), max(c.Cores, c.pace.cores())
	if traced(c.Job) && job.NextMark(p.End-1) == p.End {
		c.Trace = append(c.Trace, c.work.Result(&c.Tally, job.Circumstances{}).Point())
	}
	c.Finished = p.End == c.horizon()
	if c.Finished || c.work.Plan().Settled == nil || !c.cutAt(p.End) {
		return nil
	}
	c.Finished, err = record(func() bool { return c.work.Settled(&c.Tally) })
	return err
}

// A genCourse ends when it has probably made enough. Only the reader, which drops duplicates, can be sure.
type genCourse struct {
	*GenState
	genLimits
	pace *pace
}

// triesPerPuzzle ends a job that finds next to nothing, so that none runs for ever with nobody reading it.
const triesPerPuzzle = 256

func (c genCourse) template() shard {
	return shard{Format: Format, Gen: c.Job, GenGame: c.Game, GenVersion: c.Version}
}

func (c genCourse) next() uint64         { return c.Next }
func (c genCourse) largest() uint64      { return c.pace.numbersThatFit() }
func (c genCourse) cutAt(uint64) bool    { return false }
func (c genCourse) weigh(p piece) uint64 { return p.Found }

func (c genCourse) horizon() uint64 {
	missing := c.Count - min(c.Found, c.Count)
	end := max(c.Next+c.triesFor(missing, c.Found)+uint64(c.pace.cores()), c.Least)
	if c.MaxAttempts > 0 {
		return min(end, c.MaxAttempts)
	}
	return end
}

// triesFor guesses how many more candidates give the missing puzzles, if those so far gave found.
func (m *GenState) triesFor(missing, found uint64) uint64 {
	return wholeNumbers(float64(missing) * min(float64(m.Next+1)/float64(found+1), triesPerPuzzle))
}

func (c genCourse) take(p piece, _ time.Time, _ recorder) error {
	c.Next, c.Found = p.End, c.Found+p.Found
	return nil
}

func (c genCourse) finished() bool {
	if c.MaxAttempts > 0 && c.Next >= c.MaxAttempts {
		return true
	}
	return c.Next >= c.Least && (c.Found >= c.Count || c.Next/triesPerPuzzle > c.Found)
}
