package mazegen

// A ringFinder looks for the commonest kind of second solution: a ring of numbers that each grow a ray over the last
// cell of a ray of the next. It needs no board, and so turns most moves down at a fraction of the cost of a proof.
// A ring that meets one number twice may be no solution, but is too rare to be worth telling apart.
type ringFinder struct {
	layout  *layout
	visited []uint32 // by spot: stamp while the search is below that last cell, and stamp+1 afterwards
	stamp   uint32
}

// finds tells whether a layout has a ring, given an earlier one that had none.
func (f *ringFinder) finds(l, earlier *layout) bool {
	if f.stamp += 2; f.stamp == 0 || len(f.visited) != l.Size() {
		f.visited, f.stamp = make([]uint32, l.Size()), 2
	}
	f.layout = l
	for spot, t := range l.tiles {
		if t == earlier.tiles[spot] && (t != source || l.totals[spot] == earlier.totals[spot]) {
			continue
		}
		number := spot
		if t != source {
			number = l.owner(spot)
		}
		for d, step := range &l.Steps {
			if last := l.beyond(number, d) - step; last != number && f.ringFrom(last) {
				return true
			}
		}
	}
	return false
}

// ringFrom follows what a number can take if it loses the last cell of one ray.
func (f *ringFinder) ringFrom(last int) bool {
	if f.visited[last] >= f.stamp {
		return f.visited[last] == f.stamp
	}
	f.visited[last] = f.stamp
	l := f.layout
	number := l.owner(last)
	for d := range l.Steps {
		next := l.beyond(number, d)
		if t := l.tiles[next]; t < source && tile(d) != l.tiles[last] && l.tiles[next+l.Steps[t]] != t && f.ringFrom(next) {
			return true
		}
	}
	f.visited[last]++
	return false
}

// beyond returns the first spot after one of a number's rays.
func (l *layout) beyond(number, d int) int {
	at := number + l.Steps[d]
	for l.tiles[at] == tile(d) {
		at += l.Steps[d]
	}
	return at
}
