package fuzz

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/playout/playout/fuzz/internal/plaindoom"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/doom"
)

func init() {
	register(doomEngine("").WithTrials(200), Engine("doom/senses", doomSenses).WithTrials(200),
		Property("doom/invariants", checkDoomEpisode).WithTrials(400))
}

type doomSubject = Subject[doom.Observation, doom.Buttons]

// doomEngine compares the true state, after every step, with that of a reference that has the named bug, if any.
func doomEngine(bug string) Suite {
	return Engine("doom/engine", func(random *rng.Stream, size int) (doomSubject, error) {
		settings := doomSettings(random, size)
		game, err := doom.NewGame(settings)
		if err != nil {
			return doomSubject{}, err
		}
		newEngine := game.NewEngine
		game.View = nil // it is of the senses, which this engine leaves out
		game.NewEngine = func() sim.Engine[doom.Observation, doom.Buttons] { return openDoom{newEngine()} }
		return doomSubject{
			Game: game, Settings: settings, Reference: &plaindoom.Game{Settings: settings, Bug: bug},
			Action: doomPlayer(random, settings), MaxSteps: 4 * size,
		}, nil
	})
}

// openDoom shows the true state in place of the senses.
type openDoom struct {
	sim.Engine[doom.Observation, doom.Buttons]
}

func (o openDoom) Observe(_ int, obs *doom.Observation) {
	env := o.Engine.(*doom.Env)
	env.Variables(obs)
	if obs.State = env.State(); len(obs.State.Things) == 0 {
		obs.State.Things = nil
	}
}

func (o openDoom) Clone() sim.Engine[doom.Observation, doom.Buttons] {
	return openDoom{o.Engine.Clone()}
}

// doomSenses checks that each kind of observation is reproducible and gives nothing away.
func doomSenses(random *rng.Stream, size int) (doomSubject, error) {
	s := doomSettings(random, size)
	s.Sense = rng.Pick(random, []doom.Sense{doom.SenseObjects, doom.SenseRays, doom.SenseFrame})
	s.Rays, s.Width, s.Height = random.Between(1, size), random.Between(1, 1+size/3), random.Between(1, 1+size/3)
	if s.FieldOfView = float64(random.Between(1, 150)); s.Sense != doom.SenseFrame && random.Below(4) == 0 {
		s.FieldOfView = float64(random.Between(150, 360))
	}
	game, err := doom.NewGame(s)
	return doomSubject{Game: game, Settings: s, Action: doomPlayer(random, s), MaxSteps: size}, err
}

func doomSettings(random *rng.Stream, size int) doom.Settings {
	s := doom.Defaults(rng.Pick(random, doom.Scenarios()), rng.Pick(random, []doom.Preset{doom.Current, doom.Current, doom.Classic}))
	s.FrameSkip = rng.Pick(random, []int{1, 2, 4, 7, 20})
	if random.Below(4) == 0 {
		return s
	}
	for button := doom.MoveLeft; button <= doom.TurnRight; button <<= 1 {
		if random.Below(4) > 0 && !slices.Contains(s.Buttons, button) {
			s.Buttons = append(s.Buttons, button)
		}
	}
	s.Skill, s.StartTime, s.Timeout = random.Between(1, 5), random.Between(1, size), random.Below(30*size)
	r := &s.Rewards
	for _, reward := range []*float64{&r.Living, &r.DeathPenalty, &r.Kill, &r.Shot, &r.Miss, &r.Vest, &r.Medkit} {
		*reward = float64(random.Between(-999, 999)) / 100
	}
	r.Progress *= float64(random.Between(-9, 9)) / 4
	return s
}

// doomPlayer presses any buttons, those that do not exist included. Each case has its habits, so that the player gets
// somewhere, and half of them follow the scenario's own policy for most steps while they can see the true state.
func doomPlayer(random *rng.Stream, s doom.Settings) func(*rng.Stream, int, *doom.Observation) doom.Buttons {
	bits := random.Uint64()
	liked, shunned := doom.Buttons(bits&(bits>>8)), doom.Buttons(bits>>16&(bits>>24)) // a quarter of the buttons each
	names := doom.BotNames(s.Scenario)
	expert, err := doom.NewEntrant(names[len(names)-1], s)
	guided := err == nil && random.Below(2) == 0
	return func(random *rng.Stream, _ int, obs *doom.Observation) doom.Buttons {
		switch held := doom.Buttons(random.Uint64()); {
		case random.Below(8) == 0:
			return held
		case guided && obs.State != nil:
			return expert.New().Act(obs)
		default:
			return (held | liked) &^ shunned
		}
	}
}

