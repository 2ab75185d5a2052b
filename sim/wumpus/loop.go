package wumpus

import (
	"github.com/playout/playout/board"
	"github.com/playout/playout/sim"
)

// loop plays any bots in a cave that fits a word. The fuzz suite wumpus/loop holds it to the engine's games.
func loop(anyEngine sim.Engine[Observation, Action], table *sim.Table[Observation, Action]) sim.Shortcut {
	e, ok := anyEngine.(*engine)
	if !ok || e.Rooms > wordRooms {
		return nil
	}
	s := &fastGame{dealer: *newDealer(e.rules), active: e.everyone, asker: asker{table: table}}
	if e.Mode == SP {
		return s.askSoloGames
	}
	return (&multiGame{fastGame: *s}).playGames
}

// An asker is what a fastGame needs to ask bots that it does not know. One observation serves every seat in turn.
type asker struct {
	table        *sim.Table[Observation, Action]
	obs          Observation
	moves        [wordRooms]int
	corpseArrows [MaxPlayers]int
}

// observe overwrites all of the observation but Mode and Others, since a bot may have changed it. It lists no corpse.
func (a *asker) observe(room, arrows int, exits, bats, pits board.Word, wumpus int) *Observation {
	obs := &a.obs
	obs.Room, obs.Arrows, obs.Corpse = room, arrows, a.corpseArrows[:0]
	obs.Bats, obs.Pits, obs.Wumpus = exits&bats != 0, exits&pits != 0, exits.Has(wumpus)
	obs.LegalMoves = a.moves[:exits.Count()]
	rest := listFirstExits(exits, (*[usualExits]int)(a.moves[:]))
	for i := uint(usualExits); rest != 0; i, rest = i+1, rest.Rest() {
		a.moves[i%wordRooms] = rest.First()
	}
	return obs
}

// Few rooms have more than usualExits.
const usualExits = 5

// listFirstExits fills the whole list, with nonsense past the last exit, since that costs less than a branch that
// cannot be predicted. It returns the exits that did not fit.
func listFirstExits(exits board.Word, list *[usualExits]int) (rest board.Word) {
	second := exits.Rest()
	third := second.Rest()
	fourth := third.Rest()
	fifth := fourth.Rest()
	rest = fifth.Rest()
	list[0], list[1], list[2] = roomOf(exits^second), roomOf(second^third), roomOf(third^fourth)
	list[3], list[4] = roomOf(fourth^fifth), roomOf(fifth^rest)
	return rest
}

// roomOf returns the member of a set of one, by a de Bruijn sequence (Leiserson, Prokop and Randall, 1998). Unless the
// build assumes BMI1, Word.First takes an instruction that is slow on AMD's processors.
func roomOf(bit board.Word) int { return int(roomOfHash[bit*deBruijn>>58]) }

const deBruijn = 0x03f79d71b4ca8b09

var roomOfHash = func() (rooms [wordRooms]uint8) {
	for room := range rooms {
		rooms[board.Bit(room)*deBruijn>>58] = uint8(room)
	}
	return rooms
}()

func (s *fastGame) askSoloGames(seed, first uint64, out []sim.Outcome) {
	for i := range out {
		s.table.Reset(seed, first+uint64(i))
		rounds, end := s.askSolo(s.deal(seed, first+uint64(i)), s.table.Bot(0))
		setSoloOutcome(&out[i], rounds, end)
	}
}

