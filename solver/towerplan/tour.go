package towerplan

import (
	"math/bits"

	"github.com/playout/playout/sim/warrior"
)

const unreachable = 1 << 14

// A tour counts the fewest steps that take the warrior within reach of each of a set of units, and then to the stairs.
// Units block his way until he has reached them, and he cannot cross the stairs early.
type tour struct {
	level   *warrior.Level
	visited uint16    // the units that count; on a large floor only some do
	reach   []uint16  // by square: the units that can be rescued, or hurt, from there
	known   [][]int16 // by set of units, then by square; filled on demand
}

func newTour(level *warrior.Level, captives, enemies uint16) *tour {
	const maxEntries = 1 << 19
	squares := level.Width * level.Height
	t := &tour{level: level, reach: make([]uint16, squares), known: make([][]int16, 1<<len(level.Units))}
	for _, group := range []uint16{captives, enemies} {
		for ; group != 0 && squares<<bits.OnesCount16(t.visited) < maxEntries; group &= group - 1 {
			t.visited |= group & -group
		}
	}
	for square := range t.reach {
		from := t.point(square)
		for _, m := range movesFrom(level, from) {
			t.reach[square] |= m.victims & enemies
		}
		for i, u := range level.Units {
			if captives>>i&1 != 0 && from.Distance(u.At) == 1 && level.Abilities.Has(warrior.Rescue) {
				t.reach[square] |= 1 << i
			}
		}
	}
	return t
}

func (t *tour) point(square int) warrior.Point {
	return warrior.Point{X: square % t.level.Width, Y: square / t.level.Width}
}

func (t *tour) square(p warrior.Point) int { return p.Y*t.level.Width + p.X }

func (t *tour) steps(units uint16, from warrior.Point) int {
	return int(t.table(units & t.visited)[t.square(from)])
}

func (t *tour) table(units uint16) []int16 {
	if t.known[units] == nil {
		t.known[units] = t.compute(units)
	}
	return t.known[units]
}

func (t *tour) compute(units uint16) []int16 {
	steps, closed := make([]int16, len(t.reach)), make([]bool, len(t.reach))
	closed[t.square(t.level.Stairs)] = true
	for rest := units; rest != 0; rest &= rest - 1 {
		closed[t.square(t.level.Units[bits.TrailingZeros16(rest)].At)] = true
	}
	var queue []int
	for square := range steps {
		steps[square] = unreachable
		for rest := units & t.reach[square]; rest != 0 && !closed[square]; rest &= rest - 1 {
			steps[square] = min(steps[square], t.table(units &^ (rest & -rest))[square])
		}
		if units == 0 && closed[square] {
			steps[square] = 0
		}
		if steps[square] < unreachable {
			queue = append(queue, square)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for toward := range warrior.Facing(4) {
			p := t.point(queue[0]).Step(toward, 1)
			if next := t.square(p); t.level.Contains(p) && !closed[next] && steps[queue[0]]+1 < steps[next] {
				steps[next] = steps[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return steps
}
