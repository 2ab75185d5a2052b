package fuzz

import (
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/solver/sat"
)

// With this bug the backtracker finds every arrow in a solution, so the suite fails as soon as matching rules one out.
func TestTheMatchingSuiteMeetsDeductions(t *testing.T) {
	_ = mustCatch(t, mazeMatching("pre-filled arrows may change"))
}

func TestMatchingAgreesWithCadical(t *testing.T) {
	cadical := testenv.Program(t, "cadical")
	suite := mazeMatchingAgainst(func() sat.Interface { return sat.NewCommand(cadical, "-q") })
	if _, err := suite.Run(t.Context(), Options{Seed: 2, Trials: 8}); err != nil {
		t.Fatal(err)
	}
}
