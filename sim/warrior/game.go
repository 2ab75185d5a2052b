package warrior

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// Game and Entrant are the runner's types for Ruby Warrior.
type (
	Game    = sim.Game[Observation, Action]
	Entrant = sim.Entrant[Observation, Action]
)

// NewGame returns the game in which game number g is played on floor g mod len(floors). The floors must share one set
// of rules. Under the released rules the engine is a sim.FullViewer.
func NewGame(floors ...*Floor) (*Game, error) {
	floors = slices.Clone(floors)
	return newGame(&pool{len(floors), floors, func(index int) Level { return floors[index].level }})
}

func newGame(floors *pool) (*Game, error) {
	if floors.size == 0 {
		return nil, errors.New("a game needs at least one floor")
	}
	dark, most := floors.level(0).Dark, 0
	for index := range floors.size {
		level := floors.level(index)
		if level.Dark != dark {
			return nil, errors.New("one game cannot mix dark floors with others")
		}
		sum := level.TimeBonus
		for _, u := range level.Units {
			sum += level.Worth(u.Kind)
		}
		most = max(most, sum+ClearBonus(sum))
	}
	game := new(Game)
	game.Info = sim.Info{
		Name: "warrior", Rules: RulesVersion, Seats: 1, MaxScore: float64(most),
		LengthUnit: "turns", StepName: "turn", Endings: slices.Clone(endingNames[Passed:]),
	}
	// On a single floor nothing is sampled but the bot's own choices, so its games are independent.
	if floors.size > 1 {
		game.Pool = uint64(floors.size)
	}
	game.ParseAction = ParseAction
	game.View = newView
	game.NewEngine = func() sim.Engine[Observation, Action] {
		if dark {
			return &engine{floors: floors}
		}
		return &fullViewEngine{engine: engine{floors: floors}}
	}
	game.Loop = loop
	return game, nil
}

// loop plays any bot with one call through an interface for each turn, where stepping takes four.
//
//  1. It takes the floors in turn, as engine.Reset does without a division for each game.
//  2. It points the observation at its own state, and steps that with the engine's own Floor.step.
func loop(anyEngine sim.Engine[Observation, Action], table *sim.Table[Observation, Action]) sim.Shortcut {
	var floors *pool
	switch e := anyEngine.(type) {
	case *engine:
		floors = e.floors
	case *fullViewEngine:
		floors = e.floors
	default:
		return nil
	}
	state, obs, fullView := new(State), new(Observation), table.FullView() != 0
	return func(seed, first uint64, out []sim.Outcome) {
		next := int(first % uint64(floors.size))
		for i := range out {
			floor := floors.floor(next)
			if next++; next == floors.size {
				next = 0
			}
			table.Reset(seed, first+uint64(i))
			bot := table.Bot(0)
			for *state = floor.start; state.Ending() == Playing; {
				// A bot may have written over its observation.
				if obs.floor != floor || obs.state != state || obs.fullView != fullView {
					*obs = Observation{floor, state, fullView}
				}
				floor.step(state, bot.Act(obs), nil)
			}
			floor.outcome(state, &out[i])
		}
	}
}

type engine struct {
	floors *pool
	floor  *Floor
	state  State
	log    *narrator

	owned   Abilities
	actions []Action // those of owned
}

func (e *engine) Reset(_, game uint64) {
	e.floor = e.floors.floor(int(game % uint64(e.floors.size)))
	e.state = e.floor.start
	if e.log != nil {
		e.log.floor = e.floor
		e.tellMap(fmt.Sprintf("The warrior faces %v", e.state.facing))
	}
}

func (e *engine) tellMap(title string) {
	text := title + ":\n" + strings.TrimSuffix(e.floor.Map(&e.state), "\n")
	e.log.tell(sim.Event{Kind: "map", Seat: sim.NoSeat, Text: text})
}

func (e *engine) Acting() sim.Seats {
	if e.state.Ending() == Playing {
		return 1
	}
	return 0
}

func (e *engine) Observe(_ int, obs *Observation) {
	obs.floor, obs.state, obs.fullView = e.floor, &e.state, false
}

func (e *engine) Apply(actions []Action) {
	e.floor.step(&e.state, actions[0], e.log)
	if e.log == nil {
		return
	}
	e.tellMap("The floor now")
	if score := e.floor.Score(&e.state); e.state.Ending() == Passed {
		e.log.say("passed", e.log.warrior, "takes the stairs: level score %d + time bonus %d + clear bonus %d = %d",
			score.Points, score.TimeBonus, score.ClearBonus, score.Total)
	}
}

func (e *engine) Forfeit(int) {
	e.state.health = 0
	e.state.end(Forfeited)
	if e.log != nil {
		e.log.say("forfeit", e.log.warrior, "forfeits, and dies on the spot")
	}
}

func (e *engine) Outcome(out *sim.Outcome) { e.floor.outcome(&e.state, out) }

func (f *Floor) outcome(s *State, out *sim.Outcome) {
	out.Length, out.Ending = s.Turn(), int(s.Ending()-Passed)
	if out.Seats[0] = (sim.SeatOutcome{}); s.Ending() == Passed {
		out.Seats[0].Score, out.Seats[0].Won = int64(f.Score(s).Total), true
	}
}

func (e *engine) Clone() sim.Engine[Observation, Action] {
	return &engine{floors: e.floors, floor: e.floor, state: e.state}
}

func (e *engine) Narrate(tell func(sim.Event)) {
	e.log = nil
	if tell != nil {
		e.log = &narrator{e.floor, "Warrior", tell}
	}
}

func (e *engine) Paint() string { return e.floor.paint(&e.state) }

// A fullViewEngine plays by the released rules, which show the whole map.
type fullViewEngine struct {
	engine
	sim.NothingHidden
}

func (e *fullViewEngine) ObserveAll(_ int, obs *Observation) { *obs = e.floor.ObserveAll(&e.state) }

func (e *fullViewEngine) Clone() sim.Engine[Observation, Action] {
	return &fullViewEngine{engine: engine{floors: e.floors, floor: e.floor, state: e.state}}
}

// Random picks evenly among the actions that it owns, each direction counted apart.
func Random() Entrant {
	return Entrant{Name: "random", New: func() sim.Bot[Observation, Action] { return &randomBot{choices: []Action{{}}} }}
}

type randomBot struct {
	random  rng.Stream
	owned   Abilities
	choices []Action
}

func (b *randomBot) Reset(_ int, random rng.Stream) { b.random = random }

func (b *randomBot) Act(obs *Observation) Action {
	if owned := obs.Abilities(); owned != b.owned {
		if b.owned, b.choices = owned, owned.Actions(); b.choices == nil {
			b.choices = []Action{{}}
		}
	}
	return rng.Pick(&b.random, b.choices)
}
