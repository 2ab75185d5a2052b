package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// In Pig, a player rolls a die until it chooses to hold, which banks the sum, or rolls a 1, which loses it.
// The first to bank the goal wins. A game that drags on past maxSteps is a draw.
const maxSteps = 1000

type settings struct {
	Goal int `json:"goal" help:"the score that wins"`
}

type observation struct {
	Mine, Theirs, Pot, Goal int
}

// An action is whether to roll again.
type action = bool

const (
	banked = iota
	forfeited
	drawn
)

func build(_ context.Context, s *settings, _ int, _ uint64) (*sim.Game[observation, action], error) {
	if s.Goal < 1 {
		return nil, errors.New("--goal must be at least 1")
	}
	return &sim.Game[observation, action]{
		Info: sim.Info{
			Variant: fmt.Sprint("to ", s.Goal), Seats: 2, MaxScore: 1, Measure: sim.DuelResult,
			LengthUnit: "choices", Endings: []string{"goal", "forfeit", "draw"},
		},
		NewEngine: func() sim.Engine[observation, action] { return &engine{goal: s.Goal} },
		View:      func(bool) *sim.View[observation, action] { return view(s.Goal) },
	}, nil
}

type engine struct {
	goal      int
	dice      rng.Stream
	scores    [2]int
	pot, turn int
	steps     int
	over      bool
	ending    int
}

func (e *engine) Reset(seed, game uint64) {
	*e = engine{goal: e.goal, dice: rng.KeyOf(seed, game).Chance()}
}

func (e *engine) Acting() sim.Seats {
	if e.over {
		return 0
	}
	return 1 << e.turn
}

func (e *engine) Observe(seat int, obs *observation) {
	*obs = observation{e.scores[seat], e.scores[1-seat], e.pot, e.goal}
}

func (e *engine) Apply(actions []action) {
	if !actions[e.turn] {
		e.scores[e.turn] += e.pot
		e.pot, e.turn = 0, 1-e.turn
	} else if face := e.dice.Between(1, 6); face > 1 {
		e.pot += face
	} else {
		e.pot, e.turn = 0, 1-e.turn
	}
	if e.steps++; e.scores[1-e.turn] >= e.goal {
		e.over, e.ending = true, banked
	} else if e.steps == maxSteps {
		e.over, e.ending = true, drawn
	}
}

func (e *engine) Forfeit(int) { e.over, e.ending = true, forfeited }

// Outcome gives the point to the seat that is not on turn: it has just banked, or its rival has forfeited.
func (e *engine) Outcome(out *sim.Outcome) {
	out.Length, out.Ending = e.steps, e.ending
	clear(out.Seats)
	if e.ending != drawn {
		out.Seats[1-e.turn] = sim.SeatOutcome{Score: 1, Won: true}
	}
}

func (e *engine) Clone() sim.Engine[observation, action] { return new(*e) }

// Check holds the invariants, which fuzzing tests after every step.
func (e *engine) Check() error {
	if e.pot == 1 || e.pot+e.scores[0]+e.scores[1] > 6*e.steps {
		return fmt.Errorf("no %d choices give the scores %v and a pot of %d", e.steps, e.scores, e.pot)
	}
	return nil
}

// Scramble redraws what is hidden: the rolls to come.
func (e *engine) Scramble(_ int, random *rng.Stream) { e.dice = rng.New(random.Uint64()) }

// A holder is a bot that banks once the pot is this large, or would win.
type holder int

func (holder) Reset(int, rng.Stream) {}

func (h holder) Act(obs *observation) action { return obs.Pot < int(h) && obs.Mine+obs.Pot < obs.Goal }

func holdAt(pot int) sim.Entrant[observation, action] {
	return sim.Entrant[observation, action]{
		Name: fmt.Sprint("hold-at-", pot),
		New:  func() sim.Bot[observation, action] { return holder(pot) },
	}
}
