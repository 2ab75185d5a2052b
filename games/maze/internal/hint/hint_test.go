package hint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/playout/playout/games/maze/internal/hint"
	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazetrace"
)

func eachMaze(t *testing.T, grade mazegen.Grade, visit func(mazegen.Candidate)) {
	job := mazegen.Job{Seed: 3, Count: 1, Width: 7, Height: 6, Difficulty: grade, Language: mazegen.English, MaxFill: 0.2}
	for c, err := range mazegen.Candidates(t.Context(), job, 0, 15, 1) {
		if err != nil {
			t.Fatal(err)
		} else if c.Found() {
			visit(c)
		}
	}
}

func TestFollowingHintsSolvesTheMaze(t *testing.T) {
	for _, grade := range []mazegen.Grade{mazegen.Easy, mazegen.Medium, mazegen.Any} {
		eachMaze(t, grade, func(c mazegen.Candidate) {
			grid := c.Maze
			for range c.Maze.Cells {
				h, err := hint.For(t.Context(), c.Maze, grid, mazetrace.Chinese)
				if err != nil || h.Status == hint.Solved {
					break
				} else if h.Status != hint.Step || len(h.Steps) == 0 || grid.At(h.Row-1, h.Column-1) != maze.Empty || strings.Contains(h.String(), "%!") {
					t.Fatalf("%+v for\n%s", h, grid)
				}
				grid = h.Grid
			}
			if !maze.Check(c.Maze, grid).Correct() {
				t.Fatalf("the hints end at\n%s", grid)
			}
		})
	}
}

func TestTheFirstMistakeIsNamed(t *testing.T) {
	random := rng.KeyOf(1, 0).Chance()
	eachMaze(t, mazegen.Medium, func(c mazegen.Candidate) {
		grid, first := c.Maze.Clone(), -1
		for i, cell := range c.Solution.Cells {
			if draw := random.Below(8); grid.Cells[i] != maze.Empty || draw > 3 {
				continue
			} else if grid.Cells[i] = cell; draw == 0 || first < 0 && !slices.Contains(grid.Cells[i:], maze.Empty) {
				grid.Cells[i] = maze.Arrow((cell.Direction() + maze.Direction(random.Between(1, 7))) % maze.Directions)
				if first < 0 {
					first = i
				}
			}
		}
		h, err := hint.For(t.Context(), c.Maze, grid, mazetrace.English)
		if first >= 0 && (err != nil || h.Status != hint.Mistake || (h.Row-1)*grid.Width+h.Column-1 != first) {
			t.Errorf("%+v and %v, want %s, for\n%s", h, err, grid.Place(first), grid)
		}
	})
}
