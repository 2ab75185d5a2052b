package doom

import (
	"fmt"
	"math"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/rng"
)

// BotNames returns the built-in bots of a scenario. All but noop and random see the true state, through walls.
func BotNames(scenario Scenario) []string {
	names := []string{"noop", "random"}
	for _, p := range policies {
		if p.scenario == scenario {
			names = append(names, p.name)
		}
	}
	return names
}

// NewEntrant returns a built-in bot by its name. It refuses one that needs a button which the settings lack.
func NewEntrant(name string, settings Settings) (Entrant, error) {
	names := BotNames(settings.Scenario)
	index, err := textio.Choose(settings.Scenario.String()+" bot", name, names)
	if err != nil {
		return Entrant{}, err
	}
	entrant := Entrant{Name: names[index]}
	switch entrant.Name {
	case "noop":
		entrant.New = func() Bot { return &randomBot{choices: ButtonList{0}} }
	case "random":
		entrant.New = func() Bot { return &randomBot{choices: settings.Buttons} }
	}
	for _, p := range policies {
		if p.scenario != settings.Scenario || p.name != entrant.Name {
			continue
		}
		if missing := p.needs &^ settings.Buttons.set(); missing != 0 {
			return entrant, fmt.Errorf("the bot %s needs %s, but the available buttons are %s",
				p.name, missing, settings.Buttons)
		}
		entrant.FullView, entrant.New = true, func() Bot { return &policyBot{decide: p.decide} }
	}
	return entrant, nil
}

// randomHold is how many tics the random bot keeps to its choice.
const randomHold = 4

// randomBot holds one button, then picks again.
type randomBot struct {
	choices ButtonList
	random  rng.Stream
	held    Buttons
	until   int
}

func (b *randomBot) Reset(_ int, random rng.Stream) { b.random, b.until = random, 0 }

func (b *randomBot) Act(obs *Observation) Buttons {
	if obs.Tic >= b.until {
		b.held, b.until = rng.Pick(&b.random, b.choices), obs.Tic+randomHold
	}
	return b.held
}

// A policy decides from the true state, and presses at most one button.
type policy struct {
	scenario Scenario
	name     string
	needs    Buttons
	decide   func(b *policyBot, s *State, tic int) Buttons
}

const turns = TurnLeft | TurnRight

var policies = []policy{
	{Basic, "align", MoveLeft | MoveRight | Attack, (*policyBot).align},
	{DeadlyCorridor, "clear_and_run", turns | Attack | MoveForward, (*policyBot).clearAndRun},
	{DefendTheCenter, "aim", turns | Attack, (*policyBot).aim},
	{DefendTheLine, "aim", turns | Attack, (*policyBot).aim},
	{HealthGathering, "seek", turns | MoveForward, (*policyBot).seek},
	{MyWayHome, "route", turns | MoveForward, (*policyBot).route},
	{PredictPosition, "aim", turns | Attack, (*policyBot).aimRocket},
	{PredictPosition, "lead", turns | Attack, (*policyBot).lead},
	{TakeCover, "dodge", MoveLeft | MoveRight, (*policyBot).dodge},
}

type policyBot struct {
	decide   func(b *policyBot, s *State, tic int) Buttons
	started  bool
	waypoint int     // an index into homeSpots, or one past them for the vest
	lastY    float64 // of the monster
	ySign    float64 // the sign of its latest move along y
}

func (b *policyBot) Reset(int, rng.Stream) { *b = policyBot{decide: b.decide} }

func (b *policyBot) Act(obs *Observation) Buttons { return b.decide(b, obs.State, obs.Tic) }

func (t *Thing) place() point { return point{t.X, t.Y} }

func squaredDistance(p, q point) float64 { return p.minus(q).dot(p.minus(q)) }

// nearest returns the closest thing whose kind is in a range, or nil.
func (s *State) nearest(first, last Kind) (found *Thing) {
	least := math.Inf(1)
	for i := range s.Things {
		t := &s.Things[i]
		if distance := squaredDistance(t.place(), s.Player.place()); distance < least && t.Kind >= first && t.Kind <= last {
			found, least = t, distance
		}
	}
	return found
}

