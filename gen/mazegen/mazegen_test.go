package mazegen_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
	"github.com/playout/playout/solver/sat"
)

func ExampleRun() {
	job := mazegen.Job{Seed: 1, Count: 3, Width: 8, Height: 8, Difficulty: mazegen.Medium, Language: mazegen.English}
	written, err := mazegen.Run(context.Background(), job, 0, io.Discard, nil)
	fmt.Println(written, err)
	// Output: 3 <nil>
}

type record struct {
	Question, Answer string
	Metadata         struct {
		Maze, Solution maze.Grid
		Width, Height  int
		Fill           float64 `json:"arrow_fill_rate"`
		Grade          mazegen.Grade
		Needs          mazesolve.Method
		Status         mazesolve.Status
		Language       mazegen.Language
	}
}

func newJob(grade mazegen.Grade, count uint64, width, height int) mazegen.Job {
	return mazegen.Job{Seed: 1, Count: count, Width: width, Height: height, Difficulty: grade, Language: mazegen.Mixed}
}

func filled(job mazegen.Job, least, most float64) mazegen.Job {
	job.MinFill, job.MaxFill = least, most
	return job
}

func generate(t *testing.T, job mazegen.Job, workers int) (text []byte, records []record, err error) {
	t.Helper()
	var out bytes.Buffer
	written, err := mazegen.Run(t.Context(), job, workers, &out, nil)
	for line := range bytes.Lines(out.Bytes()) {
		var r record
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		records = append(records, r)
	}
	if written != uint64(len(records)) || (err == nil) != (written == job.Count) {
		t.Fatalf("%d records of %d, counted as %d: %v", len(records), job.Count, written, err)
	}
	return out.Bytes(), records, err
}

func TestRecordsAreWhatTheyClaim(t *testing.T) {
	needs := map[mazegen.Grade]mazesolve.Method{mazegen.Easy: mazesolve.Propagation, mazegen.Medium: mazesolve.Probing, mazegen.Hard: mazesolve.Search}
	jobs := []mazegen.Job{
		newJob(mazegen.Easy, 100, 8, 8), newJob(mazegen.Easy, 2, 31, 17), newJob(mazegen.Easy, 5, 1, 20),
		newJob(mazegen.Medium, 20, 9, 7), newJob(mazegen.Any, 40, 6, 6),
		filled(newJob(mazegen.Easy, 30, 7, 7), 0.3, 1), filled(newJob(mazegen.Medium, 10, 8, 8), 0.3, 0.3),
	}
	if !testing.Short() {
		jobs = append(jobs, newJob(mazegen.Hard, 2, 10, 10), filled(newJob(mazegen.Hard, 1, 14, 12), 0.1, 0.1))
	}
	for _, job := range jobs {
		_, records, err := generate(t, job, 2)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range records {
			m := r.Metadata
			got, err := mazesolve.Solve(t.Context(), m.Maze, mazesolve.Options{SAT: new(sat.Solver)})
			if err != nil || got.Status != m.Status || got.Needs != m.Needs || got.Needs != needs[m.Grade] {
				t.Fatalf("%s and needs %q (%v), but the record says %+v", got.Status, got.Needs, err, m)
			}
			if job.Difficulty != mazegen.Any && (m.Grade != job.Difficulty || got.Status != mazesolve.Unique) {
				t.Fatalf("%s and %s in a job for %s", m.Grade, got.Status, job.Difficulty)
			}
			checkRecord(t, job, r)
		}
	}
}

func checkRecord(t *testing.T, job mazegen.Job, r record) {
	t.Helper()
	m, strict := r.Metadata, maze.Verifier{Strict: true}
	if !maze.Check(m.Maze, m.Solution).Correct() || !strict.Verify(m.Maze, []byte("```python\n"+r.Answer+"\n```")).Correct() {
		t.Fatalf("a wrong answer: %+v", r)
	}
	shown := r.Question[strings.Index(r.Question, "[\n") : strings.Index(r.Question, "\n]")+2]
	if g, err := maze.Parse([]byte(shown)); err != nil || !g.Equal(m.Maze) || g.Width != job.Width || g.Height != job.Height {
		t.Fatalf("the question shows another maze: %s", r.Question)
	}
	claimsUnique := strings.Contains(r.Question, map[mazegen.Language]string{"en": "exactly one solution", "zh": "有且只有一个解"}[m.Language])
	if claimsUnique != (m.Status == mazesolve.Unique) {
		t.Fatalf("the question of a maze that is %s: %s", m.Status, r.Question)
	}
	numbers, given := 0, 0
	for _, cell := range m.Maze.Cells {
		if cell == maze.Number(0) {
			t.Fatalf("a zero in\n%s", m.Maze)
		} else if cell.IsNumber() {
			numbers++
		} else if cell.IsArrow() {
			given++
		}
	}
	want := int(m.Fill*float64(len(m.Maze.Cells)-numbers) + 1e-9)
	if 3*numbers > len(m.Maze.Cells) || given != want || m.Fill < job.MinFill || m.Fill > job.MaxFill {
		t.Fatalf("%d numbers and %d arrows at a rate of %v in\n%s", numbers, given, m.Fill, m.Maze)
	}
}

