package warrior

// Score implements sim.Scorer. Kills and rescues pay at once, and are taken back if the level is not passed.
func (e *engine) Score(int) int64 { return int64(e.state.points) }

// OutOfTime implements sim.Timed.
func (e *engine) OutOfTime() bool { return e.state.Ending() == OutOfTurns }
