package wumpus

import (
	"github.com/playout/playout/board"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

const (
	wordRooms = 64 // the most rooms that a plain word holds
	lanes     = 4  // games dealt side by side: the 64-bit lanes of an AVX2 register
	mostDice  = 3*wordRooms + 8
)

// A dealer deals the games of a cave that fits a word, four at a time. Its arrays are indexed [item][lane], as vector
// code wants them. It deals as engine.dealWide does.
type dealer struct {
	// Vector code reaches these by offset.
	exits      [wordRooms][lanes]board.Word
	backs      [wordRooms][lanes]board.Word // a room's own bit, if it dug a third tunnel
	faces      [mostDice + 8][lanes]uint8   // padded for whole-register loads
	next, prev [wordRooms][lanes]uint8
	thirds     [wordRooms][lanes]uint8 // where a room's third tunnel would lead

	*rules
	keys        [lanes]rng.Key
	seed, first uint64 // which games the lanes hold
	loaded      bool
	vector      vectorDice
	spare       [mostDice]uint16
}

// A layout is where everything starts.
type layout struct {
	bats, pits board.Word
	wumpus     int
	impostors  sim.Seats
	rooms      [MaxPlayers]uint8
}

func newDealer(r *rules) *dealer {
	d := &dealer{rules: r, vector: newVectorDice(r.sides)}
	for room, exits := range r.fixedCave {
		for lane := range lanes {
			d.exits[room][lane] = exits.Word()
		}
	}
	return d
}

// deal makes sure that a lane holds the game, and returns that lane.
func (d *dealer) deal(seed, game uint64) (lane int) {
	if first := game &^ (lanes - 1); first != d.first || seed != d.seed || !d.loaded {
		d.dealLanes(seed, first)
	}
	return int(game % lanes)
}

func (d *dealer) dealLanes(seed, first uint64) {
	d.seed, d.first, d.loaded = seed, first, true
	for lane := range d.keys {
		d.keys[lane] = rng.KeyOf(seed, first+uint64(lane))
	}
	if d.vector != nil {
		d.dealByVector()
		return
	}
	for lane := range lanes {
		d.roll(lane)
		if d.fixedCave == nil {
			d.dig(lane)
		}
	}
}

func (d *dealer) roll(lane int) {
	stream := d.keys[lane].Deal()
	d.dice.Roll(&stream, d.spare[:])
	for die, face := range d.spare[:d.dice.Len()] {
		d.faces[die][lane] = uint8(face)
	}
}

// dig is the portable twin of digLanes. It has no branch that depends on the dice.
func (d *dealer) dig(lane int) {
	var next, prev [wordRooms]uint8
	var backs [wordRooms]board.Word
	rooms := d.Rooms
	lane %= lanes
	for room := range rooms {
		after := d.faces[room][lane] % wordRooms
		next[room] = next[after]
		next[after] = uint8(room)
	}
	for room, successor := range next[:rooms] {
		prev[successor%wordRooms] = uint8(room)
	}
	var served board.Word // rooms that an earlier room's tunnel has reached
	for room := range rooms {
		a, b := int(next[room]), int(prev[room])
		low, high := min(a, b, room), max(a, b, room)
		third := int(d.faces[rooms+room][lane])
		third += (low - third - 1) >> 63 & 1
		third += (a + b + room - low - high - third - 1) >> 63 & 1
		third += (high - third - 1) >> 63 & 1
		digs := ^served >> (uint(room) % wordRooms) & 1
		tunnel := digs << (uint(third) % wordRooms)
		served |= tunnel
		d.exits[room][lane] = board.Bit(a) | board.Bit(b) | tunnel
		backs[uint(third)%wordRooms] |= digs << (uint(room) % wordRooms)
	}
	for room, back := range backs[:rooms] {
		d.exits[room][lane] |= back
	}
}

var freshDeck = func() (deck [wordRooms]uint8) {
	for card := range deck {
		deck[card] = uint8(card)
	}
	return deck
}()

// place draws one lane's cards.
func (d *dealer) place(lane int, l *layout) {
	deck, left, faces := freshDeck, uint(d.Rooms), d.faces[d.firstCard:]
	draw := func() int {
		at := faces[0][uint(lane)%lanes] % wordRooms
		card := deck[at]
		left, faces = left-1, faces[1:]
		deck[at] = deck[left%wordRooms]
		return int(card)
	}
	var bats, pits board.Word
	for range d.Bats {
		bats |= board.Bit(draw())
	}
	for range d.Pits {
		pits |= board.Bit(draw())
	}
	l.bats, l.pits, l.wumpus, l.impostors = bats, pits, draw(), 0
	for seat := range l.rooms[:d.Players] {
		l.rooms[seat] = uint8(draw())
	}
	if d.impostorCount > 0 {
		deck, left = freshDeck, uint(d.Players)
		for range d.impostorCount {
			l.impostors |= 1 << draw()
		}
	}
}
