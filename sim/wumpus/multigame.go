package wumpus

import (
	"github.com/playout/playout/board"
	"github.com/playout/playout/sim"
)

// A multiGame is a fastGame for several players, with the game under way.
type multiGame struct {
	fastGame
	fixedState
	lane        int
	bats, pits  board.Word
	corpseRooms board.Word
	out         []sim.SeatOutcome
}

func (g *multiGame) playGames(seed, first uint64, out []sim.Outcome) {
	for i := range out {
		if g.table != nil {
			g.table.Reset(seed, first+uint64(i))
		}
		g.lane, g.out = g.deal(seed, first+uint64(i)), out[i].Seats
		g.start()
		g.play()
		g.score(&g.fixedState, &out[i])
	}
}

func (g *multiGame) start() {
	key := g.keys[g.lane]
	g.fixedState = fixedState{chance: key.Chance(), alive: g.everyone, wumpus: g.wumpusRoom(g.lane), impostors: g.drawImpostors(g.lane)}
	g.bats, g.pits = g.dealer.bats[g.lane], g.dealer.pits[g.lane]
	g.loose.rooms, g.onCorpses.rooms, g.corpseRooms = 0, 0, 0
	for seat := range g.out {
		g.out[seat] = sim.SeatOutcome{}
		p := g.player(seat)
		p.room, p.arrows, p.back = g.playerRoom(g.lane, seat), 0, 0
		if g.impostors == 0 || g.impostors.Has(seat) {
			p.arrows = g.Arrows
		}
		if g.active.Has(seat) && g.table == nil {
			p.stream = key.Seat(seat)
		}
	}
}

func (g *multiGame) player(seat int) *fastPlayer { return &g.players[uint(seat)%MaxPlayers] }

// play is engine.Apply round after round.
//
//  1. The bots choose, the players rob, and those that walk are moved.
//  2. Hazards, loose arrows, shots and the Wumpus follow in the engine's order, and draw chance as it does.
//  3. Each of those steps is skipped when the occupied rooms, as one word, show that it has nothing to do.
func (g *multiGame) play() {
	cave, lane := &g.exits, uint(g.lane)%lanes
	all, idlers := g.occupancyOf(g.alive), g.occupancyOf(g.alive&^g.active)
	for {
		g.round++
		var movers, shooters sim.Seats
		if g.table != nil {
			movers, shooters, all = g.askAll(all)
		} else {
			quarry := all.shared
			if g.mortal {
				quarry = board.Bit(g.wumpus)
			}
			var unarmed sim.Seats
			if g.onCorpses.rooms&all.occupied != 0 {
				// Bots choose on what they sensed, before they rob.
				unarmed = g.unarmed()
				g.collect(&g.onCorpses)
			}
			shooters, all = g.act(g.alive&g.active, unarmed, quarry, idlers)
			movers = g.alive & g.active &^ shooters
		}
		if all.occupied&(g.bats|g.pits|board.Bit(g.wumpus)) != 0 {
			g.meetHazards(movers)
			all = g.occupancyOf(g.alive)
		}
		if g.loose.rooms&all.occupied != 0 {
			g.collect(&g.loose)
		}
		if shooters != 0 {
			if g.shoot(shooters); g.slayers != 0 {
				return
			}
		}
		if shooters != 0 || g.round > g.deathmatch {
			wumpusExits := cave[uint(g.wumpus)%wordRooms][lane]
			if g.wumpus = nthExit(wumpusExits, g.chance.Below(wumpusExits.Count())); all.occupied.Has(g.wumpus) {
				g.kill(g.in(g.wumpus), eaten)
			}
		}
		if g.round == g.RoundCap {
			return
		}
		if g.justDied != 0 {
			if g.decided(g.alive, g.impostors) {
				return
			}
			g.justDied = 0
			all, idlers = g.occupancyOf(g.alive), g.occupancyOf(g.alive&^g.active)
		}
		if uint(g.round)%arrowEvery == 0 {
			g.loose.add(g.emptyRoom(all.occupied), 1)
		}
	}
}

