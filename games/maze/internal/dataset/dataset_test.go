package dataset_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/playout/playout/games/maze/internal/dataset"
	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newSpec(count int, sizes, grades, splits string) dataset.Spec {
	return dataset.Spec{
		Job: mazegen.Job{Seed: 1, Language: mazegen.Mixed}, Count: count,
		Sizes: must(dataset.ParseSizes(sizes)), Grades: must(dataset.ParseShares(grades)), Splits: must(dataset.ParseShares(splits)),
	}
}

type row struct {
	Messages    []struct{ Role, Content string }
	RewardModel struct {
		GroundTruth string `json:"ground_truth"`
	} `json:"reward_model"`
	Info struct {
		Split, Hash, Language string
		Rating                float64
	} `json:"extra_info"`
	truth struct{ Maze, Solution maze.Grid }
}

type made struct {
	*dataset.Summary
	rows []row
	text []byte
	err  error
}

func makeSet(ctx context.Context, t *testing.T, spec dataset.Spec, workers int, progress func(uint64)) (m made) {
	t.Helper()
	dir := t.TempDir()
	if m.Summary, m.err = dataset.Make(ctx, spec, dir, workers, progress); m.Summary == nil {
		t.Fatal(m.err)
	}
	for _, file := range m.Files {
		m.text = append(m.text, must(os.ReadFile(filepath.Join(dir, file.Name)))...)
	}
	for line := range bytes.Lines(m.text) {
		var r row
		if err := errors.Join(json.Unmarshal(line, &r), json.Unmarshal([]byte(r.RewardModel.GroundTruth), &r.truth)); err != nil {
			t.Fatal(err)
		}
		m.rows = append(m.rows, r)
	}
	if len(m.rows) != m.Count || (m.err == nil) != (m.Count == spec.Count) || m.Partial != (m.err != nil) {
		t.Fatalf("%d rows of %d: %v\n%s", len(m.rows), spec.Count, m.err, m.Summary)
	}
	return m
}

func mustMake(t *testing.T, spec dataset.Spec) made {
	t.Helper()
	m := makeSet(t.Context(), t, spec, 2, func(uint64) {})
	if m.err != nil {
		t.Fatal(m.err)
	}
	return m
}

func TestSharesAreMetOnAnyNumberOfWorkers(t *testing.T) {
	spec := newSpec(240, "5..7", "easy=0.75,medium", "train=0.9,test=10%")
	m := mustMake(t, spec)
	if m.Files[0].Rows != 216 || m.Grades["medium"] != 60 || !maps.Equal(m.Sizes, map[string]int{"5x5": 80, "6x6": 80, "7x7": 80}) {
		t.Error(m.Summary)
	}
	for _, r := range m.rows {
		solved := must(mazesolve.Solve(t.Context(), r.truth.Maze, mazesolve.Options{}))
		if solved.Status != mazesolve.Unique || !solved.Solution.Equal(r.truth.Solution) ||
			must(new(mazesolve.Rater).Rate(t.Context(), r.truth.Maze, r.truth.Solution)) != r.Info.Rating {
			t.Fatalf("%+v", r)
		}
	}
	if other := makeSet(t.Context(), t, spec, 5, func(uint64) {}); !bytes.Equal(other.text, m.text) {
		t.Error("the workers change the files")
	}
}

func TestNoMazeCrossesSplitsBetweenRuns(t *testing.T) {
	splitOf, shared := map[string]string{}, 0
	for seed, splits := range []string{"train=0.6,dev=0.2,test=0.2", "test=0.2,train=0.6,dev=0.2", "dev=20%,test=20%,train"} {
		spec := newSpec(600, "4", "easy", splits)
		spec.Job.Seed, spec.Job.MaxFill = uint64(seed), 0.3*float64(seed)
		inRun := map[string]bool{}
		for _, r := range mustMake(t, spec).rows {
			if earlier, seen := splitOf[r.Info.Hash]; inRun[r.Info.Hash] || seen && earlier != r.Info.Split {
				t.Fatalf("%+v was in %s", r.Info, earlier)
			} else if seen {
				shared++
			}
			splitOf[r.Info.Hash], inRun[r.Info.Hash] = r.Info.Split, true
		}
	}
	if shared < 100 {
		t.Errorf("the runs share only %d mazes, which shows little", shared)
	}
}

func TestARangeOfRatingsIsFilledEvenlyAndRises(t *testing.T) {
	spec := newSpec(410, "4..10", "easy,medium", "train")
	spec.Ratings, spec.Rising = must(dataset.ParseRange("4.5..8.5")), true
	var ratings []float64
	byWhole := map[int]int{}
	for _, r := range mustMake(t, spec).rows {
		ratings = append(ratings, r.Info.Rating)
		byWhole[int(min(r.Info.Rating, 8.4))]++
	}
	if !slices.IsSorted(ratings) || ratings[0] < 4.5 || ratings[len(ratings)-1] > 8.5 {
		t.Error(ratings)
	}
	for whole := 5; whole < 8; whole++ {
		if byWhole[whole] < 85 || byWhole[whole] > 115 {
			t.Errorf("by whole rating: %v", byWhole)
		}
	}
}

