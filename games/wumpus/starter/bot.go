//go:build ignore

// A WumpusWars bot to start from. It shoots when its quarry is near, and steps back from pits.
package main

// Variables are initialized once, and every game starts from those values. Try --bot FILE@caution=0.5.
var (
	caution                 = ParamFloat("caution", 1)
	cameFrom, madeFor int16 = 0, -1
)

// Act chooses each action. Prints show in replays. RandomBelow and RandomFloat draw from the seat's own stream, and
// math/rand does not.
func Act(obs *Observation) Action {
	room := obs.LegalMoves[RandomBelow(int(obs.LegalCount))]
	quarry := obs.Others
	if obs.Mode == ModeSP || obs.Mode == ModePVE {
		quarry = obs.Wumpus
	}
	if quarry && obs.Arrows > 0 {
		println("shooting into room", room)
		return Action{Shoot: true, Room: int32(room)}
	}
	walkedHere := obs.Room == madeFor // or else bats carried it
	if obs.Pits && walkedHere && RandomFloat() < caution {
		room = cameFrom
	}
	cameFrom, madeFor = obs.Room, room
	return Action{Room: int32(room)}
}