// act lets each reference bot aim or walk, and adds where it then stands to the others.
func (g *multiGame) act(seats, unarmed sim.Seats, quarry board.Word, others occupancy) (shooters sim.Seats, all occupancy) {
	cave, lane := &g.exits, uint(g.lane)%lanes
	for all = others; seats != 0; seats = seats.Rest() {
		seat, p := seats&-seats, g.player(seats.First())
		exits := cave[uint(p.room)%wordRooms][lane]
		switch {
		case exits&quarry != 0 && p.arrows > 0 && unarmed&seat == 0:
			shooters |= seat
			p.target = nthExit(exits, p.stream.Below(exits.Count()))
		case g.cautious&seat != 0 && exits&g.pits != 0 && p.back != 0:
			p.back, p.room = board.Bit(p.room), p.back.First()
		default:
			p.back, p.room = board.Bit(p.room), nthExit(exits, p.stream.Below(exits.Count()))
		}
		all = all.with(p.room, cave[uint(p.room)%wordRooms][lane])
	}
	return shooters, all
}

// An occupancy is where some players are. A player senses another exactly when one of its exits is shared.
type occupancy struct {
	occupied board.Word
	reached  board.Word // the rooms that a player is in or next to
	shared   board.Word // those that two or more reach
}

func (c occupancy) with(room int, exits board.Word) occupancy {
	reach := board.Bit(room) | exits
	return occupancy{c.occupied | board.Bit(room), c.reached | reach, c.shared | c.reached&reach}
}

func (g *multiGame) occupancyOf(seats sim.Seats) (c occupancy) {
	for ; seats != 0; seats = seats.Rest() {
		room := g.player(seats.First()).room
		c = c.with(room, g.exits[uint(room)%wordRooms][uint(g.lane)%lanes])
	}
	return c
}

func (g *multiGame) unarmed() (seats sim.Seats) {
	for rest := g.alive; rest != 0; rest = rest.Rest() {
		if g.player(rest.First()).arrows == 0 {
			seats |= rest & -rest
		}
	}
	return seats
}

func (g *multiGame) meetHazards(seats sim.Seats) {
	var carried sim.Seats
	for ; seats != 0; seats = seats.Rest() {
		switch seat, room := seats&-seats, g.player(seats.First()).room; {
		case room == g.wumpus:
			g.kill(seat, eaten)
		case g.pits.Has(room):
			g.kill(seat, fellInPit)
		case g.bats.Has(room):
			carried |= seat
		}
	}
	for ; carried != 0; carried = carried.Rest() {
		p := g.player(carried.First())
		p.back, p.room = 0, g.emptyRoom(g.occupancyOf(g.alive).occupied)
	}
}

func (g *multiGame) in(room int) (found sim.Seats) {
	for rest := g.alive; rest != 0; rest = rest.Rest() {
		if g.player(rest.First()).room == room {
			found |= rest & -rest
		}
	}
	return found
}

func (g *multiGame) collect(piles *arrowPiles) {
	for rest := g.alive; rest != 0; rest = rest.Rest() {
		if room := g.player(rest.First()).room; piles.rooms.Has(room) {
			g.player(oneOf(g.in(room), &g.chance)).arrows += piles.take(room)
		}
	}
}

func (g *multiGame) emptyRoom(occupied board.Word) int {
	return drawRoom(g.wordOfRooms&^(g.bats|g.pits|board.Bit(g.wumpus)|occupied), &g.chance)
}

func (g *multiGame) shoot(shooters sim.Seats) {
	var suicides, victims sim.Seats
	for ; shooters != 0; shooters = shooters.Rest() {
		seat := shooters.First()
		p := g.player(seat)
		p.arrows--
		switch {
		case p.target == p.room:
			suicides |= shooters & -shooters
		case !g.mortal:
			victims |= g.in(p.target) & hurtBy(seat, g.impostors)
		case p.target == g.wumpus:
			g.slayers |= shooters & -shooters
			g.out[seat].Fate = slewWumpus
		}
	}
	if suicides|victims != 0 {
		g.kill(suicides, shotSelf)
		g.kill(victims&^suicides, shotByOther)
	}
}

func (g *multiGame) kill(seats sim.Seats, cause fate) {
	g.alive &^= seats
	g.justDied |= seats
	for ; seats != 0; seats = seats.Rest() {
		g.out[seats.First()].Fate = cause
		if cause == fellInPit {
			continue
		}
		p := g.player(seats.First())
		g.corpses, g.corpseRooms = g.corpses|seats&-seats, g.corpseRooms|board.Bit(p.room)
		if p.arrows > 0 {
			g.onCorpses.add(p.room, p.arrows)
		}
	}
}
