package cluster

import (
	"encoding/json"
	"math"
	"time"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/sim"
)

// The names that Temporal knows.
const (
	workflowName = "playout.job"
	activityName = "playout.shard"
	stateQuery   = "state"
	progressMemo = "progress"

	refusedType = "Refused" // a worker cannot do this job
	faultyType  = "Faulty"  // a game cannot be played, on any worker
	stoppedType = "Stopped" // the workflow ended on one of these, or ran out of attempts
)

// maxResultBytes is the size at which a shard hands back what it has. One more piece leaves it well below Temporal's 2 MB.
const maxResultBytes = 512 << 10

// A span is the numbers from First up to End.
type span struct {
	First uint64 `json:"first"`
	End   uint64 `json:"end"`
}

func (s span) size() uint64 { return s.End - s.First }

// A shard is the activity's input. It has either a Job or Gen.
type shard struct {
	Format     int             `json:"format"`
	Job        *job.Job        `json:"job,omitempty"`
	Gen        json.RawMessage `json:"mazes,omitempty"`
	GenGame    string          `json:"gen_game,omitempty"`
	GenVersion int             `json:"maze_version,omitempty"`
	span
	// Limit is the time after which the worker hands back what it has. That is never nothing.
	Limit time.Duration `json:"limit_ns"`
	Cores int           `json:"cores,omitempty"`

	unknownKey error
}

func (s *shard) UnmarshalJSON(data []byte) (err error) {
	type plain shard
	s.unknownKey, err = decodeKnown(data, (*plain)(s))
	return err
}

// A shardResult is the activity's output. Its pieces follow each other from the shard's first number, and may stop short.
type shardResult struct {
	Pieces  []piece       `json:"pieces"`
	Bytes   int           `json:"bytes"` // about the size of the pieces, before compression
	Elapsed time.Duration `json:"elapsed_ns"`
	Worker  string        `json:"worker"`
	Cores   int           `json:"cores"`
}

// A piece is what some numbers gave: a tally, or candidates of which Found are puzzles.
type piece struct {
	span
	Tally      *job.Tally `json:"tally,omitempty"`
	Found      uint64     `json:"found,omitempty"`
	Candidates []byte     `json:"candidates,omitempty"` // as the generator encodes them
}

// nextCut returns the first number above n at which the workflow needs the tally so far, to ask the stopping rule or
// to note a point of the trace. No piece reaches across a cut.
func nextCut(work *job.Work, n uint64) uint64 {
	switch {
	case work.Plan().Settled != nil:
		return sim.NextLook(n)
	case traced(work.Job):
		return job.NextMark(n)
	}
	return math.MaxUint64
}
