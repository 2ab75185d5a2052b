package wumpus

import (
	"github.com/playout/playout/board"
	"github.com/playout/playout/sim"
)

// A heat is one game of the shortcut for several players.
type heat struct {
	*sprint
	table
	lane int
	out  []sim.SeatOutcome
}

func (s *sprint) playTogether(seed, first uint64, out []sim.Outcome) {
	for i := range out {
		lane := s.deal(seed, first+uint64(i))
		s.place(lane, &s.layout)
		h := heat{sprint: s, lane: lane, out: out[i].Seats}
		h.start()
		for h.playRound() {
			h.justDied = 0
		}
		s.score(&h.table, &out[i])
	}
}

func (h *heat) start() {
	key := h.keys[h.lane]
	h.table = table{chance: key.Chance(), alive: h.everyone, wumpus: h.layout.wumpus, impostors: h.layout.impostors}
	h.loose.rooms, h.loot.rooms = 0, 0
	for seat := range h.out {
		h.out[seat] = sim.SeatOutcome{}
		r := h.runner(seat)
		r.room, r.arrows, r.back = int(h.rooms[seat]), 0, 0
		if h.impostors == 0 || h.impostors.Has(seat) {
			r.arrows = h.Arrows
		}
		if h.active.Has(seat) {
			r.stream = key.Seat(seat)
		}
	}
}

func (h *heat) runner(seat int) *runner { return &h.runners[uint(seat)%MaxPlayers] }

func (h *heat) exitsOf(room int) board.Word { return h.exits[uint(room)%wordRooms][uint(h.lane)%lanes] }

// playRound is engine.Apply, with the bots' choices made on the spot. It reports whether the game goes on.
func (h *heat) playRound() bool {
	h.round++
	shooters := h.choose()
	if h.loot.rooms != 0 {
		h.collect(&h.loot)
	}
	var carried sim.Seats
	hazards := h.bats | h.pits | board.Bit(h.wumpus)
	for movers := h.alive & h.active &^ shooters; movers != 0; movers = movers.Rest() {
		r, mover := h.runner(movers.First()), movers&-movers
		r.back, r.room = board.Bit(r.room), r.target
		switch {
		case !hazards.Has(r.room):
		case r.room == h.wumpus:
			h.kill(mover, eaten)
		case h.pits.Has(r.room):
			h.kill(mover, fellInPit)
		default:
			carried |= mover
		}
	}
	for ; carried != 0; carried = carried.Rest() {
		r := h.runner(carried.First())
		r.back, r.room = 0, h.emptyRoom()
	}
	occupied := h.occupied()
	if h.loose.rooms&occupied != 0 {
		h.collect(&h.loose)
	}
	if shooters != 0 {
		if h.shoot(shooters); h.slayers != 0 {
			return false
		}
	}
	if shooters != 0 || h.round > h.deathmatch {
		lair := h.exitsOf(h.wumpus)
		if h.wumpus = nthExit(lair, h.chance.Below(lair.Count())); occupied.Has(h.wumpus) {
			h.kill(h.in(h.wumpus), eaten)
		}
	}
	if h.justDied != 0 && h.decided(h.alive, h.impostors) || h.round == h.RoundCap {
		return false
	}
	if uint(h.round)%arrowEvery == 0 {
		h.loose.add(h.emptyRoom(), 1)
	}
	return true
}

// choose sets the target of each bot that is not idle, and returns those that shoot.
func (h *heat) choose() (shooters sim.Seats) {
	for acting := h.alive & h.active; acting != 0; acting = acting.Rest() {
		seat := acting.First()
		r := h.runner(seat)
		exits := h.exitsOf(r.room)
		if r.arrows > 0 && h.sensesQuarry(seat, exits) {
			shooters |= acting & -acting
		} else if h.cautious.Has(seat) && exits&h.pits != 0 && r.back != 0 {
			r.target = r.back.First()
			continue
		}
		r.target = nthExit(exits, r.stream.Below(exits.Count()))
	}
	return shooters
}

func (h *heat) sensesQuarry(seat int, exits board.Word) bool {
	if h.mortal {
		return exits.Has(h.wumpus)
	}
	var near board.Word
	for others := h.alive &^ (1 << (uint(seat) % sim.MaxSeats)); others != 0; others = others.Rest() {
		there := h.runner(others.First()).room
		near |= board.Bit(there) | h.exitsOf(there)
	}
	return exits&near != 0
}

func (h *heat) occupied() (rooms board.Word) {
	for rest := h.alive; rest != 0; rest = rest.Rest() {
		rooms |= board.Bit(h.runner(rest.First()).room)
	}
	return rooms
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

func (h *heat) emptyRoom() int {
	empty := h.wordOfRooms &^ (h.bats | h.pits | board.Bit(h.wumpus) | h.occupied())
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
