package sim

// A View lays out a game's observation and action as flat records of bytes, for bots and learners outside Go. Its
// functions allocate nothing in the usual turn, keep nothing, and may be called by several goroutines at once.
type View[O, A any] struct {
	Observation, Action Layout
	// Encode overwrites all Observation.Size bytes of record, with zeros between fields and after the end of each list.
	// The record tells all that the observation does.
	Encode func(obs *O, record []byte)
	// Update may offer learners a quicker way where observations grow. It gets the record and the mask of one of the seat's
	// earlier turns in this game, and leaves them as Encode and Mask would. The mask is empty if none is wanted.
	Update func(obs *O, record, mask []byte)
	// Decode reads Action.Size bytes, which may hold anything. It reports a record that is no action, as Layout.Check
	// does. An action that is merely illegal is left to the rules.
	Decode func(record []byte) (A, error)
	// Discrete numbers the actions for learners, or is nil.
	Discrete *Discrete[O, A]
}

// A Discrete numbers a game's actions from 0. It may leave out some, such as those too many to list.
type Discrete[O, A any] struct {
	Count int
	Doc   string // what the numbers mean
	// Action returns the action that a number below Count stands for. If it is not legal, the rules deal with it.
	Action func(obs *O, number int) A
	// Mask overwrites Count bytes: 1 for each legal number, of which there is at least one, and 0 for the others.
	// It may be nil if all are always legal.
	Mask func(obs *O, mask []byte)
}
