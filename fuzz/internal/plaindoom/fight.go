package plaindoom

import (
	"math"

	"github.com/playout/playout/sim/doom"
)

func (g *Game) randomByte() int { return int(g.chance.Uint64() >> 56) }

func (g *Game) roll(sides int) int { return g.chance.Between(1, sides) }

func (g *Game) spread() int64 {
	first := g.randomByte()
	return int64(first - g.randomByte())
}

func (g *Game) handleWeapon(down bool) {
	rockets := g.Settings.Scenario == doom.PredictPosition
	fires, check, ready := 4, 14, 19
	if rockets {
		fires, check, ready = 8, 20, 20
	}
	begin := func(refired bool) {
		g.triggeredIn, g.refired = g.tic, refired
		for _, t := range g.things {
			t.heard = g.Bug != "shots are silent"
		}
	}
	switch since := g.tic - g.triggeredIn; {
	case g.triggeredIn == 0 && g.tic >= g.readyFrom:
		g.released = g.released || !down
		if down && g.ammo > 0 && (g.released || !rockets) {
			begin(false)
		}
	case g.triggeredIn == 0:
	case since == fires:
		g.fire(rockets)
	case since == check && down && g.ammo > 0:
		begin(g.Bug != "a held pistol is exact")
	case since == check:
		g.readyFrom, g.triggeredIn = g.triggeredIn+ready, 0
	}
}

func (g *Game) fire(rocket bool) {
	p, aim := g.player, g.player.angle
	g.ammo--
	g.score += millionths(g.Settings.Rewards.Shot)
	if rocket {
		g.launchedIn = g.tic
		g.launch(p, doom.Rocket, 20*cos(aim), 20*sin(aim))
		return
	}
	if g.refired {
		aim += g.spread() * turn / 16384
	}
	if victim := g.trace(p, aim); victim != nil {
		g.damage(victim, 5*g.roll(3), p, p)
	} else {
		g.score += millionths(g.Settings.Rewards.Miss)
	}
}

// trace returns the body that a bullet hits, or nil.
func (g *Game) trace(shooter *thing, aim int64) (victim *thing) {
	dx, dy, nearest := float64(cos(aim)), float64(sin(aim)), math.Inf(1)
	for _, t := range g.bodies() {
		enters, leaves, r := 0.0, math.Inf(1), float64(t.radius())
		for _, axis := range [][2]float64{{float64(t.x - shooter.x), dx}, {float64(t.y - shooter.y), dy}} {
			if centre, step := axis[0], axis[1]; step != 0 {
				a, b := (centre-r)/step, (centre+r)/step
				enters, leaves = max(enters, min(a, b)), min(leaves, max(a, b))
			} else if math.Abs(centre) > r {
				leaves = -1
			}
		}
		if t != shooter && enters <= leaves && enters < nearest {
			victim, nearest = t, enters
		}
	}
	if victim != nil && g.sees(shooter.x, shooter.y, shooter.x+int64(dx*nearest), shooter.y+int64(dy*nearest)) {
		return victim
	}
	return nil
}

func (g *Game) launch(owner *thing, kind doom.Kind, vx, vy int64) {
	g.nudge(g.add(&thing{kind: kind, x: owner.x, y: owner.y, vx: vx, vy: vy, owner: owner}), vx/2, vy/2)
}

func (g *Game) runMissile(t *thing) {
	parts, x, y := t.parts(), t.x+t.vx, t.y+t.vy
	for range parts - 1 {
		g.nudge(t, t.vx/parts, t.vy/parts)
	}
	g.nudge(t, x-t.x, y-t.y)
}

func (g *Game) nudge(t *thing, dx, dy int64) {
	if t.gone || g.tryMove(t, dx, dy) {
		return
	}
	t.gone = true
	victim := g.bodyInTheWay(t, t.x+dx, t.y+dy)
	if t.kind == doom.Fireball {
		if victim != nil && victim.kind != doom.Imp {
			g.damage(victim, 3*g.roll(8), t.owner, t)
		}
		return
	}
	if victim != nil {
		g.damage(victim, 20*g.roll(8), t.owner, t)
	} else {
		g.score += millionths(g.Settings.Rewards.Miss)
	}
	for _, b := range g.bodies() {
		blast := 128 - max(0, max(abs(b.x-t.x), abs(b.y-t.y))-b.radius())/unit
		if blast > 0 && g.sees(t.x, t.y, b.x, b.y) {
			g.damage(b, int(blast), t.owner, t)
		}
	}
	if g.Settings.Preset == doom.Classic && g.decided == doom.Running {
		g.decided = doom.Missed
	}
}

// damage pushes the victim away from the source, if there is one.
func (g *Game) damage(victim *thing, amount int, attacker, source *thing) {
	scenario := g.Settings.Scenario
	if victim == g.player {
		if factor, ok := map[doom.Scenario]int{doom.DeadlyCorridor: 2, doom.TakeCover: 7, doom.PredictPosition: 0}[scenario]; ok {
			amount *= factor
		}
		if g.Settings.Skill == 1 {
			amount /= 2
		}
	} else if scenario == doom.TakeCover {
		amount = 0
	}
	if amount == 0 || victim.health <= 0 {
		return
	}
	if source != nil {
		push, away := min(32*unit, int64(amount)*unit*25/2/breeds[victim.kind].mass), bearing(source, victim)
		victim.vx += mul(push, cos(away))
		victim.vy += mul(push, sin(away))
	}
	switch victim.health -= amount; {
	case victim == g.player:
		g.hurt = true
	case victim.health > 0:
		g.react(victim, attacker)
	default:
		g.kills++
		g.score += millionths(g.Settings.Rewards.Kill)
		victim.diedIn = g.tic
		g.monsterDied(victim)
	}
}
