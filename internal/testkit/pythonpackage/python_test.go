package pythonpackage

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
)

// TestPythonPackage builds the wheel, installs it outside the checkout, and runs its tests and the example there.
func TestPythonPackage(t *testing.T) {
	if testing.Short() {
		t.Skip("builds playout and a wheel")
	}
	python := testenv.Program(t, "python3")
	testenv.Python(t, "gymnasium", "numpy", "setuptools", "pip")
	root, away := testenv.Root(t), t.TempDir()
	bin, site, source := filepath.Join(away, "bin"), filepath.Join(away, "site"), filepath.Join(away, "source")
	run := func(t *testing.T, dir string, command ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"),
			"PYTHONPATH="+site, "OPENBLAS_NUM_THREADS=1")
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, output)
		}
		return string(output)
	}
	run(t, root, "go", "build", "-pgo=off", "-o", bin+string(os.PathSeparator), "./cmd/playout", "./examples/pig")
	if err := os.CopyFS(source, os.DirFS(filepath.Join(root, "python"))); err != nil {
		t.Fatal(err)
	}
	run(t, away, python, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--target", site, source)

	tests := filepath.Join(source, "tests")
	vizdoom := filepath.Join(tests, "test_vizdoom.py")
	// python3.10 is the oldest that the package supports. In CI it has a newer Gymnasium than Stable-Baselines3 allows.
	for _, name := range []string{"python3", "python3.10"} {
		t.Run(name, func(t *testing.T) {
			if exec.CommandContext(t.Context(), name, "-c", "import gymnasium").Run() != nil {
				testenv.Missing(t, name+" with gymnasium")
			}
			t.Run("Doom", func(t *testing.T) { run(t, away, name, filepath.Join(tests, "test_envs.py")) })
			t.Run("any game", func(t *testing.T) { run(t, away, name, filepath.Join(tests, "test_games.py")) })
			t.Run("VizdoomEnv", func(t *testing.T) { run(t, away, name, vizdoom, "EnvTest", "VectorTest", "BridgeTest") })
			t.Run("playout_maze", func(t *testing.T) { run(t, away, name, filepath.Join(tests, "test_maze.py")) })
			t.Run("playout_program", func(t *testing.T) { run(t, away, name, filepath.Join(tests, "test_program.py")) })
		})
	}
	t.Run("Stable-Baselines3", func(t *testing.T) {
		testenv.Python(t, "stable_baselines3")
		run(t, away, python, filepath.Join(tests, "test_sb3.py"))
	})
	t.Run("VizdoomEnv has the reference's spaces", func(t *testing.T) {
		t.Setenv("VIZDOOM_REFERENCE", testenv.Shared(t, "doom/gymnasium.json"))
		run(t, away, python, vizdoom, "ReferenceTest")
	})
	t.Run("example learns Battleships", func(t *testing.T) {
		output := run(t, away, python, filepath.Join(root, "examples", "battleship", "learn.py"))
		if !strings.Contains(output, "learn.py beats parity") {
			t.Error(output)
		}
	})
	t.Run("example learns basic", func(t *testing.T) {
		output := run(t, away, python, filepath.Join(root, "examples", "doom", "learn_basic.py"))
		found := regexp.MustCompile(`mean return (\S+)`).FindStringSubmatch(output)
		if found == nil {
			t.Fatalf("no mean return in %q", output)
		}
		if mean, err := strconv.ParseFloat(found[1], 64); err != nil || mean <= 70 {
			t.Errorf("got %q, want a mean return above 70", output)
		}
	})
}