func TestASizeThatRunsOutLeavesItsShareToTheRest(t *testing.T) {
	if m := mustMake(t, newSpec(300, "3,5", "easy", "train")); m.Sizes["3x3"] < 20 || len(m.Notes) != 1 {
		t.Error(m.Summary, m.Notes)
	}
	if m := makeSet(t.Context(), t, newSpec(300, "3", "easy", "train"), 1, func(uint64) {}); !errors.Is(m.err, mazegen.ErrExhausted) {
		t.Error(m.err)
	}
}

func TestAnInterruptedRunKeepsItsMazes(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	if m := makeSet(ctx, t, newSpec(100_000, "6", "easy", "train"), 2, func(uint64) { stop() }); !errors.Is(m.err, context.Canceled) {
		t.Error(m.err)
	}
}

func TestExcludingASetOfTheSameSeed(t *testing.T) {
	spec := newSpec(3000, "5", "easy", "train")
	first := mustMake(t, spec)
	spec.Count, spec.Exclude = 50, map[uint64]struct{}{}
	for _, r := range first.rows {
		spec.Exclude[mazegen.Hash(r.truth.Maze)] = struct{}{}
	}
	for _, r := range mustMake(t, spec).rows {
		if _, excluded := spec.Exclude[mazegen.Hash(r.truth.Maze)]; excluded {
			t.Fatalf("%+v is excluded", r.Info)
		}
	}
}

func TestWorkedAnswersAreRightAndWithinTheLimit(t *testing.T) {
	spec := newSpec(80, "5,6", "easy,medium", "train")
	spec.MaxTrace, spec.Job.MaxFill = 3000, 0.1
	m, languages := mustMake(t, spec), map[string]bool{}
	for _, r := range m.rows {
		answer := r.Messages[1].Content
		for _, verifier := range []maze.Verifier{{}, {Strict: true}} {
			if !verifier.Verify(r.truth.Maze, []byte(answer)).Correct() || utf8.RuneCountInString(answer) > spec.MaxTrace ||
				bytes.Contains([]byte(answer), []byte("所以")) != (r.Info.Language == "zh") {
				t.Fatalf("%+v", r)
			}
		}
		languages[r.Info.Language] = true
	}
	if m.TooLong == 0 || len(languages) != 2 {
		t.Errorf("%d were too long, in %v", m.TooLong, languages)
	}
}

// keysOf lists the paths of all the keys in a line of JSON.
func keysOf(line []byte) (paths []string) {
	var object map[string]json.RawMessage
	_ = json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(line, []byte("[")))).Decode(&object)
	for key, value := range object {
		paths = append(paths, key)
		for _, inner := range keysOf(value) {
			paths = append(paths, key+"."+inner)
		}
	}
	return paths
}

func TestFormat1(t *testing.T) {
	spec := newSpec(2, "3", "easy", "train")
	spec.MaxTrace = 10_000
	m := mustMake(t, spec)
	for name, now := range map[string][]byte{"format-1.jsonl": m.text, "summary-1.json": must(json.Marshal(m.Summary))} {
		for _, key := range keysOf(must(os.ReadFile("testdata/" + name))) {
			if !slices.Contains(keysOf(now), key) {
				t.Errorf("%s of %s is gone", key, name)
			}
		}
	}
	reader, count := maze.NewReader(bytes.NewReader(must(os.ReadFile("testdata/format-1.jsonl")))), 0
	err := dataset.ReadParquet(t.Context(), "testdata/format-1.parquet", func(g maze.Grid) {
		if record := must(reader.Next()); record.Maze.Equal(g) && new(maze.Verifier).Verify(g, record.Response).Correct() {
			count++
		}
	})
	if err != nil || count != 2 {
		t.Errorf("%d rows agree: %v", count, err)
	}
}

func FuzzFlags(f *testing.F) {
	for _, text := range []string{"4..15,12x6", "a=0.5, b", "5..9.5", "0..0.5", "a=nan", "a=1,b"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = dataset.ParseSizes(text)
		_, _, _ = dataset.ParseFill(text)
		if r, err := dataset.ParseRange(text); err == nil && r.Low > r.High {
			t.Error(r)
		}
		if shares, _ := dataset.ParseShares(text); slices.ContainsFunc(shares, func(s dataset.Share) bool { return s.Parts < 1 }) {
			t.Error(shares)
		}
	})
}

func FuzzReadParquet(f *testing.F) {
	sample := must(os.ReadFile("testdata/format-1.parquet"))
	f.Add(sample)
	f.Add(sample[:len(sample)/2])
	f.Fuzz(func(t *testing.T, content []byte) {
		name := filepath.Join(t.TempDir(), "a.parquet")
		if err := os.WriteFile(name, content, 0o600); err != nil {
			t.Fatal(err)
		}
		_ = dataset.ReadParquet(t.Context(), name, func(g maze.Grid) {
			if err := g.Validate(); err != nil {
				t.Error(err)
			}
		})
	})
}
