package mazegen

import (
	"context"
	"math"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

// A Candidate is the outcome of one bounded attempt at a maze. Only Index is set if the attempt failed.
type Candidate struct {
	Index    uint64           `json:"index"`
	Maze     maze.Grid        `json:"maze,omitzero"`
	Solution maze.Grid        `json:"solution,omitzero"`
	Status   mazesolve.Status `json:"status,omitzero"`
	Needs    mazesolve.Method `json:"needs,omitzero"`
	Fill     float64          `json:"fill,omitzero"` // the share of arrows that was to be pre-filled
}

// Found tells whether the attempt gave a maze.
func (c Candidate) Found() bool { return c.Maze.Cells != nil }

// candidate makes one candidate of a valid job. If the context ends, what it returns is of no use.
func (s *search) candidate(ctx context.Context, job Job, index uint64) Candidate {
	s.random = rng.KeyOf(job.Seed, index).Deal()
	grade, failed := job.Difficulty, Candidate{Index: index}
	if !s.lay(ctx, job) {
		return failed
	}
	s.layout.write(s.puzzle)
	s.layout.writeSolution(s.solution)
	if grade == Extreme { // the climb has proved it
		return Candidate{index, s.puzzle.Clone(), s.solution.Clone(), mazesolve.Unique, mazesolve.Search, 0}
	}
	fill := drawFill(&s.random, job)
	// Counted in millionths, since 0.29 times 100 is below 29 in floating point.
	arrows := int64(len(s.puzzle.Cells) - s.layout.numbers)
	if !s.prefill(ctx, int(int64(math.Round(fill*1e6))*arrows/1e6), grade) {
		return failed
	}
	// Propagation has just solved an easy maze, and pre-filled arrows only help it.
	measured := mazesolve.Result{Status: mazesolve.Unique, Needs: mazesolve.Propagation}
	if job.quick() { // it is proved too, and probing stalled after the last pre-filled arrow
		measured.Needs = mazesolve.Search
	} else if grade != Easy {
		measured = s.measure(ctx)
	}
	if grade != Any && gradeOf[measured.Needs] != grade {
		return failed
	}
	return Candidate{index, s.puzzle.Clone(), s.solution.Clone(), measured.Status, measured.Needs, fill}
}

// lay leaves a maze of the job's grade in the layout, or reports false.
func (s *search) lay(ctx context.Context, job Job) bool {
	grade := job.Difficulty
	if job.quick() {
		return s.quick(ctx)
	} else if grade == Extreme {
		return s.extreme(ctx, job)
	}
	return s.start() && (grade == Any || s.ease(ctx)) && (grade == Any || grade == Easy || s.harden(ctx, grade)) && s.layout.looksRight()
}

// drawFill draws a rate from the job's range, in hundredths where the range allows.
func drawFill(random *rng.Stream, job Job) float64 {
	hundredths := random.Between(int(math.Round(job.MinFill*100)), int(math.Round(job.MaxFill*100)))
	return min(max(float64(hundredths)/100, job.MinFill), job.MaxFill)
}
