package wumpus

import (
	"sync"

	"github.com/playout/playout/board"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// rules is the settings with what follows from them. All engines of a game share it, and none changes those.
type rules struct {
	Settings
	unit          int64
	deathmatch    int
	mortal        bool // the Wumpus can be shot
	everyone      sim.Seats
	impostorCount int
	allRooms      board.Set
	wordOfRooms   board.Word  // allRooms, if they fit a word
	fixedCave     board.Graph // nil if each game deals its own

	// A deal is one roll of these dice, with n rooms:
	//   - for each room r, the earlier room after which r enters the ring (r sides; one for room 0);
	//   - for each room, which of the n-3 rooms that the ring does not join it to gets its third tunnel, if it needs one;
	//   - for each bat room, each pit, the Wumpus and each player, a card from the deck of rooms;
	//   - for each impostor, a card from the deck of seats.
	// A fixed cave leaves out the first two groups. Every die has its place whether or not it is needed, so several
	// games can be dealt side by side.
	sides     []int
	dice      rng.Dice
	firstCard int

	dealers sync.Pool // lent to engines that have none of their own
}

func newRules(settings Settings) *rules {
	r := &rules{
		Settings: settings, unit: settings.unit(), deathmatch: settings.Deathmatch(),
		mortal: settings.Mode.HuntsWumpus(), everyone: 1<<settings.Players - 1, allRooms: board.NewSet(settings.Rooms),
	}
	for room := range r.Rooms {
		r.allRooms.Add(room)
	}
	r.impostorCount, r.wordOfRooms = settings.impostors(), r.allRooms.Word()
	if r.Cave != nil {
		r.fixedCave = r.Cave.graph()
	} else {
		for room := range r.Rooms {
			r.sides = append(r.sides, max(room, 1))
		}
		for range r.Rooms {
			r.sides = append(r.sides, r.Rooms-3)
		}
	}
	r.firstCard = len(r.sides)
	for drawn := range r.placed() {
		r.sides = append(r.sides, r.Rooms-drawn)
	}
	for drawn := range r.impostorCount {
		r.sides = append(r.sides, r.Players-drawn)
	}
	r.dice = rng.NewDice(r.sides)
	r.dealers.New = func() any { return newDealer(r) }
	return r
}

// Reset deals a game.
func (e *engine) Reset(seed, game uint64) {
	key := rng.KeyOf(seed, game)
	e.fixedState = fixedState{chance: key.Chance(), alive: e.everyone}
	if e.Rooms <= wordRooms {
		e.dealWords(seed, game)
	} else {
		e.dealWide(key.Deal())
	}
	clear(e.loose)
	for seat := range e.players {
		if e.impostors == 0 || e.impostors.Has(seat) {
			e.players[seat].arrows = e.Arrows
		}
	}
	if e.tell != nil {
		e.tellDeal()
	}
}

// dealWords borrows a dealer, and keeps it only while the engine plays games in order. Engines that take turns, as those
// of a batch do, thus share one, which stays in the cache and has often dealt their game already.
func (e *engine) dealWords(seed, game uint64) {
	if e.dealer == nil {
		e.dealer = e.dealers.Get().(*dealer)
	}
	d, inOrder := e.dealer, game == e.nextGame
	// One jump is allowed, since a worker's ranges do not join.
	if !inOrder && !e.wasInOrder {
		e.dealer = nil
		defer e.dealers.Put(d)
	}
	e.nextGame, e.wasInOrder = game+1, inOrder
	lane := d.deal(seed, game)
	if e.fixedCave == nil {
		for room := range e.cave {
			e.cave[room].AssignWord(d.exits[room][lane])
		}
	}
	e.bats.AssignWord(d.bats[lane])
	e.pits.AssignWord(d.pits[lane])
	e.wumpus, e.impostors = d.wumpusRoom(lane), d.drawImpostors(lane)
	for seat := range e.players {
		e.players[seat] = player{room: d.playerRoom(lane, seat)}
	}
}

func (e *engine) dealWide(stream rng.Stream) {
	if e.faces == nil {
		e.faces, e.scratch = make([]uint16, e.dice.Len()), make([]int, e.Rooms)
	}
	e.dice.Roll(&stream, e.faces)
	if e.fixedCave == nil {
		e.dug.dig(e.faces[:e.Rooms], e.faces[e.Rooms:2*e.Rooms])
	}
	e.bats.Clear()
	e.pits.Clear()
	cards := deck{faces: e.faces[e.firstCard:]}
	cards.restock(e.scratch)
	for range e.Bats {
		e.bats.Add(cards.draw())
	}
	for range e.Pits {
		e.pits.Add(cards.draw())
	}
	e.wumpus = cards.draw()
	for seat := range e.players {
		e.players[seat] = player{room: cards.draw()}
	}
	cards.restock(e.scratch[:e.Players])
	for range e.impostorCount {
		e.impostors |= 1 << cards.draw()
	}
}

// A deck deals numbers without repeats: the last card fills the place of the one drawn.
type deck struct {
	cards []int
	faces []uint16
}

func (d *deck) restock(cards []int) {
	for i := range cards {
		cards[i] = i
	}
	d.cards = cards
}

func (d *deck) draw() int {
	at, last := d.faces[0], len(d.cards)-1
	card := d.cards[at]
	d.cards[at] = d.cards[last]
	d.cards, d.faces = d.cards[:last], d.faces[1:]
	return card
}
