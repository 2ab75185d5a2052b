package extern_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

// numpyTwin plays as the test bot does. Its %s is a further statement of the method, and then of the class.
const numpyTwin = `import numpy as np
class Bot:
    def actions(self, obs, games):
        room = obs.legal_moves[np.arange(len(games)), obs.room %% obs["legal_count"]]
        unlucky = (obs.room == 7) & obs.pits
        %s
        return {"room": room, "shoot": obs.wumpus & (obs.arrows > 0)}
    %s
`

func numpyBot(t *testing.T, inMethod, inClass string) string {
	t.Helper()
	testenv.Python(t, "numpy")
	return pythonBot(t, fmt.Sprintf(numpyTwin, inMethod, inClass))
}

func TestRecordsGiveTheGamesThatJSONDoes(t *testing.T) {
	want := runGames(t, solo(t, time.Minute, testBot("sound")), 300, 1).Digest
	for _, bot := range []string{
		numpyBot(t, "assert obs.legal_moves.shape[1] == 49", ""),
		"exec:python3 " + filepath.Join(testenv.Root(t), "examples", "bots", "binary.py"),
	} {
		if got := runGames(t, solo(t, time.Minute, bot), 300, 1); got.Digest != want {
			t.Errorf("%s plays other games, with the faults %v", bot, got.Seats[0].FaultKinds)
		}
	}
}

func TestANumpyBotDoesNotDependOnItsBatch(t *testing.T) {
	const draws = "room = obs.legal_moves[np.arange(len(games)), games.pick(games.random(3) < 0.5)]"
	one := runGames(t, solo(t, time.Minute, numpyBot(t, draws, "batch = 1")), 60, 1)
	many := runGames(t, solo(t, time.Minute, numpyBot(t, draws, "")), 60, 2)
	if one.Digest != many.Digest || one.Seats[0].Faults != 0 {
		t.Errorf("digests %v and %v, with faults %v", one.Digest, many.Digest, one.Seats[0].FaultKinds)
	}
}

func TestANumpyBotsFaultForfeitsOnlyItsGame(t *testing.T) {
	want := outcomes(t, solo(t, time.Minute, testBot("raises")), 100)
	for code, detail := range map[string]string{
		"assert not unlucky.any()":                       "AssertionError",
		"room = np.where(unlucky, 2**32, room.tolist())": "gave room the value 4294967296, which is no int32",
		"if unlucky.any(): return room":                  "it must return a dict of arrays for room, shoot",
	} {
		faults := 0
		for game, got := range outcomes(t, solo(t, time.Minute, numpyBot(t, code, "")), 100) {
			fault := got.Seats[0].Fault
			if (fault == nil) != (want[game].Seats[0].Fault == nil) || got.Length != want[game].Length ||
				fault != nil && !strings.Contains(fault.Detail, detail) {
				t.Errorf("%s: game %d has the fault %v after %d rounds", code, game, fault, got.Length)
			} else if fault != nil {
				faults++
			}
		}
		if faults == 0 {
			t.Errorf("%s: no faults", code)
		}
	}
}

func TestStrayOutputBeforeRecordsIsNamed(t *testing.T) {
	source, err := os.ReadFile(filepath.Join(testenv.Root(t), "examples", "bots", "binary.py"))
	if err != nil {
		t.Fatal(err)
	}
	file := pythonBot(t, strings.Replace(string(source), "replies.write(", "replies.write(b'thinking'); replies.write(", 1))
	fault := outcomes(t, solo(t, time.Minute, "exec:python3 -I "+file), 1)[0].Seats[0].Fault
	if fault == nil || fault.Kind != sim.FaultGarbage || !strings.Contains(fault.Detail, "thinking") {
		t.Errorf("got %+v", fault)
	}
}

func TestABotIsToldItsOutcomes(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	const counting = "        self.rounds = getattr(self, 'rounds', 0) + 1\n"
	told := func(code string) string {
		return pythonBot(t, template+counting+walk+"    def on_outcome(self, outcome):\n        "+code+"\n")
	}
	want := runGames(t, solo(t, time.Minute, told(fmt.Sprintf(
		"with open(%q, 'a') as log: print(outcome.ending, outcome.length == self.rounds, self.settings.round_cap, file=log)", log))), 60, 1)
	text, _ := os.ReadFile(log)
	for _, ending := range want.Endings {
		if got := strings.Count(string(text), ending.Name+" True 30\n"); uint64(got) != ending.Count {
			t.Errorf("it was told of %s %d times, not %d:\n%s", ending.Name, got, ending.Count, text)
		}
	}
	for _, code := range []string{"1 / 0", "outcome.length == 7 and __import__('os')._exit(1)"} {
		if got := runGames(t, solo(t, time.Minute, told(code)), 60, 1); got.Digest != want.Digest {
			t.Errorf("%s changes the games, with the faults %v", code, got.Seats[0].FaultKinds)
		}
	}
}

func TestTheNumpyStarterPlaysAViewThatNumbersNoActions(t *testing.T) {
	testenv.Python(t, "numpy")
	game, options := soloGame()
	view := *game.View(false)
	view.Discrete, game.View = nil, func(bool) *sim.View[wumpus.Observation, wumpus.Action] { return &view }
	source, err := extern.NumpyStarter(game)
	if err != nil {
		t.Fatal(err)
	}
	entrant, err := open(t, game, pythonBot(t, string(source)), options)
	if err != nil {
		t.Fatal(err)
	}
	arena, _ := sim.NewArena(game, entrant)
	if result := runGames(t, arena, 10, 1); result.Seats[0].Faults != 0 {
		t.Error(result.Seats[0].FaultKinds)
	}
	if _, err := open(t, game, numpyBot(t, "pass", "discrete = True"), options); err == nil || !strings.Contains(err.Error(), "does not offer") {
		t.Errorf("got %v", err)
	}
}
