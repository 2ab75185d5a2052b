package wumpus

import (
	"github.com/playout/playout/board"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// shortcut plays tables of reference bots, in a cave that fits a word, without building observations or actions.
// The fuzz suite wumpus/shortcut holds it to the games that the engine plays.
func (r *rules) shortcut(bots []Bot) sim.Shortcut {
	if r.Rooms > wordRooms {
		return nil
	}
	var tempers [3]sim.Seats
	for seat, bot := range bots {
		reference, ok := bot.(*referenceBot)
		if !ok {
			return nil
		}
		tempers[reference.temper] |= 1 << seat
	}
	s := &sprint{dealer: newDealer(r), active: r.everyone &^ tempers[idle], cautious: tempers[cautious]}
	if r.Mode == SP && s.active != 0 {
		return s.playAlone
	}
	return s.playTogether
}

// A sprint is the shortcut's state.
type sprint struct {
	*dealer
	active, cautious sim.Seats
	loose, loot      piles // arrows on the floor, and on corpses
	runners          [MaxPlayers]runner
}

// A runner is a player together with its reference bot.
type runner struct {
	stream rng.Stream
	room   int
	arrows int
	back   board.Word // the room that it last walked from; empty after a flight
	target int        // of this round's shot
}

// piles holds arrows by room. A count means something only while its room is in the set, so clearing is one store.
type piles struct {
	rooms  board.Word
	counts [wordRooms]int
}

func (p *piles) add(room, arrows int) {
	count := &p.counts[uint(room)%wordRooms]
	*count = *count&-int(p.rooms>>(uint(room)%wordRooms)&1) + arrows
	p.rooms |= board.Bit(room)
}

func (p *piles) take(room int) int {
	p.rooms &^= board.Bit(room)
	return p.counts[uint(room)%wordRooms]
}

// nthExit is Word.Nth for a room's exits, where n is nearly always below 4.
func nthExit(exits board.Word, n int) int {
	for ; n > 3; n-- {
		exits = exits.Rest()
	}
	second := exits.Rest()
	third := second.Rest()
	choices := [4]board.Word{exits, second, third, third.Rest()}
	return (choices[n&3] | 1<<63).First()
}

// playAlone plays SP.
func (s *sprint) playAlone(seed, first uint64, out []sim.Outcome) {
	for i := range out {
		lane := s.deal(seed, first+uint64(i))
		rounds, end := s.dash(lane)
		if end == survived {
			rounds, end = s.hunt(lane)
		}
		var won int64
		if end == slewWumpus {
			won = 1
		}
		out[i].Length, out[i].Ending = rounds, int(end)
		seat := &out[i].Seats[0]
		seat.Score, seat.Won, seat.Fate, seat.Role, seat.Fault = won, won != 0, end, 0, nil
	}
}

// hunt plays one game of SP, with the whole state in local variables.
func (s *sprint) hunt(lane int) (rounds int, end fate) {
	lane &= lanes - 1
	cave := &s.exits
	bot, chance := s.keys[lane].Seat(0), s.keys[lane].Chance()
	room, wumpus, arrows := s.playerRoom(lane, 0), s.wumpusRoom(lane), s.Arrows
	pits := s.pits[lane]
	hazards := s.bats[lane] | pits
	var feared, back board.Word
	if s.cautious != 0 {
		feared = pits
	}
	s.loose.rooms = 0
	for round, nextArrow := 1, arrowEvery; ; round++ {
		exits, stirs := cave[uint(room)%wordRooms][lane], round > s.deathmatch
		shoots := exits.Has(wumpus) && arrows > 0
		var target int
		if exits&feared != 0 && back != 0 && !shoots {
			target = back.First()
		} else {
			target = nthExit(exits, bot.Below(exits.Count()))
		}
		switch {
		case target == wumpus && shoots:
			return round, slewWumpus
		case target == wumpus:
			return round, eaten
		case shoots:
			arrows, stirs = arrows-1, true
		case !hazards.Has(target):
			back, room = board.Bit(room), target
		case pits.Has(target):
			return round, fellInPit
		default:
			empty := s.wordOfRooms &^ hazards &^ board.Bit(wumpus)
			back, room = 0, empty.Nth(chance.Below(empty.Count()))
		}
		if s.loose.rooms.Has(room) {
			arrows += s.loose.take(room)
		}
		if stirs {
			lair := cave[uint(wumpus)%wordRooms][lane]
			if wumpus = nthExit(lair, chance.Below(lair.Count())); wumpus == room {
				return round, eaten
			}
		}
		if round == s.RoundCap {
			return round, survived
		}
		if round == nextArrow {
			empty := s.wordOfRooms &^ hazards &^ board.Bit(wumpus) &^ board.Bit(room)
			s.loose.add(empty.Nth(chance.Below(empty.Count())), 1)
			nextArrow += arrowEvery
		}
	}
}
