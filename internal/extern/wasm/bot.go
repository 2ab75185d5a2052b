package wasm

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// A binding joins a program with one of a game's views.
type binding[O, A any] struct {
	*Program
	view                 *sim.View[O, A]
	toModule, fromModule conversion
	meter                sim.Meter
}

// NewEntrant seats a program in a game. It takes the full view if it declares a field that only that has.
//
// A bot's Act has no context, so a long turn heeds the latest that its agent has seen, which at first is ctx. If that
// has ended, the game is played again through Answer, which knows whether the job has.
func NewEntrant[O, A any](ctx context.Context, p *Program, game *sim.Game[O, A]) (sim.Entrant[O, A], error) {
	b, full := &binding[O, A]{Program: p, view: game.View(false)}, false
	if _, offered := game.NewEngine().(sim.FullViewer[O]); offered {
		whole := game.View(true)
		full = slices.ContainsFunc(p.observation.Fields, func(f sim.Field) bool {
			return b.view.Observation.Field(f.Name) == nil && whole.Observation.Field(f.Name) != nil
		})
		if full {
			b.view = whole
		}
	}
	var err error
	if b.toModule, err = convert(p.observation.Layout, &b.view.Observation, true); err == nil {
		b.fromModule, err = convert(p.action.Layout, &b.view.Action, false)
	}
	if err != nil {
		return sim.Entrant[O, A]{}, fmt.Errorf("it was built for another game or other settings: %w. "+
			"Give its source to --bot, or to bot build with this game's flags", err)
	}
	return sim.Entrant[O, A]{FullView: full, Params: p.params, Meter: &b.meter, Counts: p.mayCount(), Remote: &sim.Remote[O, A]{
		NewAgent: func(listen bool) sim.Agent[O, A] { return b.newAgent(ctx, listen) },
	}}, nil
}

// An agent is also a sim.Bot, so that the game's own loop can call it.
type agent[O, A any] struct {
	// A turn takes tens of nanoseconds, so what it needs is kept a single pointer away.
	encode   func(*O, []byte)
	decode   func([]byte) (A, error)
	fuel     int64
	instance *instance
	err      error // why there is no instance
	listen   bool
	begun    bool // Reset has started a game that has had no turn through Answer

	counter    *sim.Counter
	meter      *sim.Meter
	costBefore cost // as the latest game began
	abandoned  bool // that game forfeited outside Answer
}

func (b *binding[O, A]) newAgent(ctx context.Context, listen bool) *agent[O, A] {
	view := b.view
	a := &agent[O, A]{encode: view.Encode, decode: view.Decode, fuel: b.fuel, listen: listen, meter: &b.meter}
	if b.toModule != nil {
		whole := make([]byte, view.Observation.Size)
		a.encode = func(obs *O, record []byte) {
			view.Encode(obs, whole)
			b.toModule.apply(record, whole)
		}
	}
	if b.fromModule != nil {
		whole := make([]byte, view.Action.Size)
		a.decode = func(record []byte) (A, error) {
			b.fromModule.apply(whole, record)
			return view.Decode(whole)
		}
	}
	if b.mayCount() {
		a.counter = new(sim.Counter)
	}
	a.start(ctx, b.Program)
	return a
}

func (a *agent[O, A]) start(ctx context.Context, p *Program) {
	if a.instance, a.err = p.newInstance(ctx); a.err != nil {
		return
	}
	if a.instance.counts = a.counter; p.Sample != nil {
		a.instance.startSampling()
	}
}

// SetParams gives the values of all the bot's parameters for the games that follow. The module is set up again.
func (a *agent[O, A]) SetParams(params []sim.Param) {
	sameValue := func(p, q sim.Param) bool { return p.Name == q.Name && p.Value == q.Value }
	if a.err != nil || slices.EqualFunc(params, a.instance.program.params, sameValue) {
		return
	}
	ctx, former := context.WithoutCancel(a.instance.Context), a.instance
	_ = a.Close()
	p, err := former.program.withParams(ctx, params)
	if a.err = err; err == nil {
		a.start(former.Context, p)
	}
}

func (a *agent[O, A]) Reset(seat int, random rng.Stream) {
	if a.err != nil {
		return
	}
	if a.abandoned { // this is that game again, and it must count once
		a.instance.cost = a.costBefore
	}
	a.instance.begin(seat, random)
	a.begun, a.abandoned, a.costBefore = true, false, a.instance.cost
}

// Act forfeits by a panic, upon which the player goes through the game again with Answer.
func (a *agent[O, A]) Act(obs *O) A {
	in := a.instance
	if in == nil {
		panic(&sim.Fault{})
	}
	// The same bytes are written before each turn, so they need no mark for the next game.
	a.encode(obs, in.memory.observation)
	if fault := in.call(in.act, a.fuel); fault != nil {
		a.forfeit(fault)
	}
	action, err := a.decode(in.memory.action)
	if err != nil {
		a.forfeit(&sim.Fault{Kind: sim.FaultGarbage, Detail: "in its action, " + err.Error()})
	}
	return action
}

func (a *agent[O, A]) forfeit(fault *sim.Fault) {
	a.abandoned = true
	panic(fault)
}

func (a *agent[O, A]) Answer(ctx context.Context, questions []sim.Question[O, A]) (*sim.Fault, error) {
	if a.err != nil {
		return nil, a.err
	}
	question := &questions[0] // it follows one game at a time
	if question.First && !a.begun {
		return nil, errors.New("a game was begun without a Reset of its WebAssembly bot: whatever wraps the agent must be a sim.Bot too")
	}
	a.instance.Context, a.begun = ctx, false
	if a.answer(question); a.listen {
		question.Printed = a.instance.takePrinted()
	}
	return nil, ctx.Err()
}

func (a *agent[O, A]) answer(question *sim.Question[O, A]) {
	defer func() {
		value := recover()
		a.abandoned = false
		if question.Fault, _ = value.(*sim.Fault); value != nil && question.Fault == nil {
			panic(value)
		}
	}()
	question.Action = a.Act(question.Observation)
}

func (a *agent[O, A]) Close() error {
	if in := a.instance; in != nil {
		a.meter.Add(in.calls, 0, uint64(in.used))
		in.close()
		a.instance, a.err = nil, errors.New("the agent is closed")
	}
	return nil
}
