package towerplan

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/playout/playout/sim/warrior"
)

// shares is how many parts a turn or a point of health is counted in, so that fights can split a blast's cost.
const shares = 12

// hopeless is the effort, in shares, of killing what no weapon reaches. It is more than any time bonus.
const hopeless = 30_000

// An effort holds two separate lower bounds, in shares.
type effort struct {
	blows  int32 // turns spent on weapons
	strain int32 // health lost, plus RestHealth for each of those turns
}

func (e effort) plus(o effort) effort { return effort{e.blows + o.blows, e.strain + o.strain} }

// A move is one use of a weapon, from one square, at full strength.
type move struct {
	damage  [warrior.MaxUnits]int8
	victims uint16
	gone    uint16 // the units that must have left: from the warrior's square, and from a shot's path
	target  int    // the unit that strikes back if it survives
	answer  int    // what it deals
	recoil  int    // what the weapon itself costs in health
	cost    effort // set for one fight
}

// movesFrom lists the moves that hit somebody from a square.
func movesFrom(level *warrior.Level, from warrior.Point) (moves []move) {
	unitAt := func(p warrior.Point) int {
		return slices.IndexFunc(level.Units, func(u warrior.Unit) bool { return u.At == p })
	}
	setAt := func(p warrior.Point) uint16 { return uint16(1 << (unitAt(p) + 1) >> 1) }
	hit := func(m move, damage int, squares ...warrior.Point) move {
		for _, p := range squares {
			if i := unitAt(p); i >= 0 {
				m.damage[i], m.victims = int8(damage), m.victims|1<<i
			}
		}
		return m
	}
	aim := func(m move, damage int, p warrior.Point) move {
		if i := unitAt(p); i >= 0 {
			m.target, m.answer = i, level.Units[i].DamageAt(from)
		}
		return hit(m, damage, p)
	}
	add := func(weapon warrior.Ability, m move) {
		if level.Abilities.Has(weapon) && m.victims != 0 && from != level.Stairs {
			moves = append(moves, m)
		}
	}
	for toward := range warrior.Facing(4) {
		stand, next, left := move{gone: setAt(from)}, from.Step(toward, 1), toward.Turn(warrior.Left)
		add(warrior.Attack, aim(stand, warrior.SwordDamage, next))
		blast := hit(aim(stand, warrior.BlastDamage, next), warrior.SplashDamage,
			next.Step(left, 1), next.Step(left, -1), next.Step(toward, 1))
		blast.recoil = warrior.SplashDamage
		add(warrior.Detonate, blast)
		shot, bomb := stand, stand
		for n := 1; n <= warrior.Range; n++ {
			p := from.Step(toward, n)
			add(warrior.Shoot, aim(shot, warrior.BowDamage, p))
			shot.gone |= setAt(p)
			bomb = hit(bomb, warrior.ThrowDamage, p.Step(left, 1), p, p.Step(left, -1))
		}
		add(warrior.Throw, bomb)
	}
	return moves
}

// A fight is the least effort that kills a group of enemies in an easier game: the warrior is wherever he likes, and
// only the enemy that he aims at strikes back. A blast that hits several groups is paid for in shares.
type fight struct {
	members []member
	moves   []move
	known   [][2]uint16 // blows and strain, by the sum of the members' offsets; zero until computed
}

type member struct {
	unit   int
	offset []int32 // by health. Healths that the same moves use up share an offset, and 0 has offset 0.
}

func newFights(level *warrior.Level, enemies uint16) (fights []*fight) {
	const maxEntries = 1 << 20
	var moves []move
	for square := range level.Width * level.Height {
		moves = append(moves, movesFrom(level, warrior.Point{X: square % level.Width, Y: square / level.Width})...)
	}
	together := level.Abilities.Has(warrior.Detonate) || level.Abilities.Has(warrior.Throw)
	var order []int
	for rest := enemies; rest != 0; rest &= rest - 1 {
		order = append(order, bits.TrailingZeros16(rest))
	}
	// Neighbours should fall in one group, since they share blasts.
	slices.SortFunc(order, func(a, b int) int {
		p, q := level.Units[a].At, level.Units[b].At
		return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y))
	})
	for len(order) > 0 {
		f, entries, group := &fight{}, int32(1), uint16(0)
		for ; len(order) > 0; order = order[1:] {
			offset := healthClasses(moves, order[0], level.Units[order[0]].Kind.MaxHealth())
			classes := offset[len(offset)-1] + 1
			if group != 0 && (!together || entries*classes > maxEntries) {
				break
			}
			for health := range offset {
				offset[health] *= entries
			}
			f.members, entries, group = append(f.members, member{order[0], offset}), entries*classes, group|1<<order[0]
		}
		f.known = make([][2]uint16, entries)
		f.adopt(moves, group, enemies)
		fights = append(fights, f)
	}
	return fights
}

