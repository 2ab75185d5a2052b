package catalog

import (
	"context"
	"fmt"
	"slices"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/sim"
)

func (d *Definition[S, O, A]) openTunable(ctx context.Context, spec registry.Spec) (registry.Tunable, error) {
	game, settings, err := d.gameOf(ctx, spec)
	if err != nil {
		return nil, err
	}
	t := &tunable[O, A]{game: game}
	if t.entrants, err = d.seat(ctx, spec, settings, game); err != nil {
		return nil, err
	}
	if t.Arena, err = sim.NewArena(t.game, t.entrants...); err != nil {
		return nil, err
	}
	if t.ref, err = botref.Parse(spec.Bots[0]); err != nil || t.ref.Kind != botref.Compiled {
		return t, err
	}
	t.compiled = func(ref botref.Ref) (sim.Entrant[O, A], error) { return d.compiled(settings, t.game, ref) }
	return t, nil
}

type tunable[O, A any] struct {
	sim.Arena
	game     *sim.Game[O, A]
	entrants []sim.Entrant[O, A]
	ref      botref.Ref
	compiled func(botref.Ref) (sim.Entrant[O, A], error) // nil for a bot outside this program
}

type (
	paramSetter interface{ SetParams([]sim.Param) }
	renewer     interface{ Renew(entrant int) }
)

// A tunablePlayer has an arena of its own, whose first entrant follows the player's parameters.
type tunablePlayer[O, A any] struct {
	sim.Player
	of      *tunable[O, A]
	current sim.Entrant[O, A]
	agents  []paramSetter
}

func (t *tunable[O, A]) NewTunablePlayer() (registry.TunablePlayer, error) {
	p, entrants := &tunablePlayer[O, A]{of: t, current: t.entrants[0]}, slices.Clone(t.entrants)
	switch remote := p.current.Remote; {
	case remote == nil:
		entrants[0].New = func() sim.Bot[O, A] { return p.current.New() }
	case t.compiled != nil:
		return nil, fmt.Errorf("bot %s is compiled in and has a Remote, so its parameters cannot change between games", t.ref.Text)
	default:
		entrants[0].Remote = &sim.Remote[O, A]{Batch: remote.Batch, Flights: remote.Flights, Untraced: remote.Untraced, NewAgent: p.newAgent}
	}
	arena, err := sim.NewArena(t.game, entrants...)
	if err == nil {
		p.Player, err = arena.NewPlayer()
	}
	return p, err
}

func (p *tunablePlayer[O, A]) newAgent(listen bool) sim.Agent[O, A] {
	agent := p.current.Remote.NewAgent(listen)
	setter := agent.(paramSetter)
	setter.SetParams(p.current.Params)
	p.agents = append(p.agents, setter)
	return agent
}

func (p *tunablePlayer[O, A]) Grain() uint64 { return sim.GrainOf(p.Player) }

func (p *tunablePlayer[O, A]) Assign(values []botref.Assignment) error {
	ref := p.of.ref.With(values)
	if p.of.compiled != nil {
		entrant, err := p.of.compiled(ref)
		if err != nil {
			return err
		}
		if entrant.FullView != p.current.FullView || entrant.New == nil {
			return fmt.Errorf("bot %s is another kind of bot than %s: leave that parameter out of the search", ref.Text, p.of.ref.Text)
		}
		p.current = entrant
		p.Player.(renewer).Renew(0)
		return nil
	}
	params, err := ref.Assign(p.of.entrants[0].Params)
	if err != nil {
		return fmt.Errorf("bot %s: %w", ref.Text, err)
	}
	p.current.Params = params
	for _, agent := range p.agents {
		agent.SetParams(params)
	}
	return nil
}
