package fuzz

import "testing"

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
