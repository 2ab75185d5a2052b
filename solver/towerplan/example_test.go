package towerplan_test

import (
	"context"
	"fmt"
	"log"

	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/solver/towerplan"
)

func ExampleSolve() {
	floor, err := warrior.Intermediate().Floor(9, warrior.Normal)
	if err != nil {
		log.Fatal(err)
	}
	plan := towerplan.Solve(context.Background(), floor, 0)
	fmt.Println(plan.Score, "in", len(plan.Actions), "turns; proved:", plan.Optimal)
	// Output: 200 in 27 turns; proved: true
}
