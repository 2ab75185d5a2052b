package fuzz

import (
	"cmp"
	"errors"
	"testing"
)

func TestEverySuitePasses(t *testing.T) {
	for _, suite := range Suites() {
		t.Run(suite.Name, func(t *testing.T) {
			trials := cmp.Or(suite.Trials, 1000) / 2
			if testing.Short() {
				trials /= 10
			}
			trials = max(trials, 1)
			if passed, err := suite.Run(t.Context(), Options{Seed: 1, Trials: trials}); err != nil || passed != trials {
				t.Fatalf("%d of %d passed: %v", passed, trials, err)
			}
		})
	}
}

// mustCatch wants a suite with a planted bug to fail within its default trials, and the case to replay.
func mustCatch(t *testing.T, suite Suite) *Failure {
	t.Helper()
	_, err := suite.Run(t.Context(), Options{Seed: 1})
	failure, ok := errors.AsType[*Failure](err)
	if !ok {
		t.Fatalf("the planted bug was not caught: %v", err)
	}
	if again := suite.Replay(failure.Case); again == nil || again.Message != failure.Message {
		t.Fatalf("the case replays as %v, not as %v", again, failure)
	}
	return failure
}
