package sim

import "github.com/playout/playout/rng"

// A Searcher is a Bot that needs the rules as well as its observation. Its game's engine must be a Lister.
type Searcher[O, A any] interface {
	Bot[O, A]
	// Attach is called before the bot's first game in a seat. The position follows every game that it plays there.
	Attach(position *Position[O, A])
}

// A Position is the game in progress as far as one seat may know it. It never hands out the true state.
type Position[O, A any] struct {
	engine Engine[O, A]
	seat   int
	sample Engine[O, A]
}

// NewPosition returns a seat's position in whatever game an engine is playing, for a caller that steps the engine itself.
func NewPosition[O, A any](engine Engine[O, A], seat int) *Position[O, A] {
	return &Position[O, A]{engine: engine, seat: seat}
}

// Legal appends the legal actions of the seat, which must be acting.
func (p *Position[O, A]) Legal(list []A) []A { return p.engine.(Lister[A]).Legal(p.seat, list) }

// Sample returns a copy of the game in which all that the seat cannot know has been redrawn. The caller may play it on
// until the next call. The engine must be a Resampler.
func (p *Position[O, A]) Sample(random *rng.Stream) Engine[O, A] {
	if copier, ok := p.engine.(Copier[O, A]); ok && p.sample != nil {
		copier.CopyTo(p.sample)
	} else {
		p.sample = p.engine.Clone()
	}
	p.sample.(Resampler).Resample(p.seat, random)
	return p.sample
}

// HidesNothing reports whether the engine embeds NothingHidden, so that the actions alone fix its state.
func (p *Position[O, A]) HidesNothing() bool {
	_, ok := p.engine.(interface{ hidesNothing() })
	return ok
}

func (NothingHidden) hidesNothing() {}
