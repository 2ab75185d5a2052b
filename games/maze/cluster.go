package mazegame

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/registry"
)

// generator is maze gen, as a cluster shares it out. Candidates travel as a gob stream.
type generator struct{}

func (generator) Version() int { return mazegen.Version }

func (generator) Command(run func(*cobra.Command, registry.GenRequest) error) *cobra.Command {
	return newGenCommand(func(cmd *cobra.Command, flags *genFlags) error {
		job, err := flags.check()
		if err != nil {
			return err
		}
		text, err := json.Marshal(job)
		if err != nil {
			return err
		}
		return run(cmd, registry.GenRequest{Job: text, Workers: flags.Workers, Out: flags.Out})
	})
}

// decodeJob refuses a key of a later version, since the job would give other mazes without it.
func decodeJob(text json.RawMessage) (job mazegen.Job, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&job); err != nil {
		return job, fmt.Errorf("this is not a job of maze gen: %w", err)
	}
	return job, job.Validate()
}

func (generator) Validate(text json.RawMessage) error {
	_, err := decodeJob(text)
	return err
}

func (generator) IsSlow(text json.RawMessage) bool {
	job, err := decodeJob(text)
	return err == nil && job.Difficulty == mazegen.Extreme
}

func (g generator) Try(ctx context.Context, text json.RawMessage, first, end uint64, workers int, enough func(int) bool) (made registry.Candidates, err error) {
	job, err := decodeJob(text)
	if err != nil {
		return made, err
	}
	if g.IsSlow(text) {
		// One outlasts a shard, so each core makes one, and none is dropped when it is nearly made.
		end, enough = min(end, first+uint64(max(workers, 1))), func(int) bool { return false }
	}
	var stream bytes.Buffer
	encoder := gob.NewEncoder(&stream)
	for candidate, err := range mazegen.Candidates(ctx, job, first, end, workers) {
		if err == nil {
			err = encoder.Encode(candidate)
		}
		if err != nil {
			return made, err
		}
		if made.Tried++; candidate.Found() {
			made.Found++
		}
		if enough(stream.Len()) {
			break
		}
	}
	made.Encoded = stream.Bytes()
	return made, nil
}

func (generator) Save(cmd *cobra.Command, text json.RawMessage, file string, write func(io.Writer, func(uint64)) (uint64, error)) error {
	job, err := decodeJob(text)
	if err != nil {
		return err
	}
	return writeMazes(cmd, job, file, write)
}

func (generator) NewWriter(text json.RawMessage, out io.Writer) (registry.GenWriter, error) {
	job, err := decodeJob(text)
	if err != nil {
		return nil, err
	}
	return streamWriter{mazegen.NewWriter(job, out)}, nil
}

type streamWriter struct{ *mazegen.Writer }

func (w streamWriter) Add(encoded []byte, first, end uint64) error {
	for decoder := gob.NewDecoder(bytes.NewReader(encoded)); first < end && !w.Done(); {
		var candidate mazegen.Candidate
		if err := decoder.Decode(&candidate); err != nil {
			return fmt.Errorf("candidates %d to %d cannot be read: %w", first, end-1, err)
		}
		if candidate.Index < first {
			continue
		}
		if err := w.Writer.Add(candidate); errors.Is(err, mazegen.ErrExhausted) {
			return exhausted{err}
		} else if err != nil {
			return err
		}
		first++
	}
	return nil
}

type exhausted struct{ error }

func (e exhausted) Unwrap() []error { return []error{e.error, registry.ErrExhausted} }
