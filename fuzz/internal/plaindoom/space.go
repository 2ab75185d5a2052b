package plaindoom

import (
	"math"

	"github.com/playout/playout/sim/doom"
)

type wall struct {
	x1, y1, x2, y2 int64
	solid          bool
}

func fromUnits(units float64) int64 { return int64(math.Round(units * unit)) }

func wallsOf(scenario doom.Scenario) (walls []wall) {
	for _, l := range scenario.Lines() {
		if l.Barrier != doom.Step {
			walls = append(walls, wall{fromUnits(l.X1), fromUnits(l.Y1), fromUnits(l.X2), fromUnits(l.Y2), l.Barrier == doom.Solid})
		}
	}
	return walls
}

func abs(n int64) int64 { return max(n, -n) }

func mul(a, b int64) int64 { return a * b >> 16 }

func rough(dx, dy int64) int64 { return max(abs(dx), abs(dy)) + min(abs(dx), abs(dy))/2 }

func sin(angle int64) int64 {
	switch step := angle & (turn - 1) / 8; {
	case step >= 4096:
		return -sin(angle - turn/2)
	case step == 2048:
		return unit
	default:
		return int64(unit * math.Sin(float64(min(step, 4095-step))*math.Pi/4096))
	}
}

func cos(angle int64) int64 { return sin(angle + turn/4) }

func bearing(from, to *thing) int64 {
	return int64(math.Round(math.Atan2(float64(to.y-from.y), float64(to.x-from.x)) * turn / (2 * math.Pi)))
}

// behind is above 0 on the wall's left.
func (w wall) behind(x, y int64) int64 { return (w.x2-w.x1)*(y-w.y1) - (w.y2-w.y1)*(x-w.x1) }

func (w wall) passesThrough(x, y, r int64) bool {
	if x+r <= min(w.x1, w.x2) || x-r >= max(w.x1, w.x2) || y+r <= min(w.y1, w.y2) || y-r >= max(w.y1, w.y2) {
		return false
	}
	a, b, c, d := w.behind(x-r, y-r), w.behind(x-r, y+r), w.behind(x+r, y-r), w.behind(x+r, y+r)
	return min(a, b, c, d) < 0 && max(a, b, c, d) > 0
}

func (g *Game) sees(x1, y1, x2, y2 int64) bool {
	line := wall{x1: x1, y1: y1, x2: x2, y2: y2}
	for _, w := range g.walls {
		if w.solid && (w.behind(x1, y1) > 0) != (w.behind(x2, y2) > 0) &&
			(line.behind(w.x1, w.y1) > 0) != (line.behind(w.x2, w.y2) > 0) {
			return false
		}
	}
	return true
}

// bodies returns the living player and monsters, oldest first.
func (g *Game) bodies() (living []*thing) {
	for _, t := range append([]*thing{g.player}, g.things...) {
		if t.health > 0 {
			living = append(living, t)
		}
	}
	return living
}

func (t *thing) wouldTouch(x, y int64, other *thing) bool {
	return max(abs(x-other.x), abs(y-other.y)) < t.radius()+other.radius()
}

func (g *Game) bodyInTheWay(t *thing, x, y int64) *thing {
	for _, other := range g.bodies() {
		if other != t && other != t.owner && t.wouldTouch(x, y, other) {
			return other
		}
	}
	return nil
}

func (g *Game) legal(t *thing, x, y int64) bool {
	for _, w := range g.walls {
		if (w.solid || t.owner == nil) && w.passesThrough(x, y, t.radius()) {
			return false
		}
	}
	return g.bodyInTheWay(t, x, y) == nil
}

func (g *Game) tryMove(t *thing, dx, dy int64) bool {
	x, y := t.x+dx, t.y+dy
	for _, item := range g.things {
		if t != g.player || t.health <= 0 || item.gone || !t.wouldTouch(x, y, item) {
			continue
		}
		if item.kind == doom.Vest {
			item.gone, g.decided = true, doom.Goal
			g.score += millionths(g.Settings.Rewards.Vest)
		} else if item.kind == doom.Medkit && (t.health < 100 || g.Bug == "medkits are taken at full health") {
			item.gone, t.health = true, min(t.health+25, 100)
			g.score += millionths(g.Settings.Rewards.Medkit)
		}
	}
	if !g.legal(t, x, y) {
		return false
	}
	t.x, t.y = x, y
	return true
}

func (t *thing) parts() int64 {
	if fastest := max(abs(t.vx), abs(t.vy)); fastest > t.radius()-unit {
		return 1 + fastest/(t.radius()-unit)
	}
	return 1
}

func (g *Game) rub(t *thing, pushed bool) {
	if !pushed && abs(t.vx) < unit/16 && abs(t.vy) < unit/16 {
		t.vx, t.vy = 0, 0
	}
	t.vx, t.vy = mul(t.vx, unit*29/32), mul(t.vy, unit*29/32)
}

