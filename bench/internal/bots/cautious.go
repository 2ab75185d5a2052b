//go:build ignore

// The cautious WumpusWars bot in Go, for --bot. It walks at random, but steps back when it senses a pit.
package main

// Each game starts with these values.
var cameFrom, madeFor int16 = 0, -1

func Act(obs *Observation) Action {
	quarry := obs.Others
	if obs.Mode == ModeSP || obs.Mode == ModePVE {
		quarry = obs.Wumpus
	}
	if quarry && obs.Arrows > 0 {
		return Action{Shoot: true, Room: int32(obs.LegalMoves[RandomBelow(int(obs.LegalCount))])}
	}
	if walkedHere := obs.Room == madeFor; obs.Pits && walkedHere { // or else bats carried it
		madeFor = cameFrom
	} else {
		madeFor = obs.LegalMoves[RandomBelow(int(obs.LegalCount))]
	}
	cameFrom = obs.Room
	return Action{Room: int32(madeFor)}
}
