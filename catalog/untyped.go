package catalog

import (
	"context"

	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// openUntyped returns the game and its compiled-in entrants with each observation an *O and each action an A.
func (d *Definition[S, O, A]) openUntyped(ctx context.Context, spec registry.Spec) (*sim.Game[any, any], []sim.Entrant[any, any], error) {
	game, entrants, err := d.openTyped(ctx, spec)
	if err != nil {
		return nil, nil, err
	}
	if _, err := sim.NewArena(game, entrants...); err != nil {
		return nil, nil, err
	}
	var untyped []sim.Entrant[any, any]
	legal := make([][]A, game.Seats)
	for _, entrant := range entrants {
		if entrant.New != nil && !entrant.FullView {
			untyped = append(untyped, sim.Entrant[any, any]{Name: entrant.Name, New: func() sim.Bot[any, any] {
				bot := entrant.New()
				if _, searches := bot.(sim.Searcher[O, A]); searches {
					bot = &legalBot[O, A]{legal: legal}
				}
				return untypedBot[O, A]{bot}
			}})
		}
	}
	newEngine := func() sim.Engine[any, any] { return untypedEngine[O, A]{game.NewEngine(), legal} }
	return &sim.Game[any, any]{Info: game.Info, NewEngine: newEngine}, untyped, nil
}

// A legalBot stands in for a Searcher, which would need an engine. It picks among the actions that were legal when its seat was last observed.
type legalBot[O, A any] struct {
	legal  [][]A
	seat   int
	random rng.Stream
}

func (b *legalBot[O, A]) Reset(seat int, random rng.Stream) { b.seat, b.random = seat, random }

func (b *legalBot[O, A]) Act(*O) A { return rng.Pick(&b.random, b.legal[b.seat]) }

type untypedBot[O, A any] struct{ sim.Bot[O, A] }

func (b untypedBot[O, A]) Act(obs *any) any { return b.Bot.Act((*obs).(*O)) }

type untypedEngine[O, A any] struct {
	sim.Engine[O, A]
	legal [][]A // by seat, for each legalBot
}

func (e untypedEngine[O, A]) Observe(seat int, obs *any) {
	if *obs == nil {
		*obs = new(O)
	}
	e.Engine.Observe(seat, (*obs).(*O))
	if lister, ok := e.Engine.(sim.Lister[A]); ok {
		e.legal[seat] = lister.Legal(seat, nil)
	}
}

func (e untypedEngine[O, A]) Apply(actions []any) {
	typed := make([]A, len(actions))
	for seat, action := range actions {
		typed[seat], _ = action.(A) // a seat that has not yet acted has none
	}
	e.Engine.Apply(typed)
}

func (e untypedEngine[O, A]) Clone() sim.Engine[any, any] {
	return untypedEngine[O, A]{e.Engine.Clone(), e.legal}
}

func (e untypedEngine[O, A]) Check() error {
	if checker, ok := e.Engine.(interface{ Check() error }); ok {
		return checker.Check()
	}
	return nil
}

func (e untypedEngine[O, A]) Scramble(seat int, random *rng.Stream) {
	if scrambler, ok := e.Engine.(interface{ Scramble(int, *rng.Stream) }); ok {
		scrambler.Scramble(seat, random)
	}
}

func (e untypedEngine[O, A]) Resample(seat int, random *rng.Stream) {
	if resampler, ok := e.Engine.(sim.Resampler); ok {
		resampler.Resample(seat, random)
	}
}

// Legal appends nothing if the engine lists no legal actions.
func (e untypedEngine[O, A]) Legal(seat int, list []any) []any {
	if lister, ok := e.Engine.(sim.Lister[A]); ok {
		for _, action := range lister.Legal(seat, nil) {
			list = append(list, action)
		}
	}
	return list
}

func (e untypedEngine[O, A]) Deal() any {
	if dealer, ok := e.Engine.(sim.Dealer); ok {
		return dealer.Deal()
	}
	return nil
}
