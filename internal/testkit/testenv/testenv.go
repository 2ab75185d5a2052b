// Package testenv finds what some tests need beyond Go. Where it is missing the test skips with a notice, or fails
// if PLAYOUT_NO_SKIP is set, as it is in CI.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Missing ends a test that cannot run without the thing named.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("PLAYOUT_NO_SKIP") != "" {
		tb.Fatalf("needs %s, and PLAYOUT_NO_SKIP is set", what)
	}
	if path := os.Getenv("PLAYOUT_SKIP_LOG"); path != "" {
		// go test hides the skips of a passing package, so make test prints this file.
		if log, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			_, _ = log.WriteString("skipped " + tb.Name() + ": needs " + what + "\n")
			_ = log.Close()
		}
	}
	tb.Skipf("skipped: needs %s", what)
}

// Root returns the top folder of the checkout.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	tb.Fatalf("no go.mod above the working directory (%v)", err)
	return ""
}

// Shared returns the path of a file of reference data, given with slashes below ../shared.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(Root(tb), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(tb, "../shared/"+name)
	}
	return path
}

// ReadShared returns the content of a file of reference data.
func ReadShared(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(Shared(tb, name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// Program returns the path of a program on PATH.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, name)
	}
	return path
}

// Python skips a test unless python3 has those modules.
func Python(tb testing.TB, modules ...string) {
	tb.Helper()
	// Finding a module takes milliseconds, where importing one can take seconds.
	const find = "import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))"
	if exec.Command("python3", append([]string{"-c", find}, modules...)...).Run() != nil {
		Missing(tb, "python3 with "+strings.Join(modules, " and "))
	}
}
