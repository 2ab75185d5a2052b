package extern

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/playout/playout/internal/textio"
)

func findRuby(context.Context) (string, error) {
	path, err := exec.LookPath("ruby")
	if err != nil {
		return "", fmt.Errorf("it needs ruby on PATH: %w", exec.ErrNotFound)
	}
	return path, nil
}

// PythonVariable is the environment variable that names the Python to use.
const PythonVariable = "PLAYOUT_PYTHON"

// oldestPython is the first version that the adapters run on.
const oldestPython = "3.8"

// pythonProbe fails on a Python that is too old, and is valid in Python 2.
var pythonProbe = `import sys
if sys.version_info < (` + strings.Replace(oldestPython, ".", ", ", 1) + `): sys.exit("it is Python " + sys.version.split()[0])
sys.stdout.write("usable")`

// maxProbeTime leaves room for a version manager's shim on a busy machine.
const maxProbeTime = 30 * time.Second

// usablePythons holds the paths that have passed the probe, so that each is tried once.
var usablePythons sync.Map

// findPython returns the interpreter that PythonVariable names, or else the first on PATH that runs and is new enough.
// A python3 may be a stub that only offers to install one, or the shim of a version that is gone.
func findPython(ctx context.Context) (string, error) {
	const needs = "it needs Python " + oldestPython + " or later"
	if chosen := os.Getenv(PythonVariable); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err == nil {
			path, err = filepath.Abs(path) // bots may run in another folder
		}
		if err == nil {
			err = probePython(ctx, path)
		}
		if err != nil {
			return "", cmp.Or(ctx.Err(), fmt.Errorf("%s, and --python or %s names %s: %w", needs, PythonVariable, chosen, err))
		}
		return path, nil
	}
	var passedOver strings.Builder
	for _, path := range allOnPath("python3", "python") {
		err := probePython(ctx, path)
		if err == nil || ctx.Err() != nil {
			return path, ctx.Err()
		}
		fmt.Fprintf(&passedOver, "\n  skipped %s: %v", path, err)
	}
	return "", fmt.Errorf("%s: put python3 on PATH, or name one with --python (%w)%s", needs, exec.ErrNotFound, &passedOver)
}

// allOnPath returns each program on PATH of the first name, then those of the next. Like exec.LookPath it takes none
// from a relative folder.
func allOnPath(names ...string) (paths []string) {
	for _, name := range names {
		for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
			path, err := exec.LookPath(filepath.Join(folder, name))
			if err == nil && filepath.IsAbs(folder) && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func probePython(ctx context.Context, path string) error {
	if _, known := usablePythons.Load(path); known {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, maxProbeTime)
	defer cancel()
	probe := exec.CommandContext(ctx, path, "-S", "-c", pythonProbe)
	probe.WaitDelay = time.Second
	output, err := probe.CombinedOutput()
	if err == nil && bytes.Contains(output, []byte("usable")) {
		usablePythons.Store(path, true)
		return nil
	}
	if said, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n"); said != "" {
		return errors.New(textio.Printable(clip(strings.TrimSpace(said))))
	}
	return cmp.Or(err, errors.New("it does not run Python code"))
}
