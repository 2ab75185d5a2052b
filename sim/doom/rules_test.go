package doom

import (
	"math"
	"slices"
	"testing"

	"github.com/playout/playout/sim"
)

// playOut holds the same buttons to the end.
func playOut(e *Env, held Buttons) {
	for e.Ending() == Running {
		e.Step(held)
	}
}

// ticsOf steps up to a tic, and lists the tics in which a value changed.
func ticsOf[T comparable](e *Env, last int32, buttons func(tic int32) Buttons, value func() T) (tics []int32) {
	for e.tic < last && e.Ending() == Running {
		before := value()
		if e.Step(buttons(e.tic + 1)); value() != before {
			tics = append(tics, e.tic)
		}
	}
	return tics
}

func always(held Buttons) func(int32) Buttons { return func(int32) Buttons { return held } }

func during(held Buttons, tics ...int32) func(int32) Buttons {
	return func(tic int32) Buttons {
		if slices.Contains(tics, tic) {
			return held
		}
		return 0
	}
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantTics(t *testing.T, what string, got []int32, want ...int32) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got tics %v, want %v", what, got, want)
	}
}

func classic(s *Settings) { *s = Defaults(s.Scenario, Classic) }

func TestBestBasicEpisode(t *testing.T) {
	for _, e := range []*Env{newEnv(t, Basic), newEnv(t, Basic, classic)} {
		e.monsters[0].at.y = e.player.at.y + widestRadius - 1
		playOut(e, Attack)
		want(t, "return", e.Return(), 95)
		want(t, "tics", e.Tics(), 6)
		want(t, "ending", e.Ending(), Goal)

		e.Reset(1, 1)
		e.monsters[0].at.y = e.player.at.y + widestRadius + 1
		ticsOf(e, never, during(Attack, 15), e.Tics)
		want(t, "return after one miss", e.Return(), -305)
	}
}

func TestPistolTiming(t *testing.T) {
	shots := func(buttons func(int32) Buttons) []int32 {
		e := newEnv(t, DefendTheCenter)
		return ticsOf(e, 60, buttons, func() int32 { return e.weapon.ammo })
	}
	wantTics(t, "held", shots(always(Attack)), 21, 35, 49)
	wantTics(t, "before it has risen", shots(during(Attack, 16)))
	wantTics(t, "tapped in mid-cycle", shots(during(Attack, 17, 30, 32, 35)), 21)
	wantTics(t, "tapped when ready again", shots(during(Attack, 17, 36)), 21, 40)
}

func TestLauncherNeedsAFreshPress(t *testing.T) {
	e := newEnv(t, PredictPosition)
	playOut(e, Attack)
	want(t, "rockets left", e.weapon.ammo, 1)

	for preset, tics := range map[Preset]int{Current: 18 + 8 + 46 - 16, Classic: 18 + 8 + 39 - 16} {
		e := newEnv(t, PredictPosition, func(s *Settings) { s.Preset, s.Rewards = preset, Rewards{Miss: -3} })
		e.monsters = nil
		ticsOf(e, never, during(Attack, 18), e.Tics)
		want(t, preset.String()+" tics", e.Tics(), tics)
		want(t, "ending", e.Ending(), Missed)
		want(t, "return", e.Return(), -3)
	}
}

func TestBlastWoundsAMonsterNearTheWall(t *testing.T) {
	e := newEnv(t, PredictPosition)
	e.Reset(1, 1)
	m := &e.monsters[0]
	m.at, m.due = point{200, 100}.vec(), never
	ticsOf(e, never, during(Attack, 18), e.Tics)
	want(t, "health", m.health, 120-(128-(100-31)))
}

func TestStartFreezeEndsInTicNine(t *testing.T) {
	e := newEnv(t, TakeCover)
	wantTics(t, "moves", ticsOf(e, 10, always(MoveLeft), func() vec { return e.player.at }), 9, 10)
	e = newEnv(t, HealthGathering)
	wantTics(t, "moves once hurt", ticsOf(e, 3, always(MoveForward), func() vec { return e.player.at }), 2, 3)
}

