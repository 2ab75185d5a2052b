package fuzz

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/fuzz/internal/plainwarrior"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/warrior"
)

func init() {
	register(warriorEngine(false, "").WithTrials(600), warriorEngine(true, "").WithTrials(600))
}

// A warrior's observation cannot be built outside its engine, so the two engines are compared in JSON.
type warriorSubject = Subject[json.RawMessage, warrior.Action]

// warriorEngine compares the engine, under one set of rules, with a reference that has the named bug, if any.
func warriorEngine(dark bool, bug string) Suite {
	name := map[bool]string{false: "warrior/released", true: "warrior/dark"}[dark]
	return Engine(name, func(random *rng.Stream, size int) (warriorSubject, error) {
		side := 2 + size/16
		if size > 90 && random.Below(4) == 0 {
			side = warrior.MaxSide
		}
		level := warriorLevel(random, dark, side, min(1+size/4, warrior.MaxUnits))
		floor, err := warrior.NewFloor(level)
		if err != nil {
			return warriorSubject{}, err
		}
		game, err := warrior.NewGame(floor)
		if err != nil {
			return warriorSubject{}, err
		}
		reference, actions := &plainwarrior.Game{Levels: []warrior.Level{level}, Bug: bug}, level.Abilities.Actions()
		subject := warriorSubject{
			Game: &sim.Game[json.RawMessage, warrior.Action]{
				Info: game.Info,
				NewEngine: func() sim.Engine[json.RawMessage, warrior.Action] {
					return &warriorProbe{Engine: game.NewEngine(), floor: floor}
				},
			},
			Settings: strings.Split(towerText(level), "\n"), Reference: reference, MaxSteps: 60,
			Action: func(random *rng.Stream, _ int, _ *json.RawMessage) warrior.Action {
				if len(actions) == 0 || random.Below(10) == 0 {
					return warrior.Action{Do: warrior.Ability(random.Below(40)), Toward: warrior.Direction(random.Below(8))}
				}
				return rng.Pick(random, actions)
			},
			Invariants: func(engine sim.Engine[json.RawMessage, warrior.Action]) error {
				if ours := engine.(*warriorProbe).truth(); ours != reference.Truth() {
					return fmt.Errorf("the state is %s, but in the reference %s", ours, reference.Truth())
				}
				return nil
			},
		}
		if random.Below(100) == 0 {
			subject.MaxSteps = warrior.TurnLimit
		}
		return subject, nil
	})
}

// warriorLevel draws any valid level, passable or not.
func warriorLevel(random *rng.Stream, dark bool, side, maxUnits int) warrior.Level {
	level := warrior.Level{
		Dark: dark, Width: random.Between(1, side), Height: random.Between(1, side), Facing: warrior.Facing(random.Below(4)),
		TimeBonus: random.Below(60), RescuePoints: rng.Pick(random, []int{0, 0, 1, 50}), Abilities: warrior.ReleasedAbilities,
	}
	if level.Width*level.Height < 3 {
		level.Width += 2
	}
	if dark {
		level.Abilities = warrior.DarkAbilities
	}
	if random.Below(2) == 0 {
		coins := random.Uint64() // two for each ability, of which one heads keeps it
		level.Abilities &= warrior.Abilities(coins|coins>>32) | 1<<warrior.Walk
	}
	squares := squaresOf(&level)
	rng.Shuffle(random, squares)
	level.Start, squares = squares[0], squares[1:]
	level.Stairs = rng.Pick(random, squares)
	for _, at := range squares[:random.Between(0, min(maxUnits, len(squares)))] {
		u := warrior.Unit{Kind: warrior.Kind(random.Between(1, 5)), At: at, Facing: warrior.Facing(random.Below(4))}
		if u.Kind == warrior.Captive && random.Below(3) == 0 {
			u.Bomb = random.Between(1, 25)
		}
		level.Units = append(level.Units, u)
	}
	return level
}

func squaresOf(level *warrior.Level) (squares []warrior.Point) {
	for i := range level.Width * level.Height {
		squares = append(squares, warrior.Point{X: i % level.Width, Y: i / level.Width})
	}
	return squares
}

func towerText(level warrior.Level) string {
	var text strings.Builder
	if err := (&warrior.Tower{Name: "fuzz", Levels: []warrior.Level{level}}).Write(&text); err != nil {
		return err.Error()
	}
	return text.String()
}

