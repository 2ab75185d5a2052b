package fuzz

import "testing"

func TestPlantedWarriorBugsAreCaught(t *testing.T) {
	for bug, dark := range map[string]bool{
		"bound units do not decide":   false,
		"archers shoot backward":      false,
		"blasts do not set bombs off": false,
		"stray shots hit nobody":      true,
		"the torch lasts six turns":   true,
	} {
		t.Run(bug, func(t *testing.T) {
			failure := mustCatch(t, warriorEngine(dark, bug).WithTrials(5000))
			if sound := warriorEngine(dark, "").Replay(failure.Case); sound != nil {
				t.Fatalf("the case fails without the bug too: %v", sound)
			}
		})
	}
}
