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
	var seatsOf [3]sim.Seats
	for seat, bot := range bots {
		reference, ok := bot.(*referenceBot)
		if !ok {
			return nil
		}
		seatsOf[reference.kind] |= 1 << seat
	}
	s := &fastGame{dealer: *newDealer(r), active: r.everyone &^ seatsOf[idle], cautious: seatsOf[cautious]}
	if r.Mode == SP && s.active != 0 {
		return s.playSoloGames
	}
	return (&multiGame{fastGame: *s}).playGames
}

// A fastGame plays in a cave that fits a word, straight from the dealer's arrays. It holds its parts by value, since
// a store through a chain of pointers holds up the loads that follow it.
type fastGame struct {
	dealer
	asker            // without a table for reference bots, whose choices are made on the spot
	active, cautious sim.Seats
	loose, onCorpses arrowPiles // arrows on the floor, and on corpses
	players          [MaxPlayers]fastPlayer
}

// A fastPlayer is a player together with its reference bot, if it has one.
type fastPlayer struct {
	stream rng.Stream
	room   int
	arrows int
	back   board.Word // the room that it last walked from; empty after a flight
	target int        // of this round's action
}

// arrowPiles holds arrows by room. A count means something only while its room is in the set, so clearing is one store.
type arrowPiles struct {
	rooms  board.Word
	counts [wordRooms]int
}

func (p *arrowPiles) add(room, arrows int) {
	count := &p.counts[uint(room)%wordRooms]
	*count = *count&-int(p.rooms>>(uint(room)%wordRooms)&1) + arrows
	p.rooms |= board.Bit(room)
}

func (p *arrowPiles) take(room int) int {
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

// playSoloGames tries each game of SP in assembly, and starts it again in Go if that gives up.
func (s *fastGame) playSoloGames(seed, first uint64, out []sim.Outcome) {
	for i := range out {
		lane := s.deal(seed, first+uint64(i))
		rounds, end := s.playSoloAsm(lane)
		if end == survived {
			rounds, end = s.playSolo(lane)
		}
		setSoloOutcome(&out[i], rounds, end)
	}
}

func setSoloOutcome(out *sim.Outcome, rounds int, end fate) {
	var won int64
	if end == slewWumpus {
		won = 1
	}
	out.Length, out.Ending = rounds, int(end)
	seat := &out.Seats[0]
	seat.Score, seat.Won, seat.Fate, seat.Role, seat.Fault, seat.Counts = won, won != 0, end, 0, nil, nil
}

func drawRoom(among board.Word, chance *rng.Stream) int {
	return among.Nth(chance.Below(among.Count()))
}

// playSolo plays one game of SP for a reference bot, with the whole state in local variables.
//
//  1. It makes the bot's choice from the words that an observation would be built from, with the same draw.
//  2. That choice is always legal, and a lone player meets no corpse, so one switch does the walk and the shot.
//  3. It draws chance in the engine's order: bats, the Wumpus's move, then a new arrow.
func (s *fastGame) playSolo(lane int) (rounds int, end fate) {
	lane &= lanes - 1
	cave := &s.exits
	bot, chance := s.keys[lane].Seat(0), s.keys[lane].Chance()
	room, wumpus, arrows := s.playerRoom(lane, 0), s.wumpusRoom(lane), s.Arrows
	pits := s.pits[lane]
	hazards := s.bats[lane] | pits
	var avoided, back board.Word
	if s.cautious != 0 {
		avoided = pits
	}
	s.loose.rooms = 0
	for round, nextArrow := 1, arrowEvery; ; round++ {
		exits, wumpusMoves := cave[uint(room)%wordRooms][lane], round > s.deathmatch
		shoots := exits.Has(wumpus) && arrows > 0
		var target int
		if exits&avoided != 0 && back != 0 && !shoots {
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
			arrows, wumpusMoves = arrows-1, true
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
		if wumpusMoves {
			wumpusExits := cave[uint(wumpus)%wordRooms][lane]
			if wumpus = nthExit(wumpusExits, chance.Below(wumpusExits.Count())); wumpus == room {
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
