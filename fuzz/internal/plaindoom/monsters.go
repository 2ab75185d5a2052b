package plaindoom

import (
	"math"

	"github.com/playout/playout/sim/doom"
)

type breed struct {
	radius, mass, step            int64
	health, chase, pain, painTics int
}

var breeds = [...]breed{
	doom.Player:         {radius: 16, mass: 100},
	doom.Zombieman:      {20, 100, 8, 20, 4, 200, 6},
	doom.ShotgunGuy:     {20, 100, 8, 30, 3, 170, 6},
	doom.ChaingunGuy:    {20, 100, 8, 70, 3, 170, 6},
	doom.Imp:            {20, 100, 8, 60, 3, 200, 4},
	doom.Demon:          {30, 400, 10, 150, 2, 180, 4},
	doom.ChainsawMarine: {16, 100, 8, 100, 4, 160, 8},
	doom.Cacodemon:      {31, 400, 8, 400, 3, 128, 12},
	doom.Fireball:       {radius: 6},
	doom.Rocket:         {radius: 11},
	doom.Medkit:         {radius: 20},
	doom.Vest:           {radius: 20},
}

func (t *thing) radius() int64 { return breeds[t.kind].radius * unit }

type action int

const (
	look action = iota
	chase
	strike
	reconsider
	patrol
)

// A deed comes some tics after the one before it.
type deed struct {
	after int
	do    action
}

var attacks = map[doom.Kind][]deed{
	doom.Zombieman:      {{10, strike}, {16, chase}},
	doom.ShotgunGuy:     {{10, strike}, {20, chase}},
	doom.ChaingunGuy:    {{10, strike}, {4, strike}, {4, reconsider}},
	doom.Imp:            {{16, strike}, {6, chase}},
	doom.Demon:          {{16, strike}, {8, chase}},
	doom.ChainsawMarine: {{4, strike}, {4, reconsider}},
}

const noDirection = -1

func (g *Game) fast() bool { return g.Settings.Skill == 5 }

func (g *Game) newMonster(s *slot) *thing {
	b := breeds[s.kind]
	m := &thing{kind: s.kind, x: s.x, y: s.y, angle: s.angle, health: b.health, speed: b.step * unit, home: s, reaction: 8}
	if g.fast() {
		m.reaction = 0
	}
	m.asleep, m.target = true, g.player
	g.intend(m, deed{m.lookTics() - 1, look})
	return m
}

func (t *thing) lookTics() int {
	if t.kind == doom.ChainsawMarine {
		return 8
	}
	return 10
}

func (g *Game) intend(m *thing, plan ...deed) {
	m.plan, m.wait, m.plannedIn = plan, plan[0].after, g.tic
	if g.fast() && m.kind == doom.Demon && plan[0].do != look {
		m.wait /= 2
	}
}

func (g *Game) runMonster(m *thing) {
	if m.health <= 0 {
		g.runCorpse(m)
		return
	}
	if m.vx != 0 || m.vy != 0 {
		parts := m.parts()
		for range parts {
			if !g.tryMove(m, m.vx/parts, m.vy/parts) {
				m.vx, m.vy = 0, 0
			}
		}
		g.rub(m, false)
	}
	if len(m.plan) == 0 || m.plannedIn == g.tic {
		return
	}
	if m.wait--; m.wait > 0 {
		return
	}
	switch m.plan[0].do {
	case look:
		g.look(m)
	case chase:
		g.chase(m)
	case strike:
		g.intend(m, m.plan[1:]...)
		g.strike(m)
	case reconsider:
		g.reconsider(m)
	case patrol:
		g.patrol(m)
	}
}

func (g *Game) runCorpse(m *thing) {
	fall := 20
	if m.kind == doom.ChaingunGuy {
		fall = 30
	}
	if g.fast() && g.tic >= m.diedIn+fall+420 && g.tic%32 == 0 && g.randomByte() < 5 && g.legal(m, m.home.x, m.home.y) {
		id := m.id
		*m = *g.newMonster(m.home)
		m.id, m.reaction = id, 18
	}
}

func (g *Game) inSight(a, b *thing) bool { return g.sees(a.x, a.y, b.x, b.y) }

func (g *Game) inReach(m *thing) bool {
	return rough(m.target.x-m.x, m.target.y-m.y) < 44*unit+m.target.radius() && g.inSight(m, m.target)
}

func (g *Game) look(m *thing) {
	dx, dy := g.player.x-m.x, g.player.y-m.y
	if m.heard || g.inSight(m, g.player) && (dx*cos(m.angle)+dy*sin(m.angle) >= 0 || rough(dx, dy) <= 64*unit) {
		m.target = g.player
		g.chase(m)
	} else {
		g.intend(m, deed{m.lookTics(), look})
	}
}

func (g *Game) chase(m *thing) {
	m.asleep, m.reaction, m.grudge = false, max(m.reaction-1, 0), max(m.grudge-1, 0)
	g.intend(m, deed{breeds[m.kind].chase, chase})
	target := m.target
	bites := m.kind == doom.Imp || m.kind == doom.Demon || m.kind == doom.ChainsawMarine
	switch {
	case target.health <= 0:
		if m.target = g.player; !g.inSight(m, g.player) {
			m.asleep = true
			g.intend(m, deed{m.lookTics(), look})
		}
	case m.paused:
		if m.paused = false; !g.fast() {
			g.newDirection(m, target.x, target.y)
		}
	case bites && g.inReach(m):
		m.angle = bearing(m, target)
		g.intend(m, attacks[m.kind]...)
	case g.wantsToShoot(m):
		m.angle, m.paused = bearing(m, target), true
		g.intend(m, attacks[m.kind]...)
	default:
		g.walk(m, target.x, target.y)
	}
}