// A warriorProbe is the real engine, beside a state that is stepped alike and can be looked into.
type warriorProbe struct {
	sim.Engine[warrior.Observation, warrior.Action]
	floor     *warrior.Floor
	state     warrior.State
	forfeited bool
	scrambled *warrior.Floor
}

func (p *warriorProbe) Reset(seed, game uint64) {
	p.Engine.Reset(seed, game)
	p.state, p.forfeited = p.floor.Start(), false
}

func (p *warriorProbe) Apply(actions []warrior.Action) {
	p.Engine.Apply(actions)
	p.floor.Step(&p.state, actions[0])
}

func (p *warriorProbe) Forfeit(seat int) {
	p.Engine.Forfeit(seat)
	p.forfeited = true
}

func (p *warriorProbe) Observe(seat int, out *json.RawMessage) {
	var obs warrior.Observation
	if p.Engine.Observe(seat, &obs); p.scrambled != nil {
		obs = p.scrambled.Observe(&p.state)
	}
	*out = obs.AppendJSON((*out)[:0])
}

func (p *warriorProbe) Narrate(tell func(sim.Event)) { p.Engine.(sim.Narrator).Narrate(tell) }

func (p *warriorProbe) Clone() sim.Engine[json.RawMessage, warrior.Action] {
	clone := *p
	clone.Engine = p.Engine.Clone()
	return &clone
}

func (p *warriorProbe) truth() string {
	s, at, health := &p.state, p.floor.Position(&p.state), p.state.Health()
	if p.forfeited {
		health = 0
	}
	text := fmt.Sprint(at.X, at.Y, int(s.Facing()), s.Points(), health)
	for i := range p.floor.Level().Units {
		text += fmt.Sprint("; ", s.UnitHealth(i), s.Present()>>i&1 != 0, s.Bound()>>i&1 != 0)
	}
	return text
}

// Check tests what holds of every state.
func (p *warriorProbe) Check() error {
	s, level, here := &p.state, p.floor.Level(), p.floor.Position(&p.state)
	if !level.Contains(here) || s.Health() > warrior.MaxHealth || s.Bound()&^s.Present() != 0 || s.Torch() > warrior.TorchTurns {
		return fmt.Errorf("the warrior is at %v, in the state %+v", here, *s)
	}
	maxPoints := warrior.MaxHealth // for blowing himself up
	for i, u := range level.Units {
		present, health := s.Present()>>i&1 != 0, s.UnitHealth(i)
		if health > u.Kind.MaxHealth() || present && (health <= 0 || u.At == here || u.Bomb > 0 && s.Turn() >= u.Bomb) {
			return fmt.Errorf("unit %d has %d health in turn %d, with the warrior at %v", i, health, s.Turn(), here)
		}
		if !present {
			maxPoints += level.Worth(u.Kind)
		}
	}
	if s.Points() > maxPoints {
		return fmt.Errorf("the warrior has %d points, and the units that are gone are worth %d", s.Points(), maxPoints)
	}
	return nil
}

// Scramble turns every unit, resets bombs, and moves the units and the stairs wherever no sense can tell.
func (p *warriorProbe) Scramble(_ int, random *rng.Stream) {
	level, here, obs := p.floor.Level(), p.floor.Position(&p.state), p.floor.Observe(&p.state)
	sight := 1
	if obs.CanLook() {
		sight = warrior.Range
	}
	hidden := func(at warrior.Point) bool {
		return at != level.Start && (at.X != here.X && at.Y != here.Y || at.Distance(here) > sight)
	}
	located := !level.Dark && level.Abilities.Has(warrior.Listen)
	squares := squaresOf(&level)
	for i := range level.Units {
		u, to := &level.Units[i], rng.Pick(random, squares)
		if u.Facing = warrior.Facing(random.Below(4)); u.Bomb > 0 {
			u.Bomb = random.Between(1, warrior.TurnLimit)
		}
		if !located && hidden(u.At) && hidden(to) && (u.At.Distance(here) <= warrior.Earshot) == (to.Distance(here) <= warrior.Earshot) &&
			!slices.ContainsFunc(level.Units, func(other warrior.Unit) bool { return other.At == to }) {
			u.At = to
		}
	}
	for range 8 {
		to := rng.Pick(random, squares)
		alike := level.Dark && here.Distance(to) == here.Distance(level.Stairs) || !level.Dark && here.Bearing(to) == here.Bearing(level.Stairs)
		if !located && hidden(level.Stairs) && hidden(to) && alike {
			level.Stairs = to
		}
	}
	var err error
	if p.scrambled, err = warrior.NewFloor(level); err != nil {
		panic(err)
	}
}
