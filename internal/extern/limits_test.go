package extern_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/extern/confine"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

// limitedBot stays where it is for five turns. Its constructor and its turn each run one line.
func limitedBot(t *testing.T, constructor, turn string) string {
	return pythonBot(t, fmt.Sprintf(`import os, time
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
class Bot:
    def __init__(self, mode, room, env):
        %s
    def action(self):
        %s
        return False, None
`, constructor, turn))
}

func limitedArena(t *testing.T, name string, options extern.Options) (sim.Arena, error) {
	t.Helper()
	settings := wumpus.Standard(wumpus.SP, 1)
	settings.RoundCap = 5
	game, err := wumpus.New(settings)
	if err != nil {
		t.Fatal(err)
	}
	options.Settings = settings
	entrant, err := open(t, game, name, options)
	if err != nil {
		return nil, err
	}
	return sim.NewArena(game, entrant)
}

// faultOf plays some games, and returns the kind and the detail of the first fault.
func faultOf(t *testing.T, name string, games int, options extern.Options) string {
	t.Helper()
	arena, err := limitedArena(t, name, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, out := range outcomes(t, arena, games) {
		if fault := out.Seats[0].Fault; fault != nil {
			return fault.Kind + ": " + fault.Detail
		}
	}
	return ""
}

func checkFault(t *testing.T, got, want string) {
	t.Helper()
	if !strings.HasPrefix(got, want) || want == "" && got != "" {
		t.Errorf("the fault is %q, not %q", got, want)
	}
}

func TestEachLimitHasItsOwnClock(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells what a running process uses")
	}
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		constructor, turn string
		move              time.Duration
		limits            extern.Limits
		games             int
		want              string
	}{
		"slow constructor": {"time.sleep(0.3)", "pass", 100 * ms, extern.Limits{}, 3, ""},
		"stuck constructor": {
			"time.sleep(99)", "pass", time.Hour, extern.Limits{SetupTimeout: 50 * ms}, 1, "timeout: its constructor did not return within 50ms",
		},
		"stuck first turn":    {"pass", "time.sleep(99)", 50 * ms, extern.Limits{SetupTimeout: time.Hour}, 1, "timeout: it gave no answer within 50ms"},
		"short naps":          {"pass", "while True: time.sleep(0.001)", 50 * ms, extern.Limits{}, 1, "timeout: it gave no answer"},
		"endless turn":        {"pass", "burn(99)", 50 * ms, extern.Limits{}, 1, "timeout: it gave no answer"},
		"within the bank":     {"pass", "burn(0.002)", time.Hour, extern.Limits{GameTime: 50 * ms}, 20, ""},
		"bank used up":        {"pass", "burn(0.02)", time.Hour, extern.Limits{GameTime: 50 * ms}, 1, "timeout: it used more than its 50ms of CPU"},
		"bank gone in a turn": {"pass", "burn(99)", time.Hour, extern.Limits{GameTime: 50 * ms}, 1, "timeout: it used more than its 50ms of CPU"},
		"peak of memory":      {"pass", "b'x' * (60 << 20)", time.Hour, extern.Limits{Memory: 48 << 20}, 1, "memory: it took more than its 48MiB"},
		"refused memory":      {"pass", "b'x' * (3 << 30)", time.Hour, extern.Limits{Memory: 48 << 20}, 1, "memory: it took more than its 48MiB"},
		"memory of each game": {"self.table = b'x' * (12 << 20)", "pass", time.Hour, extern.Limits{Memory: 64 << 20}, 12, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkFault(t, faultOf(t, limitedBot(t, c.constructor, c.turn), c.games, extern.Options{MoveTimeout: c.move, Limits: c.limits}), c.want)
		})
	}
}

func confined(t *testing.T) extern.Options {
	t.Helper()
	if err := confine.Check(); err != nil && runtime.GOOS == "linux" {
		testenv.Missing(t, "Landlock and seccomp")
	} else if err != nil {
		t.Skip(err)
	}
	return extern.Options{MoveTimeout: time.Minute, Limits: extern.Limits{Confine: true}}
}

func TestAConfinedPythonBot(t *testing.T) {
	options, private := confined(t), filepath.Join(t.TempDir(), "private")
	if err := os.WriteFile(private, []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOST_SECRET", "7")
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	for turn, want := range map[string]string{
		"import tempfile, threading; tempfile.mkstemp(); threading.Thread().start()": "",
		fmt.Sprintf("open(%q)", private):                                             "exception: Traceback",
		"os.environ['HOST_SECRET']":                                                  "exception: Traceback",
		"os.fork() or os._exit(0)":                                                   "exception: Traceback",
		"for name in 'ab': open(os.path.expanduser('~/' + name), 'w').truncate(200 << 20); time.sleep(0.01)": "flood: its temporary folder",
	} {
		checkFault(t, faultOf(t, limitedBot(t, "pass", turn), 1, options), want)
	}
	if left, _ := filepath.Glob(filepath.Join(temp, "playout-bot-*")); left != nil {
		t.Errorf("it left %q", left)
	}
	declares := pythonBot(t, template+walk+fmt.Sprintf("    data_files = [%q]\n", private))
	if _, err := limitedArena(t, declares, options); err == nil || !strings.Contains(err.Error(), "is not its own") {
		t.Errorf("a bot that declares another's file: %v", err)
	}
}

func TestAConfinedBotImportsNumpy(t *testing.T) {
	testenv.Python(t, "numpy")
	checkFault(t, faultOf(t, limitedBot(t, "import numpy", "import numpy; numpy.ones((99, 99)) @ numpy.ones(99)"), 1, confined(t)), "")
}

func TestAConfinedCommand(t *testing.T) {
	options := confined(t)
	checkFault(t, faultOf(t, testBot("sound"), 2, options), "")
	// Its children are orphans, and still count as its own.
	script := filepath.Join(t.TempDir(), "crowd")
	text := "#!/bin/sh\nread line; echo '{\"protocol\":1}'; read line || exit\n(for i in $(seq 140); do sleep 99 & done); sleep 99\n"
	if err := os.WriteFile(script, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	checkFault(t, faultOf(t, "exec:"+script, 1, options), "flood: it had more than 128 threads and processes")
}
