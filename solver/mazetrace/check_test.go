package mazetrace_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
	"github.com/playout/playout/solver/mazetrace"
)

func parse(tb testing.TB, text string) maze.Grid {
	tb.Helper()
	g, err := maze.Parse([]byte(strings.ReplaceAll(text, "/", "\n")))
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func traceOf(tb testing.TB, puzzle maze.Grid) []mazetrace.Step {
	tb.Helper()
	steps, err := mazesolve.Trace(tb.Context(), puzzle, mazesolve.TraceOptions{})
	if err != nil {
		tb.Fatal(err)
	}
	return steps
}

// samples have every rule and every cause between them.
func samples(tb testing.TB) (all []maze.Grid) {
	tb.Helper()
	for _, name := range []string{"hard.txt", "extreme.txt"} {
		text, err := os.ReadFile(filepath.Join(testenv.Root(tb), "examples", "maze", name))
		if err != nil {
			tb.Fatal(err)
		}
		all = append(all, parse(tb, string(text)))
	}
	// One of these moves a unit into the numbers that need all of their cells.
	for _, change := range []int{-1, 1} {
		moved := all[1].Clone()
		for _, cells := range [][]maze.Cell{moved.Cells, moved.Cells[len(moved.Cells)-moved.Width/2:]} {
			number := &cells[slices.IndexFunc(cells, maze.Cell.IsNumber)]
			*number, change = maze.Number(number.Value()+change), -change
		}
		all = append(all, moved)
	}
	for _, text := range []string{"2 x", "1 ←", "1 →/x 1", "1 x/x 1", "x x 1 1"} {
		all = append(all, parse(tb, text))
	}
	return all
}

func walk(steps []mazetrace.Step, visit func(*mazetrace.Step)) {
	for i := range steps {
		visit(&steps[i])
		for _, c := range steps[i].Cases {
			walk(c.Steps, visit)
		}
	}
}

// Each rule is tried on a maze with two solutions, where it would be wrong.
func TestStepsThatDoNotFollowAreRefused(t *testing.T) {
	const (
		at     = `"at":{"row":1,"column":2},`
		number = `"at":{"row":1,"column":1},`
		long   = `{"row":1,"column":1,"arrow":"→","limit":"least","length":1}`
		short  = `{"row":1,"column":1,"arrow":"→","limit":"most","length":0}`
		fills  = `"bounds":[` + long + `],"cells":[{"row":1,"column":2,"arrow":"→"}]`
		cuts   = `"bounds":[` + short + `]`
		clash  = `{"rule":"guess","bounds":[{"row":1,"column":1,"arrow":"↓","limit":"most","length":0}]},{"rule":"contradiction",` + number + `"cause":"too-short"}`
	)
	for step, want := range map[string]string{
		`"rule":"given",` + at + fills:                                                        "does not follow",
		`"rule":"only-ray",` + at + fills:                                                     "does not follow",
		`"rule":"blocked",` + at + cuts:                                                       "does not follow",
		`"rule":"spent",` + number + cuts:                                                     "does not follow",
		`"rule":"shortfall",` + number + fills:                                                "does not follow",
		`"rule":"matching","numbers":[{"row":2,"column":2}],` + cuts:                          "does not follow",
		`"rule":"matching","numbers":[{"row":2,"column":2},{"row":2,"column":2}],` + cuts:     "does not follow",
		`"rule":"matching","numbers":[{"row":2,"column":2},{"row":1,"column":1}],` + cuts:     "does not follow",
		`"rule":"probe",` + cuts:                                                              "does not follow",
		`"rule":"hunch",` + cuts:                                                              "does not follow",
		`"rule":"probe","cases":[{"suppose":` + long + `}],` + cuts:                           "not taken to a contradiction",
		`"rule":"probe","cases":[{"suppose":` + short + `,"steps":[` + clash + `]}],` + fills: "without a guess",
		`"rule":"probe","cases":[{"suppose":{}}],` + cuts:                                     "on no ray",
		`"rule":"search","cases":[{"suppose":{"row":1,"column":1,"arrow":"↑","limit":"most","length":0},"steps":[{"rule":"total"}]}]`: "no such contradiction",
		`"rule":"search"`: "no such contradiction",
		`"rule":"contradiction",` + at + `"cause":"unreachable"`:                                         "no such contradiction",
		`"rule":"contradiction",` + at + `"cause":"stray-arrow"`:                                         "no such contradiction",
		`"rule":"contradiction",` + number + `"cause":"too-long"`:                                        "no such contradiction",
		`"rule":"contradiction",` + number + `"cause":"too-short"`:                                       "no such contradiction",
		`"rule":"contradiction","cause":"crowded","numbers":[{"row":1,"column":1},{"row":2,"column":2}]`: "no such contradiction",
		`"rule":"guess","bounds":[` + long + `]`:                                                         "it fills the cells",
		`"rule":"guess",` + fills:                                                                        "leave cells open",
		`"rule":"guess",` + cuts + `},` + clash[:len(clash)-1]:                                           "proves nothing",
	} {
		var steps []mazetrace.Step
		if err := json.Unmarshal([]byte("[{"+step+"}]"), &steps); err != nil {
			t.Fatal(step, err)
		}
		if _, err := mazetrace.Check(parse(t, "1 x/x 1"), steps); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", step, err, want)
		}
	}
}

