package fuzz

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"

	"github.com/playout/playout/fuzz/internal/plainmaze"
	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
	"github.com/playout/playout/solver/mazetrace"
	"github.com/playout/playout/solver/sat"
)

func init() {
	register(mazeMatching(""), mazeMatchingAgainst(secondSolver), Property("maze/traces", checkMazeTrace).WithTrials(600))
}

// generatedMaze returns a job's first maze, of which it moves a unit from one number to another half of the time.
func generatedMaze(random *rng.Stream, job mazegen.Job) (maze.Grid, error) {
	job.Seed, job.Count, job.Language = random.Uint64(), 1, mazegen.English
	for c, err := range mazegen.Candidates(context.Background(), job, 0, 1000, 1) {
		if err != nil {
			return maze.Grid{}, err
		} else if !c.Found() {
			continue
		}
		var numbers []*maze.Cell
		for i, cell := range c.Maze.Cells {
			if cell.IsNumber() {
				numbers = append(numbers, &c.Maze.Cells[i])
			}
		}
		if from, to := rng.Pick(random, numbers), rng.Pick(random, numbers); random.Below(2) == 0 {
			*from = maze.Number(from.Value() - 1)
			*to = maze.Number(to.Value() + 1)
		}
		return c.Maze, nil
	}
	return maze.Grid{}, fmt.Errorf("1,000 attempts gave no maze for %+v", job)
}

// mazeMatching wants the matching deduction to rule out no arrow that a backtracker, with the named bug if any, finds
// in a solution, and to leave none that lies in no matching.
func mazeMatching(bug string) Suite {
	return Property("maze/matching", func(random *rng.Stream, size int) error {
		puzzle, err := generatedMaze(random, mazegen.Job{Width: random.Between(4, 5+size/50), Height: random.Between(4, 5), Difficulty: mazegen.Any})
		var before, after mazelogic.Board
		if err != nil || !before.Load(puzzle) || !before.Propagate() {
			return err
		}
		var matching mazelogic.Matching
		after.Load(puzzle)
		after.Propagate()
		if matching.Start(&after, nil); !matching.Complete(after.Mark()) || !matching.Deduce() {
			if (plainmaze.Rules{Bug: bug}).Count(plainGrid(puzzle), 1) > 0 {
				return fmt.Errorf("matching refutes this maze, which has a solution:\n%s", puzzle)
			}
			return nil
		}
		for i := range puzzle.Cells {
			spot := before.Spot(i)
			for reach := before.Reach(spot); reach != 0; reach &= reach - 1 {
				d, given := reach.First(), puzzle.Clone()
				given.Cells[i] = maze.Arrow(d)
				if kept := after.Reach(spot).Has(d); kept && !hasMatching(&after, puzzle, spot, d) {
					return fmt.Errorf("no matching has %s at %s, but it is kept, in\n%s", d, puzzle.Place(i), puzzle)
				} else if !kept && (plainmaze.Rules{Bug: bug}).Count(plainGrid(given), 1) > 0 {
					return fmt.Errorf("a solution has %s at %s, but it is ruled out, in\n%s", d, puzzle.Place(i), puzzle)
				}
			}
		}
		return nil
	}).WithTrials(400)
}

// hasMatching tells, by plain augmenting paths, whether every cell can go to a number if one goes in a given direction.
func hasMatching(b *mazelogic.Board, puzzle maze.Grid, fixed int, d maze.Direction) bool {
	held := map[int][]int{}
	var place func(spot int, tried map[int]bool) bool
	place = func(spot int, tried map[int]bool) bool {
		for reach := b.Reach(spot); reach != 0; reach &= reach - 1 {
			r, _ := b.RayTo(spot, reach.First())
			number := r.Spot()
			if tried[number] || spot == fixed && reach.First() != d {
				continue
			}
			if tried[number] = true; len(held[number]) < puzzle.Cells[b.Index(number)].Value() {
				held[number] = append(held[number], spot)
				return true
			}
			if at := slices.IndexFunc(held[number], func(other int) bool { return place(other, tried) }); at >= 0 {
				held[number][at] = spot
				return true
			}
		}
		return false
	}
	for i, cell := range puzzle.Cells {
		if !cell.IsNumber() && !place(b.Spot(i), map[int]bool{}) {
			return false
		}
	}
	return true
}

// secondSolver returns CaDiCaL if it is installed, and otherwise the built-in solver.
func secondSolver() sat.Interface {
	if program, err := exec.LookPath("cadical"); err == nil {
		return sat.NewCommand(program, "-q")
	}
	return new(sat.Solver)
}

// mazeMatchingAgainst compares the solver with one that gets the whole formula and no deduction. The mazes are open
// enough for matching to work inside the search too.
func mazeMatchingAgainst(second func() sat.Interface) Suite {
	return Property("maze/matching-against-sat", func(random *rng.Stream, size int) error {
		const limit = 4
		side := 10 + size/20
		puzzle, err := generatedMaze(random, mazegen.Job{Width: side, Height: random.Between(10, side), Difficulty: mazegen.Hard, Quick: true})
		if err != nil {
			return err
		}
		got, gotErr := mazesolve.Solve(context.Background(), puzzle, mazesolve.Options{MaxSolutions: limit})
		want, err := mazesolve.Solve(context.Background(), puzzle, mazesolve.Options{MaxSolutions: limit, SAT: second()})
		if err = errors.Join(gotErr, err); err != nil || got.Solutions != want.Solutions {
			return errors.Join(fmt.Errorf("%d solutions with matching and %d without, of\n%s", got.Solutions, want.Solutions, puzzle), err)
		}
		return traceAgrees(puzzle, got)
	}).WithTrials(30)
}

// checkMazeTrace wants each trace to pass the checker, and each rating to be the same when the maze is turned.
func checkMazeTrace(random *rng.Stream, size int) (err error) {
	puzzle, _ := smallMaze(random, size)
	if random.Below(2) == 0 {
		grade := rng.Pick(random, []mazegen.Grade{mazegen.Any, mazegen.Easy, mazegen.Medium})
		if puzzle, err = generatedMaze(random, mazegen.Job{Width: random.Between(6, 6+size/25), Height: 7, Difficulty: grade, MaxFill: 0.1}); err != nil {
			return err
		}
	}
	result, err := mazesolve.Solve(context.Background(), puzzle, mazesolve.Options{})
	if err == nil {
		err = traceAgrees(puzzle, result)
	}
	if err != nil || result.Status != mazesolve.Unique {
		return err
	}
	var rater mazesolve.Rater
	turn := mazelogic.Symmetry(random.Below(int(mazelogic.Symmetries)))
	rating, err := rater.Rate(context.Background(), puzzle, result.Solution)
	turned, turnedErr := rater.Rate(context.Background(), turn.Apply(puzzle), turn.Apply(result.Solution))
	if err = errors.Join(err, turnedErr); err != nil || rating != turned {
		return errors.Join(fmt.Errorf("the rating is %v, but %v under symmetry %d, of\n%s", rating, turned, turn, puzzle), err)
	}
	return nil
}

func traceAgrees(puzzle maze.Grid, result mazesolve.Result) error {
	steps, traceErr := mazesolve.Trace(context.Background(), puzzle, mazesolve.TraceOptions{Solved: &result})
	proof, err := mazetrace.Check(puzzle, steps)
	if err = errors.Join(traceErr, err); err != nil || !proof.Solution.Equal(result.Solution) || proof.Unique != (result.Status == mazesolve.Unique) {
		return errors.Join(fmt.Errorf("the trace does not show that this maze is %s:\n%s", result.Status, puzzle), err)
	}
	return nil
}