func (g *Game) control(held doom.Buttons) (pushed bool) {
	axis := func(plus, minus doom.Buttons) (sum int64) {
		if held&plus != 0 {
			sum++
		}
		if held&minus != 0 {
			sum--
		}
		return sum
	}
	if g.turning++; held&(doom.TurnLeft|doom.TurnRight) == 0 {
		g.turning = 0
	}
	if g.tic <= 8 && !g.hurt {
		return false
	}
	p, rate := g.player, int64(640)
	if g.turning <= 5 {
		rate = 320
	}
	p.angle += rate * axis(doom.TurnLeft, doom.TurnRight)
	forward, right := axis(doom.MoveForward, doom.MoveBackward)*unit*25/32, axis(doom.MoveRight, doom.MoveLeft)*unit*24/32
	p.vx += mul(forward, cos(p.angle)) + mul(right, cos(p.angle-turn/4))
	p.vy += mul(forward, sin(p.angle)) + mul(right, sin(p.angle-turn/4))
	return forward != 0 || right != 0
}

func (g *Game) movePlayer() {
	p := g.player
	if p.vx == 0 && p.vy == 0 {
		return
	}
	parts := p.parts()
	for range parts {
		switch dx, dy := p.vx/parts, p.vy/parts; {
		case g.tryMove(p, dx, dy):
		case g.bodyInTheWay(p, p.x+dx, p.y+dy) == nil:
			g.slide(dx, dy, parts)
		case g.tryMove(p, 0, dy):
			p.vx = 0
		case g.tryMove(p, dx, 0):
			p.vy = 0
		default:
			p.vx, p.vy = 0, 0
		}
	}
}

func (g *Game) slide(dx, dy, parts int64) {
	p := g.player
	for range 2 {
		w, f := g.cast(dx, dy)
		if f > unit || f > unit/32 && !g.tryMove(p, mul(dx, f-unit/32), mul(dy, f-unit/32)) {
			break
		}
		dx, dy = mul(dx, unit-f), mul(dy, unit-f)
		wx, wy := w.x2-w.x1, w.y2-w.y1
		share := float64(dx*wx+dy*wy) / float64(wx*wx+wy*wy)
		alongX, alongY := int64(float64(wx)*share), int64(float64(wy)*share)
		if wy == 0 {
			alongX = dx
		} else if wx == 0 {
			alongY = dy
		}
		if g.Bug != "a slide keeps its velocity" {
			p.vx, p.vy = alongX*parts, alongY*parts
		}
		if g.tryMove(p, alongX, alongY) {
			return
		}
	}
	if !g.tryMove(p, 0, dy) {
		g.tryMove(p, dx, 0)
	}
}

// cast returns a fraction above 1 if the player's leading corners meet no wall.
func (g *Game) cast(dx, dy int64) (first wall, fraction int64) {
	p, leadX, leadY := g.player, int64(16*unit), int64(16*unit)
	if dx <= 0 {
		leadX = -leadX
	}
	if dy <= 0 {
		leadY = -leadY
	}
	fraction = unit + 1
	for _, w := range g.walls {
		for _, corner := range [][2]int64{{leadX, leadY}, {-leadX, leadY}, {leadX, -leadY}} {
			x, y := p.x+corner[0], p.y+corner[1]
			before, after := w.behind(x, y), w.behind(x+dx, y+dy)
			if w.solid && w.behind(p.x, p.y) > 0 || (before > 0) == (after > 0) {
				continue
			}
			if f := int64(float64(before) / float64(before-after) * unit); f < fraction && g.shareABlock(w, x, y, dx, dy) {
				first, fraction = w, f
			}
		}
	}
	return first, fraction
}

// shareABlock reports whether a wall enters one of the 128-unit blocks that a cast visits.
func (g *Game) shareABlock(w wall, x, y, dx, dy int64) bool {
	const size = 128 * unit
	west, south, east, north := w.x1, w.y1, w.x1, w.y1
	for _, other := range g.walls {
		west, south, east, north = min(west, other.x1), min(south, other.y1), max(east, other.x1), max(north, other.y1)
	}
	enters := func(x, y int64) bool {
		x, y = min(max(x, west), east), min(max(y, south), north)
		x, y = x-(x-west)%size, y-(y-south)%size
		return max(w.x1, w.x2) >= x && min(w.x1, w.x2) < x+size && max(w.y1, w.y2) >= y && min(w.y1, w.y2) < y+size &&
			w.passesThrough(x+size/2, y+size/2, size/2+1)
	}
	// A cast is too short to cross two borders of the same kind.
	borderX, borderY := west+max(x-west, x+dx-west)&^(size-1), south+max(y-south, y+dy-south)&^(size-1)
	switch {
	case enters(x, y) || enters(x+dx, y+dy):
		return true
	case min(x, x+dx) >= borderX || min(y, y+dy) >= borderY:
		return false
	case abs((borderX-x)*dy) < abs((borderY-y)*dx):
		return enters(x+dx, y)
	}
	return enters(x, y+dy)
}
