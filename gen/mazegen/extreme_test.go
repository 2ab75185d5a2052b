package mazegen_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/solver/mazesolve"
)

func extremeJob(count uint64, width, height, effort int) mazegen.Job {
	job := newJob(mazegen.Extreme, count, width, height)
	job.Effort = effort
	return job
}

// The hashes pin the mazes of a seed, which must be the same on every machine and in every release.
func TestExtremeMazes(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	resistant := extremeJob(1, 17, 18, 1)
	resistant.ResistMatching = true
	for _, c := range []struct {
		job        mazegen.Job
		hash       string
		pigeonhole bool
	}{
		{extremeJob(1, 10, 9, 1), "9ea3a7027e92d31a", false},
		{extremeJob(1, 17, 18, 1), "b1e95631275c36cb", true},
		{resistant, "8cbadb14f6be645a", false},
	} {
		text, records, err := generate(t, c.job, 2)
		if err != nil {
			t.Fatal(err)
		}
		m := records[0].Metadata
		checkRecord(t, c.job, records[0])
		if hash := fmt.Sprintf("%016x", mazegen.Hash(m.Maze)); hash != c.hash || m.Grade != mazegen.Extreme || !bytes.Contains(text, []byte(`"difficulty":4`)) {
			t.Errorf("%+v: %s with the hash %s", c.job, m.Grade, hash)
		}
		plain, _ := mazesolve.Solve(t.Context(), m.Maze, mazesolve.Options{NoMatching: true})
		own, _ := mazesolve.Solve(t.Context(), m.Maze, mazesolve.Options{})
		if plain.Status != mazesolve.Unique || own.Status != m.Status || own.Needs != m.Needs || plain.Conflicts < 100 || (own.Conflicts == 0) != c.pigeonhole {
			t.Errorf("%+v: %s after %d conflicts, and with matching %s after %d", c.job, plain.Status, plain.Conflicts, own.Status, own.Conflicts)
		}
	}
}

func TestQuickMazesAreHard(t *testing.T) {
	for _, job := range []mazegen.Job{
		newJob(mazegen.Hard, 12, 12, 12), filled(newJob(mazegen.Hard, 4, 10, 10), 0, 0.05), newJob(mazegen.Hard, 2, 7, 14),
	} {
		job.Quick = true
		_, records, err := generate(t, job, 2)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range records {
			checkRecord(t, job, r)
			if got, _ := mazesolve.Solve(t.Context(), r.Metadata.Maze, mazesolve.Options{NoMatching: true}); got.Status != mazesolve.Unique || got.Needs != mazesolve.Search {
				t.Errorf("%s, needs %q:\n%s", got.Status, got.Needs, r.Metadata.Maze)
			}
		}
	}
}

func TestASizeWithNoExtremeMazeIsGivenUp(t *testing.T) {
	for _, size := range [][2]int{{1, 3}, {2, 2}, {4, 4}} {
		if _, _, err := generate(t, extremeJob(1, size[0], size[1], 1), 2); !errors.Is(err, mazegen.ErrExhausted) || !strings.Contains(err.Error(), "no extreme mazes") {
			t.Errorf("%v: %v", size, err)
		}
	}
}

func TestAnExtremeJobStopsWithItsContext(t *testing.T) {
	for _, side := range []int{12, 20} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if written, err := mazegen.Run(ctx, extremeJob(1, side, side, mazegen.MaxEffort), 1, io.Discard, nil); written > 0 || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%d mazes, %v", written, err)
		}
	}
}
