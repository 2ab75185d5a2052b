package fuzz

import "testing"

func TestPlantedBattleshipBugsAreCaught(t *testing.T) {
	for bug, suite := range map[string]func(bug string) Suite{
		"a repeated shot counts":            battleshipEngine,
		"a bonus lasts":                     battleshipEngine,
		"seat 0 always starts":              battleshipEngine,
		"only the clashing ship is redrawn": battleshipEngine,
		"a sink earns no shot":              battleshipEngine,
		"sunk ships fire too":               battleshipEngine,
		"the name of a hit tells nothing":   battleshipOdds,
		"corners may touch":                 battleshipOdds,
		"later hits count toward a sink":    battleshipOdds,
	} {
		t.Run(bug, func(t *testing.T) {
			failure := mustCatch(t, suite(bug))
			if sound := suite("").Replay(failure.Case); sound != nil {
				t.Fatalf("the case fails without the bug too: %v", sound)
			}
		})
	}
}
