package wumpus

import (
	"github.com/playout/playout/board"
	"github.com/playout/playout/sim"
)

// A heat is one game of the shortcut for several players.
type heat struct {
	*sprint
	table
	lane       int
	bats, pits board.Word
	out        []sim.SeatOutcome
}

func (s *sprint) playTogether(seed, first uint64, out []sim.Outcome) {
	for i := range out {
		lane := s.deal(seed, first+uint64(i))
		h := heat{sprint: s, lane: lane, bats: s.bats[lane], pits: s.pits[lane], out: out[i].Seats}
		h.start()
		h.play()
		s.score(&h.table, &out[i])
	}
}

func (h *heat) start() {
	key := h.keys[h.lane]
	h.table = table{chance: key.Chance(), alive: h.everyone, wumpus: h.wumpusRoom(h.lane), impostors: h.drawImpostors(h.lane)}
	h.loose.rooms, h.loot.rooms = 0, 0
	for seat := range h.out {
		h.out[seat] = sim.SeatOutcome{}
		r := h.runner(seat)
		r.room, r.arrows, r.back = h.playerRoom(h.lane, seat), 0, 0
		if h.impostors == 0 || h.impostors.Has(seat) {
			r.arrows = h.Arrows
		}
		if h.active.Has(seat) {
			r.stream = key.Seat(seat)
		}
	}
}

func (h *heat) runner(seat int) *runner { return &h.runners[uint(seat)%MaxPlayers] }

// play is engine.Apply round after round, with the bots' choices made on the spot.
func (h *heat) play() {
	cave, lane := &h.exits, uint(h.lane)%lanes
	all, still := h.survey(h.alive), h.survey(h.alive&^h.active)
	for {
		h.round++
		quarry := all.shared
		if h.mortal {
			quarry = board.Bit(h.wumpus)
		}
		var unarmed sim.Seats
		if h.loot.rooms&all.occupied != 0 {
			// Bots choose on what they sensed, before they rob.
			unarmed = h.unarmed()
			h.collect(&h.loot)
		}
		var shooters sim.Seats
		shooters, all = h.act(h.alive&h.active, unarmed, quarry, still)
		if all.occupied&(h.bats|h.pits|board.Bit(h.wumpus)) != 0 {
			h.meetHazards(h.alive & h.active &^ shooters)
			all = h.survey(h.alive)
		}
		if h.loose.rooms&all.occupied != 0 {
			h.collect(&h.loose)
		}
		if shooters != 0 {
			if h.shoot(shooters); h.slayers != 0 {
				return
			}
		}
		if shooters != 0 || h.round > h.deathmatch {
			lair := cave[uint(h.wumpus)%wordRooms][lane]
			if h.wumpus = nthExit(lair, h.chance.Below(lair.Count())); all.occupied.Has(h.wumpus) {
				h.kill(h.in(h.wumpus), eaten)
			}
		}
		if h.round == h.RoundCap {
			return
		}
		if h.justDied != 0 {
			if h.decided(h.alive, h.impostors) {
				return
			}
			h.justDied = 0
			all, still = h.survey(h.alive), h.survey(h.alive&^h.active)
		}
		if uint(h.round)%arrowEvery == 0 {
			h.loose.add(h.emptyRoom(all.occupied), 1)
		}
	}
}

// act lets each bot aim or walk, and adds where it then stands to a crowd.
func (h *heat) act(seats, unarmed sim.Seats, quarry board.Word, others crowd) (shooters sim.Seats, all crowd) {
	cave, lane := &h.exits, uint(h.lane)%lanes
	for all = others; seats != 0; seats = seats.Rest() {
		seat, r := seats&-seats, h.runner(seats.First())
		exits := cave[uint(r.room)%wordRooms][lane]
		switch {
		case exits&quarry != 0 && r.arrows > 0 && unarmed&seat == 0:
			shooters |= seat
			r.target = nthExit(exits, r.stream.Below(exits.Count()))
		case h.cautious&seat != 0 && exits&h.pits != 0 && r.back != 0:
			r.back, r.room = board.Bit(r.room), r.back.First()
		default:
			r.back, r.room = board.Bit(r.room), nthExit(exits, r.stream.Below(exits.Count()))
		}
		all = all.with(r.room, cave[uint(r.room)%wordRooms][lane])
	}
	return shooters, all
}

// A crowd is where some players are. A player senses another exactly when one of its exits is shared.
type crowd struct {
	occupied board.Word
	reached  board.Word // the rooms that a player is in or next to
	shared   board.Word // those that two or more reach
}

func (c crowd) with(room int, exits board.Word) crowd {
	reach := board.Bit(room) | exits
	return crowd{c.occupied | board.Bit(room), c.reached | reach, c.shared | c.reached&reach}
}

func (h *heat) survey(seats sim.Seats) (c crowd) {
	for ; seats != 0; seats = seats.Rest() {
		room := h.runner(seats.First()).room
		c = c.with(room, h.exits[uint(room)%wordRooms][uint(h.lane)%lanes])
	}
	return c
}

func (h *heat) unarmed() (seats sim.Seats) {
	for rest := h.alive; rest != 0; rest = rest.Rest() {
		if h.runner(rest.First()).arrows == 0 {
			seats |= rest & -rest
		}
	}
	return seats
}

func (h *heat) meetHazards(seats sim.Seats) {
	var carried sim.Seats
	for ; seats != 0; seats = seats.Rest() {
		switch seat, room := seats&-seats, h.runner(seats.First()).room; {
		case room == h.wumpus:
			h.kill(seat, eaten)
		case h.pits.Has(room):
			h.kill(seat, fellInPit)
		case h.bats.Has(room):
			carried |= seat
		}
	}
	for ; carried != 0; carried = carried.Rest() {
		r := h.runner(carried.First())
		r.back, r.room = 0, h.emptyRoom(h.survey(h.alive).occupied)
	}
}

func (h *heat) in(room int) (found sim.Seats) {
	for rest := h.alive; rest != 0; rest = rest.Rest() {
		if h.runner(rest.First()).room == room {
			found |= rest & -rest
		}
	}
	return found
}

func (h *heat) collect(p *piles) {
	for rest := h.alive; rest != 0; rest = rest.Rest() {
		if room := h.runner(rest.First()).room; p.rooms.Has(room) {
			h.runner(oneOf(h.in(room), &h.chance)).arrows += p.take(room)
		}
	}
}

func (h *heat) emptyRoom(occupied board.Word) int {
	empty := h.wordOfRooms &^ (h.bats | h.pits | board.Bit(h.wumpus) | occupied)
	return empty.Nth(h.chance.Below(empty.Count()))
}

func (h *heat) shoot(shooters sim.Seats) {
	var victims sim.Seats
	for ; shooters != 0; shooters = shooters.Rest() {
		seat := shooters.First()
		r := h.runner(seat)
		r.arrows--
		if !h.mortal {
			victims |= h.in(r.target) & hurtBy(seat, h.impostors)
		} else if r.target == h.wumpus {
			h.slayers |= shooters & -shooters
			h.out[seat].Fate = slewWumpus
		}
	}
	h.kill(victims, shotByOther)
}

func (h *heat) kill(seats sim.Seats, cause fate) {
	h.alive &^= seats
	h.justDied |= seats
	for ; seats != 0; seats = seats.Rest() {
		h.out[seats.First()].Fate = cause
		if r := h.runner(seats.First()); cause != fellInPit && r.arrows > 0 {
			h.loot.add(r.room, r.arrows)
		}
	}
}
