package sim

// A Scorer is an Engine that pays a learner as it goes. Without it, the whole score is paid in the last step.
type Scorer interface {
	// Score returns what a seat has earned so far, in units of Info.Unit. A step's reward is the change in it, and the
	// last step settles the difference from the seat's score in the Outcome.
	Score(seat int) int64
}

// A Timed Engine tells a learner when a game was only cut short. Its Observe also works for each seat once the game is
// over, since a learner then estimates what more it would have earned.
type Timed interface {
	// OutOfTime reports whether a limit on the length ended the game, and not anything that happened in it.
	OutOfTime() bool
}
