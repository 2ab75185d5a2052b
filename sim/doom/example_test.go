package doom_test

import (
	"fmt"
	"log"

	"github.com/playout/playout/sim/doom"
)

// A bot that knows only what it sees steps in front of the monster and fires.
func Example() {
	env, err := doom.New(doom.Defaults(doom.Basic, doom.Current))
	if err != nil {
		log.Fatal(err)
	}
	var obs doom.Observation
	for env.Reset(1, 0); env.Ending() == doom.Running; {
		env.Observe(0, &obs)
		switch {
		case len(obs.Objects) > 0 && obs.Objects[0].Bearing > 3:
			env.Step(doom.MoveLeft)
		case len(obs.Objects) > 0 && obs.Objects[0].Bearing < -3:
			env.Step(doom.MoveRight)
		default:
			env.Step(doom.Attack)
		}
	}
	fmt.Println(env.Ending(), "after", env.Tics(), "tics, with a return of", env.Return())
	// Output: goal after 6 tics, with a return of 95
}
