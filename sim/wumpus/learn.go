package wumpus

// OutOfTime implements sim.Timed: the round cap ended a game that was not decided.
func (e *engine) OutOfTime() bool { return e.slayers == 0 && !e.decided(e.alive, e.impostors) }
