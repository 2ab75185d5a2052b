package battleship

// OutOfTime implements sim.Timed, for the sake of a last observation. To run out of shots is a result like any other.
func (e *Engine) OutOfTime() bool { return false }
