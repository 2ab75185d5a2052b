package sim

import "github.com/playout/playout/rng"

// An opening is the steps at the start of a game that are played at random. They depend on the seed and the game number
// alone, so every seating of a deal gets the same ones.
type opening[A any] struct {
	left   int
	random rng.Stream
	legal  []A
}

// beginOpening is called with each deal.
func (g *gameState[O, A]) beginOpening(seed uint64) {
	if g.opening.left = g.arena.game.Openings; g.opening.left > 0 {
		g.opening.random = rng.KeyOf(seed, g.game).Seat(MaxSeats) // the stream of no seat
	}
}

// chooseOpening sets the actions of one step of the opening.
func (g *gameState[O, A]) chooseOpening(acting Seats) {
	o := &g.opening
	for o.left--; acting != 0; acting = acting.Rest() {
		o.legal = g.engine.(Lister[A]).Legal(acting.First(), o.legal[:0])
		g.actions[acting.First()] = rng.Pick(&o.random, o.legal)
	}
}
