package fuzz

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/playout/playout/fuzz/internal/plainmaze"
	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
	"github.com/playout/playout/solver/sat"
)

func init() {
	register(mazeSolvers(""), mazeVerifier(""),
		Property("maze/one-change", checkOneChange).WithTrials(200),
		Property("maze/readers", checkMazeReaders))
}

// mazeSolvers compares the solver, the whole maze's formula and a backtracker that has the named bug, if any.
func mazeSolvers(bug string) Suite {
	const limit = 30
	return Property("maze/solvers", func(random *rng.Stream, size int) error {
		puzzle, _ := smallMaze(random, size)
		want := plainmaze.Rules{Bug: bug}.Count(plainGrid(puzzle), limit)
		for i, solver := range []sat.Interface{nil, new(sat.Solver)} {
			got, err := mazesolve.Solve(context.Background(), puzzle, mazesolve.Options{MaxSolutions: limit, SAT: solver})
			switch name := [...]string{"solver", "formula"}[i]; {
			case err != nil:
				return fmt.Errorf("the %s fails on\n%s\n%w", name, puzzle, err)
			case got.Solutions != want || got.Exact != (want < limit):
				return fmt.Errorf("the %s counts %d solutions and the backtracker %d, of\n%s", name, got.Solutions, want, puzzle)
			case want > 0 && (plainmaze.Rules{}).Judge(plainGrid(puzzle), plainGrid(got.Solution)) != "ok":
				return fmt.Errorf("the %s answers\n%s\nwith\n%s", name, puzzle, got.Solution)
			}
		}
		return nil
	})
}

// mazeVerifier compares verdicts on nearly right answers with those of plain rules that have the named bug, if any.
func mazeVerifier(bug string) Suite {
	return Property("maze/verifier", func(random *rng.Stream, size int) error {
		puzzle, answer := smallMaze(random, size)
		for range random.Below(3) {
			answer.Cells[random.Below(len(answer.Cells))] = anyMazeCell(random)
		}
		response := fmt.Appendf(nil, "Row [1] came first.\n```python\n%s\n```", answer.AppendJSON(nil))
		verifier := maze.Verifier{Strict: random.Below(2) == 0}
		got, want := verifier.Verify(puzzle, response), plainmaze.Rules{Bug: bug}.Judge(plainGrid(puzzle), plainGrid(answer))
		if got.Code.String() != want {
			return fmt.Errorf("the verdict is %s, not %s, for the maze\n%s\nand the answer\n%s", got.Code, want, puzzle, answer)
		}
		return nil
	}).WithTrials(5000)
}

// checkOneChange wants every change of one cell of a generated maze's solution to be rejected.
func checkOneChange(random *rng.Stream, size int) error {
	job := mazegen.Job{
		Seed: random.Uint64(), Count: 1, Width: random.Between(4, 5+size/15), Height: random.Between(4, 5+size/15),
		Difficulty: rng.Pick(random, []mazegen.Grade{mazegen.Easy, mazegen.Medium}), Language: mazegen.English, MaxFill: 0.2,
	}
	for c, err := range mazegen.Candidates(context.Background(), job, 0, 100, 1) {
		if err != nil {
			return err
		} else if c.Found() {
			return rejectsEachChange(c.Maze, c.Solution)
		}
	}
	return fmt.Errorf("100 attempts gave no maze for %+v", job)
}

func rejectsEachChange(puzzle, solution maze.Grid) error {
	whole, err := mazesolve.Solve(context.Background(), puzzle, mazesolve.Options{SAT: new(sat.Solver)})
	if err != nil || whole.Status != mazesolve.Unique || !whole.Solution.Equal(solution) {
		return errors.Join(fmt.Errorf("this generated maze is %s, or has another solution than its own:\n%s", whole.Status, puzzle), err)
	}
	cells := []maze.Cell{maze.Empty, maze.Number(0), maze.Number(1), maze.Number(2)}
	for d := range maze.Direction(maze.Directions) {
		cells = append(cells, maze.Arrow(d))
	}
	answer := solution.Clone()
	for i, right := range solution.Cells {
		for _, cell := range cells {
			if answer.Cells[i] = cell; maze.Check(puzzle, answer).Correct() != (cell == right) {
				return fmt.Errorf("wrong verdict with %s at %s of\n%s", cell, answer.Place(i), solution)
			}
		}
		answer.Cells[i] = right
	}
	return nil
}

