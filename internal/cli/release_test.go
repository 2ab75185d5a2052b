package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/internal/testkit/released"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/internal/textio"
)

func TestTheFlagsOfRelease1AreKept(t *testing.T) {
	games, err := Entries(builtin.Catalog())
	if err != nil {
		t.Fatal(err)
	}
	released.CheckFlags(t, App{Name: "playout"}.Root(games), "testdata/flags-1.txt")
}

func outputOf(t *testing.T, dir string, env []string, command ...string) string {
	t.Helper()
	var messages strings.Builder
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &messages
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(command, " "), err, output, &messages)
	}
	return string(output)
}

// Checkpoints resume, and bots, starters and puzzles are read, with the results that the release had from them.
func TestTheFilesOfRelease1GiveItsResults(t *testing.T) {
	samples, err := txtar.ParseFile("testdata/release-1.txtar")
	if err != nil || len(samples.Files) == 0 {
		t.Fatal("no samples: ", err)
	}
	dir := released.Files(t)
	for _, sample := range samples.Files {
		t.Run(sample.Name, func(t *testing.T) {
			for program, words := range map[string]string{"python3": `\.py\b`, "ruby": `\.rb\b|warrior play`} {
				if regexp.MustCompile(words).MatchString(sample.Name) {
					testenv.Program(t, program)
				}
			}
			command, _ := textio.SplitCommand("playout " + sample.Name)
			printed := outputOf(t, dir, nil, command...)
			was, now := jsonLines(string(sample.Data)), jsonLines(printed)
			switch {
			case was == nil && printed != string(sample.Data):
				t.Errorf("it printed:\n%s", printed)
			case mayGrow.MatchString(sample.Name):
				kept := keyPaths("", now)
				for _, path := range keyPaths("", was) {
					if !slices.Contains(kept, path) {
						t.Errorf("%s is gone", path)
					}
				}
				return
			case len(was) != len(now):
				t.Fatalf("%d lines of JSON, not %d", len(now), len(was))
			}
			for i := range was {
				if lost := slices.DeleteFunc(losses("", was[i], now[i]), mayDiffer.MatchString); len(lost) > 0 {
					t.Error(strings.Join(lost, "\n"))
				}
			}
		})
	}
}

var (
	// These list bots, suites or steps of reasoning, so only their keys must stay.
	mayGrow = regexp.MustCompile(`^games|^fuzz|--explain`)
	// Both have been corrected: the interval of a few games, and an id that two different questions could share.
	mayDiffer = regexp.MustCompile(`^\S*(ci95\[[01]\]|\.trace_id) was`)
)

func keyPaths(path string, value any) (paths []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			paths = append(append(paths, path+"."+key), keyPaths(path+"."+key, field)...)
		}
	case []any:
		for _, item := range value {
			paths = append(paths, keyPaths(path, item)...)
		}
	}
	return paths
}

// jsonLines returns nil for other text.
func jsonLines(text string) (values []any) {
	for line := range strings.Lines(text) {
		var value any
		if json.Unmarshal([]byte(line), &value) != nil {
			return nil
		}
		values = append(values, value)
	}
	return values
}

func TestTheGoExamplesOfRelease1PassTheirTests(t *testing.T) {
	if testing.Short() {
		t.Skip("builds two programs")
	}
	dir := released.Files(t)
	for _, example := range []string{"gobot", "pig"} {
		files, _ := filepath.Glob(filepath.Join(dir, "examples", example, "*.go"))
		if len(files) == 0 {
			t.Fatal("no files of ", example)
		}
		outputOf(t, testenv.Root(t), nil, append([]string{"go", "test", "-pgo=off", "-vet=off", "-ldflags=-s -w"}, files...)...)
	}
}

func TestThePythonOfRelease1Runs(t *testing.T) {
	if testing.Short() {
		t.Skip("runs a test suite")
	}
	testenv.Python(t, "gymnasium", "numpy")
	dir := released.Files(t)
	if rewards := outputOf(t, dir, nil, "python3", "examples/maze/reward.py", "examples/maze/responses.jsonl"); rewards != "1.0\n1.0\n0.0\n0.0\n" {
		t.Errorf("the rewards are %q", rewards)
	}
	outputOf(t, dir, []string{"PYTHONPATH=" + filepath.Join(dir, "python"), "OPENBLAS_NUM_THREADS=1"}, "python3", "python/tests/test_envs.py")
}
