package extern_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

func soloGame() (*wumpus.Game, extern.Options) {
	settings := wumpus.Standard(wumpus.SP, 1)
	settings.RoundCap = 30
	game, _ := wumpus.New(settings)
	return game, extern.Options{Settings: settings, MoveTimeout: time.Minute}
}

func mustOpen(t *testing.T, text string) wumpus.Entrant {
	t.Helper()
	game, options := soloGame()
	entrant, err := open(t, game, text, options)
	if err != nil {
		t.Fatal(err)
	}
	return entrant
}

const tunable = template + `        return False, int(Bot.risk * 10) + self.depth
    risk: float = 0
    depth, style, shy, best, _own, batch = 2, "a", False, float("inf"), 1, True
    param_ranges = {"risk": (0.1, 1, "log"), "style": ["a", "b"]}
`

func TestAClassDeclaresItsParameters(t *testing.T) {
	got := mustOpen(t, pythonBot(t, tunable)+"@risk=0.5").Params
	want := []sim.Param{
		{Name: "depth", Value: 2, Default: 2},
		{Name: "risk", Value: 0.5, Default: 0.0, Min: 0.1, Max: 1, Log: true},
		{Name: "shy", Value: false, Default: false},
		{Name: "style", Value: "a", Default: "a", Choices: []any{"a", "b"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestOneProcessServesSeveralValues(t *testing.T) {
	source := strings.Replace(tunable, "return False,", "Bot.turns += 1; return Bot.turns == 2,", 1) + "Bot.turns = 0\n"
	entrant := mustOpen(t, pythonBot(t, source)+"@risk=0.5")
	agent := entrant.Remote.NewAgent(false)
	defer agent.Close()
	for _, want := range []wumpus.Action{wumpus.Move(7), wumpus.Shoot(9)} {
		questions := []sim.Question[wumpus.Observation, wumpus.Action]{{First: true, Observation: &wumpus.Observation{Mode: wumpus.SP}}}
		if fault, err := agent.Answer(t.Context(), questions); fault != nil || err != nil || questions[0].Action != want {
			t.Fatalf("got %+v (%v, %v), want %v", questions[0], fault, err, want)
		}
		agent.(interface{ SetParams([]sim.Param) }).SetParams([]sim.Param{{Name: "depth", Value: 4}})
	}
}

func TestTheHashCoversNeighboursAndDataFiles(t *testing.T) {
	file := pythonBot(t, template+"        import late\n"+walk+"    weights = 'a.txt'\n    data_files = ['{weights}', 'tables']\n")
	write := func(name, text string) {
		path := filepath.Join(filepath.Dir(file), name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	game, options := soloGame()
	if _, err := open(t, game, file, options); err == nil || !strings.Contains(err.Error(), "cannot read a.txt") {
		t.Errorf("a missing file gives %v", err)
	}
	write("late.py", "from pack import deep\n")
	covered := []string{"pack/__init__.py", "pack/deep.py", "b.txt", "tables/x/t.bin"}
	for _, name := range covered {
		write(name, "")
	}
	before := mustOpen(t, file+"@weights=b.txt").Hash
	for i, name := range append(covered, "a.txt", "unused.py") {
		write(name, "# changed")
		after := mustOpen(t, file+"@weights=b.txt").Hash
		if changed := after != before; changed != (i < len(covered)) {
			t.Errorf("after a change to %s, the hash has changed: %v", name, changed)
		}
		before = after
	}
}
