package doom

// Score implements sim.Scorer.
func (e *Env) Score(int) int64 { return e.score }

// OutOfTime implements sim.Timed.
func (e *Env) OutOfTime() bool { return e.ending.OutOfTime() }