func (g *Game) wantsToShoot(m *thing) bool {
	bonus, shoots := map[doom.Kind]int64{doom.Imp: 64, doom.Zombieman: 192, doom.ShotgunGuy: 192, doom.ChaingunGuy: 192}[m.kind]
	if !shoots || m.moves != 0 && !g.fast() || !g.inSight(m, m.target) {
		return false
	}
	if m.provoked {
		m.provoked = false
		return true
	}
	return m.reaction == 0 && int64(g.randomByte()) >= min(200, rough(m.target.x-m.x, m.target.y-m.y)/unit-bonus)
}

func (g *Game) strike(m *thing) {
	target := m.target
	if target.gone {
		return
	}
	m.angle = bearing(m, target)
	bullets := map[doom.Kind]int{doom.Zombieman: 1, doom.ShotgunGuy: 3, doom.ChaingunGuy: 1}[m.kind]
	for range bullets {
		if victim := g.trace(m, m.angle+g.spread()*turn/4096); victim != nil {
			g.damage(victim, 3*g.roll(5), m, m)
		}
	}
	switch {
	case bullets > 0:
	case g.inReach(m):
		dice := map[doom.Kind][2]int{doom.Imp: {3, 8}, doom.Demon: {4, 10}, doom.ChainsawMarine: {2, 10}}[m.kind]
		g.damage(target, dice[0]*g.roll(dice[1]), m, m)
	case m.kind == doom.Imp:
		dx, dy, speed := target.x-m.x, target.y-m.y, 10.0*unit
		if g.fast() {
			speed *= 2
		}
		scale := speed / math.Sqrt(float64(dx*dx+dy*dy))
		g.launch(m, doom.Fireball, int64(float64(dx)*scale), int64(float64(dy)*scale))
	}
}

func (g *Game) reconsider(m *thing) {
	switch alive := m.target.health > 0; {
	case m.kind == doom.ChainsawMarine && alive && g.inReach(m):
		g.intend(m, deed{4, reconsider})
		g.strike(m)
	case m.kind == doom.ChaingunGuy && (g.randomByte() < 40 || alive && g.inSight(m, m.target)):
		g.intend(m, deed{1, strike}, deed{4, strike}, deed{4, reconsider})
	default:
		g.chase(m)
	}
}

func (g *Game) patrol(m *thing) {
	g.intend(m, deed{3, patrol})
	switch {
	case m.paused:
		m.paused = false
		g.newDirection(m, m.goalX, m.goalY)
	case rough(m.goalX-m.x, m.goalY-m.y) < 52*unit:
		m.goalY, m.paused = -m.goalY, true
	default:
		g.walk(m, m.goalX, m.goalY)
	}
}

func (g *Game) react(m, attacker *thing) {
	b := breeds[m.kind]
	pained := g.randomByte() < b.pain
	if m.kind == doom.Cacodemon {
		if pained {
			g.intend(m, deed{b.painTics, patrol})
		}
		return
	}
	m.reaction = 0
	if !attacker.gone && (attacker == m.target || m.grudge == 0) && g.Bug != "monsters never fight each other" {
		m.target, m.grudge = attacker, 100
	}
	if pained {
		m.provoked, m.asleep = true, false
		g.intend(m, deed{b.painTics, chase})
	} else if m.asleep {
		g.chase(m)
	}
}

func (g *Game) walk(m *thing, x, y int64) {
	if m.moves--; m.moves < 0 || !g.step(m, m.direction) {
		g.newDirection(m, x, y)
	}
}

// step takes a direction in eighths of a turn.
func (g *Game) step(m *thing, direction int) bool {
	if direction == noDirection {
		return false
	}
	dy, dx := math.Sincos(float64(direction) * math.Pi / 4)
	if m.speed > 0 && !g.tryMove(m, mul(m.speed, fromUnits(dx)), mul(m.speed, fromUnits(dy))) {
		return false
	}
	m.direction, m.angle = direction, int64(direction)*turn/8
	return true
}

func (g *Game) newDirection(m *thing, x, y int64) {
	sign := func(gap int64) int64 {
		if abs(gap) <= 10*unit {
			return 0
		}
		return gap / abs(gap)
	}
	toward := func(dx, dy int64) int { return [3][3]int{{5, 4, 3}, {6, noDirection, 2}, {7, 0, 1}}[dx+1][dy+1] }
	reverse := noDirection
	if m.direction != noDirection {
		reverse = (m.direction + 4) % 8
	}
	try := func(directions ...int) bool {
		for _, d := range directions {
			if d != reverse && g.step(m, d) {
				return true
			}
		}
		return false
	}
	h, v := sign(x-m.x), sign(y-m.y)
	moved := h != 0 && v != 0 && try(toward(h, v))
	if !moved && (abs(y-m.y) > abs(x-m.x) || g.randomByte() < 55) {
		moved = try(toward(0, v), toward(h, 0), m.direction)
	} else if !moved {
		moved = try(toward(h, 0), toward(0, v), m.direction)
	}
	if !moved && g.randomByte()%2 == 0 {
		moved = try(0, 1, 2, 3, 4, 5, 6, 7)
	} else if !moved {
		moved = try(7, 6, 5, 4, 3, 2, 1, 0)
	}
	if moved || g.step(m, reverse) {
		m.moves = g.randomByte() % 16
	} else {
		m.direction = noDirection
	}
}
