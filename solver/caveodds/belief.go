package caveodds

// A walk is the Wumpus's random walk on a chart whose rooms are numbered in the order in which they were seen. An unvisited
// room has stubs: the tunnels that it is expected to have beyond those on the chart.
type walk struct {
	rooms    int     // in the cave
	links    [][]int // the known tunnels of each room on the chart
	stubs    []float64
	perExit  []float64 // one over the room's number of tunnels
	allStubs float64
}

// expectedStubs is indexed by the number of known tunnels, and follows from the way a cave is dealt.
var expectedStubs = [...]float64{typicalExits, typicalExits - 1, 1.5, 0.7, 0.4}

func (w *walk) dark() int { return w.rooms - len(w.links) }

func (w *walk) reset() {
	w.links, w.stubs, w.perExit, w.allStubs = w.links[:0], w.stubs[:0], w.perExit[:0], 0
}

func (w *walk) addRoom() {
	room := len(w.links)
	w.links, w.stubs, w.perExit = w.links[:room+1], append(w.stubs, 0), append(w.perExit, 0)
	w.links[room] = w.links[room][:0]
}

func (w *walk) setStubs(room int, stubs float64) {
	w.allStubs += stubs - w.stubs[room]
	w.stubs[room], w.perExit[room] = stubs, 1/(float64(len(w.links[room]))+stubs)
}

func (w *walk) visit(c *chart, room int) {
	w.links[room] = append(w.links[room][:0], c.exits[room]...)
	w.setStubs(room, 0)
	for _, exit := range c.exits[room] {
		if !c.visited.Has(exit) {
			w.links[exit] = append(w.links[exit], room)
			w.setStubs(exit, expectedStubs[min(len(w.links[exit]), len(expectedStubs)-1)])
		}
	}
}

// A belief holds the chance of the Wumpus, or a rival, being in each place.
type belief struct {
	in     []float64 // each room on the chart
	behind []float64 // off the chart, next to each unvisited room: from there it often comes back
	dark   float64   // elsewhere off the chart
}

func newBelief(rooms int) belief {
	return belief{in: make([]float64, 0, rooms), behind: make([]float64, 0, rooms)}
}

func (b *belief) reset() { b.in, b.behind, b.dark = b.in[:0], b.behind[:0], 1 }

func (b *belief) assign(from *belief) {
	b.in, b.behind, b.dark = append(b.in[:0], from.in...), append(b.behind[:0], from.behind...), from.dark
}

func (b *belief) total() float64 {
	total := b.dark
	for room, chance := range b.in {
		total += chance + b.behind[room]
	}
	return total
}

func (b *belief) scale(factor float64) {
	for room := range b.in {
		b.in[room] *= factor
		b.behind[room] *= factor
	}
	b.dark *= factor
}

func (b *belief) sum(rooms []int) (sum float64) {
	for _, room := range rooms {
		sum += b.in[room]
	}
	return sum
}

// near returns the chance of being next to a room.
func (b *belief) near(w *walk, room int) float64 { return b.sum(w.links[room]) + b.behind[room] }

// visit shares what lay behind a room among its unvisited exits.
func (b *belief) visit(c *chart, room int) {
	unvisited := 0.0
	for _, exit := range c.exits[room] {
		if !c.visited.Has(exit) {
			unvisited++
		}
	}
	for _, exit := range c.exits[room] {
		if !c.visited.Has(exit) {
			b.in[exit] += b.behind[room] / unvisited
		}
	}
	b.behind[room] = 0
}

// addRoom gives a newly seen room its share of what lay in the given number of rooms off the chart.
func (b *belief) addRoom(dark int) {
	share := 1 / float64(dark)
	taken := float64(b.dark * share)
	b.dark -= taken
	b.in, b.behind = append(b.in, taken), append(b.behind, 0)
}

// sense takes in whether the Wumpus is smelled from a room with these exits, and leaves the total as it falls.
func (b *belief) sense(room int, exits []int, smelled bool, spare *belief) {
	b.in[room] = 0
	if !smelled {
		for _, exit := range exits {
			b.in[exit] = 0
		}
		return
	}
	*b, *spare = *spare, *b
	b.in, b.behind, b.dark = b.in[:len(spare.in)], b.behind[:len(spare.in)], 0
	clear(b.in)
	clear(b.behind)
	for _, exit := range exits {
		b.in[exit] = spare.in[exit]
	}
}

// step sets next to the belief after one move of the Wumpus.
func (w *walk) step(b, next *belief) {
	// Of the walks that go deeper from behind a room, lingers stands for those that soon return there.
	const returns, lingers = 1 / typicalExits, 0.2
	rooms := len(w.links)
	next.in, next.behind = next.in[:rooms], next.behind[:rooms]
	in, behind, stubs, perExit := next.in, next.behind, w.stubs[:rooms], w.perExit[:rooms]
	clear(in)
	perStub := 1 / max(w.allStubs+float64(typicalExits*float64(w.dark())), 1e-9)
	offChart := 1 - float64(w.allStubs*perStub)
	var fromChart float64
	deep := b.dark
	for room, chance := range b.in[:rooms] {
		share := float64(chance * perExit[room])
		if share > 0 {
			for _, exit := range w.links[room] {
				in[exit] += share
			}
		}
		out, was := float64(share*stubs[room]), b.behind[room]
		fromChart += out
		in[room] += float64(was * returns)
		behind[room] = float64(out*offChart) + float64(was*lingers)
		deep += float64(was * (1 - returns - lingers))
	}
	next.dark = deep * offChart
	arrives := float64((fromChart + deep) * perStub)
	for room := range in {
		in[room] += float64(arrives * stubs[room])
	}
}

// blend moves the belief a share of the way to another.
func (b *belief) blend(other *belief, share float64) {
	for room := range b.in {
		b.in[room] += float64(share * (other.in[room] - b.in[room]))
		b.behind[room] += float64(share * (other.behind[room] - b.behind[room]))
	}
	b.dark += float64(share * (other.dark - b.dark))
}