func TestAcidAndMedkits(t *testing.T) {
	e := newEnv(t, HealthGathering)
	want(t, "first health", e.player.health, 92)
	want(t, "first medkits", len(e.items), 17)
	wantTics(t, "arrivals", ticsOf(e, 70, always(0), func() int { return len(e.items) }), 31, 61)
	e.addItem(Medkit, e.player.at)
	playOut(e, TurnLeft)
	want(t, "return of a player who never moves", e.Return(), 284)

	e = newEnv(t, HealthGathering, func(s *Settings) { s.Rewards.Medkit = 10 })
	e.items = nil
	e.addItem(Medkit, e.player.at)
	e.addItem(Medkit, e.player.at)
	want(t, "reward", e.Step(MoveForward), 11)
	want(t, "health", e.player.health, 100)
	want(t, "medkits left at full health", len(e.items), 1)

	want(t, "first health on skill 1", newEnv(t, HealthGathering, func(s *Settings) { s.Skill = 1 }).player.health, 96)
}

func TestCorridorPaysForProgress(t *testing.T) {
	e := newEnv(t, DeadlyCorridor)
	e.monsters = nil
	playOut(e, MoveForward)
	if x := e.State().Player.X; x <= 1276 || x > 1285 || math.Abs(e.Return()-1000-x) > 1e-5 {
		t.Errorf("the run ended at x = %v with a return of %v", x, e.Return())
	}

	e = newEnv(t, DeadlyCorridor, classic)
	e.monsters = nil
	playOut(e, MoveLeft|MoveForward)
	if p := e.State().Player; p.X > 1 || p.Y < 15 || math.Abs(e.Return()-1312+math.Hypot(1312-p.X, p.Y)) > 1e-5 {
		t.Errorf("classic ended at %+v with a return of %v", p, e.Return())
	}
	want(t, "classic tics", e.Tics(), 4200)
}

func TestCorpsesRiseOnlyOnSkillFive(t *testing.T) {
	for skill, health := range map[int]int32{4: 0, 5: 30} {
		e := newEnv(t, DeadlyCorridor, func(s *Settings) { s.Skill, s.Timeout = skill, 0 })
		e.monsters = e.monsters[:1]
		m := &e.monsters[0]
		e.hurt(&m.body, 1, &e.player, e.player.at)
		for e.Ending() == Running && !m.alive() {
			e.Step(0)
		}
		want(t, "health", m.health, health)
		if m.alive() && (e.tic < 441 || e.tic%32 != 0 || m.stride != 8*one) {
			t.Errorf("it rose in tic %d with a stride of %v", e.tic, m.stride.units())
		}
	}
}

func TestTheLineRefillsWithTougherMonsters(t *testing.T) {
	e := newEnv(t, DefendTheLine)
	want(t, "bullets", e.weapon.ammo, 79)
	want(t, "classic bullets", newEnv(t, DefendTheLine, classic).weapon.ammo, 70)
	e.monsters = e.monsters[:1]
	for _, health := range []int32{5, 9} {
		e.tic++
		e.hurt(&e.monsters[0].body, 100, &e.player, e.player.at)
		refillLine(e)
		died := e.tic
		wantTics(t, "arrival", ticsOf(e, died+95, always(0), func() int { return len(e.monsters) }), died+90)
		want(t, "health", e.monsters[0].health, health)
	}
	want(t, "bullets at the cap", e.weapon.ammo, 200)
}

