package sim

import "github.com/playout/playout/rng"

// A Lister is an Engine that can list a seat's legal actions. That gives generic bots and fuzzing.
type Lister[A any] interface {
	// Legal appends the legal actions of an acting seat to list, and returns it. There is at least one. They, and
	// their order, depend only on what the seat knows. It should not allocate when list has room.
	Legal(seat int, list []A) []A
}

// A Resampler is an Engine that can redraw what a seat cannot know. Search bots see only copies that were resampled.
type Resampler interface {
	// Resample redraws, from random alone, all that an acting seat cannot know: the hidden state, in keeping with what
	// the seat has seen so far, and all future chance. The seat's observation and legal actions do not change, and the
	// game can be played on. A game that hides nothing but its dice only reseeds them. It must not keep random.
	Resample(seat int, random *rng.Stream)
}

// NothingHidden is embedded in an engine that hides nothing and has no chance after the deal. It makes it a Resampler.
type NothingHidden struct{}

// Resample has nothing to redraw.
func (NothingHidden) Resample(int, *rng.Stream) {}

// A Copier is an Engine that can copy itself without allocating, which makes search faster than Clone does.
type Copier[O, A any] interface {
	// CopyTo makes another engine of the same Game what Clone would return. The two share nothing that changes.
	CopyTo(other Engine[O, A])
}
