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
	cave, lane, runners := &h.exits, uint(h.lane)%lanes, &h.runners
	active, cautious, fixed := h.active, h.cautious, h.bats|h.pits
	occupied, quarry := h.survey()
	for {
		h.round++
		if h.mortal {
			quarry = board.Bit(h.wumpus)
		}
		var shooters, endangered sim.Seats
		hazards := fixed | board.Bit(h.wumpus)
		for acting := h.alive & active; acting != 0; acting = acting.Rest() {
			seat := acting & -acting
			r := &runners[uint(seat.First())%MaxPlayers]
			exits := cave[uint(r.room)%wordRooms][lane]
			shoots := r.arrows > 0 && exits&quarry != 0
			if cautious&seat != 0 && exits&h.pits != 0 && r.back != 0 && !shoots {
				r.target = r.back.First()
			} else {
				r.target = nthExit(exits, r.stream.Below(exits.Count()))
			}
			if shoots {
				shooters |= seat
			}
		}
		if h.loot.rooms&occupied != 0 {
			h.collect(&h.loot)
		}
		for movers := h.alive & active &^ shooters; movers != 0; movers = movers.Rest() {
			r := &runners[uint(movers.First())%MaxPlayers]
			r.back, r.room = board.Bit(r.room), r.target
			endangered |= movers & -movers & -sim.Seats(hazards>>(uint(r.room)%wordRooms)&1)
		}
		if endangered != 0 {
			h.meetHazards(endangered)
		}
		if occupied, quarry = h.survey(); h.loose.rooms&occupied != 0 {
			h.collect(&h.loose)
		}
		if shooters != 0 {
			if h.shoot(shooters); h.slayers != 0 {
				return
			}
		}
		if shooters != 0 || h.round > h.deathmatch {
			lair := cave[uint(h.wumpus)%wordRooms][lane]
			if h.wumpus = nthExit(lair, h.chance.Below(lair.Count())); occupied.Has(h.wumpus) {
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
			occupied, quarry = h.survey()
		}
		if uint(h.round)%arrowEvery == 0 {
			h.loose.add(h.emptyRoom(occupied), 1)
		}
	}
}

// survey returns the rooms with living players, and the rooms that two or more of them are in or next to.
// A player senses another exactly when one of its exits is among the latter.
func (h *heat) survey() (occupied, shared board.Word) {
	cave, lane, runners := &h.exits, uint(h.lane)%lanes, &h.runners
	var reached board.Word
	for rest := h.alive; rest != 0; rest = rest.Rest() {
		room := runners[uint(rest.First())%MaxPlayers].room
		reach := board.Bit(room) | cave[uint(room)%wordRooms][lane]
		occupied, shared, reached = occupied|board.Bit(room), shared|reached&reach, reached|reach
	}
	return occupied, shared
}

func (h *heat) meetHazards(seats sim.Seats) {
	var carried sim.Seats
	for ; seats != 0; seats = seats.Rest() {
		switch seat, room := seats&-seats, h.runner(seats.First()).room; {
		case room == h.wumpus:
			h.kill(seat, eaten)
		case h.pits.Has(room):
			h.kill(seat, fellInPit)
		default:
			carried |= seat
		}
	}
	for ; carried != 0; carried = carried.Rest() {
		occupied, _ := h.survey()
		r := h.runner(carried.First())
		r.back, r.room = 0, h.emptyRoom(occupied)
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
