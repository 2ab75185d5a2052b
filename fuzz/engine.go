package fuzz

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// A Reference is a plain engine, written apart from the fast one, that must play the same games.
// Its methods mean what those of sim.Engine do.
type Reference[O, A any] interface {
	Reset(seed, game uint64)
	Acting() sim.Seats
	Observe(seat int, obs *O)
	Apply(actions []A)
	Forfeit(seat int)
	Outcome(out *sim.Outcome)
}

// A Checker is an engine, or a reference, that can test its own invariants. It is asked after the deal and each step.
type Checker interface{ Check() error }

// A Scrambler is an engine that can redraw, at random, whatever an acting seat cannot now see. A copy is scrambled
// and observed, and the observation must not change. It is not played on.
type Scrambler interface {
	Scramble(seat int, random *rng.Stream)
}

// A Subject is a game under one choice of settings, with what testing it needs. It serves one case.
type Subject[O, A any] struct {
	Game *sim.Game[O, A]
	// Settings is shown, as JSON, with a failure.
	Settings any
	// Action chooses for a seat. Most actions should be legal, so that games get somewhere, and some should not.
	Action func(random *rng.Stream, seat int, obs *O) A
	// Reference, if set, is compared with the engine after every step.
	Reference Reference[O, A]
	// Invariants, if set, is asked after the deal and each step, besides a Checker.
	Invariants func(engine sim.Engine[O, A]) error
	// Outcome, if set, is asked about each finished game.
	Outcome func(out *sim.Outcome) error
	// MaxSteps is where a long game is left unfinished; 0 means 1,000.
	MaxSteps int

	// usual, if set, returns the subject under the game's usual settings, for a rival that may know no others.
	usual func() (Subject[O, A], error)
}

// Engine returns the suite for a game. subject draws settings from the stream, smaller ones for a smaller size.
func Engine[O, A any](name string, subject func(random *rng.Stream, size int) (Subject[O, A], error)) Suite {
	return Suite{Name: name, check: func(c Case, log *journal) error {
		random := c.stream(0)
		s, err := subject(&random, c.Size)
		if err == nil && log.rival != nil && s.usual != nil && random.Below(2) == 0 {
			s, err = s.usual()
		}
		if err != nil {
			return fmt.Errorf("cannot set the game up: %w", err)
		}
		t := &trial[O, A]{Subject: s, log: log, obs: make([]O, s.Game.Seats), actions: make([]A, s.Game.Seats)}
		if log.rival != nil {
			t.rival = log.rival.take()
			defer log.rival.giveBack(t.rival)
		}
		if err := t.play(c, &random); !errors.Is(err, errDeclined) {
			return err
		}
		return nil
	}}
}

// A follower is another engine that gets the same actions, and must stay in step.
type follower[O, A any] struct {
	name string
	Reference[O, A]
}

type trial[O, A any] struct {
	Subject[O, A]
	log       *journal
	engine    sim.Engine[O, A]
	followers []follower[O, A]
	rival     *rival                    // may be nil
	views     map[bool]*viewCheck[O, A] // by whether it is the full view
	// viewRandom is apart from the other streams, so that a stored failure plays the same game with a view or without.
	viewRandom rng.Stream
	obs        []O
	actions    []A
	forfeits   sim.Seats
}

func (t *trial[O, A]) play(c Case, random *rng.Stream) error {
	seed, game, mayForfeit := random.Uint64(), uint64(random.Below(1<<40)), random.Below(4) == 0
	t.log.tell("settings: %s", asJSON(t.Settings))
	t.log.tell("seed %d, game %d", seed, game)
	t.deal(seed, game, random)
	if t.rival != nil {
		mayForfeit = false // the protocol has no forfeits
		t.tellRivalDeal(seed, game)
	}

	steps := cmp.Or(t.MaxSteps, 1000)
	if c.Steps != nil {
		steps = len(c.Steps)
	}
	for played := 0; ; played++ {
		err := t.inspect(random)
		if err == nil && t.engine.Acting() == 0 {
			err = t.inspectOutcome()
		}
		if err == nil && t.rival != nil {
			err = t.compareRival()
		}
		if err != nil {
			return fmt.Errorf("%s, %w", stepInWords(played), err)
		}
		if t.engine.Acting() == 0 {
			return nil
		}
		if played == steps {
			return nil
		}
		step := played
		if c.Steps != nil {
			step = c.Steps[played]
		}
		t.log.steps = append(t.log.steps, step)
		stepRandom := c.stream(step + 1)
		if err := t.step(&stepRandom, mayForfeit); err != nil {
			return err
		}
	}
}

