package wumpus

import (
	"github.com/playout/playout/board"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

const (
	wordRooms = 64 // the most rooms that a plain word holds
	lanes     = 4  // games dealt side by side: the 64-bit lanes of an AVX2 register
	maxDice   = 3*wordRooms + 8
)

// A dealer deals the games of a cave that fits a word, four at a time. Its arrays are indexed [item][lane], as vector
// code wants them.
//
//  1. It rolls each game's dice from that game's own stream. No face depends on another, so lanes do not matter.
//  2. It digs the ring and the third tunnels, with arithmetic where engine.dig branches or counts through a set.
//  3. It draws the rooms from a deck, as engine.dealWide does. A test holds the three ways to the same deals.
//
//nolint:unused // the assembly uses every field
type dealer struct {
	// Vector code reaches these by offset.
	exits       [wordRooms][lanes]board.Word
	backs       [wordRooms][lanes]board.Word // a room's own bit, if it dug a third tunnel
	faces       [maxDice + 8][lanes]uint8    // padded for whole-register loads
	next, prev  [wordRooms][lanes]uint8
	thirds      [wordRooms][lanes]uint8 // where a room's third tunnel would lead
	deck, cards [wordRooms][lanes]uint8 // cards holds the rooms of the bats, the pits, the Wumpus and the players
	bats, pits  [lanes]board.Word

	*rules
	keys        [lanes]rng.Key
	seed, first uint64 // which games the lanes hold
	loaded      bool
	vector      vectorDice
	spare       [maxDice]uint16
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
		d.drawRooms(lane)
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

// drawRooms is the portable twin of drawLanes.
func (d *dealer) drawRooms(lane int) {
	deck := freshDeck
	lane %= lanes
	for i := range d.placed() {
		at := d.faces[d.firstCard+i][lane] % wordRooms
		d.cards[i][lane], deck[at] = deck[at], deck[uint(d.Rooms-1-i)%wordRooms]
	}
	var hazards [2]board.Word
	for i := range d.Bats + d.Pits {
		hazards[(d.Bats-1-i)>>63&1] |= board.Bit(int(d.cards[i][lane]))
	}
	d.bats[lane], d.pits[lane] = hazards[0], hazards[1]
}

func (d *dealer) wumpusRoom(lane int) int { return d.playerRoom(lane, -1) }

func (d *dealer) playerRoom(lane, seat int) int {
	return int(d.cards[uint(d.Bats+d.Pits+1+seat)%wordRooms][uint(lane)%lanes])
}

func (d *dealer) drawImpostors(lane int) (impostors sim.Seats) {
	if d.impostorCount == 0 {
		return 0
	}
	deck := freshDeck
	for i := range d.impostorCount {
		at := d.faces[d.firstCard+d.placed()+i][lane]
		impostors |= 1 << deck[at]
		deck[at] = deck[d.Players-1-i]
	}
	return impostors
}
