package bench

import (
	"context"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/sim/doom"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/sim/wumpus"
)

// These bots are written as a user would write them, so no game knows their types. Each plays as a built-in bot does,
// so the two rates show what being unknown costs.

func userBot[O, A any](newBot func() sim.Bot[O, A]) sim.Entrant[O, A] {
	return sim.Entrant[O, A]{Name: "go-bot", New: newBot}
}

// caveWalker plays as wumpus.Random or, if cautious, as wumpus.Cautious.
type caveWalker struct {
	cautious bool
	random   rng.Stream
	from, to int
}

func userWalker(cautious bool) wumpus.Entrant {
	return userBot(func() wumpus.Bot { return &caveWalker{cautious: cautious} })
}

func (b *caveWalker) Reset(_ int, random rng.Stream) { b.random, b.to = random, -1 }

func (b *caveWalker) Act(obs *wumpus.Observation) wumpus.Action {
	switch {
	case obs.Arrows > 0 && obs.SensesQuarry():
		return wumpus.Shoot(rng.Pick(&b.random, obs.LegalMoves))
	case b.cautious && obs.Pits && obs.Room == b.to:
		b.from, b.to = obs.Room, b.from
	default:
		b.from, b.to = obs.Room, rng.Pick(&b.random, obs.LegalMoves)
	}
	return wumpus.Move(b.to)
}

// caveIdler plays as wumpus.Idle.
type caveIdler struct{}

func (caveIdler) Reset(int, rng.Stream)                 {}
func (caveIdler) Act(*wumpus.Observation) wumpus.Action { return wumpus.Wait() }

// A walkerAgent answers for many games in this process, so that its workload shows what batching itself costs.
type walkerAgent struct{ games []caveWalker }

func batchedWalker() wumpus.Entrant {
	return wumpus.Entrant{Name: "batched", Remote: &sim.Remote[wumpus.Observation, wumpus.Action]{
		Batch: true, Flights: 1024,
		NewAgent: func(bool) sim.Agent[wumpus.Observation, wumpus.Action] {
			return &walkerAgent{make([]caveWalker, 1024)}
		},
	}}
}

func (a *walkerAgent) Answer(_ context.Context, questions []sim.Question[wumpus.Observation, wumpus.Action]) (*sim.Fault, error) {
	for i := range questions {
		question := &questions[i]
		bot := &a.games[question.Slot]
		if question.First {
			*bot = caveWalker{cautious: true, random: rng.New(question.Seed), to: -1}
		}
		question.Action = bot.Act(question.Observation)
	}
	return nil, nil
}

func (*walkerAgent) Close() error { return nil }

// shuffledShots plays as battleship.Random.
type shuffledShots struct{ all, order []battleship.Cell }

func userShooter(rules battleship.Rules) battleship.Entrant {
	var all []battleship.Cell
	for index := range rules.Cells() {
		all = append(all, rules.CellAt(index))
	}
	return userBot(func() sim.Bot[battleship.Observation, battleship.Action] {
		return &shuffledShots{all, slices.Clone(all)}
	})
}

func (b *shuffledShots) Reset(_ int, random rng.Stream) {
	copy(b.order, b.all)
	rng.Shuffle(&random, b.order)
}

func (b *shuffledShots) Act(obs *battleship.Observation) battleship.Action {
	return battleship.Action{Shot: b.order[len(obs.Shots)]}
}

// randomButtons plays as Doom's random bot.
type randomButtons struct {
	buttons doom.ButtonList
	random  rng.Stream
	held    doom.Buttons
}

func (b *randomButtons) Reset(_ int, random rng.Stream) { b.random = random }

func (b *randomButtons) Act(obs *doom.Observation) doom.Buttons {
	if obs.Tic%4 == 0 {
		b.held = rng.Pick(&b.random, b.buttons)
	}
	return b.held
}

// randomWarrior plays as warrior.Random.
type randomWarrior struct {
	actions []warrior.Action
	random  rng.Stream
}

func userWarrior(_ *warrior.Game, floor *warrior.Floor) (warrior.Entrant, error) {
	actions := floor.Level().Abilities.Actions()
	return userBot(func() sim.Bot[warrior.Observation, warrior.Action] { return &randomWarrior{actions: actions} }), nil
}

func (b *randomWarrior) Reset(_ int, random rng.Stream) { b.random = random }
func (b *randomWarrior) Act(*warrior.Observation) warrior.Action {
	return rng.Pick(&b.random, b.actions)
}
