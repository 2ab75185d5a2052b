package fuzz

import (
	"math"
	"strings"
	"testing"

	"github.com/playout/playout/sim/doom"
)

func TestPlantedDoomBugsAreCaught(t *testing.T) {
	for _, bug := range []string{
		"a goal takes no extra tic",
		"a slide keeps its velocity",
		"medkits are taken at full health",
		"shots are silent",
		"a held pistol is exact",
		"monsters never fight each other",
	} {
		t.Run(bug, func(t *testing.T) {
			failure := mustCatch(t, doomEngine(bug).WithTrials(2000))
			if sound := doomEngine("").Replay(failure.Case); sound != nil {
				t.Fatalf("the case fails without the bug too: %v", sound)
			}
		})
	}
}

func TestBrokenDoomInvariantsAreCaught(t *testing.T) {
	player := func(x, y float64) doom.Thing {
		return doom.Thing{Kind: doom.Player, X: x, Y: y, Radius: 16, Health: 100}
	}
	for cause, state := range map[string]doom.State{
		"inside the wall": {Player: player(0, 17)},
		"outside the map": {Player: player(400, 80)},
		"not finite":      {Player: player(math.NaN(), 0)},
		"overlaps":        {Player: player(0, 0), Things: []doom.Thing{player(31, 0)}},
	} {
		if err := checkDoomSpace(&state, doom.DeadlyCorridor.Lines()); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	settings, before := doom.Defaults(doom.Basic, doom.Current), doomAccounts{ammo: 50}
	for _, after := range []doomAccounts{{ammo: 49, total: -1}, {ammo: 50, total: -6}, {ammo: 50, kills: 1, total: -1}} {
		if before.check(after, after.total, &settings) == nil {
			t.Errorf("the accounts %+v were accepted", after)
		}
	}
}
