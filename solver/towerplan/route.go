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

// goalStraightOn reports whether, after a step, going straight on meets a goal no further off than the last one was.
// That saves most floods.
func (v *veteran) goalStraightOn() bool {
	if v.errand == leaving && !v.exitKnown {
		return false
	}
	toward, p := v.facing.Turn(v.heading), v.here
	for n := 1; n <= v.toGo; n++ {
		if p = p.Step(toward, 1); !v.inside(p) {
			return false
		}
		if v.router.goals.has(p) && (!v.exploring || v.occupied.has(p)) || v.exploring && !v.searched.has(p) {
			v.toGo = n
			return true
		}
		if !v.router.open.has(p) {
			return false
		}
	}
	return false
}

func (v *veteran) route(e errand, units uint16, explore bool) bool {
	r, columns := &v.router, v.columns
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
	v.errand, v.exploring = e, explore

	// A detour is worth a few steps more than a fight when a bomb ticks, and any number otherwise.
	detour := len(grid{}) * len(grid{})
	if e == defusing {
		detour = v.here.Distance(v.contact(v.tick).at) + 4
	}
	if !v.owned.Has(warrior.Shoot) && v.shooters&^v.bound != 0 {
		v.markLinesOfFire(r.open.remove)
		if v.flood(detour) {
			return true
		}
		v.markLinesOfFire(r.open.add)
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
	if pitch := v.high.X - v.low.X + 2; pitch*(high-low+1) < 64 {
		return v.floodWord(steps, uint(pitch))
	}
	reached, open := r.reached[low:high+1], r.open[low:high+1]
	for y := range reached {
		reached[y] = r.goals[low+y]
	}
	column, at := uint64(1)<<uint(v.here.X), v.here.Y-low
	for step := range steps {
		touching := reached[at] & (column<<1 | column>>1)
		if at > 0 {
			touching |= reached[at-1] & column
		}
		if at+1 < len(reached) {
			touching |= reached[at+1] & column
		}
		if touching != 0 {
			var ways [4]bool
			for toward := range warrior.Facing(4) {
				p := v.here.Step(toward, 1)
				ways[toward] = v.inside(p) && r.reached.has(p)
			}
			v.headFor(ways)
			v.toGo = step + 1
			return true
		}
		var above, grown uint64
		for y, row := range reached {
			around := row<<1 | row>>1 | above
			if y+1 < len(reached) {
				around |= reached[y+1]
			}
			around &= open[y] &^ row
			reached[y], above, grown = row|around, row, grown|around
		}
		if grown == 0 {
			break
		}
	}
	return false
}

// floodWord is flood for a floor that fits one word, with a spare bit after each row.
func (v *veteran) floodWord(steps int, pitch uint) bool {
	var reached, open uint64
	pitch &= 63
	for y := v.high.Y; y >= v.low.Y; y-- {
		reached = reached<<pitch | v.router.goals[y&63]&v.columns>>(v.low.X&63)
		open = open<<pitch | v.router.open[y&63]>>(v.low.X&63)
	}
	here := uint64(1) << ((uint(v.here.Y-v.low.Y)*pitch + uint(v.here.X-v.low.X)) & 63)
	north, east, south, west := here>>pitch, here<<1, here<<pitch, here>>1
	for step := range steps {
		if reached&(north|east|south|west) != 0 {
			v.headFor([4]bool{reached&north != 0, reached&east != 0, reached&south != 0, reached&west != 0})
			v.toGo = step + 1
			return true
		}
		grown := (reached>>pitch | reached<<1 | reached<<pitch | reached>>1) & open &^ reached
		if reached |= grown; grown == 0 {
			break
		}
	}
	return false
}

var straightOnFirst = [...]warrior.Direction{warrior.Forward, warrior.Left, warrior.Right, warrior.Backward}

// headFor chooses among equally short ways, given by facing: the weakest obstacle, and then straight on.
func (v *veteran) headFor(ways [4]bool) {
	least := deadly
	for _, d := range straightOnFirst {
		toward := v.facing.Turn(d)
		if !ways[toward] {
			continue
		}
		unit := v.contactAt(v.here.Step(toward, 1))
		if unit == 0 {
			v.heading = d
			return
		}
		if health := v.contact(unit).health; health < least {
			least, v.heading = health, d
		}
	}
}