func TestMeleeTiming(t *testing.T) {
	for _, c := range []struct {
		kind  Kind
		skill int
		tics  []int32 // after the first look
	}{
		{Demon, 3, []int32{16, 40}}, {Demon, 5, []int32{8, 20, 32}}, {Imp, 3, []int32{16, 38}},
		{ChainsawMarine, 3, []int32{4, 8, 12, 16, 20, 24, 28, 32, 36, 40}},
	} {
		e := newEnv(t, DefendTheCenter, func(s *Settings) { s.Skill = c.skill })
		e.monsters, e.player.health = nil, 10_000
		woken := e.spawn(c.kind, point{50, 0}.vec(), 0).due
		standStill := func(int32) Buttons { e.player.velocity = vec{}; return 0 }
		tics := ticsOf(e, woken+40, standStill, func() int32 { return e.player.health })
		for i := range tics {
			tics[i] -= woken
		}
		wantTics(t, c.kind.String(), tics, c.tics...)
	}
}

func TestAMonsterThatFacesAwayWakesOnlyToNoise(t *testing.T) {
	e := newEnv(t, DefendTheCenter)
	e.monsters = nil
	m := e.spawn(Demon, point{0, 500}.vec(), quarterTurn)
	wantTics(t, "waking", ticsOf(e, 200, during(Attack, 100), func() bool { return m.doing == idle }), 109)
}

func TestAFireballTurnsADemonOnItsImp(t *testing.T) {
	e := newEnv(t, DefendTheCenter)
	e.monsters = nil
	e.spawn(Imp, point{600, 0}.vec(), 0)
	e.spawn(Imp, point{500, 0}.vec(), 0)
	e.spawn(Demon, point{600, 200}.vec(), 0)
	imp, other, demon := &e.monsters[0], &e.monsters[1], &e.monsters[2]
	e.launch(&imp.body, Fireball, vec{-10 * one, 0})
	e.launch(&imp.body, Fireball, vec{0, 10 * one})
	e.Step(0)
	want(t, "a fireball after one tic", e.missiles[1].at, point{600, 15}.vec())
	ticsOf(e, e.tic+16, always(0), e.Tics)
	want(t, "fireballs left", len(e.missiles), 0)
	want(t, "the other imp's health", other.health, 60)
	want(t, "the demon's target", demon.target, imp.id)
}

func TestEndings(t *testing.T) {
	outcome := func(e *Env) sim.SeatOutcome {
		out := sim.NewOutcomes(1, 1)
		e.Outcome(&out[0])
		return out[0].Seats[0]
	}
	e := newEnv(t, MyWayHome, func(s *Settings) { s.Timeout, s.FrameSkip = 0, 11 })
	playOut(e, 0)
	want(t, "ending", e.Ending(), Truncated)
	want(t, "tics", e.Tics(), TicCap)
	want(t, "outcome without the goal", outcome(e), sim.SeatOutcome{Score: -2_100_000})
	want(t, "reward after the end", e.Step(Attack), 0)

	e = newEnv(t, TakeCover, func(s *Settings) { s.Timeout = 20 })
	playOut(e, 0)
	want(t, "outcome of a survivor", outcome(e), sim.SeatOutcome{Score: 20_000_000, Won: true})

	e = newEnv(t, Basic, func(s *Settings) { s.Rewards.DeathPenalty = 7 })
	e.Step(0)
	e.Forfeit(0)
	want(t, "outcome of a forfeit", outcome(e), sim.SeatOutcome{Score: -307_000_000})

	e = newEnv(t, HealthGathering, func(s *Settings) { s.StartTime = 1000 })
	want(t, "reward of a player who died before the start", e.Step(0), -99)
	want(t, "its tics", e.Tics(), 1)
}

func TestTrigonometry(t *testing.T) {
	for degrees := -179.9; degrees <= 180; degrees += 0.37 {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		if p := unitPoint(degrees); math.Hypot(p.x-cos, p.y-sin) > 1e-14 {
			t.Errorf("unitPoint(%v) = %v", degrees, p)
		}
		if got := degreesOf(7*cos, 7*sin); math.Abs(got-degrees) > 1e-12 {
			t.Errorf("degreesOf gives %v for %v", got, degrees)
		}
	}
}