// askSolo plays one game of SP for any bot.
//
//  1. It builds the observation from the dealer's words, and asks the bot.
//  2. It judges and plays the action as engine.Apply does. A lone player meets no corpse and shares no arrows, and any
//     death ends the game, so each step of a round comes down to one test.
//  3. It draws chance in the engine's order: bats, the Wumpus's move, then a new arrow.
func (s *fastGame) askSolo(lane int, bot Bot) (rounds int, end fate) {
	lane &= lanes - 1
	chance := s.keys[lane].Chance()
	room, wumpus, arrows := s.playerRoom(lane, 0), s.wumpusRoom(lane), s.Arrows
	bats, pits, deathmatch, roundCap := s.bats[lane], s.pits[lane], s.deathmatch, s.RoundCap
	s.loose.rooms = 0
	for round, nextArrow := 1, arrowEvery; ; round++ {
		exits, wumpusMoves := s.exits[uint(room)%wordRooms][lane], round > deathmatch
		obs := s.observe(room, arrows, exits, bats, pits, wumpus)
		obs.Mode, obs.Others = SP, false
		action := bot.Act(obs)
		target := action.Room
		switch adjacent := uint(target) < wordRooms && exits.Has(target); {
		case action.Shoot:
			switch {
			case arrows == 0 || !adjacent && target != room:
			case target == room:
				return round, shotSelf
			case target == wumpus:
				return round, slewWumpus
			default:
				arrows, wumpusMoves = arrows-1, true
			}
		case !adjacent:
		case !(bats | pits | board.Bit(wumpus)).Has(target):
			room = target
		case target == wumpus:
			return round, eaten
		case pits.Has(target):
			return round, fellInPit
		default:
			room = drawRoom(s.wordOfRooms&^(bats|pits|board.Bit(wumpus)), &chance)
		}
		if s.loose.rooms.Has(room) {
			arrows += s.loose.take(room)
		}
		if wumpusMoves {
			wumpusExits := s.exits[uint(wumpus)%wordRooms][lane]
			if wumpus = nthExit(wumpusExits, chance.Below(wumpusExits.Count())); wumpus == room {
				return round, eaten
			}
		}
		if round == roundCap {
			return round, survived
		}
		if round == nextArrow {
			s.loose.add(drawRoom(s.wordOfRooms&^(bats|pits|board.Bit(wumpus)|board.Bit(room)), &chance), 1)
			nextArrow += arrowEvery
		}
	}
}

// askAll is multiGame.act for any bots.
//
//  1. It asks each bot in turn, and judges its action. A bot senses others through the occupancy from before the round,
//     so those that were asked earlier can walk at once.
//  2. Only if someone stands on a corpse with arrows do the walks wait, since robbing comes first.
func (g *multiGame) askAll(before occupancy) (movers, shooters sim.Seats, all occupancy) {
	cave, lane := &g.exits, uint(g.lane)%lanes
	robbed := g.onCorpses.rooms & before.occupied
	for seat, rest := 0, g.alive; rest != 0; seat, rest = seat+1, rest>>1 {
		if rest&1 == 0 {
			continue
		}
		p := g.player(seat)
		exits := cave[uint(p.room)%wordRooms][lane]
		obs := g.observe(p.room, p.arrows, exits, g.bats, g.pits, g.wumpus)
		obs.Mode, obs.Others = g.modeOf(seat, g.impostors), exits&before.shared != 0
		if g.corpseRooms.Has(p.room) {
			g.listCorpses(obs)
		}
		action := g.table.Act(seat, obs)
		p.target = action.Room
		switch adjacent := uint(action.Room) < wordRooms && exits.Has(action.Room); {
		case !action.Shoot && adjacent:
			movers |= 1 << (seat & 63)
			all = all.with(action.Room, cave[uint(action.Room)%wordRooms][lane])
			if robbed == 0 {
				p.room = action.Room
			}
			continue
		case action.Shoot && p.arrows > 0 && (adjacent || action.Room == p.room):
			shooters |= 1 << (seat & 63)
		}
		all = all.with(p.room, exits)
	}
	if robbed != 0 {
		g.robThenWalk(robbed, movers)
	}
	return movers, shooters, all
}

func (g *multiGame) robThenWalk(robbed board.Word, movers sim.Seats) {
	g.collect(&g.onCorpses)
	for rest := g.corpses; rest != 0; rest = rest.Rest() {
		if corpse := g.player(rest.First()); robbed.Has(corpse.room) {
			corpse.arrows = 0
		}
	}
	for ; movers != 0; movers = movers.Rest() {
		p := g.player(movers.First())
		p.room = p.target
	}
}

func (g *multiGame) listCorpses(obs *Observation) {
	for rest := g.corpses; rest != 0; rest = rest.Rest() {
		if corpse := g.player(rest.First()); corpse.room == obs.Room {
			obs.Corpse = append(obs.Corpse, corpse.arrows)
		}
	}
}
