// Package plainwumpus is WumpusWars written plainly, with slices and maps, to check the fast engine against.
// It shares that engine's types and random streams, and none of its rule code.
package plainwumpus

import (
	"maps"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/wumpus"
)

type player struct {
	room, arrows int
	impostor     bool
	death        string // empty while alive
	diedIn       int    // the round
	slayer       bool
}

// A Game is one game of WumpusWars.
type Game struct {
	Settings wumpus.Settings
	// Bug names a rule to get wrong, so that tests can show that fuzzing notices.
	Bug string

	chance     rng.Stream
	drawn      []event // in the last round
	tunnels    map[int]map[int]bool
	bats, pits map[int]bool
	loose      map[int]int
	wumpus     int
	players    []*player
	round      int
	over       bool
}

// Reset deals a game.
func (g *Game) Reset(seed, game uint64) {
	s, key := g.Settings, rng.KeyOf(seed, game)
	*g = Game{
		Settings: s, Bug: g.Bug, chance: key.Chance(),
		tunnels: map[int]map[int]bool{}, bats: map[int]bool{}, pits: map[int]bool{}, loose: map[int]int{},
	}
	impostors := 0
	if s.Mode == wumpus.AU {
		impostors = max(1, s.Players/5)
	}
	next := roll(key.Deal(), g.diceSides(impostors))

	for _, tunnel := range s.Cave {
		g.join(tunnel[0], tunnel[1])
	}
	if s.Cave == nil {
		g.dig(next)
	}
	room := dealer(s.Rooms, next)
	for range s.Bats {
		g.bats[room()] = true
	}
	for range s.Pits {
		g.pits[room()] = true
	}
	g.wumpus = room()
	for range s.Players {
		g.players = append(g.players, &player{room: room()})
	}
	seat := dealer(s.Players, next)
	for range impostors {
		g.players[seat()].impostor = true
	}
	for _, p := range g.players {
		if p.impostor || s.Mode != wumpus.AU {
			p.arrows = s.Arrows
		}
	}
}

func (g *Game) diceSides(impostors int) (sides []int) {
	s := g.Settings
	if s.Cave == nil {
		sides = []int{1}
		for room := 1; room < s.Rooms; room++ {
			sides = append(sides, room)
		}
		sides = append(sides, slices.Repeat([]int{s.Rooms - 3}, s.Rooms)...)
	}
	for i := range s.Bats + s.Pits + 1 + s.Players {
		sides = append(sides, s.Rooms-i)
	}
	for i := range impostors {
		sides = append(sides, s.Players-i)
	}
	return sides
}

// roll rolls the dice, and returns a function that gives their faces in turn.
func roll(stream rng.Stream, sides []int) func() int {
	dice := rng.NewDice(sides)
	faces := make([]uint16, dice.Len())
	dice.Roll(&stream, faces)
	return func() int {
		face := faces[0]
		faces = faces[1:]
		return int(face)
	}
}

// dealer returns a function that draws the numbers below n without repeats.
func dealer(n int, next func() int) func() int {
	var left []int
	for i := range n {
		left = append(left, i)
	}
	return func() int {
		at, last := next(), len(left)-1
		left[at], left[last] = left[last], left[at]
		drawn := left[last]
		left = left[:last]
		return drawn
	}
}

func (g *Game) dig(next func() int) {
	ring := []int{next()}
	for room := 1; room < g.Settings.Rooms; room++ {
		ring = slices.Insert(ring, slices.Index(ring, next())+1, room)
	}
	for i, room := range ring {
		g.join(room, ring[(i+1)%len(ring)])
	}
	for room := range len(ring) {
		choice := next()
		if len(g.tunnels[room]) > 2 {
			continue
		}
		var strangers []int
		for other := range len(ring) {
			if other != room && !g.tunnels[room][other] {
				strangers = append(strangers, other)
			}
		}
		g.join(room, strangers[choice])
	}
}

func (g *Game) join(a, b int) {
	for _, way := range [][2]int{{a, b}, {b, a}} {
		if g.tunnels[way[0]] == nil {
			g.tunnels[way[0]] = map[int]bool{}
		}
		g.tunnels[way[0]][way[1]] = true
	}
}

func (g *Game) exits(room int) []int { return slices.Sorted(maps.Keys(g.tunnels[room])) }

// An event is one outcome of chance. It has the kind of the replay's event.
type event struct {
	Kind string `json:"kind"`
	Seat *int   `json:"seat,omitempty"`
	Room int    `json:"room"`
}

func (g *Game) drew(kind string, p *player, room int) {
	e := event{Kind: kind, Room: room}
	if p != nil {
		e.Seat = new(slices.Index(g.players, p))
	}
	g.drawn = append(g.drawn, e)
}

// Chance returns the chance events of the last round, in order.
func (g *Game) Chance() any { return append([]event{}, g.drawn...) }
