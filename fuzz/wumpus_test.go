package fuzz

import "testing"

func TestPlantedWumpusBugsAreCaught(t *testing.T) {
	for _, bug := range []string{
		"others are sensed one tunnel away",
		"a pit comes before the Wumpus",
		"crewmates hurt crewmates",
		"deathmatch starts a round early",
		"a forfeit can score",
	} {
		t.Run(bug, func(t *testing.T) {
			failure := mustCatch(t, wumpusEngine(bug).WithTrials(5000))
			if sound := wumpusEngine("").Replay(failure.Case); sound != nil {
				t.Fatalf("the case fails without the bug too: %v", sound)
			}
		})
	}
}
