package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim"
)

// Each bot counts a half in each turn, and notes its turns after the second.
func TestEveryKindOfBotCounts(t *testing.T) {
	t.Setenv("PLAYOUT_CACHE", t.TempDir())
	for _, c := range []struct{ tool, game, file, source string }{
		{"numpy", "wumpus", "arrays.py", `
class Bot:
    def actions(self, obs, games):
        games.count("half", 0.5)
        games.count("late", games.turn >= 2)
        return {"room": obs.legal_moves[:, 0]}`},
		{"python3", "warrior", "player.py", `
from playout import count
class Player:
    turns = 0
    def play_turn(self, warrior):
        count("half", 0.5)
        count("late", self.turns >= 2)
        self.turns += 1
        warrior.walk()`},
		{"ruby", "warrior", "player.rb", `
class Player
  def play_turn(warrior)
    Playout.count('half', 0.5)
    Playout.count(:late) if (@turns = @turns.to_i + 1) > 2
    warrior.walk!
  end
end`},
		// It traps in some games, which are then played again and must count once.
		{"clang", "wumpus", "bot.c", `
#include "playout.h"
static int turns;
Action act(const Observation *obs) {
    count_by("half", 0.5);
    count_by("late", turns++ >= 2);
    if (turns == 4 && obs->room % 2) __builtin_trap();
    return (Action){.room = obs->legal_moves[0]};
}`},
	} {
		t.Run(c.file, func(t *testing.T) {
			if c.tool == "numpy" {
				testenv.Python(t, "numpy")
			} else {
				testenv.Program(t, c.tool)
			}
			file := filepath.Join(t.TempDir(), c.file)
			noError(t, os.WriteFile(file, []byte(c.source), 0o600))
			game, err := builtin.Games().Find(c.game)
			noError(t, err)
			spec, err := game.Spec(t.Context(), nil, file)
			noError(t, err)
			arena, err := game.Open(t.Context(), spec)
			noError(t, err)
			if !arena.Roster()[0].Counts {
				t.Error("it does not say that it counts")
			}
			checkCounts(t, arena)
		})
	}
}

func checkCounts(t *testing.T, arena sim.Arena) {
	player, err := arena.NewPlayer()
	noError(t, err)
	defer player.Close()
	out := sim.NewOutcomes(30, 1)
	noError(t, player.Play(t.Context(), 1, 0, []int{0}, out))
	for game, outcome := range out {
		seat, turns := outcome.Seats[0], float64(outcome.Length)
		if seat.Fault != nil {
			turns = 4
		}
		half, _ := seat.Counts.Of("half")
		if late, _ := seat.Counts.Of("late"); half != turns/2 || late != max(turns-2, 0) {
			t.Fatalf("game %d has %v turns, the fault %v and the counts %v", game, turns, seat.Fault, seat.Counts)
		}
	}
	replay, err := arena.Replay(t.Context(), 1, 29, []int{0})
	noError(t, err)
	if got, want := replay.Seats[0].Counts.String(), out[29].Seats[0].Counts.String(); got != want || !strings.HasPrefix(replay.Steps[0].Turns[0].Counts.String(), "half: 0.5") {
		t.Errorf("the replay counts %q, and the run %q", got, want)
	}
}