func TestASearchNeedsAllOfItsCases(t *testing.T) {
	puzzle, tried := samples(t)[0], 0
	steps := traceOf(t, puzzle)
	walk(steps, func(step *mazetrace.Step) {
		if cases := step.Cases; step.Rule == mazetrace.Search {
			step.Cases = cases[1:]
			if _, err := mazetrace.Check(puzzle, steps); err == nil {
				t.Errorf("a search passes without the case %+v", cases[0].Suppose)
			}
			step.Cases, tried = cases, tried+1
		}
	})
	if _, err := mazetrace.Check(puzzle, steps); tried == 0 || err != nil {
		t.Errorf("%d searches, %v", tried, err)
	}
}

func TestEveryStepHasWordsInBothLanguages(t *testing.T) {
	seen := map[string]bool{}
	for _, puzzle := range samples(t) {
		steps := traceOf(t, puzzle)
		walk(steps, func(step *mazetrace.Step) { seen[string(step.Rule)], seen[string(step.Cause)] = true, true })
		for language, foreign := range map[mazetrace.Language]*unicode.RangeTable{mazetrace.English: unicode.Han, mazetrace.Chinese: unicode.Latin} {
			mazetrace.Narrate(puzzle, steps, language)
			for line := range mazetrace.Lines(steps) {
				if line.Text == "" || strings.Contains(line.Text, "%") || slices.ContainsFunc([]rune(line.Text), func(r rune) bool { return unicode.Is(foreign, r) }) {
					t.Fatalf("%s, %s: %q", language, line.Rule, line.Text)
				}
			}
		}
	}
	for _, word := range strings.Fields("total given only-ray blocked spent shortfall matching probe search guess contradiction unreachable stray-arrow too-long too-short crowded") {
		if !seen[word] {
			t.Errorf("no sample has %s", word)
		}
	}
}

// FuzzCheck wants no trace to prove what is false of a maze with two solutions.
func FuzzCheck(f *testing.F) {
	puzzle := parse(f, "4 x x/x x x/x 2 0")
	seed, _ := json.Marshal(traceOf(f, puzzle))
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text []byte) {
		var steps []mazetrace.Step
		if json.Unmarshal(text, &steps) != nil {
			return
		}
		if proof, err := mazetrace.Check(puzzle, steps); err == nil && (proof.Unique || !maze.Check(puzzle, proof.Solution).Correct()) {
			t.Errorf("%s proves %+v", text, proof)
		}
	})
}
