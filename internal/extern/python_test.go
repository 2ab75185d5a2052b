package extern_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

// template starts a bot. The body of its action method follows, from line 9.
const template = `import random
from random import choice, gauss, getrandbits, random as uniform
class Bot:
    def __init__(self, mode, room, env):
        self.mode, self.room, self.env, self.own = mode, room, env, random.Random()
    def participate(self):
        return self.mode != "CM"
    def action(self):
`

const walk = "        return False, choice(self.env.legal_moves(self))\n"

func pythonBot(t *testing.T, source string) string {
	t.Helper()
	testenv.Program(t, "python3")
	// The name of a standard module must do no harm.
	file := filepath.Join(t.TempDir(), "random.py")
	if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func runGames(t *testing.T, arena sim.Arena, games uint64, workers int) *sim.Result {
	t.Helper()
	result, err := sim.Run(t.Context(), sim.Job{Arena: arena, Seed: 1, Games: games}, workers)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestPythonRandomnessBelongsToTheGame(t *testing.T) {
	file := pythonBot(t, template+`        print("thinking", end="")
        exits = self.env.legal_moves(self)
        random.seed()
        random.setstate(random.getstate())
        random.shuffle(exits)
        salt = int(99 * (uniform() + gauss(0, 1) + self.own.random() + self.common.random())) + getrandbits(5) + hash("text")
        return False, exits[salt % len(exits)]
    common = random.Random()
`)
	t.Chdir(filepath.Dir(file))
	arena := solo(t, time.Minute, "random.py")
	one, three := runGames(t, arena, 300, 1), runGames(t, arena, 300, 3)
	if one.Digest != three.Digest || one.Seats[0].Faults != 0 {
		t.Fatalf("digests %v and %v, with faults %v", one.Digest, three.Digest, one.Seats[0].FaultKinds)
	}
	for _, ending := range one.Endings {
		replay, err := arena.Replay(t.Context(), 1, ending.Example, []int{0})
		if err != nil || replay.Ending != ending.Name || replay.Steps[0].Turns[0].Printed != "thinking" {
			t.Errorf("game %d ended in %s, but its replay is %+v (%v)", ending.Example, ending.Name, replay, err)
		}
	}
}

func TestAPythonBotScoresAsItsGoTwinDoes(t *testing.T) {
	testenv.Program(t, "python3")
	python := solo(t, time.Minute, filepath.Join(testenv.Root(t), "examples", "bots", "cautious.py"))
	settings := wumpus.Standard(wumpus.SP, 1)
	settings.RoundCap = 30
	game, _ := wumpus.New(settings)
	twin, _ := sim.NewArena(game, wumpus.Cautious())
	got, want := runGames(t, python, 3000, 1), runGames(t, twin, 100_000, 1)
	if math.Abs(got.Seats[0].MeanScore-want.Seats[0].MeanScore) > 0.03 || math.Abs(got.MeanLength-want.MeanLength) > 0.8 {
		t.Errorf("scores %.3f in %.1f rounds, want %.3f in %.1f",
			got.Seats[0].MeanScore, got.MeanLength, want.Seats[0].MeanScore, want.MeanLength)
	}
}

func TestPythonFaults(t *testing.T) {
	for _, c := range []struct{ code, kind, detail string }{
		{"1 / 0", sim.FaultException, "random.py\", line 9, in action"},
		{"raise SystemExit(2)", sim.FaultException, "SystemExit: 2"},
		{"input()", sim.FaultException, "EOFError"},
		{"return None", sim.FaultGarbage, "action returned None"},
		{"return 3, True", sim.FaultGarbage, "action returned (3, True)"},
		{"__import__('os')._exit(9)", sim.FaultCrash, "exit status 9"},
		{"__import__('time').sleep(60)", sim.FaultTimeout, "no answer within"},
		{"print('x' * 2_000_000)", sim.FaultFlood, "1 MiB"},
	} {
		t.Run(c.code, func(t *testing.T) {
			t.Parallel()
			arena := solo(t, 2*time.Second, pythonBot(t, template+"        "+c.code+"\n"+walk))
			fault := outcomes(t, arena, 1)[0].Seats[0].Fault
			if fault == nil || fault.Kind != c.kind || !strings.Contains(fault.Detail, c.detail) {
				t.Errorf("got %+v, want %s with %q", fault, c.kind, c.detail)
			}
		})
	}
}

func TestAReplayedCrashShowsOnlyTheBotsOwnFrames(t *testing.T) {
	arena := solo(t, time.Minute, pythonBot(t, template+"        import faulthandler, os; faulthandler.dump_traceback(); os._exit(1)\n"))
	replay, err := arena.Replay(t.Context(), 1, 0, []int{0})
	if err != nil {
		t.Fatal(err)
	}
	if printed := replay.Steps[0].Turns[0].Printed; !strings.Contains(printed, "line 9 in action") || strings.Contains(printed, "<playout_") {
		t.Error(printed)
	}
}

func TestIllegalActionsFromPythonAreNoFaults(t *testing.T) {
	arena := solo(t, time.Minute, pythonBot(t, template+"        return choice([(False, 77), [0, -1], (True, 10**30), ([], self.room)])\n"))
	if result := runGames(t, arena, 20, 1); result.Seats[0].Faults != 0 || result.MeanLength != 30 {
		t.Errorf("faults %v in %v rounds", result.Seats[0].FaultKinds, result.MeanLength)
	}
}

func TestAPythonBotThatCannotStartSaysWhy(t *testing.T) {
	good := template + walk
	for want, source := range map[string]string{
		"line 9":                       template + "        return (\n",
		"No module named 'nowhere'":    "import nowhere\n",
		"no class with a method named": "x = 1\n",
		"(Bot, Other): keep one bot":   good + "class Other:\n    action = print\n",
		"line 4: Bot.__init__ has no self parameter: write def __init__(self, mode, room, env)": strings.Replace(good, "__init__(self, ", "__init__(", 1),
		"line 6: Bot.participate has no self parameter":                                         strings.Replace(good, "participate(self)", "participate()", 1),
		"line 8: Bot.action has no self parameter":                                              strings.Replace(good, "action(self)", "action()", 1),
	} {
		if _, err := openArena(t, wumpus.SP, time.Minute, pythonBot(t, source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAmongUsNeedsAYesToBothRoles(t *testing.T) {
	for _, source := range []string{template, strings.NewReplacer("participate(self)", "participate(self, mode)", "return self.mode", "return mode").Replace(template)} {
		file := pythonBot(t, source+walk)
		if _, err := openArena(t, wumpus.AU, time.Minute, file, file, file); !errors.Is(err, sim.ErrDeclined) || !strings.Contains(err.Error(), "mode CM") {
			t.Errorf("got %v", err)
		}
	}
}

func TestTryFindsStateThatGamesShare(t *testing.T) {
	counted := strings.Replace(template, "        self.mode, self", "        Bot.n = 0\n        self.mode, self", 1) +
		"        Bot.n += 1\n        return False, self.env.legal_moves(self)[Bot.n % 3]\n"
	for source, sound := range map[string]bool{counted: true, counted + "    batch = True\n": false} {
		trial, err := extern.Try(t.Context(), solo(t, time.Minute, pythonBot(t, source)), 1, 40, time.Minute)
		if err != nil || trial.Sound() != sound || trial.Result.Seats[0].Faults != 0 {
			t.Errorf("got %+v (%v), want sound to be %v for\n%s", trial, err, sound, source)
		}
	}
}

func inBatches(t *testing.T, file string) bool {
	t.Helper()
	settings := wumpus.Standard(wumpus.SP, 1)
	game, _ := wumpus.New(settings)
	bot, err := open(t, game, file, extern.Options{Settings: settings, MoveTimeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return bot.Remote.Batch
}

func TestGamesThatShareStateArePlayedOneAtATime(t *testing.T) {
	const harmless = `from enum import Enum
from typing import NamedTuple
import dataclasses
steps = [1, 2]
for step in range(3): steps.append(step)
class Move(NamedTuple):
    action: int
class Mood(Enum):
    CALM = 1
@dataclasses.dataclass
class Node:
    action: int = 0
STAY, FIRST = Move(0), Mood.CALM`
	for _, c := range []struct {
		inAction, after string
		batch           bool
	}{
		{"self.seen = steps[:]; self.seen.append(1); random.seed(1); random.shuffle(self.seen)", harmless, true},
		{"global n; n = 0", "", false},
		{"type(self).n = 0", "", false},
		{"self.seen = SEEN", "SEEN = set()", false},
		{"self.GRID[0][0] = 1", "    GRID = [[0]]", false},
		{"random.shuffle(ORDER)", "ORDER = [1, 2]", false},
		{"ORDER.reverse()", "ORDER = [1, 2]", false},
		{"CHART.reset()", "class Chart: pass\nCHART = Chart()", false},
		{"neighbour.count()", "import neighbour", false},
		{"pass", "    batch = False", false},
	} {
		t.Run(c.inAction, func(t *testing.T) {
			t.Parallel()
			file := pythonBot(t, template+"        "+c.inAction+"\n"+walk+c.after+"\n")
			if err := os.WriteFile(filepath.Join(filepath.Dir(file), "neighbour.py"), []byte("def count(): global n; n = 1"), 0o600); err != nil {
				t.Fatal(err)
			}
			if got := inBatches(t, file); got != c.batch {
				t.Errorf("batch is %v", got)
			}
		})
	}
}

func TestAnExceptionSpoilsNoOtherGame(t *testing.T) {
	faulted := func(damage, check string) (games []int) {
		source := template + "        " + check + "\n        if self.room == 7 and self.env.pits(self): " + damage + "; 1 / 0\n" + walk + "whole = True\n"
		for game, out := range outcomes(t, solo(t, time.Minute, pythonBot(t, source)), 60) {
			if out.Seats[0].Fault != nil {
				games = append(games, game)
			}
		}
		return games
	}
	want := faulted("pass", "pass")
	for damage, check := range map[string]string{"whole = False": "global whole; assert whole", "sys.stdout.close()": "import sys; print()"} {
		if got := faulted(damage, check); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("after %s games %v fault, want %v", damage, got, want)
		}
	}
}

func TestPrintsThroughAStreamOfTheBotsOwnAreShown(t *testing.T) {
	source := template + "        print('hello')\n" + walk + "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\n"
	replay, err := solo(t, time.Minute, pythonBot(t, source)).Replay(t.Context(), 1, 0, []int{0})
	if err != nil || strings.TrimSpace(replay.Steps[0].Turns[0].Printed) != "hello" {
		t.Errorf("got %+v (%v)", replay, err)
	}
}

func TestAnEditedFileIsNotRestarted(t *testing.T) {
	file := pythonBot(t, template+walk)
	arena := solo(t, time.Minute, file)
	if err := os.WriteFile(file, []byte(template+"        return False, 0\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := sim.Run(t.Context(), sim.Job{Arena: arena, Games: 1}, 1); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("got %v", err)
	}
}
