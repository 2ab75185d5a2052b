package match

import (
	"slices"

	"github.com/playout/playout/rng"
)

// rotated returns a table in each of its rotations, so that everyone at it has every seat once.
func rotated(table []int) [][]int {
	seatings := make([][]int, len(table))
	for turn := range seatings {
		seatings[turn] = slices.Concat(table[len(table)-turn:], table[:len(table)-turn])
	}
	return seatings
}

// shifted returns a table once for each bot, with every bot replaced by the next each time, so that each of the bots
// has every seat once.
func shifted(table []int, bots int) [][]int {
	seatings := make([][]int, bots)
	for shift := range seatings {
		for _, bot := range table {
			seatings[shift] = append(seatings[shift], (bot+shift)%bots)
		}
	}
	return seatings
}

// pairedSeatings seats entrants 0 and 1, with any others filling further seats. Each seating is followed by the one in
// which the two have changed places.
func pairedSeatings(entrants, seats int) [][]int {
	others := entrants - 2
	var tables [][]int
	switch {
	case others == 0:
		return balancedSeatings(2, seats)
	case seats == 2: // no further seat is left, so the two take turns against each of the others
		for other := range others {
			tables = append(tables, rotated([]int{0, 2 + other})...)
		}
	default:
		table := []int{0, 1}
		for seat := range seats - 2 {
			table = append(table, 2+seat%others)
		}
		tables = rotated(table)
	}
	var seatings [][]int
	for _, table := range tables {
		swapped := slices.Clone(table)
		for seat, bot := range swapped {
			if bot < 2 {
				swapped[seat] = 1 - bot
			}
		}
		seatings = append(seatings, table, swapped)
	}
	return seatings
}

// balancedSeatings gives every bot every seat equally often. With more bots than seats, all pairs meet equally often,
// or nearly so where that would take too many tables.
func balancedSeatings(bots, seats int) [][]int {
	if bots <= seats {
		table := make([]int, seats)
		for seat := range table {
			table[seat] = seat
		}
		return shifted(table, bots)
	}
	var seatings [][]int
	if tables, ok := everyTable(bots, seats, max(bots*(bots-1), 360)/seats); ok {
		for _, table := range tables {
			seatings = append(seatings, rotated(table)...)
		}
		return seatings
	}
	for _, table := range evenTables(bots, seats) {
		seatings = append(seatings, shifted(table, bots)...)
	}
	return seatings
}

// everyTable lists all ways to choose the bots of a table, if there are no more than maxTables.
func everyTable(bots, seats, maxTables int) (tables [][]int, ok bool) {
	var extend func(table []int, next int) bool
	extend = func(table []int, next int) bool {
		if len(table) == seats {
			tables = append(tables, slices.Clone(table))
			return len(tables) <= maxTables
		}
		for bot := next; bot <= bots-(seats-len(table)); bot++ {
			if !extend(append(table, bot), bot+1) {
				return false
			}
		}
		return true
	}
	ok = extend(nil, 0)
	return tables, ok
}

// evenTables picks tables to be shifted. Two bots then meet as often as the gap between their numbers occurs in these
// tables, so each seat goes to the bot whose gaps to those already seated are the rarest so far.
func evenTables(bots, seats int) [][]int {
	random, gaps := rng.New(0), make([]int, bots)
	candidates := make([]int, bots)
	for bot := range candidates {
		candidates[bot] = bot
	}
	// note counts a bot's gaps to a table, up or down, and returns what that adds to the sum of the squared counts.
	note := func(bot int, table []int, step int) (cost int) {
		for _, other := range table {
			for _, gap := range [2]int{(bot - other + bots) % bots, (other - bot + bots) % bots} {
				cost += 2*gaps[gap] + 1
				gaps[gap] += step
			}
		}
		return cost
	}
	const enoughMeetings = 200 // for each pair in one deal, to make a difference of one or two small
	tables := make([][]int, min(bots-1, enoughMeetings*(bots-1)/(seats*(seats-1))+1))
	for i := range tables {
		rng.Shuffle(&random, candidates)
		for seat := range seats {
			best, least := seat, -1
			for at := seat; at < bots; at++ {
				if cost := note(candidates[at], candidates[:seat], 1); least < 0 || cost < least {
					best, least = at, cost
				}
				note(candidates[at], candidates[:seat], -1)
			}
			candidates[seat], candidates[best] = candidates[best], candidates[seat]
			note(candidates[seat], candidates[:seat], 1)
		}
		tables[i] = slices.Clone(candidates[:seats])
	}
	return tables
}
