package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim"
)

func openPython(t *testing.T, game *registry.Game, source []byte, flags []string, others ...string) sim.Arena {
	t.Helper()
	file := filepath.Join(t.TempDir(), "mybot.py")
	noError(t, os.WriteFile(file, source, 0o600))
	spec, err := game.Spec(t.Context(), flags, append([]string{file}, others...)...)
	noError(t, err)
	arena, err := game.Open(t.Context(), spec)
	noError(t, err)
	return arena
}

func TestEveryNumpyStarterIsSound(t *testing.T) {
	testenv.Python(t, "numpy")
	for _, game := range builtin.Games().Playable() {
		t.Run(game.Name, func(t *testing.T) {
			source, err := game.NumpyStarter(t.Context())
			noError(t, err)
			trial, err := extern.Try(t.Context(), openPython(t, game, source, nil), 1, 5, time.Second)
			noError(t, err)
			if !trial.Sound() || trial.Illegal != nil {
				t.Errorf("faults %v, illegal actions %v", trial.Result.Seats[0].FaultKinds, trial.Illegal)
			}
		})
	}
}

// Each of these prints what it was shown, in the terms of the protocol's JSON.
var echoes = map[string]string{
	"warrior": `
    def play_turn(self, warrior):
        print(json.dumps(warrior.observation))
        warrior.walk(random.choice(["forward", "forward", "left"]))`,
	"doom": `
    def action(self, obs):
        plain = lambda item: base64.b64encode(item).decode() if isinstance(item, bytes) else vars(item)
        print(json.dumps({key: value for key, value in vars(obs).items() if value is not None}, default=plain))
        return random.choice(obs.buttons)`,
	"battleship": `
    def action(self, obs):
        told = lambda shot: shot.result + (f":{shot.ship or shot.size}" if shot.size else "")
        lists = {key: [{"cell": shot.name, "result": told(shot)} for shot in getattr(obs, key)] for key in ("shots", "incoming")}
        print(json.dumps({**lists, "own_fleet": obs.own_fleet, "shots_left": obs.shots_left}))
        return divmod(len(obs.shots + obs.pending) - 1, 11)`,
}

func TestAClassSeesInRecordsWhatTheJSONHolds(t *testing.T) {
	testenv.Program(t, "python3")
	for _, c := range []struct {
		game, flags, attribute string
		others                 []string
	}{
		{"warrior", "--tower intermediate --level 9", "full_view = True", nil},
		{"warrior", "--tower dark", "", nil},
		{"doom", "--scenario deadly_corridor", "full_view = True", nil},
		{"doom", "--scenario deadly_corridor --observe rays", "", nil},
		{"battleship", "--mode duel --announce size --salvo", "", []string{"hunt"}},
		{"battleship", "--mode duel --name-hits", "", []string{"hunt"}},
	} {
		t.Run(c.game+" "+c.flags, func(t *testing.T) {
			game, err := builtin.Games().Find(c.game)
			noError(t, err)
			source := "import base64, json, random\nclass Bot:\n    " + c.attribute + echoes[c.game]
			arena := openPython(t, game, []byte(source), strings.Fields(c.flags), c.others...)
			replay, err := arena.Replay(t.Context(), 1, 0, sim.InOrder(arena.Info().Seats))
			noError(t, err)
			compared := 0
			for _, step := range replay.Steps {
				var got, want map[string]any
				if turn := step.Turns[0]; turn.Printed != "" {
					noError(t, json.Unmarshal([]byte(turn.Printed), &got))
					noError(t, json.Unmarshal(turn.Observation, &want))
					compared++
				}
				for key := range want {
					if _, echoed := got[key]; (echoed || c.game != "battleship") && !reflect.DeepEqual(got[key], want[key]) {
						t.Fatalf("%s is %v, not %v", key, got[key], want[key])
					}
				}
			}
			if compared < 3 {
				t.Errorf("only %d turns were compared", compared)
			}
		})
	}
}