func stepInWords(played int) string {
	if played == 0 {
		return "at the deal"
	}
	return fmt.Sprint("after step ", played)
}

func (t *trial[O, A]) deal(seed, game uint64, random *rng.Stream) {
	t.engine = t.Game.NewEngine()
	t.engine.Reset(seed, game)
	t.views, t.viewRandom = map[bool]*viewCheck[O, A]{}, rng.New(seed)
	if t.Reference != nil {
		t.Reference.Reset(seed, game)
		t.followers = append(t.followers, follower[O, A]{"the reference", t.Reference})
	}
	// Whatever an earlier game leaves behind shows as a difference.
	used := t.Game.NewEngine()
	used.Reset(seed+1, game+1)
	t.wander(used, random, random.Below(40))
	used.Reset(seed, game)
	if narrator, ok := used.(sim.Narrator); ok && random.Below(8) == 0 {
		narrator.Narrate(func(sim.Event) {})
	}
	t.followers = append(t.followers, follower[O, A]{"an engine that played another game first", used})
	t.followers = append(t.followers, follower[O, A]{"a copy", t.engine.Clone()})
}

// wander plays a few random steps that nothing checks.
func (t *trial[O, A]) wander(engine sim.Engine[O, A], random *rng.Stream, steps int) {
	actions := make([]A, t.Game.Seats)
	for ; steps > 0 && engine.Acting() != 0; steps-- {
		for acting := engine.Acting(); acting != 0; acting = acting.Rest() {
			var obs O
			engine.Observe(acting.First(), &obs)
			actions[acting.First()] = t.Action(random, acting.First(), &obs)
		}
		engine.Apply(actions)
	}
}

func (t *trial[O, A]) step(random *rng.Stream, mayForfeit bool) error {
	if random.Below(8) == 0 {
		// A fresh copy takes over from the old one, and a second is played away: neither may disturb the original.
		t.followers[len(t.followers)-1].Reference = t.engine.Clone()
		stray := t.engine.Clone()
		t.wander(stray, random, 3)
		stray.Reset(random.Uint64(), 0)
	}
	var chose, quit sim.Seats
	for acting := t.engine.Acting(); acting != 0; acting = acting.Rest() {
		seat := acting.First()
		if mayForfeit && random.Below(16) == 0 {
			quit |= 1 << seat
			t.log.tell("step %d: seat %d forfeits", len(t.log.steps), seat)
			continue
		}
		chose |= 1 << seat
		if t.actions[seat] = t.Action(random, seat, &t.obs[seat]); t.rival != nil {
			// A rival that lists legal actions is told no others.
			if legal := legalIn[A](t.engine, seat); legal != nil && t.rival.state.Turn(seat).Legal != nil {
				t.actions[seat] = rng.Pick(random, legal)
			}
		}
		if t.log.verbose {
			t.log.tell("step %d: seat %d plays %s", len(t.log.steps), seat, inWords(&t.actions[seat]))
		}
	}
	t.forfeits |= quit
	advance(t.engine, t.actions, chose, quit)
	for _, f := range t.followers {
		advance(f.Reference, t.actions, chose, quit)
	}
	if t.rival != nil {
		t.tellRivalStep(chose)
	}
	if still := t.engine.Acting() & t.forfeits; still != 0 {
		return fmt.Errorf("seat %d acts after it forfeited", still.First())
	}
	return nil
}

func advance[O, A any](engine Reference[O, A], actions []A, chose, quit sim.Seats) {
	for ; quit != 0; quit = quit.Rest() {
		if engine.Acting().Has(quit.First()) {
			engine.Forfeit(quit.First())
		}
	}
	if engine.Acting()&chose != 0 {
		engine.Apply(actions)
	}
}
