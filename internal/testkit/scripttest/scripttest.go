// Package scripttest runs the playout command through the scripts of a package's testdata/script.
package scripttest

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/playout/playout"
	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/internal/testkit/testenv"
)

// Main is the TestMain of a package that has scripts. It puts playout on PATH.
func Main(m *testing.M) {
	testscript.Main(m, map[string]func(){"playout": func() { os.Exit(playout.App{Name: "playout", Games: builtin.Catalog()}.Main()) }})
}

// Run runs the scripts. They have $ROOT (the checkout), $SHARED, and two commands besides testscript's own:
//
//	status N PROGRAM ARG...   runs a program and wants exit status N
//	need WHAT...              skips without a program on PATH, python3:MODULE or shared/FILE
func Run(t *testing.T) {
	root := testenv.Root(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Setenv("SHARED", root+"/../shared")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Values["t"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus, "need": need},
	})
}

func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func need(ts *testscript.TestScript, _ bool, args []string) {
	t := ts.Value("t").(testing.TB)
	for _, what := range args {
		if file, ok := strings.CutPrefix(what, "shared/"); ok {
			testenv.Shared(t, file)
		} else if module, ok := strings.CutPrefix(what, "python3:"); ok {
			testenv.Python(t, module)
		} else {
			testenv.Program(t, what)
		}
	}
}
