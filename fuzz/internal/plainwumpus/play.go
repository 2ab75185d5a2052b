package plainwumpus

import (
	"slices"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

func (g *Game) living() (alive []*player) {
	for _, p := range g.players {
		if p.death == "" {
			alive = append(alive, p)
		}
	}
	return alive
}

func (g *Game) livingIn(room int) []*player {
	return slices.DeleteFunc(g.living(), func(p *player) bool { return p.room != room })
}

func (g *Game) corpsesIn(room int) (corpses []*player) {
	for _, p := range g.players {
		if p.room == room && p.death != "" && p.death != "pit" {
			corpses = append(corpses, p)
		}
	}
	return corpses
}

func (g *Game) wumpusIsMortal() bool {
	return g.Settings.Mode == wumpus.SP || g.Settings.Mode == wumpus.PVE
}

// Acting returns the living seats, until the game is over.
func (g *Game) Acting() (seats sim.Seats) {
	for seat, p := range g.players {
		if p.death == "" && !g.over {
			seats |= 1 << seat
		}
	}
	return seats
}

// Observe gives a seat's senses.
func (g *Game) Observe(seat int, obs *wumpus.Observation) {
	me := g.players[seat]
	*obs = wumpus.Observation{Mode: g.Settings.Mode, Room: me.room, LegalMoves: g.exits(me.room), Arrows: me.arrows, Corpse: []int{}}
	if obs.Mode == wumpus.AU {
		obs.Mode = map[bool]wumpus.Mode{true: "IP", false: "CM"}[me.impostor]
	}
	near := map[int]bool{me.room: true}
	for _, room := range obs.LegalMoves {
		obs.Bats = obs.Bats || g.bats[room]
		obs.Pits = obs.Pits || g.pits[room]
		obs.Wumpus = obs.Wumpus || g.wumpus == room
		near[room] = true
		for beyond := range g.tunnels[room] {
			near[beyond] = near[beyond] || g.Bug != "others are sensed one tunnel away"
		}
	}
	for _, p := range g.living() {
		obs.Others = obs.Others || p != me && near[p.room]
	}
	for _, corpse := range g.corpsesIn(me.room) {
		obs.Corpse = append(obs.Corpse, corpse.arrows)
	}
}

// Forfeit kills a seat in the round that is about to be played.
func (g *Game) Forfeit(seat int) {
	g.players[seat].death, g.players[seat].diedIn = "forfeit", g.round+1
	if len(g.living()) == 0 {
		g.round++
		g.over = true
	}
}

// Apply plays a round.
func (g *Game) Apply(actions []wumpus.Action) {
	g.round, g.drawn = g.round+1, nil
	moves, shots := map[*player]int{}, map[*player]int{}
	for seat, p := range g.players {
		action := actions[seat]
		switch adjacent := g.tunnels[p.room][action.Room]; {
		case p.death != "":
		case action.Shoot && p.arrows > 0 && (adjacent || action.Room == p.room):
			shots[p] = action.Room
		case !action.Shoot && adjacent:
			moves[p] = action.Room
		}
	}
	for _, p := range g.living() {
		found := 0
		for _, corpse := range g.corpsesIn(p.room) {
			found += corpse.arrows
			corpse.arrows = 0
		}
		g.share("robs", p.room, found)
	}
	g.move(moves)
	for _, p := range g.living() {
		g.share("picks_up", p.room, g.loose[p.room])
		delete(g.loose, p.room)
	}
	if g.land(shots) {
		g.over = true
		return
	}
	if len(shots) > 0 || g.deathmatch() {
		exits := g.exits(g.wumpus)
		g.wumpus = exits[g.chance.Below(len(exits))]
		g.drew("wumpus_moves", nil, g.wumpus)
		for _, p := range g.livingIn(g.wumpus) {
			g.die(p, "wumpus")
		}
	}
	g.over = g.decided() || g.round >= g.Settings.RoundCap
	if !g.over && g.round%10 == 0 {
		room := g.emptyRoom()
		g.loose[room]++
		g.drew("arrow_appears", nil, room)
	}
}

func (g *Game) die(p *player, cause string) {
	if p.death == "" {
		p.death, p.diedIn = cause, g.round
	}
}

func (g *Game) share(kind string, room, arrows int) {
	if here := g.livingIn(room); arrows > 0 && len(here) == 1 {
		here[0].arrows += arrows
	} else if arrows > 0 {
		lucky := here[g.chance.Below(len(here))]
		lucky.arrows += arrows
		g.drew(kind, lucky, room)
	}
}

func (g *Game) move(moves map[*player]int) {
	for p, room := range moves {
		p.room = room
		if room == g.wumpus && (g.Bug != "a pit comes before the Wumpus" || !g.pits[room]) {
			g.die(p, "wumpus")
		} else if g.pits[room] {
			g.die(p, "pit")
		}
	}
	for _, p := range g.living() {
		if g.bats[p.room] {
			p.room = g.emptyRoom()
			g.drew("bats", p, p.room)
		}
	}
}

func (g *Game) emptyRoom() int {
	var empty []int
	for room := range g.Settings.Rooms {
		if !g.bats[room] && !g.pits[room] && room != g.wumpus && len(g.livingIn(room)) == 0 {
			empty = append(empty, room)
		}
	}
	return empty[g.chance.Below(len(empty))]
}

// land resolves all arrows at once, and reports whether one killed the Wumpus.
func (g *Game) land(shots map[*player]int) (slain bool) {
	for shooter, room := range shots {
		shooter.arrows--
		if room == shooter.room {
			g.die(shooter, "own_arrow")
		}
	}
	for shooter, room := range shots {
		if room == shooter.room {
			continue
		}
		if g.wumpusIsMortal() {
			shooter.slayer = room == g.wumpus
			slain = slain || shooter.slayer
			continue
		}
		for _, p := range g.livingIn(room) {
			bothCrew := g.Settings.Mode == wumpus.AU && !shooter.impostor && !p.impostor
			if !bothCrew || g.Bug == "crewmates hurt crewmates" {
				g.die(p, "arrow")
			}
		}
	}
	return slain
}

func (g *Game) deathmatch() bool {
	switch g.Settings.Mode {
	case wumpus.SP:
		return g.round > 100
	case wumpus.PVE:
		return g.round > 20*len(g.players) || g.round == 20*len(g.players) && g.Bug == "deathmatch starts a round early"
	default:
		return g.Settings.Mode == wumpus.PVP
	}
}

func (g *Game) sideIsDead(impostors bool) bool {
	return !slices.ContainsFunc(g.living(), func(p *player) bool { return p.impostor == impostors })
}

func (g *Game) decided() bool {
	switch g.Settings.Mode {
	case wumpus.PVP:
		return len(g.living()) <= 1
	case wumpus.AU:
		return g.sideIsDead(true) || g.sideIsDead(false)
	default:
		return len(g.living()) == 0
	}
}

// fates lists what can become of a player. The same numbers name endings, with the first standing for the round cap.
var fates = []string{"", "shot_wumpus", "forfeit", "pit", "own_arrow", "arrow", "wumpus"}

// Outcome scores the game.
func (g *Game) Outcome(out *sim.Outcome) {
	mode := g.Settings.Mode
	slain := slices.ContainsFunc(g.players, func(p *player) bool { return p.slayer })
	out.Length, out.Ending = g.round, 0
	var winners []int
	for seat, p := range g.players {
		fate := slices.Index(fates, p.death)
		if p.slayer {
			fate, out.Ending = 1, 1
		}
		out.Seats[seat] = sim.SeatOutcome{Fate: uint8(fate), Role: map[bool]uint8{true: 1}[p.impostor]}
		diedLast := p.death != "" && p.diedIn == g.round
		if diedLast && !slain && g.decided() && (mode != wumpus.AU || g.sideIsDead(p.impostor)) {
			out.Ending = max(out.Ending, fate)
		}
		lastStanding := g.decided() && p.death == "" || len(g.living()) == 0 && diedLast
		won := p.slayer || mode == wumpus.PVP && lastStanding || mode == wumpus.AU && g.sideIsDead(!p.impostor)
		if won && (p.death != "forfeit" || g.Bug == "a forfeit can score") {
			winners = append(winners, seat)
		}
	}
	for _, seat := range winners {
		out.Seats[seat].Won, out.Seats[seat].Score = true, g.point()
		if mode != wumpus.AU {
			out.Seats[seat].Score /= int64(len(winners))
		}
	}
}

// point returns the least number that 1, 2, ... up to the number of players all divide.
func (g *Game) point() int64 {
	point := int64(1)
	for _, prime := range []int{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31} {
		for power := prime; power <= len(g.players); power *= prime {
			point *= int64(prime)
		}
	}
	return point
}
