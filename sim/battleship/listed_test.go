package battleship_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
)

func listedSettings() battleship.Settings {
	tug := func(col, row int) []battleship.Placement {
		return []battleship.Placement{{Start: battleship.At(col, row), Size: 2}}
	}
	return battleship.Settings{
		Rules:  battleship.Rules{Width: 4, Height: 4, Fleet: []battleship.Ship{{Name: "tug", Size: 2}}},
		Fleets: [][]battleship.Placement{tug(0, 0), tug(2, 3), tug(1, 1)},
	}
}

func TestListedFleetsComeInTurnAndStayHidden(t *testing.T) {
	settings := listedSettings()
	game, err := battleship.New(settings)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.HasSuffix(game.Variant, "3 listed fleets") {
		t.Errorf("the variant is %q", game.Variant)
	}
	density := battleship.NewEntrant("density", func() battleship.Shooter { return battleship.Density(settings.Rules) }, nil)
	fast, engine := sim.NewOutcomes(7, 1), game.NewEngine().(*battleship.Engine)
	game.Shortcut([]sim.Bot[battleship.Observation, battleship.Action]{density.New()})(9, 4, fast)
	for i := range fast {
		engine.Reset(9, uint64(4+i))
		if got, want := engine.Target(0).Fleet(), settings.Fleets[(4+i)%3]; !slices.Equal(got, want) {
			t.Errorf("game %d hides %v, not %v", 4+i, got, want)
		}
		var obs battleship.Observation
		if engine.Observe(0, &obs); obs.Settings.Fleets != nil {
			t.Fatal("an observation shows the fleets")
		}
		shooter, shots := battleship.Density(settings.Rules), 0
		for shooter.Reset(nil); engine.Target(0).Afloat() > 0; shots++ {
			shooter.Learn(engine.Target(0).Fire(shooter.Aim()))
		}
		if fast[i].Length != shots {
			t.Errorf("game %d takes %d shots by the shortcut, and %d by steps", 4+i, fast[i].Length, shots)
		}
	}
}

func TestListedFleetsAreChecked(t *testing.T) {
	duel, illegal := listedSettings(), listedSettings()
	duel.Duel, illegal.Fleets[1][0].Size = true, 3
	for want, settings := range map[string]battleship.Settings{"for solo games": duel, "fleet 2: ship": illegal} {
		if _, err := battleship.New(settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
