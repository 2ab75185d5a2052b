package registry

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/spf13/cobra"
)

// A Generator makes puzzles in a way that a cluster can share out. It tries numbered candidates, each a pure function of
// the job and its number, and one writer takes them in order.
//
// A job is a JSON object. Its "count" is how many puzzles are wanted, and its "max_attempts", unless 0, the most candidates to try.
type Generator interface {
	// Version changes with the puzzles that a job gives.
	Version() int
	// Command returns the gen command, which checks its flags and leaves the rest to run.
	Command(run func(cmd *cobra.Command, request GenRequest) error) *cobra.Command
	// Validate tells whether a job is well formed.
	Validate(job json.RawMessage) error
	// IsSlow tells whether one candidate of a job takes seconds, so that each core should get one whatever the time.
	IsSlow(job json.RawMessage) bool
	// Try encodes the candidates from first on, until end or until enough says so of the bytes so far. It tries at least one.
	Try(ctx context.Context, job json.RawMessage, first, end uint64, workers int, enough func(bytes int) bool) (Candidates, error)
	// NewWriter returns a writer of a job's records.
	NewWriter(job json.RawMessage, out io.Writer) (GenWriter, error)
	// Save lets write put a job's records in a file, with a progress bar and a closing line.
	Save(cmd *cobra.Command, job json.RawMessage, file string, write func(w io.Writer, progress func(written uint64)) (uint64, error)) error
}

// A GenRequest is what a gen command asks for.
type GenRequest struct {
	Job     json.RawMessage
	Workers int
	Out     string // "-" for standard output
}

// Candidates are a run of them, encoded, of which Found are puzzles.
type Candidates struct {
	Encoded      []byte
	Tried, Found uint64
}

// A GenWriter turns candidates into records, and drops duplicates.
type GenWriter interface {
	// Add takes those of the encoded candidates that are numbered from first up to end, unless it is done sooner.
	// Its error wraps ErrExhausted if the job cannot be completed.
	Add(encoded []byte, first, end uint64) error
	Written() uint64
	Done() bool
}

// ErrExhausted marks the error of a job that has run out of attempts or of different puzzles.
var ErrExhausted = errors.New("no more puzzles can be made")
