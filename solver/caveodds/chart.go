package caveodds

import "github.com/playout/playout/board"

// A chart is the part of the cave that the hunter has seen.
type chart struct {
	visited  board.Set
	frontier board.Set   // next to a visited room, and not visited
	around   []board.Set // holds only for visited rooms
	exits    [][]int     // as around, listed; nil for other rooms
	lists    []int       // backs exits

	// The route being followed, last step first, and the working space for finding one.
	route, queue, cameFrom []int
	seen                   board.Set
}

func newChart(rooms int) chart {
	return chart{
		visited: board.NewSet(rooms), frontier: board.NewSet(rooms), around: board.NewGraph(rooms),
		exits: make([][]int, rooms), cameFrom: make([]int, rooms), seen: board.NewSet(rooms),
	}
}

func (c *chart) forget() {
	c.visited.Clear()
	c.frontier.Clear()
	clear(c.exits)
	c.lists, c.route = c.lists[:0], c.route[:0]
}

func (c *chart) visit(room int, exits []int) {
	around, start := &c.around[room], len(c.lists)
	around.Clear()
	for _, exit := range exits {
		around.Add(exit)
		c.lists = append(c.lists, exit)
	}
	c.exits[room] = c.lists[start:]
	c.visited.Add(room)
	c.frontier.AddAll(*around)
	c.frontier.RemoveAll(c.visited)
}

// plan finds a shortest route to any goal through visited rooms, none of them to be avoided. It searches breadth first.
// If there is none, seen is left holding all the rooms that can be reached, and those to be avoided.
func (c *chart) plan(from int, goals, avoid board.Set) bool {
	c.route = c.route[:0]
	c.seen.Assign(avoid)
	c.seen.Add(from)
	c.queue = append(c.queue[:0], from)
	for at := 0; at < len(c.queue); at++ {
		room := c.queue[at]
		for _, exit := range c.exits[room] {
			if c.seen.Has(exit) {
				continue
			}
			c.seen.Add(exit)
			c.cameFrom[exit] = room
			if goals.Has(exit) {
				c.routeTo(from, exit)
				return true
			}
			if c.visited.Has(exit) {
				c.queue = append(c.queue, exit)
			}
		}
	}
	return false
}

// routeTo sets the route to a room that the last plan reached.
func (c *chart) routeTo(from, goal int) {
	for c.route = c.route[:0]; goal != from; goal = c.cameFrom[goal] {
		c.route = append(c.route, goal)
	}
}

// step takes the next room off the route.
func (c *chart) step() int {
	last := len(c.route) - 1
	room := c.route[last]
	c.route = c.route[:last]
	return room
}
