package wumpus

import "github.com/playout/playout/board"

// A wideCave is a dealt cave that does not fit a word, as a few links for each room. A room's set of exits takes a bit
// for every room, so making them all would cost the square of the size. Each is made when a game first needs it.
type wideCave []links

type links struct {
	next, previous int16 // in the ring
	third          int16 // the room that it dug a third tunnel to, if it needed one
	// The rooms that dug to this one form a list, which starts at digger and goes on through their nextDigger.
	digger, nextDigger int16
	charted            bool // its set of exits is made
}

const noRoom = -1

// dig makes a cave. Putting each room into the ring after a random earlier one gives every ring the same chance
// (Sattolo, 1986).
func (c wideCave) dig(ring, thirds []uint16) {
	for room, after := range ring {
		c[room] = links{next: c[after].next, third: noRoom, digger: noRoom}
		c[after].next = int16(room)
	}
	for room := range c {
		c[c[room].next].previous = int16(room)
	}
	for i, choice := range thirds {
		room, l := int16(i), &c[i]
		// The choice counts the rooms other than these three.
		low, high := min(room, l.next, l.previous), max(room, l.next, l.previous)
		to := int16(choice)
		to += int16(bit(to >= low))
		to += int16(bit(to >= room+l.next+l.previous-low-high))
		to += int16(bit(to >= high))
		// Only a room with two tunnels digs. No branch could predict that.
		last := c[to].digger
		third, first := int16(noRoom), last
		if l.digger == noRoom {
			third, first = to, room
		}
		l.third, l.nextDigger, c[to].digger = third, last, first
	}
}

func (c wideCave) chart(room int, exits *board.Set) {
	l := &c[room]
	exits.Clear()
	exits.Add(int(l.next))
	exits.Add(int(l.previous))
	if l.third != noRoom {
		exits.Add(int(l.third))
	}
	for digger := l.digger; digger != noRoom; digger = c[digger].nextDigger {
		exits.Add(int(digger))
	}
	l.charted = true
}

func (e *engine) exitsOf(room int) board.Set {
	if e.dug != nil {
		e.chartOnce(room)
	}
	return e.cave[room]
}

func (e *engine) chartOnce(room int) {
	if !e.dug[room].charted {
		e.dug.chart(room, &e.cave[room])
	}
}

func (e *engine) wholeCave() board.Graph {
	for room := range e.dug {
		e.chartOnce(room)
	}
	return e.cave
}
