package sim_test

import (
	"fmt"

	"github.com/playout/playout/sim"
)

func ExampleView() {
	type observation struct{ Dice []int }
	var view sim.View[observation, bool]
	count := view.Observation.Add(sim.Field{Name: "dice_count", Type: sim.Uint8, Max: 5, Doc: "how many dice you rolled"})
	dice := view.Observation.Add(sim.Field{Name: "dice", Type: sim.Uint8, Shape: []int{5}, Count: "dice_count", Max: 6, Doc: "their faces"})
	view.Encode = func(obs *observation, record []byte) {
		clear(record[:view.Observation.Size])
		count.Set(record, 0, float64(len(obs.Dice)))
		for i, face := range obs.Dice {
			dice.Set(record, i, float64(face))
		}
	}
	hold := view.Action.Add(sim.Field{Name: "hold", Type: sim.Bool, Doc: "keep these dice"})
	view.Decode = func(record []byte) (bool, error) { return hold.Get(record, 0) == 1, view.Action.Check(record) }

	record := make([]byte, view.Observation.Size)
	view.Encode(&observation{Dice: []int{6, 2, 3}}, record)
	fmt.Printf("%d\n", record)
	fmt.Println(view.Decode([]byte{2}))
	// Output:
	// [3 6 2 3 0 0]
	// false hold is 2: it must be from 0 to 1
}