// healthClasses numbers a unit's healths, with one number for those that no sum of damages tells apart.
func healthClasses(moves []move, unit, full int) []int32 {
	sums := uint64(1) // bit n: some moves deal exactly n
	for _, m := range moves {
		for range full {
			sums |= sums << m.damage[unit]
		}
	}
	class := make([]int32, full+1)
	for health := 1; health <= full; health++ {
		class[health] = class[health-1] + int32(sums>>(health-1)&1)
	}
	return class
}

// adopt takes the part of each move that falls on the group, and keeps those that no other beats.
func (f *fight) adopt(moves []move, group, enemies uint16) {
	for _, m := range moves {
		ours, all := bits.OnesCount16(m.victims&group), bits.OnesCount16(m.victims&enemies)
		if ours == 0 {
			continue
		}
		m.cost = effort{int32(shares * ours / all), int32(shares * (warrior.RestHealth + m.recoil) * ours / all)}
		m.victims, m.gone = m.victims&group, m.gone&group
		if group>>m.target&1 == 0 {
			m.answer = 0
		}
		if !slices.ContainsFunc(f.moves, func(kept move) bool { return f.beats(&kept, &m) }) {
			f.moves = append(slices.DeleteFunc(f.moves, func(kept move) bool { return f.beats(&m, &kept) }), m)
		}
	}
}

func (f *fight) beats(a, b *move) bool {
	return a.cost.blows <= b.cost.blows && a.cost.strain <= b.cost.strain && a.gone&^b.gone == 0 &&
		(a.answer == 0 || a.answer <= b.answer && a.target == b.target) &&
		!slices.ContainsFunc(f.members, func(m member) bool { return a.damage[m.unit] < b.damage[m.unit] })
}

func (f *fight) remaining(s *warrior.State) effort {
	var index int32
	for i := range f.members {
		m := &f.members[i]
		index += m.offset[max(s.UnitHealth(m.unit), 0)]
	}
	if known := f.known[index]; known[0] != 0 || index == 0 {
		return effort{int32(known[0]), int32(known[1])}
	}
	var healths [warrior.MaxUnits]int8
	for _, m := range f.members {
		healths[m.unit] = int8(max(s.UnitHealth(m.unit), 0))
	}
	return f.compute(&healths, index)
}

func (f *fight) compute(healths *[warrior.MaxUnits]int8, index int32) effort {
	var alive uint16
	var offsets [warrior.MaxUnits][]int32
	for _, m := range f.members {
		if offsets[m.unit] = m.offset; healths[m.unit] > 0 {
			alive |= 1 << m.unit
		}
	}
	least := effort{hopeless, hopeless}
	for i := range f.moves {
		m := &f.moves[i]
		if m.victims&alive == 0 || m.gone&alive != 0 {
			continue
		}
		after, next := *healths, index
		for rest := m.victims & alive; rest != 0; rest &= rest - 1 {
			unit := bits.TrailingZeros16(rest)
			after[unit] = max(after[unit]-m.damage[unit], 0)
			next += offsets[unit][after[unit]] - offsets[unit][healths[unit]]
		}
		total := effort{int32(f.known[next][0]), int32(f.known[next][1])}
		if total.blows == 0 && next != 0 {
			total = f.compute(&after, next)
		}
		if total = total.plus(m.cost); after[m.target] > 0 {
			total.strain += int32(shares * m.answer)
		}
		least = effort{min(least.blows, total.blows), min(least.strain, total.strain)}
	}
	f.known[index] = [2]uint16{uint16(least.blows), uint16(least.strain)}
	return least
}
