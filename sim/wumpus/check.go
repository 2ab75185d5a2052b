package wumpus

import (
	"fmt"
	"slices"

	"github.com/playout/playout/board"
	"github.com/playout/playout/rng"
)

// Check tests the state's invariants, for fuzzing.
func (e *engine) Check() error {
	if e.round == 0 { // nothing changes the cave after the deal
		if err := e.checkCave(); err != nil {
			return err
		}
	}
	if e.bats.Count() != e.Bats || e.pits.Count() != e.Pits || e.bats.Meets(e.pits) {
		return fmt.Errorf("bats in %v and pits in %v are not %d and %d different rooms", e.bats, e.pits, e.Bats, e.Pits)
	}
	arrows := e.arrowsGone
	for seat, me := range e.players {
		alive := e.alive.Has(seat)
		if alive != (me.fate <= slewWumpus) || e.corpses.Has(seat) != (!alive && me.fate != fellInPit) || me.arrows < 0 {
			return fmt.Errorf("seat %d, %+v, disagrees with the living %b or the corpses %b", seat, me, e.alive, e.corpses)
		}
		if alive && (e.bats.Has(me.room) || e.pits.Has(me.room) || me.room == e.wumpus) {
			return fmt.Errorf("seat %d lives in room %d, with a hazard", seat, me.room)
		}
		arrows += me.arrows
	}
	for _, loose := range e.loose {
		arrows += int(loose)
	}
	if want := e.arrowsDealt(); arrows != want {
		return fmt.Errorf("%d arrows are held, lying or shot, but %d came into the game", arrows, want)
	}
	return nil
}

func (e *engine) arrowsDealt() int {
	armed, rounds := e.Players, e.round
	if e.Mode == AU {
		armed = e.impostors.Count()
	}
	if e.over {
		rounds-- // no arrow appears after the last round
	}
	return armed*e.Arrows + rounds/arrowEvery
}

func (e *engine) checkCave() error {
	cave := e.wholeCave()
	for room, exits := range cave {
		if exits.Count() < 3 || exits.Has(room) {
			return fmt.Errorf("room %d has tunnels to %v", room, exits)
		}
		for _, other := range exits.AppendTo(nil) {
			if !cave[other].Has(room) {
				return fmt.Errorf("the tunnel from room %d to room %d is one-way", room, other)
			}
		}
	}
	if room := slices.Index(cave.Distances(0), -1); room >= 0 {
		return fmt.Errorf("room %d is cut off from room 0", room)
	}
	return nil
}

// Scramble redraws what a seat cannot sense, for fuzzing: each hazard moves among the rooms that give the same sense.
func (e *engine) Scramble(seat int, random *rng.Stream) {
	home := e.players[seat].room
	distances := e.wholeCave().Distances(home)
	alike := func(room, reach int) int {
		for {
			if other := random.Below(e.Rooms); (distances[other] <= reach) == (distances[room] <= reach) && other != home {
				return other
			}
		}
	}
	for _, hazard := range []*board.Set{&e.bats, &e.pits} {
		rooms := hazard.AppendTo(nil)
		hazard.Clear()
		for _, room := range rooms {
			hazard.Add(alike(room, 1))
		}
	}
	e.wumpus = alike(e.wumpus, 1)
	for other := range e.players {
		if them := &e.players[other]; them.room != home {
			them.room, them.arrows = alike(them.room, 2), random.Below(9)
		}
	}
	for room := range e.loose {
		e.loose[room] = int32(random.Below(2))
	}
	e.chance = rng.New(random.Uint64())
	if e.Mode == AU { // one of the others changes sides
		e.impostors ^= e.everyone &^ (1 << seat) & (1 << random.Below(e.Players))
		e.impostors |= 1 << ((seat + 1) % e.Players)
	}
}
