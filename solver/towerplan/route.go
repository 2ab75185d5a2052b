package towerplan

import "github.com/playout/playout/sim/warrior"

// An errand is what the veteran is heading for.
type errand uint8

const (
	defusing errand = iota // a ticking captive
	sweeping               // any unit, or any square that may hide one
	leaving                // the stairs
)

// A router finds the first step of a shortest way to any of its goals, by flooding rows of bits outward from them.
type router struct {
	goals, open, reached grid
}

// chooseRoute picks the most pressing errand that has a way to it.
func (v *veteran) chooseRoute() {
	v.news = false
	if v.owned.Has(warrior.Rescue) && v.tick != 0 && v.route(defusing, v.tick, false) {
		return
	}
	var wanted uint16
	if v.armed() {
		wanted = v.enemies
	}
	if v.owned.Has(warrior.Rescue) {
		wanted |= v.present &^ v.enemies
	}
	if !v.gaveUp && (wanted != 0 || v.unfoundUnits > 0) && v.route(sweeping, wanted, v.unfoundUnits > 0) {
		return
	}
	v.route(leaving, 0, false)
}

func (v *veteran) route(e errand, units uint16, explore bool) bool {
	r, columns := &v.router, v.columns()
	for y := v.low.Y; y <= v.high.Y; y++ {
		r.goals[y], r.open[y] = 0, columns&^v.occupied[y]
		if explore {
			r.goals[y] = columns &^ v.searched[y]
		} else if e == leaving && !v.exitKnown {
			r.goals[y] = v.stairs[y]
		}
	}
	for ; units != 0; units &= units - 1 {
		r.goals.add(v.contact(units).at)
	}
	if v.exitKnown && e == leaving {
		r.goals.add(v.exit)
	} else if v.exitKnown {
		r.open.remove(v.exit)
	}
	v.errand = e

	// A detour is worth a few steps more than a fight when a bomb ticks, and any number otherwise.
	detour := len(grid{}) * len(grid{})
	if e == defusing {
		detour = v.here.Distance(v.contact(v.tick).at) + 4
	}
	if !v.owned.Has(warrior.Shoot) && v.shooters&^v.bound != 0 {
		v.markLinesOfFire(r.open.remove)
		found := v.flood(detour)
		if v.markLinesOfFire(r.open.add); found {
			return true
		}
	}
	if v.flood(detour) {
		return true
	}
	for y := v.low.Y; y <= v.high.Y; y++ {
		r.open[y] = columns
	}
	if v.exitKnown {
		r.open.remove(v.exit)
	}
	return v.flood(len(grid{}) * len(grid{}))
}

// markLinesOfFire visits the free squares where a shooter can hit a warrior whose sword cannot answer.
func (v *veteran) markLinesOfFire(mark func(warrior.Point)) {
	for rest := v.shooters &^ v.bound; rest != 0; rest &= rest - 1 {
		for toward := range warrior.Facing(4) {
			for n := 1; n <= warrior.Range; n++ {
				p := v.contact(rest).at.Step(toward, n)
				if !v.inside(p) || v.occupied.has(p) {
					break
				}
				if n > 1 && (!v.exitKnown || p != v.exit) {
					mark(p)
				}
			}
		}
	}
}

// flood sets the heading, if a goal is within some steps through open squares.
func (v *veteran) flood(steps int) bool {
	r := &v.router
	low, high := v.low.Y, v.high.Y
	copy(r.reached[low:high+1], r.goals[low:high+1])
	beside := span(v.here.X-1, v.here.X+1) &^ (1 << uint(v.here.X))
	for range steps {
		if r.reached[v.here.Y]&beside != 0 || v.here.Y > low && r.reached.has(v.here.Step(warrior.North, 1)) ||
			v.here.Y < high && r.reached.has(v.here.Step(warrior.South, 1)) {
			v.headForReached()
			return true
		}
		var above, grown uint64
		for y := low; y <= high; y++ {
			row := r.reached[y]
			around := row<<1 | row>>1 | above
			if y < high {
				around |= r.reached[y+1]
			}
			r.reached[y] |= around & r.open[y]
			above, grown = row, grown|(r.reached[y]^row)
		}
		if grown == 0 {
			break
		}
	}
	return false
}

// headForReached chooses among equally short ways: the weakest obstacle, and then straight on.
func (v *veteran) headForReached() {
	least := 2 * warrior.MaxPoints
	for _, d := range [...]warrior.Direction{warrior.Forward, warrior.Left, warrior.Right, warrior.Backward} {
		p := v.here.Step(v.facing.Turn(d), 1)
		if !v.inside(p) || !v.router.reached.has(p) {
			continue
		}
		obstacle := 0
		if unit := v.contactAt(p); unit != 0 {
			obstacle = v.contact(unit).health
		}
		if obstacle < least {
			least, v.heading = obstacle, d
		}
	}
}
