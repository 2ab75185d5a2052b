package mazegen

import (
	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
)

// A tile is what a layout has at a spot: an arrow (its direction), or one of the constants.
type tile uint8

const (
	source tile = maze.Directions + iota // a number
	loose                                // waiting for a ray
	wall
)

// A layout is a solved maze under construction. Between changes every cell is a number or lies on a ray, and no
// number is zero, so the maze that it stands for always has a solution.
type layout struct {
	mazelogic.Frame
	random  *rng.Stream
	spots   []int // by index of Grid.Cells
	tiles   []tile
	totals  []int16 // by spot, for numbers
	numbers int
	waiting []int // loose spots, and some that no longer are
	rays    []mazelogic.Ray
}

func newLayout(width, height int, random *rng.Stream) *layout {
	l := &layout{Frame: mazelogic.NewFrame(width, height), random: random}
	l.tiles, l.totals = make([]tile, l.Size()), make([]int16, l.Size())
	for spot := range l.tiles {
		l.tiles[spot] = wall
	}
	for i := range width * height {
		l.spots = append(l.spots, l.Spot(i))
	}
	return l
}

func (l *layout) copyFrom(other *layout) {
	copy(l.tiles, other.tiles)
	copy(l.totals, other.totals)
	l.numbers = other.numbers
}

// write fills in the maze, and returns it. Its loop is kept apart from writeSolution's because it runs for every move.
func (l *layout) write(puzzle maze.Grid) maze.Grid {
	for i, spot := range l.spots {
		cell := maze.Number(int(l.totals[spot]))
		if l.tiles[spot] != source {
			cell = maze.Empty
		}
		puzzle.Cells[i] = cell
	}
	return puzzle
}

// writeSolution fills in the solution, and returns it.
func (l *layout) writeSolution(solution maze.Grid) maze.Grid {
	for i, spot := range l.spots {
		cell := maze.Number(int(l.totals[spot]))
		if l.tiles[spot] != source {
			cell = maze.Arrow(maze.Direction(l.tiles[spot]))
		}
		solution.Cells[i] = cell
	}
	return solution
}

// scatter starts afresh with some numbers at random spots, and grows their rays in random order. It reports false if
// it could not cover the grid.
func (l *layout) scatter(numbers int) bool {
	l.waiting, l.rays = append(l.waiting[:0], l.spots...), l.rays[:0]
	for _, spot := range l.spots {
		l.tiles[spot] = loose
	}
	for l.numbers = 0; l.numbers < numbers; {
		if spot := rng.Pick(l.random, l.spots); l.tiles[spot] == loose {
			l.plant(spot)
			for d := range maze.Direction(maze.Directions) {
				l.rays = append(l.rays, mazelogic.RayOf(spot, d))
			}
		}
	}
	rng.Shuffle(l.random, l.rays)
	for _, r := range l.rays {
		// The long rays go first, or the short ones would leave them no room.
		if room := l.room(r); room >= shortestFirstRay {
			l.grow(r, l.random.Between(shortestFirstRay, min(room, maxFirstRay)))
		}
	}
	for _, r := range l.rays {
		if l.totals[r.Spot()] == 0 {
			l.grow(r, min(l.room(r), maxFirstRay))
		}
	}
	for _, spot := range l.spots {
		if l.tiles[spot] == source && l.totals[spot] == 0 {
			l.uproot(spot)
		}
	}
	return l.cover(nobody) && l.isSparse()
}

const (
	shortestFirstRay = 3
	maxFirstRay      = 10
)

func (l *layout) plant(spot int) {
	l.tiles[spot], l.totals[spot] = source, 0
	l.numbers++
}

// room counts the loose cells in a row that a ray of length zero could take.
func (l *layout) room(r mazelogic.Ray) (room int) {
	step := l.Steps[r.Direction()]
	for at := r.Spot() + step; l.tiles[at] == loose; at += step {
		room++
	}
	return room
}

func (l *layout) grow(r mazelogic.Ray, length int) {
	for k := 1; k <= length; k++ {
		l.tiles[r.Spot()+k*l.Steps[r.Direction()]] = tile(r.Direction())
	}
	l.totals[r.Spot()] += int16(length)
}

// behind returns the first number or wall that lies behind a spot, looking against a direction.
func (l *layout) behind(spot int, d maze.Direction) int {
	for spot -= l.Steps[d]; l.tiles[spot] != source && l.tiles[spot] != wall; {
		spot -= l.Steps[d]
	}
	return spot
}

// owner returns the number whose ray covers the arrow at a spot.
func (l *layout) owner(spot int) int { return l.behind(spot, maze.Direction(l.tiles[spot])) }

// adjoins tells whether a ray would cover a spot by growing one cell in a direction.
func (l *layout) adjoins(spot int, d maze.Direction) bool {
	before := l.tiles[spot-l.Steps[d]]
	return before == source || before == tile(d)
}

func (l *layout) loosen(spot int) {
	l.tiles[spot] = loose
	l.waiting = append(l.waiting, spot)
}

