package main

import (
	"math"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

type (
	ship  = battleship.Placement
	fleet = []battleship.Placement
)

var standard = battleship.Standard()

// A family is a way to lay the standard fleet, whose ships go from the largest to the smallest.
type family struct {
	name  string
	place battleship.Placer
}

// usualFamilies are common habits.
func usualFamilies() []family {
	return []family{
		{"flat on the rim", where(flat, nil)},
		{"touching the rim", where(func(s ship) bool { return ring(s) == 0 }, nil)},
		{"apart", where(nil, spaced(1))},
		{"in one cluster", grown(func(a, b ship) bool { return steps(a, b) == 1 })},
		{"in the central 6x6", where(central, nil)},
	}
}

// otherFamilies had no part in fitting wary.
func otherFamilies() []family {
	smallest := func(s ship) bool { return s.Size == 2 }
	return []family{
		{"all in rows", where(func(s ship) bool { return !s.Down }, nil)},
		{"in every other column", where(func(s ship) bool { return s.Down && s.Start.Col()%2 == 0 }, nil)},
		{"in the left half", where(func(s ship) bool { return s.End().Col() < 5 }, nil)},
		{"in a corner's 6x6", where(func(s ship) bool { return s.End().Col() < 6 && s.End().Row() < 6 }, nil)},
		{"one cell from the rim", where(func(s ship) bool { return ring(s) == 1 }, nil)},
		{"off the diagonals", where(func(s ship) bool { return !slices.ContainsFunc(cells(s), onDiagonal) }, nil)},
		{"two cells apart", where(nil, spaced(2))},
		{"apart, and off the rim", where(func(s ship) bool { return ring(s) > 0 }, spaced(1))},
		{"side by side", grown(func(a, b ship) bool { return a.Down == b.Down && steps(a, b) == 1 && steps(single(a.Start), b) == 1 })},
		{"end to end", grown(func(a, b ship) bool { return steps(single(a.End()), single(b.Start)) == 1 })},
		{"four in the corners", where(func(s ship) bool { return s.Size == 5 || cornered(s) }, nil)},
		{"where few placements cover", weighted(func(s ship) float64 { return math.Pow(coverage(s), -3) }, nil)},
		{"the smallest beside the largest", where(nil, func(f fleet) bool { return steps(f[0], f[4]) == 1 })},
		{"the smallest in a corner", where(func(s ship) bool { return !smallest(s) || cornered(s) }, nil)},
		{"the smallest in a corner, the rest central", where(func(s ship) bool { return smallest(s) && cornered(s) || !smallest(s) && central(s) }, nil)},
		{"the smallest central, the rest on the rim", where(func(s ship) bool { return smallest(s) && central(s) || !smallest(s) && flat(s) }, nil)},
		{"the small three on the rim, the rest central", where(func(s ship) bool { return s.Size <= 3 && flat(s) || s.Size > 3 && central(s) }, nil)},
	}
}

func cells(s ship) []battleship.Cell {
	all := make([]battleship.Cell, s.Size)
	for i := range all {
		all[i] = s.Cell(i)
	}
	return all
}

func single(c battleship.Cell) ship { return ship{Start: c, Size: 1} }

// ring is the number of cells between a ship and the rim.
func ring(s ship) int { return min(s.Start.Col(), s.Start.Row(), 9-s.End().Col(), 9-s.End().Row()) }

func flat(s ship) bool {
	return ring(single(s.Cell(1))) == 0 && ring(single(s.Cell(int(s.Size)-2))) == 0
}
func central(s ship) bool               { return ring(s) >= 2 }
func onDiagonal(c battleship.Cell) bool { return c.Col() == c.Row() || c.Col()+c.Row() == 9 }

func cornered(s ship) bool {
	return slices.ContainsFunc(cells(s), func(c battleship.Cell) bool { return c.Col()%9 == 0 && c.Row()%9 == 0 })
}

// coverage is the mean number of the fleet's placements over a ship's cells.
func coverage(s ship) (mean float64) {
	for _, c := range cells(s) {
		for _, other := range standard.Fleet {
			mean += float64(min(c.Col()+1, 10-c.Col(), other.Size)+min(c.Row()+1, 10-c.Row(), other.Size)) / float64(s.Size)
		}
	}
	return mean
}

// offsets returns how far the nearest cells of two ships are from each other, in columns and in rows.
func offsets(a, b ship) (columns, rows int) {
	return max(a.Start.Col()-b.End().Col(), b.Start.Col()-a.End().Col(), 0), max(a.Start.Row()-b.End().Row(), b.Start.Row()-a.End().Row(), 0)
}

func steps(a, b ship) int {
	columns, rows := offsets(a, b)
	return columns + rows
}

func spaced(water int) func(fleet) bool {
	return func(f fleet) bool {
		for i, a := range f {
			if slices.ContainsFunc(f[:i], func(b ship) bool { return max(offsets(a, b)) <= water }) {
				return false
			}
		}
		return true
	}
}

var disjoint = spaced(0)

func placements(size int) (all []ship) {
	for index := range standard.Cells() {
		for _, down := range []bool{false, true} {
			if s := (ship{Start: standard.CellAt(index), Size: uint8(size), Down: down}); standard.Contains(s.End()) {
				all = append(all, s)
			}
		}
	}
	return all
}

// where is uniform over the fleets that pass both tests, each of which may be nil.
func where(each func(ship) bool, whole func(fleet) bool) battleship.Placer {
	return weighted(func(s ship) float64 {
		if each == nil || each(s) {
			return 1
		}
		return 0
	}, whole)
}

func weighted(weight func(ship) float64, whole func(fleet) bool) battleship.Placer {
	choices, sums := make([][]ship, len(standard.Fleet)), make([][]float64, len(standard.Fleet))
	for i, kind := range standard.Fleet {
		total := 0.0
		for _, s := range placements(kind.Size) {
			if w := weight(s); w > 0 {
				total += w
				choices[i], sums[i] = append(choices[i], s), append(sums[i], total)
			}
		}
	}
	return func(random *rng.Stream, f fleet) {
		for done := false; !done; done = disjoint(f) && (whole == nil || whole(f)) {
			for i, sum := range sums {
				at, _ := slices.BinarySearch(sum, random.Float64()*sum[len(sum)-1])
				f[i] = choices[i][at]
			}
		}
	}
}

// grown lays each ship after the first so that it is joined to an earlier one.
func grown(joined func(earlier, next ship) bool) battleship.Placer {
	choices := make([][]ship, len(standard.Fleet))
	for i, kind := range standard.Fleet {
		choices[i] = placements(kind.Size)
	}
	return func(random *rng.Stream, f fleet) {
		const maxTries = 2000 // for one ship, before the fleet is begun again
		for placed, tries := 0, 0; placed < len(f); tries++ {
			if tries == maxTries {
				placed = 0
			}
			next := rng.Pick(random, choices[placed])
			if f[placed] = next; placed == 0 || slices.ContainsFunc(f[:placed], func(s ship) bool { return joined(s, next) }) && disjoint(f[:placed+1]) {
				placed, tries = placed+1, 0
			}
		}
	}
}
