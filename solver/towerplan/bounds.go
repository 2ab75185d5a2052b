package towerplan

import (
	"math"
	"math/bits"

	"github.com/playout/playout/sim/warrior"
)

// bounds gives scores that no play can exceed. A turn is a step, a blow, a rescue or a rest, and never two of them,
// so separate lower bounds on each add up.
type bounds struct {
	floor     *warrior.Floor
	level     warrior.Level
	captives  uint16
	carriers  uint16
	unbounded uint16                     // the enemies that the bounds leave out
	worth     []struct{ sum, least int } // of the units in each set
	tour      *tour
	fights    []*fight
}

func newBounds(floor *warrior.Floor) *bounds {
	b := &bounds{floor: floor, level: floor.Level()}
	b.worth = make([]struct{ sum, least int }, 1<<len(b.level.Units))
	b.worth[0].least = math.MaxInt16
	for set := 1; set < len(b.worth); set++ {
		worth, others := b.level.Worth(b.level.Units[bits.TrailingZeros(uint(set))].Kind), b.worth[set&(set-1)]
		b.worth[set].sum, b.worth[set].least = others.sum+worth, min(others.least, worth)
	}
	for i, u := range b.level.Units {
		if u.Kind == warrior.Captive {
			b.captives |= 1 << i
		}
		if u.Bomb > 0 {
			b.carriers |= 1 << i
		}
	}
	// An enemy in crossfire may lose its health to a stray shot, at no cost to the warrior.
	b.unbounded = inCrossfire(&b.level) &^ b.captives
	enemies := uint16(len(b.worth)-1) &^ b.captives &^ b.unbounded
	b.tour = newTour(&b.level, b.captives, enemies)
	b.fights = newFights(&b.level, enemies)
	return b
}

// inCrossfire returns the units that a shot could hit after the warrior has stepped out of its line.
func inCrossfire(level *warrior.Level) (units uint16) {
	if level.Width == 1 || level.Height == 1 {
		return 0
	}
	for i, u := range level.Units {
		for _, shooter := range level.Units {
			if shooter.DamageAt(u.At) > 0 && shooter.At.Distance(u.At) > 1 {
				units |= 1 << i
			}
		}
	}
	return units
}

// judge takes the best of three cases: the floor is cleared with every captive rescued, it is cleared with one of
// them killed, or somebody is left behind.
func (b *bounds) judge(s *warrior.State) (ceiling, promise int) {
	here, present := b.floor.Position(s), s.Present()
	toStairs := here.Distance(b.level.Stairs)
	points, time := s.Points()+b.worth[present].sum, b.level.TimeBonus-s.Turn()

	var work effort
	for _, f := range b.fights {
		work = work.plus(f.remaining(s))
	}
	// Health can be spent down to 1, and beyond that each RestHealth of it costs a turn.
	strain := int(work.strain) - (s.Health()-1)*shares
	fighting := ceilDiv(max(int(work.blows)*warrior.RestHealth, strain), warrior.RestHealth*shares)

	errands := b.tour.steps(present, here) + bits.OnesCount16(present&b.captives)
	if errands < unreachable && b.bombsInReach(s, here) {
		ceiling = withClearBonus(points + max(0, time-errands-fighting))
	} else {
		errands = toStairs + 2*warrior.RescuePoints
	}
	if present&b.captives != 0 {
		ceiling = max(ceiling, withClearBonus(points-b.level.Worth(warrior.Captive)+1+max(0, time-toStairs-fighting)))
	}
	if present != 0 {
		ceiling = max(ceiling, points-b.worth[present].least+max(0, time-toStairs))
	}
	return ceiling, 8*(points-b.worth[len(b.worth)-1].sum-errands) - (3*strain+2*int(work.blows))/shares + b.headway(s, here)
}

// bombsInReach reports whether each ticking captive could still be rescued, if nothing stood in the way.
func (b *bounds) bombsInReach(s *warrior.State, here warrior.Point) bool {
	for rest := s.Present() & b.carriers; rest != 0; rest &= rest - 1 {
		if u := &b.level.Units[bits.TrailingZeros16(rest)]; s.Turn()+here.Distance(u.At) > u.Bomb {
			return false
		}
	}
	return true
}

// headway steers a narrow search toward bombs, whose deadlines the bounds feel too late, and toward the enemies that
// the bounds do not feel at all.
func (b *bounds) headway(s *warrior.State, here warrior.Point) (headway int) {
	for rest := s.Present() & b.carriers; rest != 0; rest &= rest - 1 {
		u := &b.level.Units[bits.TrailingZeros16(rest)]
		headway -= 32 * here.Distance(u.At) / (u.Bomb - s.Turn())
	}
	for rest := s.Present() & b.unbounded; rest != 0; rest &= rest - 1 {
		unit := bits.TrailingZeros16(rest)
		headway -= 16 + 3*s.UnitHealth(unit) + 3*here.Distance(b.level.Units[unit].At)
	}
	return headway
}

func withClearBonus(sum int) int { return sum + warrior.ClearBonus(sum) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
