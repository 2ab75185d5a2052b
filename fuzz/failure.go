package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/rng"
)

// FailureFormat is the version of a Failure's JSON.
const FailureFormat = 1

// A Case is all that a suite needs to repeat one trial.
type Case struct {
	Seed  uint64 `json:"seed"`
	Trial uint64 `json:"trial"`
	Size  int    `json:"size"`
	// Steps lists which of the trial's steps an engine plays; nil means all, until the game ends. Each step draws its
	// actions from a stream of its own, so leaving one out changes the others as little as it can.
	Steps []int `json:"steps"`
}

// stream returns one of the case's streams: 0 for its settings, and the others for its steps.
func (c Case) stream(index int) rng.Stream {
	return rng.New(rng.Fold(uint64(rng.KeyOf(c.Seed, c.Trial)), uint64(index)))
}

// A Failure is a case that a suite rejects.
type Failure struct {
	Format int    `json:"format"`
	Suite  string `json:"suite"`
	// Against is the engine in another process that the suite's was compared with, if any.
	Against string `json:"against,omitempty"`
	Case
	Message string   `json:"message"`
	Story   []string `json:"story"` // the settings and the actions, in words
}

func (f *Failure) Error() string {
	lines := append([]string{fmt.Sprintf("%s failed: %s", f.Suite, f.Message)}, f.Story...)
	return strings.Join(lines, "\n  ")
}

// ParseFailure reads a Failure that was saved as JSON.
func ParseFailure(data []byte) (*Failure, error) {
	var f Failure
	switch err := textio.DecodeJSON(data, &f); {
	case f.Format > FailureFormat:
		return nil, fmt.Errorf("it has format %d, and this release reads up to %d: use a newer one", f.Format, FailureFormat)
	case err != nil:
		return nil, fmt.Errorf("it is not a saved fuzz case: %w", err)
	case f.Format < 1 || f.Suite == "":
		return nil, errors.New("it is not a saved fuzz case: it lacks a format or a suite")
	case f.Size < 1 || f.Size > MaxSize:
		return nil, fmt.Errorf("its size is %d: it must be from 1 to %d", f.Size, MaxSize)
	}
	return &f, nil
}

// shrink looks for the same suite's failure with smaller settings, and then leaves out every step that it can.
func (s Suite) shrink(ctx context.Context, failure *Failure) *Failure {
	if s.rival != nil && s.rival.hung.Load() { // each further try would take as long
		return cmp.Or(s.Replay(failure.Case), failure)
	}
	best := s.dropSteps(ctx, s.smaller(ctx, failure))
	if told := s.Replay(best.Case); told != nil {
		return told
	}
	best.Message += " (the same case passes when it is tried again, so something is not deterministic)"
	return best
}

func (s Suite) smaller(ctx context.Context, failure *Failure) *Failure {
	triesPerSize := max(s.Trials/5, 32)
	if s.rival != nil { // whose steps take a hundred times as long
		triesPerSize = 8
	}
	for size := 1; size < failure.Size; size *= 2 {
		var shortest *Failure
		for try := uint64(0); try < triesPerSize && ctx.Err() == nil; try++ {
			found := s.try(Case{Seed: failure.Seed, Trial: failure.Trial + try, Size: size}, false)
			if found != nil && (shortest == nil || len(found.Steps) < len(shortest.Steps)) {
				shortest = found
			}
		}
		if shortest != nil && len(shortest.Steps) <= len(failure.Steps) {
			return shortest
		}
	}
	return failure
}

// dropSteps removes ever shorter stretches of steps, as delta debugging does.
func (s Suite) dropSteps(ctx context.Context, best *Failure) *Failure {
	triesLeft := 600
	if s.rival != nil {
		triesLeft = min(triesLeft, 5000/(len(best.Steps)+1))
	}
	for length := len(best.Steps) / 2; length > 0; length /= 2 {
		for at := 0; at+length <= len(best.Steps) && triesLeft > 0 && ctx.Err() == nil; triesLeft-- {
			shorter := best.Case
			shorter.Steps = slices.Delete(slices.Clone(best.Steps), at, at+length)
			if found := s.try(shorter, false); found != nil {
				best = found
			} else {
				at += length
			}
		}
	}
	return best
}
