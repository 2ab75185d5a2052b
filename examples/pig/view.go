package main

import "github.com/playout/playout/sim"

// view opens the game to learners, numpy bots and WebAssembly bots.
func view(goal int) *sim.View[observation, action] {
	v := new(sim.View[observation, action])
	points := func(name string, most int, doc string) sim.Field {
		return v.Observation.Add(sim.Field{Name: name, Type: sim.Float64, Max: float64(most), Doc: doc})
	}
	mine, theirs := points("mine", goal, "what you have banked"), points("theirs", goal, "what your rival has")
	pot, target := points("pot", 6*maxSteps, "the sum of this turn's rolls"), points("goal", goal, "the score that wins")
	v.Encode = func(obs *observation, record []byte) {
		mine.Set(record, 0, float64(obs.Mine))
		theirs.Set(record, 0, float64(obs.Theirs))
		pot.Set(record, 0, float64(obs.Pot))
		target.Set(record, 0, float64(obs.Goal))
	}
	roll := v.Action.Add(sim.Field{Name: "roll", Type: sim.Bool, Doc: "roll again, and do not hold"})
	v.Decode = func(record []byte) (action, error) { return roll.Get(record, 0) == 1, v.Action.Check(record) }
	v.Discrete = &sim.Discrete[observation, action]{
		Count: 2, Doc: "0 holds and 1 rolls",
		Action: func(_ *observation, number int) action { return number == 1 },
	}
	return v
}
