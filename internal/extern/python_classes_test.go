package extern_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAnyFormOfClassPlaysTheSameGames(t *testing.T) {
	const body = `
    def __init__(self, mode, room, env):
        object.__setattr__(self, "env", env)
    def action(self):
        return False, random.choice(self.env.legal_moves(self))
`
	want := runGames(t, solo(t, time.Minute, pythonBot(t, "import random\nclass Bot:"+body)), 40, 1)
	for _, head := range []string{
		"class Bot:\n    __slots__ = ('env',)",
		"class Bot:\n    room = property(lambda self: 0)",
		"import dataclasses\n@dataclasses.dataclass(frozen=True, init=False)\nclass Bot:",
		"class Base:\n    def __getattribute__(self, name):\n        object.__getattribute__(self, 'room')()\n" +
			"        return object.__getattribute__(self, name)\nclass Bot(Base):\n    def room(self): pass",
	} {
		if got := runGames(t, solo(t, time.Minute, pythonBot(t, "import random\n"+head+body)), 40, 1); got.Digest != want.Digest {
			t.Errorf("%s\nplays other games, with the faults %v", head, got.Seats[0].FaultKinds)
		}
	}
	broken := "import random\nclass Bot:\n    room = property(None, lambda self, room: self.missing)" + body
	if fault := outcomes(t, solo(t, time.Minute, pythonBot(t, broken)), 1)[0].Seats[0].Fault; fault == nil || !strings.Contains(fault.Detail, "missing") {
		t.Errorf("a setter that fails gives %+v", fault)
	}
}

func TestATurnThatNamesNoRoomWaits(t *testing.T) {
	arena := solo(t, time.Minute, pythonBot(t, template+"        return choice([(False, None), [True, None], (None, None)])\n"))
	if result := runGames(t, arena, 20, 1); result.Seats[0].Faults != 0 || result.MeanLength != 30 {
		t.Errorf("faults %v in %v rounds", result.Seats[0].FaultKinds, result.MeanLength)
	}
}

func TestAHelperHidesAStandardModuleAndARivalDoesNot(t *testing.T) {
	file := pythonBot(t, "import code as c, heapq\nheapq.heapify([])\n"+template+"        return False, c.last(self.env.legal_moves(self))\n")
	hashes := map[string]bool{}
	for _, index := range []string{"-1", "0"} {
		for name, source := range map[string]string{
			"code.py": "def last(rooms): return rooms[" + index + "]", "heapq.py": "class Rival:\n    def action(self): pass",
		} {
			if err := os.WriteFile(filepath.Join(filepath.Dir(file), name), []byte(source), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		arena := solo(t, time.Minute, file)
		if faults := runGames(t, arena, 3, 1).Seats[0].FaultKinds; len(faults) > 0 {
			t.Error(faults)
		}
		hashes[arena.Roster()[0].Hash] = true
	}
	if len(hashes) != 2 {
		t.Error("the helper is not in the bot's hash")
	}
}
