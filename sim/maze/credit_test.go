package maze_test

import (
	"testing"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/sim/maze"
)

// A ray is the cells of one, from its number outwards.
type ray []int

func raysOf(g maze.Grid) (rays []ray) {
	for i, cell := range g.Cells {
		for d := range maze.Direction(maze.Directions) {
			var r ray
			rows, columns := d.Step()
			for k := 1; cell.IsNumber() && k <= g.RayLength(i/g.Width, i%g.Width, d); k++ {
				r = append(r, i+k*(rows*g.Width+columns))
			}
			if r != nil {
				rays = append(rays, r)
			}
		}
	}
	return rays
}

// walk visits the cells in line with each number, up to its value in each direction, while visit allows.
func walk(g maze.Grid, visit func(number, at, distance int, d maze.Direction) bool) {
	for i, cell := range g.Cells {
		for d := range maze.Direction(maze.Directions) {
			rows, columns := d.Step()
			for k := 1; cell.IsNumber() && k <= cell.Value(); k++ {
				row, column := i/g.Width+k*rows, i%g.Width+k*columns
				if row < 0 || column < 0 || row >= g.Height || column >= g.Width || g.At(row, column).IsNumber() ||
					!visit(i, row*g.Width+column, k, d) {
					break
				}
			}
		}
	}
}

var guessers = map[string]func(maze.Grid) maze.Grid{
	"copy": maze.Grid.Clone,
	"strongest number": func(puzzle maze.Grid) maze.Grid {
		g, pull := puzzle.Clone(), make([]float64, len(puzzle.Cells))
		walk(puzzle, func(number, at, distance int, d maze.Direction) bool {
			if strength := float64(puzzle.Cells[number].Value()) / float64(distance*distance); strength > pull[at] {
				g.Cells[at], pull[at] = maze.Arrow(d), strength
			}
			return true
		})
		return g
	},
	"greedy": func(puzzle maze.Grid) maze.Grid {
		g, used := puzzle.Clone(), make([]int, len(puzzle.Cells))
		walk(puzzle, func(number, at, _ int, d maze.Direction) bool {
			free := g.Cells[at] == maze.Empty && used[number] < puzzle.Cells[number].Value()
			if free {
				g.Cells[at] = maze.Arrow(d)
				used[number]++
			}
			return free
		})
		return g
	},
}

func TestGuessingEarnsLittleCredit(t *testing.T) {
	for _, side := range []int{7, 10, 15} {
		mazes := generated(t, side, side, 100)
		for name, guess := range guessers {
			mean := 0.0
			for _, c := range mazes {
				mean += maze.Check(c.Maze, guess(c.Maze)).Credit / float64(len(mazes))
			}
			if mean >= 0.25 {
				t.Errorf("%s earns %.2f at %dx%[3]d", name, mean, side)
			}
		}
	}
}

func TestCreditRisesWithEachRightRay(t *testing.T) {
	for _, c := range generated(t, 10, 10, 50) {
		rays, g, before := raysOf(c.Solution), c.Maze.Clone(), 0.0
		for _, r := range rays {
			if copied := maze.Check(g, g).Credit; copied != 0 {
				t.Fatalf("a copy of this maze earns %v:\n%s", copied, g)
			}
			for _, at := range r {
				g.Cells[at] = c.Solution.Cells[at]
			}
			now := maze.Check(c.Maze, g)
			if now.Credit <= before || (now.Credit == 1) != now.Correct() {
				t.Fatalf("%v and then %+v for\n%s", before, now, g)
			}
			before = now.Credit
		}
		checkOneWrongRay(t, c, rays)
	}
}

func checkOneWrongRay(t *testing.T, c mazegen.Candidate, rays []ray) {
	t.Helper()
	for _, r := range rays {
		for turn := range maze.Direction(maze.Directions - 1) {
			g := c.Solution.Clone()
			for _, at := range r {
				g.Cells[at] = maze.Arrow((g.Cells[at].Direction() + turn + 1) % maze.Directions)
			}
			if got := maze.Check(c.Maze, g).Credit; got <= 0.7 || got > 0.95 {
				t.Errorf("one wrong ray leaves %v:\n%s", got, g)
			}
		}
	}
}

func TestBreakingTheMazeEarnsNoCredit(t *testing.T) {
	for _, response := range []string{"", "[[3, →, →], [↓, ↖, ↑]]", "[[3, →, →], [↓, ↓, ↑], [←, ←, 3]]", "[[3, x, x], [x, x, ↗], [x, x, 4]]"} {
		if got := new(maze.Verifier).Verify(parse(t, puzzleJSON), []byte(response)); got.Credit != 0 {
			t.Errorf("%q: %+v", response, got)
		}
	}
}