// cut ends a ray before a spot. A number that is left with nothing goes too.
func (l *layout) cut(spot int) {
	arrow, owner := l.tiles[spot], l.owner(spot)
	for ; l.tiles[spot] == arrow; spot += l.Steps[arrow] {
		l.loosen(spot)
		l.totals[owner]--
	}
	if l.totals[owner] == 0 {
		l.uproot(owner)
	}
}

// uproot removes a number with its rays.
func (l *layout) uproot(spot int) {
	for d, step := range l.Steps {
		for at := spot + step; l.tiles[at] == tile(d); at += step {
			l.loosen(at)
		}
	}
	l.loosen(spot)
	l.numbers--
}

// claim runs a ray up to a spot from the number behind it, if there is one, and cuts the rays in its way.
func (l *layout) claim(spot int, d maze.Direction) {
	from := l.behind(spot, d)
	if l.tiles[from] == wall {
		return
	}
	for at := from; at != spot; {
		if at += l.Steps[d]; l.tiles[at] == tile(d) {
			continue
		} else if l.tiles[at] != loose {
			l.cut(at)
		}
		l.tiles[at] = tile(d)
		l.totals[from]++
	}
}

// sprout puts a new number at a spot that has none, with a ray in one direction at least.
func (l *layout) sprout(spot int) {
	if l.tiles[spot] != loose {
		l.cut(spot)
	}
	l.plant(spot)
	for d := range maze.Direction(maze.Directions) {
		r := mazelogic.RayOf(spot, d)
		l.grow(r, l.room(r))
	}
	for try := 0; l.totals[spot] == 0 && try < maze.Directions; try++ {
		if d := l.direction(); l.tiles[spot+l.Steps[d]] < source {
			l.claim(spot+l.Steps[d], d)
		}
	}
	if l.totals[spot] == 0 {
		l.uproot(spot)
	}
}

func (l *layout) direction() maze.Direction {
	return maze.Direction(l.random.Uint64() % maze.Directions)
}

const nobody = 0 // a spot in the wall

// cover puts every loose cell on a ray, if it can not that of the shunned number, or makes it a number. It reports
// false if the repairs do not die down.
func (l *layout) cover(shunned int) bool {
	for patience := 2*len(l.spots) + 20; patience > 0; patience-- {
		stuck := l.waiting[:0]
		for _, spot := range l.waiting {
			if l.tiles[spot] == loose && !l.attach(spot, shunned) {
				stuck = append(stuck, spot)
			}
		}
		progress := len(stuck) < len(l.waiting)
		if l.waiting = stuck; len(stuck) == 0 {
			return true
		} else if progress {
			continue
		}
		if spot := rng.Pick(l.random, stuck); l.random.Below(4) == 0 {
			l.sprout(spot)
		} else {
			l.claim(spot, l.direction())
		}
	}
	l.waiting = l.waiting[:0]
	return false
}

// attach lets an adjoining ray grow over a loose spot and those beyond it. It would rather lengthen a ray than start one.
func (l *layout) attach(spot, shunned int) bool {
	first, chosen := l.direction(), maze.Direction(maze.Directions)
	for turn := range maze.Direction(maze.Directions) {
		d := (first + turn) % maze.Directions
		if shunned != nobody && l.adjoins(spot, d) && l.behind(spot, d) == shunned {
			continue
		}
		if before := l.tiles[spot-l.Steps[d]]; before == tile(d) {
			chosen = d
			break
		} else if before == source {
			chosen = d
		}
	}
	if chosen == maze.Directions {
		return false
	}
	for owner := l.behind(spot, chosen); l.tiles[spot] == loose; spot += l.Steps[chosen] {
		l.tiles[spot] = tile(chosen)
		l.totals[owner]++
	}
	return true
}

// mutate makes a small random change at a spot, steering the count of numbers towards a goal. It reports false if it
// left the layout broken.
func (l *layout) mutate(spot, goal int) bool {
	switch restructure := l.random.Below(3) == 0; {
	case l.tiles[spot] == source:
		l.uproot(spot)
	case restructure && l.numbers <= goal:
		l.sprout(spot)
	case restructure:
		l.uproot(l.owner(spot))
	default:
		for range maze.Directions {
			if d := l.direction(); tile(d) != l.tiles[spot] && l.tiles[l.behind(spot, d)] == source {
				l.claim(spot, d)
				break
			}
		}
	}
	return l.cover(nobody)
}

// looksRight tells whether the maze looks like a puzzle: numbers on at most a third of the cells and, where there is
// room, arrows in all eight directions.
func (l *layout) looksRight() bool {
	const roomForAllDirections = 8
	var seen uint16
	for _, t := range l.tiles {
		seen |= 1 << t
	}
	return l.isSparse() && (min(l.Width, l.Height) < roomForAllDirections || uint8(seen) == 0xff)
}

func (l *layout) isSparse() bool { return 3*l.numbers <= len(l.spots) }
