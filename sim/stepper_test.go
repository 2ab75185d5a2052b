package sim_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

func TestAPanicInAShortcutEndsTheRun(t *testing.T) {
	for want, bot := range map[string]wumpus.Entrant{
		"the shortcut failed on games 0 to ":       wumpus.Random(),
		"bot watcher in seat 0 panicked in game 0": watching(func(*wumpus.Observation) { panic("in the bot") }),
	} {
		game, _ := wumpus.New(wumpus.Standard(wumpus.SP, 1))
		game.Shortcut = func([]wumpus.Bot) sim.Shortcut {
			return func(uint64, uint64, []sim.Outcome) { panic("in the shortcut") }
		}
		arena, _ := sim.NewArena(game, bot)
		_, err := sim.Run(t.Context(), sim.Job{Arena: arena, Games: 100}, 1)
		if failure, ok := errors.AsType[*sim.PanicError](err); !ok || !strings.Contains(err.Error(), want) ||
			!strings.Contains(failure.Where, "stepper_test.go:") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
