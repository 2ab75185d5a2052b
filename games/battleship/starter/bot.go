//go:build ignore

// A Battleships bot to start from. It searches a checkerboard, and shoots around each hit.
package main

// Variables are initialized once, and every game starts from those values. Try --bot FILE@parity=0.
var parity = ParamFloat("parity", 1)

func hits(obs *Observation, x, y int) float64 {
	if x >= 0 && x < int(obs.Width) && y >= 0 && y < int(obs.Height) && obs.Board[y][x] == BoardHit {
		return 1
	}
	return 0
}

// Act chooses each action. Prints show in replays. RandomBelow and RandomFloat draw from the seat's own stream, and
// math/rand does not.
func Act(obs *Observation) Action {
	var best Action // when placing, this takes a random fleet
	bestWorth := -1e9
	for y := range obs.Board {
		for x, cell := range &obs.Board[y] {
			if cell != BoardUnknown {
				continue
			}
			around := hits(obs, x-1, y) + hits(obs, x+1, y) + hits(obs, x, y-1) + hits(obs, x, y+1)
			if worth := 3*around + parity*float64((x+y)%2) + RandomFloat(); worth > bestWorth {
				bestWorth, best.X, best.Y = worth, int32(x), int32(y)
			}
		}
	}
	return best
}