func (s *State) nearestMonster() *Thing { return s.nearest(Zombieman, Cacodemon) }

// steer turns toward a point, and presses a button once it lies within some degrees of straight ahead.
func (s *State) steer(toward point, tolerance float64, button Buttons) Buttons {
	gap := toward.minus(s.Player.place())
	switch off := wrapDegrees(degreesOf(gap.x, gap.y) - s.Player.Angle); {
	case math.Abs(off) <= tolerance:
		return button
	case off > 0:
		return TurnLeft
	}
	return TurnRight
}

func (*policyBot) align(s *State, _ int) Buttons {
	switch m := s.nearestMonster(); {
	case m == nil:
		return 0
	case math.Abs(m.Y-s.Player.Y) <= 24:
		return Attack
	case m.Y > s.Player.Y:
		return MoveLeft
	}
	return MoveRight
}

func (*policyBot) clearAndRun(s *State, _ int) Buttons {
	if m := s.nearestMonster(); m != nil && squaredDistance(m.place(), s.Player.place()) <= 260*260 {
		return s.steer(m.place(), 3, Attack)
	}
	return s.steer(corridorVest, 3, MoveForward)
}

func (*policyBot) aim(s *State, _ int) Buttons {
	if m := s.nearestMonster(); m != nil {
		return s.steer(m.place(), 3, Attack)
	}
	return 0
}

func (*policyBot) seek(s *State, _ int) Buttons {
	if kit := s.nearest(Medkit, Medkit); kit != nil {
		return s.steer(kit.place(), 10, MoveForward)
	}
	return 0
}

// nextSpot leads from each of homeSpots toward the vest.
var nextSpot = [len(homeSpots)]int{1, 9, 1, 2, 3, 4, 7, 8, 12, 10, 11, 12, 13, 14, 15, 16, len(homeSpots)}

func (b *policyBot) route(s *State, _ int) Buttons {
	here := s.Player.place()
	if !b.started {
		b.started = true
		for i, spot := range homeSpots {
			if squaredDistance(spot, here) < squaredDistance(homeSpots[b.waypoint], here) {
				b.waypoint = i
			}
		}
	}
	if b.waypoint < len(homeSpots) && squaredDistance(homeSpots[b.waypoint], here) <= 32*32 {
		b.waypoint = nextSpot[b.waypoint]
	}
	if b.waypoint == len(homeSpots) {
		return s.steer(homeVest, 10, MoveForward)
	}
	return s.steer(homeSpots[b.waypoint], 10, MoveForward)
}

// delayedAttack leaves the button up at first, which the launcher needs.
func delayedAttack(tic int) Buttons {
	if tic < 20 {
		return 0
	}
	return Attack
}

func (*policyBot) aimRocket(s *State, tic int) Buttons {
	if m := s.nearestMonster(); m != nil {
		return s.steer(m.place(), 2, delayedAttack(tic))
	}
	return 0
}

func (b *policyBot) lead(s *State, tic int) Buttons {
	m := s.nearestMonster()
	if m == nil {
		return 0
	}
	if b.started && m.Y != b.lastY {
		b.ySign = math.Copysign(1, m.Y-b.lastY)
	}
	b.started, b.lastY = true, m.Y
	return s.steer(point{m.X, min(max(m.Y+float64(230*b.ySign), -560), 560)}, 2, delayedAttack(tic))
}

func (*policyBot) dodge(s *State, _ int) Buttons {
	p := &s.Player
	soonest, crossing := math.Inf(1), 0.0
	for i := range s.Things {
		if t := &s.Things[i]; t.Kind == Fireball && t.VX < 0 && t.X > p.X {
			time := (p.X - t.X) / t.VX
			if y := t.Y + float64(t.VY*time); math.Abs(y-p.Y) <= 56 && time < soonest {
				soonest, crossing = time, y
			}
		}
	}
	switch {
	case math.IsInf(soonest, 1):
		return 0
	case crossing < 96, crossing <= 672 && p.Y >= crossing:
		return MoveLeft
	}
	return MoveRight
}