// checkDoomEpisode plays one episode tic by tic, and checks space, the accounts and saved states.
func checkDoomEpisode(random *rng.Stream, size int) error {
	s := doomSettings(random, size)
	s.FrameSkip, s.Rewards.Miss, s.Rewards.Medkit = 1, 0, 0 // neither of these events shows in the state
	env, err := doom.New(s)
	if err != nil {
		return err
	}
	seed, act, restored, lines := random.Uint64(), doomPlayer(random, s), env.Copy(), s.Scenario.Lines()
	env.Reset(seed, 0)
	var obs doom.Observation
	var held doom.Buttons
	env.ObserveAll(0, &obs)
	for env.Ending() == doom.Running && obs.Tic < 15*size {
		if obs.Tic%64 == 0 {
			state, _ := env.MarshalBinary()
			err = restored.UnmarshalBinary(state)
		}
		if random.Below(3) == 0 {
			held = act(random, 0, &obs)
		}
		before := doomAccountsOf(env, &obs)
		reward := env.Step(held)
		env.ObserveAll(0, &obs)
		err = errors.Join(err, checkDoomSpace(obs.State, lines), before.check(doomAccountsOf(env, &obs), reward, &s))
		if restored.Step(held) != reward || obs.Tic%64 == 0 && !sameDoomState(env, restored) {
			err = errors.Join(err, errors.New("a restored state has another future"))
		}
		if err != nil {
			return fmt.Errorf("with settings %s, in tic %d of game 0 of seed %d: %w", asJSON(s), obs.Tic, seed, err)
		}
	}
	return nil
}

func sameDoomState(a, b *doom.Env) bool {
	first, _ := a.MarshalBinary()
	second, _ := b.MarshalBinary()
	return bytes.Equal(first, second)
}

func checkDoomSpace(state *doom.State, lines []doom.Line) error {
	things := append([]doom.Thing{state.Player}, state.Things...)
	for i, t := range things {
		if sum := t.X + t.Y + t.VX + t.VY + t.Angle; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return fmt.Errorf("%+v is not finite", t)
		}
		isBody := t.Kind == doom.Player || t.Kind.IsMonster()
		if err := checkDoomWalls(t, isBody, lines); err != nil {
			return err
		}
		for _, other := range things[:i] {
			if isBody && other.Health > 0 && max(math.Abs(t.X-other.X), math.Abs(t.Y-other.Y)) < t.Radius+other.Radius {
				return fmt.Errorf("%+v overlaps %+v", t, other)
			}
		}
	}
	return nil
}

func checkDoomWalls(t doom.Thing, isBody bool, lines []doom.Line) error {
	inside, r := false, t.Radius-1e-4 // corners of the map are rounded to the engine's precision
	for _, l := range lines {
		dx, dy := l.X2-l.X1, l.Y2-l.Y1
		if l.Barrier == doom.Solid && (l.Y1 > t.Y) != (l.Y2 > t.Y) && t.X < l.X1+(t.Y-l.Y1)*dx/dy {
			inside = !inside
		}
		if (l.Barrier == doom.Solid || l.Barrier == doom.Fence && isBody) &&
			math.Abs(t.X-(l.X1+l.X2)/2) < r+math.Abs(dx)/2 && math.Abs(t.Y-(l.Y1+l.Y2)/2) < r+math.Abs(dy)/2 &&
			math.Abs(dx*(t.Y-l.Y1)-dy*(t.X-l.X1)) < r*(math.Abs(dx)+math.Abs(dy)) {
			return fmt.Errorf("%+v is inside the wall %+v", t, l)
		}
	}
	if !inside {
		return fmt.Errorf("%+v is outside the map", t)
	}
	return nil
}

// doomAccounts is what rewards and ammunition follow from.
type doomAccounts struct {
	ammo, kills, vests int
	player             doom.Thing
	total              float64
	ending             doom.Ending
}

func doomAccountsOf(env *doom.Env, obs *doom.Observation) doomAccounts {
	a := doomAccounts{ammo: obs.Ammo, kills: obs.Kills, player: obs.State.Player, total: env.Return(), ending: env.Ending()}
	if slices.ContainsFunc(obs.State.Things, func(t doom.Thing) bool { return t.Kind == doom.Vest }) {
		a.vests = 1
	}
	return a
}

func (a doomAccounts) check(after doomAccounts, reward float64, s *doom.Settings) error {
	r, gained := s.Rewards, after.player.X-a.player.X
	if s.Preset == doom.Classic {
		gained = math.Hypot(1312-a.player.X, a.player.Y) - math.Hypot(1312-after.player.X, after.player.Y)
	}
	due := r.Living + r.Kill*float64(after.kills-a.kills) + r.Vest*float64(a.vests-after.vests) + r.Progress*gained
	if after.ending == doom.Died {
		due -= r.DeathPenalty
	}
	given := 0
	if s.Scenario == doom.DefendTheLine && s.Preset == doom.Current && a.player.Health > 0 {
		given = map[bool]int{false: 1, true: 2}[s.Skill == 1 || s.Skill == 5]
	}
	for shots := range min(a.ammo, 1) + 1 {
		if after.ammo == min(a.ammo-shots+given, 200) && math.Abs(due+r.Shot*float64(shots)-reward) < 1e-5 &&
			math.Abs(after.total-a.total-reward) < 1e-7 && after.player.Health <= 100 {
			return nil
		}
	}
	return fmt.Errorf("a reward of %v does not lead from %+v to %+v", reward, a, after)
}
