package warrior_test

import (
	"fmt"
	"log"

	"github.com/playout/playout/sim/warrior"
)

func Example() {
	floor, err := warrior.Beginner().Floor(2, warrior.Normal)
	if err != nil {
		log.Fatal(err)
	}
	state := floor.Start()
	for state.Ending() == warrior.Playing {
		action := warrior.Action{Do: warrior.Walk}
		if senses := floor.Observe(&state); senses.Feel(warrior.Forward).Enemy() {
			action.Do = warrior.Attack
		}
		floor.Step(&state, action)
	}
	fmt.Println(state.Ending(), "in turn", state.Turn(), "with", floor.Score(&state).Total)
	// Output: passed in turn 10 with 26
}
