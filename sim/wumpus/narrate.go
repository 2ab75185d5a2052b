package wumpus

import (
	"fmt"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

var deathEvents = [...]string{
	forfeited: "forfeit", fellInPit: "pit", shotSelf: "own_arrow", shotByOther: "arrow", eaten: "eaten",
}

// sentences words each kind of event. The first argument is the seat, the second a room, the third a count of arrows.
var sentences = map[string]string{
	"illegal":       "Seat %[1]d's action is illegal and does nothing.",
	"robs":          "Seat %[1]d takes %[3]s from the dead.",
	"picks_up":      "Seat %[1]d picks up %[3]s.",
	"bats":          "Bats carry seat %[1]d to room %[2]d.",
	"shot_wumpus":   "Seat %[1]d's arrow kills the Wumpus in room %[2]d.",
	"wumpus_moves":  "The Wumpus moves to room %[2]d.",
	"arrow_appears": "An arrow appears in room %[2]d.",
	"forfeit":       "Seat %[1]d forfeits and dies in room %[2]d.",
	"pit":           "Seat %[1]d falls into the pit in room %[2]d.",
	"own_arrow":     "Seat %[1]d is killed by its own arrow in room %[2]d.",
	"arrow":         "Seat %[1]d is killed by an arrow in room %[2]d.",
	"eaten":         "The Wumpus eats seat %[1]d in room %[2]d.",
}

func (e *engine) Narrate(tell func(sim.Event)) { e.tell = tell }

// say is small enough to inline, so that a silent engine pays one test.
func (e *engine) say(kind string, seat, number int) {
	if e.tell != nil {
		e.sayAloud(kind, seat, number)
	}
}

func (e *engine) sayAloud(kind string, seat, number int) {
	text := fmt.Sprintf(sentences[kind], seat, number, textio.Counted(max(number, 0), "arrow"))
	e.tell(sim.Event{Kind: kind, Seat: seat, Text: text})
}

func (e *engine) tellDeal() {
	e.tell(sim.Event{Kind: "cave", Seat: sim.NoSeat, Text: fmt.Sprintf(
		"The cave has %d rooms. Bats: %s. Pits: %s. The Wumpus is in room %d.",
		e.Rooms, listed(e.bats.AppendTo(nil)), listed(e.pits.AppendTo(nil)), e.wumpus)})
	for seat, me := range e.players {
		role := ""
		if e.impostors.Has(seat) {
			role = ", an impostor,"
		}
		e.tell(sim.Event{Kind: "start", Seat: seat, Text: fmt.Sprintf(
			"Seat %d%s starts in room %d with %s.", seat, role, me.room, textio.Counted(me.arrows, "arrow"))})
	}
}

// Deal implements sim.Dealer.
func (e *engine) Deal() any {
	type start struct {
		Room     int  `json:"room"`
		Arrows   int  `json:"arrows"`
		Impostor bool `json:"impostor"`
	}
	deal := struct {
		Tunnels [][]int `json:"tunnels"` // for each room, the adjacent ones
		Bats    []int   `json:"bats"`
		Pits    []int   `json:"pits"`
		Wumpus  int     `json:"wumpus"`
		Players []start `json:"players"`
	}{Bats: e.bats.AppendTo([]int{}), Pits: e.pits.AppendTo([]int{}), Wumpus: e.wumpus}
	for room := range e.Rooms {
		deal.Tunnels = append(deal.Tunnels, e.exitsOf(room).AppendTo(nil))
	}
	for seat, me := range e.players {
		deal.Players = append(deal.Players, start{me.room, me.arrows, e.impostors.Has(seat)})
	}
	return deal
}
