// Package mcts holds the bots that any game gets by listing its legal actions: random play, and Monte Carlo tree search.
//
// The search allows any number of seats, simultaneous moves, chance and hidden information. It plays only on copies that the
// engine has resampled, so it sees neither hidden state nor future dice.
package mcts

import (
	"fmt"
	"sync"

	"github.com/playout/playout/internal/searchtree"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// MaxSimulations is the largest budget for one choice.
const MaxSimulations = searchtree.MaxSimulations

// Params are the parameters of the search. Start from Default.
type Params struct {
	// Simulations is how many games it plays out for each choice.
	Simulations int `json:"simulations"`
	// Exploration is the constant of UCB1, for rewards scaled to the range that a search has seen.
	Exploration float64 `json:"exploration"`
	// Rivalry is how much the others' mean score counts against a seat's own. Above 0, a draw beats a loss even if both score 0.
	Rivalry float64 `json:"rivalry"`
}

// Default returns the parameters of the built-in bot.
func Default() Params { return Params{Simulations: 500, Exploration: 1, Rivalry: 0.5} }

// Random returns the bot that picks any legal action, or says why the game cannot have it.
func Random[O, A any](game *sim.Game[O, A]) (sim.Entrant[O, A], error) {
	if _, ok := game.NewEngine().(sim.Lister[A]); !ok {
		return sim.Entrant[O, A]{}, fmt.Errorf("%s does not list its legal actions: its engine would need the method Legal of sim.Lister", game.Name)
	}
	return sim.Entrant[O, A]{Name: "random", New: func() sim.Bot[O, A] { return new(randomBot[O, A]) }}, nil
}

type randomBot[O, A any] struct {
	position *sim.Position[O, A]
	seat     int
	random   rng.Stream
	legal    []A
}

func (b *randomBot[O, A]) Attach(position *sim.Position[O, A]) { b.position = position }

func (b *randomBot[O, A]) Reset(seat int, random rng.Stream) { b.seat, b.random = seat, random }

func (b *randomBot[O, A]) Act(*O) A {
	b.list()
	return rng.Pick(&b.random, b.legal)
}

func (b *randomBot[O, A]) list() {
	if b.position == nil {
		panic("this bot is a sim.Searcher, and was not attached to a position")
	}
	if b.legal = b.position.Legal(b.legal[:0]); len(b.legal) == 0 {
		panic(noLegalAction(b.seat))
	}
}

func noLegalAction(seat int) string {
	return fmt.Sprintf("the engine lists no legal action for seat %d, which must act", seat)
}

// New returns the search bot, or says why the game cannot have it.
func New[O, A any](game *sim.Game[O, A], params Params) (none sim.Entrant[O, A], err error) {
	if _, err := Random(game); err != nil {
		return none, err
	}
	if _, ok := game.NewEngine().(sim.Resampler); !ok {
		return none, fmt.Errorf("%s cannot redraw what a seat does not know, so a search would see hidden state or future dice: "+
			"its engine would need the method Resample of sim.Resampler or, if it hides nothing, to embed sim.NothingHidden", game.Name)
	}
	if params.Simulations < 1 || params.Simulations > MaxSimulations || !(params.Exploration >= 0) || !(params.Rivalry >= 0) {
		return none, fmt.Errorf("a search needs 1 to %d simulations, and no exploration or rivalry below 0", MaxSimulations)
	}
	// A player keeps a bot for each game in flight, but only one of them searches at a time.
	hash := hasherOf[turn[O, A]]()
	searches := &sync.Pool{New: func() any { return newSearch[O, A](&game.Info, params, hash) }}
	return sim.Entrant[O, A]{Name: "mcts", New: func() sim.Bot[O, A] { return &searchBot[O, A]{searches: searches} }}, nil
}

type searchBot[O, A any] struct {
	randomBot[O, A]
	searches *sync.Pool
}

func (b *searchBot[O, A]) Act(*O) A {
	if b.list(); len(b.legal) == 1 {
		return b.legal[0]
	}
	s := b.searches.Get().(*search[O, A])
	choice := s.choose(b.position, b.seat, len(b.legal), &b.random)
	b.searches.Put(s)
	return b.legal[choice]
}
