package fuzz

import "testing"

func TestPlantedMazeBugsAreCaught(t *testing.T) {
	for _, planted := range []struct {
		bug   string
		suite func(bug string) Suite
	}{
		{"diagonal rays cannot cross", mazeSolvers},
		{"pre-filled arrows may change", mazeSolvers},
		{"pre-filled arrows may change", mazeVerifier},
		{"rays run through other arrows", mazeVerifier},
		{"rays may fall short", mazeVerifier},
	} {
		t.Run(planted.bug, func(t *testing.T) {
			failure := mustCatch(t, planted.suite(planted.bug))
			if sound := planted.suite("").Replay(failure.Case); sound != nil {
				t.Fatalf("the case fails without the bug too: %v", sound)
			}
		})
	}
}
