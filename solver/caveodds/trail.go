package caveodds

import "github.com/playout/playout/board"

// typicalExits is about the mean number of tunnels of a room in a dealt cave.
const typicalExits = 3.4

// A trail is the odds of the Wumpus being in each room. Products are converted explicitly, here and elsewhere, so
// that no processor fuses them and plays another game.
type trail struct {
	odds, next []float64
	// lairs holds the rooms that it can be in, once it has been smelled and until it moves; else it is empty.
	lairs board.Set
}

func newTrail(rooms int) trail {
	return trail{odds: make([]float64, rooms), next: make([]float64, rooms), lairs: board.NewSet(rooms)}
}

func (t *trail) reset() {
	for room := range t.odds {
		t.odds[room] = 1
	}
	t.lairs.Clear()
}

// sense takes in one round's smell. After a smell, the odds of the exits are chances that add up to 1.
func (t *trail) sense(c *chart, room int, smelled bool) {
	exits := c.exits[room]
	if !smelled {
		t.odds[room] = 0
		for _, exit := range exits {
			t.odds[exit] = 0
		}
		t.lairs.RemoveAll(c.around[room])
		return
	}
	var total float64
	for _, exit := range exits {
		total += t.odds[exit]
	}
	clear(t.next)
	t.lairs.Clear()
	for _, exit := range exits {
		t.next[exit] = 1 / float64(len(exits)) // if no exit was thought possible
		if total > 0 {
			t.next[exit] = t.odds[exit] / total
		}
		if t.next[exit] > 0 {
			t.lairs.Add(exit)
		}
	}
	t.odds, t.next = t.next, t.odds
}

// spread moves the Wumpus, with the given chance, along a random tunnel. Tunnels between two rooms that are both
// unvisited are unknown, so what goes along them is shared among all such rooms.
func (t *trail) spread(c *chart, chance float64) {
	for room, odds := range t.odds {
		t.next[room] = float64(odds * (1 - chance))
	}
	var unknown float64
	for room, odds := range t.odds {
		if c.exits[room] == nil {
			unknown += float64(odds * chance)
			continue
		}
		share := odds * chance / float64(len(c.exits[room]))
		for _, exit := range c.exits[room] {
			t.next[exit] += share
			if c.exits[exit] == nil {
				back := t.odds[exit] * chance / typicalExits
				t.next[room] += back
				unknown -= back
			}
		}
	}
	share := max(unknown, 0) / float64(max(len(t.odds)-c.visited.Count(), 1))
	for room := range t.next {
		if c.exits[room] == nil {
			t.next[room] += share
		}
	}
	t.odds, t.next = t.next, t.odds
	t.lairs.Clear()
}

// likeliest returns the room with the highest odds.
func likeliest(odds []float64, rooms []int) int {
	best := rooms[0]
	for _, room := range rooms[1:] {
		if odds[room] > odds[best] {
			best = room
		}
	}
	return best
}
