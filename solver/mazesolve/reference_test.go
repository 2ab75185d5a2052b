package mazesolve_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"strconv"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

type reference struct {
	Maze   maze.Grid
	Family string
	Status mazesolve.Status `json:"expected_status"`
	Count  *int             `json:"solution_count"`
	Needs  mazesolve.Method
}

func readReferences(tb testing.TB, name string) (all []reference) {
	tb.Helper()
	for line := range bytes.Lines(testenv.ReadShared(tb, "maze/"+name)) {
		var record struct {
			Maze     maze.Grid
			Metadata reference
		}
		if err := json.Unmarshal(line, &record); err != nil {
			tb.Fatal(err)
		}
		if record.Maze.Cells != nil {
			record.Metadata.Maze = record.Maze
		}
		all = append(all, record.Metadata)
	}
	return all
}

func solve(tb testing.TB, puzzle maze.Grid, options mazesolve.Options) mazesolve.Result {
	tb.Helper()
	result, err := mazesolve.Solve(tb.Context(), puzzle, options)
	if err != nil {
		tb.Fatal(err)
	}
	if verdict := maze.Check(puzzle, result.Solution); verdict.Correct() != (result.Solutions > 0) {
		tb.Fatalf("%d solutions, but: %s", result.Solutions, verdict.Reason)
	}
	return result
}

func TestCountsOfTheSynLogicSample(t *testing.T) {
	sample := readReferences(t, "synlogic-sample.jsonl")
	rows, err := csv.NewReader(bytes.NewReader(testenv.ReadShared(t, "maze/solution-counts.csv"))).ReadAll()
	if err != nil || len(rows) != len(sample)+2 {
		t.Fatalf("%d rows for %d mazes: %v", len(rows), len(sample), err)
	}
	for i, ref := range sample {
		want, capped := rows[i+1][5], rows[i+1][6] == "true"
		if got := solve(t, ref.Maze, mazesolve.Options{MaxSolutions: 1000}); strconv.Itoa(got.Solutions) != want || got.Exact == capped {
			t.Errorf("line %d: %d solutions (exact: %t), want %s", i+1, got.Solutions, got.Exact, want)
		}
	}
}

func TestStatusOfHardMazes(t *testing.T) {
	for i, ref := range readReferences(t, "hard.jsonl") {
		if testing.Short() && len(ref.Maze.Cells) > 400 {
			continue
		}
		var options mazesolve.Options
		if ref.Count != nil {
			options.MaxSolutions = *ref.Count + 2
		}
		got := solve(t, ref.Maze, options)
		if got.Status != ref.Status || got.Needs != ref.Needs || ref.Count != nil && got.Solutions != *ref.Count {
			t.Errorf("line %d: %s, %d solutions, needs %q; want %s, needs %q", i+1, got.Status, got.Solutions, got.Needs, ref.Status, ref.Needs)
		}
	}
}

func TestMatchingSettlesThePigeonholeReferences(t *testing.T) {
	for i, ref := range readReferences(t, "extreme.jsonl") {
		got := solve(t, ref.Maze, mazesolve.Options{Budget: 5000})
		if got.Status != mazesolve.Unique || got.Needs != mazesolve.Search || (got.Conflicts == 0) != (ref.Maze.Width >= 20) {
			t.Errorf("line %d: %s, needs %q, after %d conflicts", i+1, got.Status, got.Needs, got.Conflicts)
		}
	}
}
