package match

import (
	"cmp"
	"slices"
)

// keptBots is how many bots of a large duel stay while their rivals pass by. A player keeps a few more processes than this.
const keptBots = 6

// playingOrder returns the places of the seatings in an order in which bots stay long at the table, so that a player
// seldom has to start a process again. Tallies do not depend on the order.
func playingOrder(seatings [][]int, entrants int) []int {
	order := make([]int, len(seatings))
	for i := range order {
		order[i] = i
	}
	if entrants <= 2*keptBots {
		return order
	}
	slices.SortStableFunc(order, func(a, b int) int {
		lowA, lowB := slices.Min(seatings[a]), slices.Min(seatings[b])
		return cmp.Or(lowA/keptBots-lowB/keptBots, slices.Max(seatings[a])-slices.Max(seatings[b]), lowA-lowB)
	})
	return order
}
