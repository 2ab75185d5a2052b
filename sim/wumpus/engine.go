package wumpus

import (
	"slices"

	"github.com/playout/playout/board"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// A player is alive or, unless it fell into a pit, a corpse that holds its arrows.
type player struct {
	room   int
	arrows int
	fate   fate
}

// A fixedState is the part of a game's state that has a fixed size.
type fixedState struct {
	chance     rng.Stream
	round      int // how many have been played
	wumpus     int
	arrowsGone int // shot so far
	over       bool
	alive      sim.Seats
	corpses    sim.Seats
	impostors  sim.Seats
	forfeits   sim.Seats
	justDied   sim.Seats // in the round under way, or in the last round of a game that is over
	slayers    sim.Seats
}

type engine struct {
	*rules
	fixedState
	cave       board.Graph // empty if it is dug
	dug        wideCave    // nil unless each game deals a cave that does not fit a word
	bats, pits board.Set
	players    []player
	loose      []int32 // the arrows that lie in each room
	tell       func(sim.Event)

	// Working space, which is no part of the state. The first three are made when a deal needs them.
	dealer       *dealer
	faces        []uint16
	scratch      []int
	spare, exits board.Set
	nextGame     uint64
	wasInOrder   bool
}

func newEngine(r *rules) *engine {
	e := &engine{
		rules: r, fixedState: fixedState{over: true}, cave: r.fixedCave, bats: board.NewSet(r.Rooms), pits: board.NewSet(r.Rooms),
		players: make([]player, r.Players), loose: make([]int32, r.Rooms),
		spare: board.NewSet(r.Rooms), exits: board.NewSet(r.Rooms),
	}
	if e.cave == nil && r.Rooms > wordRooms {
		e.dug = make(wideCave, r.Rooms)
	} else if e.cave == nil {
		e.cave = board.NewGraph(r.Rooms)
	}
	return e
}

func (e *engine) Clone() sim.Engine[Observation, Action] {
	clone := *e
	if e.fixedCave == nil {
		clone.cave, clone.dug = e.cave.Clone(), slices.Clone(e.dug)
	}
	clone.bats, clone.pits, clone.spare, clone.exits = e.bats.Clone(), e.pits.Clone(), e.spare.Clone(), e.exits.Clone()
	clone.players, clone.loose = slices.Clone(e.players), slices.Clone(e.loose)
	clone.dealer, clone.faces, clone.scratch, clone.tell = nil, nil, nil, nil
	return &clone
}

func (e *engine) Acting() sim.Seats {
	if e.over {
		return 0
	}
	return e.alive
}

func (e *engine) Observe(seat int, obs *Observation) {
	me := e.players[seat]
	exits := e.exitsOf(me.room)
	obs.Mode, obs.Room, obs.Arrows = e.modeOf(seat, e.impostors), me.room, me.arrows
	if word := exits.Word(); e.Rooms <= wordRooms && word.Count() <= usualExits && cap(obs.LegalMoves) >= usualExits {
		listFirstExits(word, (*[usualExits]int)(obs.LegalMoves[:usualExits]))
		obs.LegalMoves = obs.LegalMoves[:word.Count()]
		obs.Bats, obs.Pits, obs.Wumpus = word&e.bats.Word() != 0, word&e.pits.Word() != 0, word.Has(e.wumpus)
	} else {
		obs.LegalMoves = exits.AppendTo(slices.Grow(obs.LegalMoves[:0], usualExits))
		obs.Bats, obs.Pits, obs.Wumpus = exits.Meets(e.bats), exits.Meets(e.pits), exits.Has(e.wumpus)
	}
	obs.Others = false
	for others := e.alive &^ (1 << seat); others != 0 && !obs.Others; others = others.Rest() {
		// Players in one room share all their exits.
		there := e.players[others.First()].room
		obs.Others = exits.Has(there) || e.dug == nil && exits.Meets(e.cave[there]) || e.dug != nil && e.dug.leadsTo(there, exits)
	}
	if obs.Corpse == nil {
		obs.Corpse = make([]int, 0, e.Players)
	}
	obs.Corpse = obs.Corpse[:0]
	for corpses := e.in(me.room, e.corpses); corpses != 0; corpses = corpses.Rest() {
		obs.Corpse = append(obs.Corpse, e.players[corpses.First()].arrows)
	}
}

// modeOf returns what a seat is told of the mode.
func (r *rules) modeOf(seat int, impostors sim.Seats) Mode {
	switch {
	case impostors == 0:
		return r.Mode
	case impostors.Has(seat):
		return Impostor
	}
	return Crewmate
}

// in returns those of the given seats that are in a room.
func (e *engine) in(room int, among sim.Seats) (found sim.Seats) {
	for ; among != 0; among = among.Rest() {
		if e.players[among.First()].room == room {
			found |= among &^ among.Rest()
		}
	}
	return found
}

func (e *engine) Forfeit(seat int) {
	e.forfeits |= 1 << seat
	e.kill(1<<seat, forfeited)
	if e.alive == 0 {
		e.round++
		e.over = true
	}
}

func (e *engine) Outcome(out *sim.Outcome) {
	for seat := range out.Seats {
		out.Seats[seat] = sim.SeatOutcome{Fate: e.players[seat].fate}
	}
	e.score(&e.fixedState, out)
}

// decided reports whether the game ends with these players alive.
func (r *rules) decided(alive, impostors sim.Seats) bool {
	switch {
	case r.mortal:
		return alive == 0
	case impostors == 0:
		return alive.Rest() == 0
	default:
		return alive&impostors == 0 || alive&^impostors == 0
	}
}

// score completes an outcome in which the fates are already set.
func (r *rules) score(t *fixedState, out *sim.Outcome) {
	var winners sim.Seats
	deciders := t.justDied // the seats whose fates may name the ending
	switch {
	case t.slayers != 0:
		winners, deciders = t.slayers, t.slayers
	case !r.decided(t.alive, t.impostors):
		deciders = 0
	case r.mortal:
	case t.impostors == 0 && t.alive != 0:
		winners = t.alive
	case t.impostors == 0:
		winners = t.justDied
	case t.alive == 0:
		winners = r.everyone
	case t.alive&t.impostors == 0:
		winners = r.everyone &^ t.impostors
		deciders &^= winners
	default:
		winners = t.impostors
		deciders &^= winners
	}
	winners &^= t.forfeits

	prize := r.unit
	if t.impostors == 0 && winners.Rest() != 0 {
		prize /= int64(winners.Count())
	}
	for ; winners != 0; winners = winners.Rest() {
		seat := &out.Seats[winners.First()]
		seat.Score, seat.Won = prize, true
	}
	for impostors := t.impostors; impostors != 0; impostors = impostors.Rest() {
		out.Seats[impostors.First()].Role = 1
	}
	out.Length, out.Ending = t.round, int(survived)
	for ; deciders != 0; deciders = deciders.Rest() {
		out.Ending = max(out.Ending, int(out.Seats[deciders.First()].Fate))
	}
}
