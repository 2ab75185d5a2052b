package match

import (
	"slices"
	"testing"
)

func TestEveryBotHasEverySeatEquallyOften(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {5, 1}, {2, 2}, {9, 2}, {40, 2}, {2, 5}, {3, 4}, {6, 3}, {20, 3}, {12, 5}, {30, 8}, {33, 32}, {50, 32}} {
		bots, seats := size[0], size[1]
		seatings := balancedSeatings(bots, seats)
		sat, met := make([]int, bots*seats), make([]int, pairs(bots))
		for _, seating := range seatings {
			for seat, bot := range seating {
				sat[bot*seats+seat]++
				for _, other := range seating[:seat] {
					if other != bot {
						met[pairOf(bot, other)]++
					} else if bots >= seats {
						t.Fatalf("%v: bot %d sits twice in %v", size, bot, seating)
					}
				}
			}
		}
		if slices.Min(sat) == 0 || slices.Min(sat) != slices.Max(sat) {
			t.Errorf("%v: a bot has a seat from %d to %d times", size, slices.Min(sat), slices.Max(sat))
		}
		if bots < 2 || seats < 2 {
			continue
		}
		slack := 4
		if seats == 2 || bots < 8 {
			slack = 0
		}
		if slices.Min(met) == 0 || slices.Max(met)-slices.Min(met) > slack {
			t.Errorf("%v: pairs meet from %d to %d times", size, slices.Min(met), slices.Max(met))
		}
	}
}

func TestPairedSeatingsTreatBothAlike(t *testing.T) {
	for _, size := range [][2]int{{2, 1}, {2, 2}, {2, 3}, {3, 2}, {4, 2}, {3, 3}, {4, 7}} {
		seatings := pairedSeatings(size[0], size[1])
		for i := 0; i < len(seatings); i += 2 {
			for seat, bot := range seatings[i] {
				if want := []int{1, 0, 2, 3}[bot]; seatings[i+1][seat] != want {
					t.Errorf("%v: %v is followed by %v", size, seatings[i], seatings[i+1])
				}
			}
		}
		for seat := range size[1] {
			for bot := range size[0] {
				if !slices.ContainsFunc(seatings, func(seating []int) bool { return seating[seat] == bot }) {
					t.Errorf("%v: bot %d never has seat %d", size, bot, seat)
				}
			}
		}
	}
}