// checkMazeReaders wants each notation to read back, and a damaged one to give valid mazes or errors.
func checkMazeReaders(random *rng.Stream, size int) error {
	puzzle, _ := smallMaze(random, size)
	asJSON, rows := string(puzzle.AppendJSON(nil)), []string{}
	for _, row := range plainGrid(puzzle) {
		rows = append(rows, strings.Join(row, ","))
	}
	text := []byte(rng.Pick(random, []string{
		puzzle.String(), strings.Join(rows, "\r\n"), asJSON, `{"metadata": {"maze": ` + asJSON + `}, "gpt_response": "\"]"}`,
		"maze = " + strings.NewReplacer(`"`, "'", "],", "],  # row\n").Replace(asJSON),
	}))
	if numbers, others := puzzle.Totals(); numbers != others {
		text = []byte(asJSON) // in other notations, its zeros may be taken for empty cells
	}
	if got, err := maze.Parse(text); err != nil || !got.Equal(puzzle) {
		return errors.Join(fmt.Errorf("%q reads as\n%s", text, got), err)
	}
	for range 1 + size/20 {
		at := random.Below(len(text))
		text = slices.Replace(text, at, at+random.Below(2), rng.Pick(random, []byte("[]{}\"',\\\n #0X\xe2")))
	}
	new(maze.Verifier).Verify(puzzle, text)
	reader := maze.NewReader(bytes.NewReader(text))
	for range len(text) + 2 {
		if record, err := reader.Next(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil && record.Maze.Validate() != nil {
			return fmt.Errorf("%q reads as an invalid maze", text)
		}
	}
	return fmt.Errorf("the reader never ends on %q", text)
}

// smallMaze lays rays at random, without the generator, so that zeros and crowds of numbers occur. It may then spoil
// the maze, which leaves the grid that it was made from as a near miss.
func smallMaze(random *rng.Stream, size int) (puzzle, laid maze.Grid) {
	laid = maze.NewGrid(random.Between(1, 2+size/25), random.Between(1, 2+size/30))
	order := make([]int, len(laid.Cells))
	for i := range order {
		order[i] = i
	}
	rng.Shuffle(random, order)
	var numbers []int
	for _, i := range order {
		if laid.Cells[i] == maze.Empty {
			laid.Cells[i] = maze.Number(layRays(random, laid, i))
			numbers = append(numbers, i)
		}
	}
	puzzle = laid.Clone()
	for i, cell := range puzzle.Cells {
		if cell.IsArrow() && random.Below(12) > 0 {
			puzzle.Cells[i] = maze.Empty
		}
	}
	switch from, to := rng.Pick(random, numbers), rng.Pick(random, numbers); random.Below(8) {
	case 0:
		puzzle.Cells[random.Below(len(puzzle.Cells))] = anyMazeCell(random)
	case 1, 2:
		puzzle.Cells[from] = maze.Number(max(0, puzzle.Cells[from].Value()-1))
		fallthrough
	case 3:
		puzzle.Cells[to] = maze.Number(puzzle.Cells[to].Value() + 1)
		laid.Cells[from], laid.Cells[to] = puzzle.Cells[from], puzzle.Cells[to]
	}
	return puzzle, laid
}

func layRays(random *rng.Stream, g maze.Grid, from int) (total int) {
	for d := range maze.Direction(maze.Directions) {
		rows, columns := d.Step()
		row, column := from/g.Width+rows, from%g.Width+columns
		for row >= 0 && row < g.Height && column >= 0 && column < g.Width && g.At(row, column) == maze.Empty && random.Below(3) > 0 {
			g.Cells[row*g.Width+column] = maze.Arrow(d)
			row, column, total = row+rows, column+columns, total+1
		}
	}
	return total
}

func anyMazeCell(random *rng.Stream) maze.Cell {
	arrow := maze.Arrow(maze.Direction(random.Below(maze.Directions)))
	return rng.Pick(random, []maze.Cell{maze.Empty, maze.Number(random.Below(4)), arrow, arrow, arrow})
}

func plainGrid(g maze.Grid) plainmaze.Grid {
	rows := make(plainmaze.Grid, g.Height)
	for i, cell := range g.Cells {
		rows[i/g.Width] = append(rows[i/g.Width], cell.String())
	}
	return rows
}
