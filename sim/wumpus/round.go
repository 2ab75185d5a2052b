package wumpus

import (
	"github.com/playout/playout/board"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// arrowEvery is the number of rounds between two arrows that appear in the cave.
const arrowEvery = 10

// Apply plays one round. Each step takes the players in order of seat, which fixes the order of chance draws.
func (e *engine) Apply(actions []Action) {
	e.round++
	movers, shooters := e.legal(actions)
	if e.corpses != 0 {
		e.robCorpses()
	}
	e.walk(movers, actions)
	e.pickUpArrows()
	if shooters != 0 {
		e.shoot(shooters, actions)
	}
	if e.slayers == 0 && (shooters != 0 || e.round > e.deathmatch) {
		e.moveWumpus()
	}
	if e.slayers != 0 || e.decided(e.alive, e.impostors) || e.round == e.RoundCap {
		e.over = true
		return
	}
	e.justDied = 0
	if e.round%arrowEvery == 0 {
		room := e.emptyRoom()
		e.loose[room]++
		e.say("arrow_appears", sim.NoSeat, room)
	}
}

// legal judges the actions on the state that the players sensed.
func (e *engine) legal(actions []Action) (movers, shooters sim.Seats) {
	for rest := e.alive; rest != 0; rest = rest.Rest() {
		seat := rest.First()
		me, action := &e.players[seat], actions[seat]
		// Tunnels lead both ways. The target's exits are needed next anyway, which saves a batch one cache miss.
		adjacent := uint(action.Room) < uint(e.Rooms) && (e.dug == nil && e.cave[action.Room].Has(me.room) || e.dug != nil && e.dug.joins(me.room, action.Room))
		switch {
		case !action.Shoot && adjacent:
			movers |= 1 << seat
		case action.Shoot && me.arrows > 0 && (adjacent || action.Room == me.room):
			shooters |= 1 << seat
		case action != Wait():
			e.say("illegal", seat, action.Room)
		}
	}
	return movers, shooters
}

func (e *engine) robCorpses() {
	for rest := e.alive; rest != 0; rest = rest.Rest() {
		room, arrows := e.players[rest.First()].room, 0
		for corpses := e.in(room, e.corpses); corpses != 0; corpses = corpses.Rest() {
			corpse := &e.players[corpses.First()]
			arrows, corpse.arrows = arrows+corpse.arrows, 0
		}
		if arrows > 0 {
			e.give(room, arrows, "robs")
		}
	}
}

func (e *engine) pickUpArrows() {
	for rest := e.alive; rest != 0; rest = rest.Rest() {
		if room := e.players[rest.First()].room; e.loose[room] > 0 {
			e.give(room, int(e.loose[room]), "picks_up")
			e.loose[room] = 0
		}
	}
}

func (e *engine) give(room, arrows int, event string) {
	seat := oneOf(e.in(room, e.alive), &e.chance)
	e.players[seat].arrows += arrows
	e.say(event, seat, arrows)
}

// oneOf chooses a seat, and draws nothing where there is no choice.
func oneOf(seats sim.Seats, chance *rng.Stream) int {
	if seats.Rest() == 0 {
		return seats.First()
	}
	return board.Word(seats).Nth(chance.Below(seats.Count()))
}

func (e *engine) walk(movers sim.Seats, actions []Action) {
	var carried sim.Seats
	for ; movers != 0; movers = movers.Rest() {
		seat := movers.First()
		room := actions[seat].Room
		e.players[seat].room = room
		switch {
		case room == e.wumpus:
			e.kill(1<<seat, eaten)
		case e.pits.Has(room):
			e.kill(1<<seat, fellInPit)
		case e.bats.Has(room):
			carried |= 1 << seat
		}
	}
	for ; carried != 0; carried = carried.Rest() {
		room := e.emptyRoom()
		e.players[carried.First()].room = room
		e.say("bats", carried.First(), room)
	}
}

func (e *engine) emptyRoom() int {
	e.spare.Assign(e.allRooms)
	e.spare.RemoveAll(e.bats)
	e.spare.RemoveAll(e.pits)
	e.spare.Remove(e.wumpus)
	for rest := e.alive; rest != 0; rest = rest.Rest() {
		e.spare.Remove(e.players[rest.First()].room)
	}
	return e.spare.Nth(e.chance.Below(e.spare.Count()))
}

func (e *engine) shoot(shooters sim.Seats, actions []Action) {
	var suicides, victims sim.Seats
	for ; shooters != 0; shooters = shooters.Rest() {
		seat := shooters.First()
		e.players[seat].arrows--
		e.arrowsGone++
		switch room := actions[seat].Room; {
		case room == e.players[seat].room:
			suicides |= 1 << seat
		case !e.mortal:
			victims |= e.in(room, e.alive&hurtBy(seat, e.impostors))
		case room == e.wumpus:
			e.slayers |= 1 << seat
			e.players[seat].fate = slewWumpus
			e.say("shot_wumpus", seat, room)
		}
	}
	e.kill(suicides, shotSelf)
	e.kill(victims&^suicides, shotByOther)
}

// hurtBy returns the seats that a seat's arrow can kill, where the Wumpus is immortal.
func hurtBy(seat int, impostors sim.Seats) sim.Seats {
	if impostors == 0 || impostors.Has(seat) {
		return ^sim.Seats(0)
	}
	return impostors
}

func (e *engine) moveWumpus() {
	exits := e.exitsOf(e.wumpus)
	e.wumpus = exits.Nth(e.chance.Below(exits.Count()))
	e.say("wumpus_moves", sim.NoSeat, e.wumpus)
	e.kill(e.in(e.wumpus, e.alive), eaten)
}

func (e *engine) kill(seats sim.Seats, cause fate) {
	e.alive &^= seats
	e.justDied |= seats
	if cause != fellInPit {
		e.corpses |= seats
	}
	for ; seats != 0; seats = seats.Rest() {
		victim := &e.players[seats.First()]
		victim.fate = cause
		e.say(deathEvents[cause], seats.First(), victim.room)
	}
}
