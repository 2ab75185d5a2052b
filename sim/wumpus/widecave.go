package wumpus

import "github.com/playout/playout/board"

// A wideCave is a dealt cave that does not fit a word, as a few links for each room. A room's set of exits takes a bit
// for every room, so keeping them all would take time and memory in the square of the size. Each is made when needed.
type wideCave []links

type links struct {
	next, previous int16 // in the ring
	third          int16 // the room that it dug a third tunnel to, if it needed one
	// The rooms that dug to this one form a list, which starts at digger and goes on through their nextDigger.
	digger, nextDigger int16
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
}

func (c wideCave) joins(a, b int) bool {
	to := int16(b)
	return c[a].next == to || c[a].previous == to || c[a].third == to || c[b].third == int16(a)
}

// leadsTo tells whether a room has a tunnel to any of some rooms.
func (c wideCave) leadsTo(room int, rooms board.Set) bool {
	l := &c[room]
	found := rooms.Has(int(l.next)) || rooms.Has(int(l.previous)) || l.third != noRoom && rooms.Has(int(l.third))
	for digger := l.digger; digger != noRoom && !found; digger = c[digger].nextDigger {
		found = rooms.Has(int(digger))
	}
	return found
}

// exitsOf returns a set that holds until its next call.
func (e *engine) exitsOf(room int) board.Set {
	if e.dug == nil {
		return e.cave[room]
	}
	e.dug.chart(room, &e.exits)
	return e.exits
}

func (e *engine) wholeCave() board.Graph {
	if e.dug == nil {
		return e.cave
	}
	cave := board.NewGraph(len(e.dug))
	for room := range cave {
		e.dug.chart(room, &cave[room])
	}
	return cave
}
