package main

import (
	"testing"

	"github.com/playout/playout/internal/testkit/toygame"
	"github.com/playout/playout/sim/doom"
	"github.com/playout/playout/sim/wumpus"
)

// Each experiment's last size is enough to trust, and must never be flagged.
func TestIntervalsCoverOrAreFlagged(t *testing.T) {
	// The floor is 93% less one standard error, since each cell is the worst of several figures.
	const trials, floor = 500, 0.92
	for _, e := range []experiment{
		{"rare wins", run, coin(0.005), 20_000, deals(10, 35, 110, 1000)},
		{"split points", run, wumpusTable(wumpus.PVP, 3, 3), 3000, deals(30, 1000)},
		{"a role in a pool", run, rareRole(1), 20_000, []size{{deals: 500, pool: 100}, {deals: 2000, pool: 1000}}},
		{"long games", run, doomArena(doom.DeadlyCorridor, "random"), 10_000, deals(30, 100, 20_000)},
		{"rare timeouts", run, doomArena(doom.PredictPosition, "lead"), 3000, deals(30, 60, 3000)},
		{"a crowded table", tournament, wumpusTable(wumpus.PVP, 10, 10), 1000, deals(60, 300)},
		{"a rare role", tournament, rareRole(2), 20_000, deals(100, 600)},
		{"ratings in tiers", tournament, upsets(0, 30, 800, 1600), 20_000, deals(30, 100)},
		{"early stops", compare, toygame.Duel(8, 0), 200_000, []size{{}}},
	} {
		rows := e.measure(trials)
		for i, c := range rows {
			for kind, share := range c.coveredOrFlagged {
				if share < floor {
					t.Errorf("%s, %v deals: the %s is covered or flagged in %.1f%% of trials", e.title, e.sizes[i], kind, 100*share)
				}
			}
		}
		if last := len(rows) - 1; rows[last].flagged > 0 {
			t.Errorf("%s, %v deals: %.1f%% of trials are flagged", e.title, e.sizes[last], 100*rows[last].flagged)
		}
	}
}