func TestThePromptsExampleIsRight(t *testing.T) {
	for _, language := range []mazegen.Language{mazegen.English, mazegen.Chinese} {
		job := newJob(mazegen.Easy, 1, 5, 5)
		job.Language = language
		_, records, _ := generate(t, job, 1)
		question, strict := records[0].Question, maze.Verifier{Strict: true}
		example, err := maze.Parse([]byte(question[strings.Index(question, "[[") : strings.Index(question, "]]")+2]))
		if err != nil || records[0].Metadata.Language != language || !strict.Verify(example, []byte(question)).Correct() {
			t.Errorf("%v: %s", err, question)
		}
	}
}

func TestLongRaysGoInAllDirections(t *testing.T) {
	_, records, _ := generate(t, newJob(mazegen.Easy, 200, 10, 10), 2)
	var long [maze.Directions]int
	for _, r := range records {
		for i, cell := range r.Metadata.Solution.Cells {
			for d := range maze.Direction(maze.Directions) {
				if cell.IsNumber() && r.Metadata.Solution.RayLength(i/10, i%10, d) >= 3 {
					long[d]++
				}
			}
		}
	}
	for d, count := range long {
		if count < len(records)/3 {
			t.Errorf("only %d long %s rays in %d mazes", count, maze.Direction(d), len(records))
		}
	}
}

// The last way is a cluster's: ranges made apart, in any order, and sent as JSON.
func TestAnySpreadOfTheWorkGivesOneOutput(t *testing.T) {
	for _, job := range []mazegen.Job{newJob(mazegen.Easy, 300, 4, 4), filled(newJob(mazegen.Medium, 20, 8, 6), 0, 0.3), newJob(mazegen.Any, 20, 9, 9)} {
		want, _, _ := generate(t, job, 1)
		if got, _, _ := generate(t, job, 7); !bytes.Equal(got, want) {
			t.Errorf("%+v: 7 workers differ from 1", job)
		}
		var got bytes.Buffer
		for writer, from := mazegen.NewWriter(job, &got), uint64(0); !writer.Done(); from += 3 {
			for candidate, err := range mazegen.Candidates(t.Context(), job, from, from+3, 2) {
				var received mazegen.Candidate
				sent, _ := json.Marshal(candidate)
				if err := errors.Join(err, json.Unmarshal(sent, &received), writer.Add(received)); err != nil {
					t.Fatal(err)
				}
			}
		}
		if !bytes.Equal(got.Bytes(), want) {
			t.Errorf("%+v: ranges differ from one run", job)
		}
	}
}

func TestASmallSizeRunsOutWithoutDuplicates(t *testing.T) {
	_, records, err := generate(t, newJob(mazegen.Easy, 10_000, 3, 3), 2)
	if !errors.Is(err, mazegen.ErrExhausted) || !strings.Contains(err.Error(), "run out") || len(records) < 20 {
		t.Fatalf("%d records: %v", len(records), err)
	}
	seen := map[string]int{}
	for i, r := range records {
		g := r.Metadata.Maze
		for turn := range 8 {
			if other, ok := seen[g.String()]; ok && other != i {
				t.Fatalf("records %d and %d are both\n%s", other, i, g)
			}
			seen[g.String()] = i
			old := g.Clone()
			for at := range g.Cells {
				if g.Cells[at] = old.At(at%3, at/3); turn%2 == 1 {
					g.Cells[at] = old.At(at/3, 2-at%3)
				}
			}
		}
	}
}

func TestStoppingShort(t *testing.T) {
	limited := newJob(mazegen.Easy, 100, 8, 8)
	limited.MaxAttempts = 10
	for want, job := range map[string]mazegen.Job{
		"limit of 10 attempts": limited, "no hard mazes of size 2x2": newJob(mazegen.Hard, 1, 2, 2),
		"from 1 to 100": newJob(mazegen.Easy, 1, 101, 8), "within 0 to 1": filled(limited, 0, math.NaN()),
	} {
		if testing.Short() && job.Difficulty == mazegen.Hard {
			continue
		}
		if _, _, err := generate(t, job, 2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if written, err := mazegen.Run(ctx, newJob(mazegen.Easy, 1e9, 8, 8), 2, io.Discard, func(uint64) { cancel() }); written == 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("%d records: %v", written, err)
	}
	if err := mazegen.NewWriter(limited, io.Discard).Add(mazegen.Candidate{Index: 1}); err == nil {
		t.Error("a candidate was taken out of order")
	}
}

// The sample pins the record format, the prompts and what a seed gives: a change to any of them needs a new Version.
func TestFormat1(t *testing.T) {
	want, err := os.ReadFile("testdata/format-1.jsonl")
	got, _, _ := generate(t, filled(newJob(mazegen.Medium, 4, 6, 5), 0, 0.2), 1)
	// The sample is older than the key hash, and than the part of an id that tells pre-filled mazes apart.
	later := regexp.MustCompile(`,"hash":"\w+"|-\w{4}-\w{12}"`)
	if err != nil || !bytes.Equal(later.ReplaceAll(got, nil), later.ReplaceAll(want, nil)) {
		t.Errorf("%v; got\n%s", err, got)
	}
}

// Clause learning alone finds no solution of these in 50,000 conflicts.
func TestTheSolverSolvesLargeLooseMazes(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a second")
	}
	_, records, _ := generate(t, newJob(mazegen.Any, 2, 50, 50), 1)
	for _, r := range records {
		got, err := mazesolve.Solve(t.Context(), r.Metadata.Maze, mazesolve.Options{Budget: 30_000})
		if err != nil || got.Status != mazesolve.Multiple || !maze.Check(r.Metadata.Maze, got.Solution).Correct() {
			t.Errorf("%s after %d conflicts: %v", got.Status, got.Conflicts, err)
		}
	}
}
