package mazesolve_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
	"github.com/playout/playout/solver/sat"
)

func ExampleSolve() {
	puzzle, _ := maze.Parse([]byte("4 . .\n. . .\n. 2 0"))
	result, _ := mazesolve.Solve(context.Background(), puzzle, mazesolve.Options{MaxSolutions: 100})
	fmt.Println(result.Status, result.Solutions)
	// Output: multiple 2
}

func parse(t *testing.T, text string) maze.Grid {
	t.Helper()
	g, err := maze.Parse([]byte(strings.ReplaceAll(text, "/", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func hardExample(t *testing.T) maze.Grid {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), "examples", "maze", "hard.txt"))
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

func TestTheExampleOfTheRulesHas28Solutions(t *testing.T) {
	rules := string(testenv.ReadShared(t, "sources/arrow-maze.txt"))
	puzzle := parse(t, rules[strings.Index(rules, "["):strings.LastIndex(rules, "]")+1])
	if got := solve(t, puzzle, mazesolve.Options{MaxSolutions: 100}); got.Solutions != 28 || !got.Exact {
		t.Errorf("%d solutions", got.Solutions)
	}
}

func TestStatusAndNeeds(t *testing.T) {
	for text, want := range map[string]string{
		"0":           "unique propagation",
		"2 x":         "unsatisfiable total",
		"1 ←":         "unsatisfiable propagation",
		"x x 1 1":     "unsatisfiable propagation",
		"x 2 x x 1":   "unique propagation",
		"1 x/x 1":     "multiple ",
		"1 →/x 1":     "unique propagation",
		"65000 x/x x": "unsatisfiable total",
	} {
		if got := solve(t, parse(t, text), mazesolve.Options{}); fmt.Sprint(got.Status, " ", got.Needs) != want {
			t.Errorf("%s: %s, needs %q; want %s", text, got.Status, got.Needs, want)
		}
	}
}

func TestLargestMaze(t *testing.T) {
	puzzle := maze.NewGrid(maze.MaxSide, maze.MaxSide)
	for row := range puzzle.Height {
		puzzle.Cells[row*puzzle.Width] = maze.Number(puzzle.Width - 1)
		if row%2 == 0 {
			puzzle.Cells[(row+1)*puzzle.Width-1] = maze.Arrow(maze.Right)
		}
	}
	if got := solve(t, puzzle, mazesolve.Options{}); got.Status != mazesolve.Unique {
		t.Errorf("%s", got.Status)
	}
}

func TestStoppingEarlyGivesUnknown(t *testing.T) {
	puzzle := hardExample(t)
	if got := solve(t, puzzle, mazesolve.Options{}); got.Status != mazesolve.Unique || got.Needs != mazesolve.Search {
		t.Fatalf("%s, needs %s", got.Status, got.Needs)
	}
	for _, options := range []mazesolve.Options{{Budget: 1}, {MaxSolutions: 1}} {
		if got := solve(t, puzzle, options); got.Status != mazesolve.Unknown || got.Needs != "" {
			t.Errorf("%+v: %s, needs %q", options, got.Status, got.Needs)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got, err := mazesolve.Solve(ctx, puzzle, mazesolve.Options{}); got.Status != mazesolve.Unknown || !errors.Is(err, context.Canceled) {
		t.Errorf("%s, %v", got.Status, err)
	}
}

func TestKnownSolution(t *testing.T) {
	puzzle, right, wrong := parse(t, "1 x/x 1"), parse(t, "1 →/← 1"), parse(t, "1 →/↓ 1")
	if got := solve(t, puzzle, mazesolve.Options{Known: &right, MaxSolutions: 9}); got.Solutions != 2 || !got.Solution.Equal(right) {
		t.Errorf("%+v", got)
	}
	if _, err := mazesolve.Solve(t.Context(), puzzle, mazesolve.Options{Known: &wrong}); err == nil {
		t.Error("a wrong solution was taken")
	}
}

func TestExplain(t *testing.T) {
	var steps []mazesolve.Step
	options := mazesolve.Options{Explain: func(step mazesolve.Step) { steps = append(steps, step) }}
	solve(t, parse(t, "1 →/x 1"), options)
	want := mazesolve.Step{Rule: "given", Text: "The arrow at row 1, column 2 is pre-filled, so the → ray of the 1 at row 1, column 1 has at least 1 arrow."}
	if len(steps) == 0 || steps[0] != want {
		t.Errorf("%v", steps)
	}
	for _, puzzle := range []maze.Grid{hardExample(t), parse(t, "2 x"), parse(t, "1 ←"), parse(t, "x 2 x x 1"), parse(t, "x 5 x x 8/x x x x x/x x x x x/x 1 x 4 x/x 2 x x x")} {
		solve(t, puzzle, options)
	}
	for _, rule := range []string{"total", "only-ray", "blocked", "spent", "shortfall", "probe", "contradiction", "search"} {
		if !slices.ContainsFunc(steps, func(step mazesolve.Step) bool { return step.Rule == rule }) {
			t.Errorf("no step names the rule %s", rule)
		}
	}
}

func TestCadicalAgreesOnWholeFormulas(t *testing.T) {
	cadical := testenv.Program(t, "cadical")
	for i, ref := range slices.Concat(readReferences(t, "hard.jsonl"), readReferences(t, "synlogic-sample.jsonl")) {
		if len(ref.Maze.Cells) > 400 || testing.Short() && i%8 > 0 {
			continue
		}
		own := solve(t, ref.Maze, mazesolve.Options{MaxSolutions: 3})
		got := solve(t, ref.Maze, mazesolve.Options{MaxSolutions: 3, SAT: sat.NewCommand(cadical, "-q")})
		if got.Status != own.Status || got.Solutions != own.Solutions || got.Needs != own.Needs {
			t.Errorf("maze %d: %s with %d solutions, but %s with %d by itself", i+1, got.Status, got.Solutions, own.Status, own.Solutions)
		}
	}
}

func TestDIMACSFormat(t *testing.T) {
	var text strings.Builder
	const want = "c Arrow Maze, encoding 1, 1 rows, 3 columns\nc arrow 1 1 2 →\nc arrow 2 1 3 →\np cnf 2 4\n-2 1 0\n1 0\n2 0\n2 0\n"
	if err := mazesolve.WriteDIMACS(&text, parse(t, "2 x x")); err != nil || text.String() != want {
		t.Errorf("%q, %v", text.String(), err)
	}
}
