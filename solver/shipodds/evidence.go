package shipodds

import (
	"math/bits"
	"slices"

	"github.com/playout/playout/internal/shipline"
	"github.com/playout/playout/sim/battleship"
)

// A sunkShip holds every reading of its sink: it starts at one of these bits of the sinking cell's row or
// column. The readings are fixed when it sinks, since later hits cannot be part of it.
type sunkShip struct {
	shot   battleship.Shot
	size   int
	starts [2]uint32
}

// An evidence is all that a history of shots says about the fleet.
type evidence struct {
	rules     *battleship.Rules
	lineCount [2]int // rows, and columns
	margin    int    // 1 where ships may not touch

	notMissed     lines
	hits          lines
	hitCount      int
	sunkShips     []sunkShip
	afloat        []int // sizes, largest first
	sunk          uint64
	contradictory bool // two answers plainly disagree

	// Under house rules, afloat has every ship that has not sunk by name.
	namedHits    []battleship.Shot
	unnamedSinks []unnamedSink
	claims       []claim // the sinks first
	unnamed      []int   // while there are claims, the part of afloat that no hit has named
	aimed        lines   // the shots of a volley that have no answer yet
	scratch      []placement

	board lines
	fleet []int
}

func newEvidence(rules *battleship.Rules) *evidence {
	c := &evidence{rules: rules, lineCount: [2]int{rules.Height, rules.Width}}
	if rules.NoTouch {
		c.margin = 1
	}
	for index := range rules.Cells() {
		c.board.add(rules.CellAt(index))
	}
	for _, ship := range rules.Fleet {
		c.fleet = append(c.fleet, ship.Size)
	}
	slices.Sort(c.fleet)
	slices.Reverse(c.fleet)
	c.reset()
	return c
}

func (c *evidence) reset() {
	c.notMissed, c.hits, c.hitCount, c.sunk, c.contradictory = c.board, lines{}, 0, 0, false
	c.sunkShips, c.afloat = c.sunkShips[:0], append(c.afloat[:0], c.fleet...)
	c.namedHits, c.unnamedSinks, c.claims, c.aimed = c.namedHits[:0], c.unnamedSinks[:0], c.claims[:0], lines{}
}

// unclaimed returns the sizes of the ships that no answer has named.
func (c *evidence) unclaimed() []int {
	if len(c.claims) > 0 {
		return c.unnamed
	}
	return c.afloat
}

func (c *evidence) hitsUnder(b placement) int {
	return bits.OnesCount32(b.cells() & c.hits[b.direction][b.line])
}

func (c *evidence) replay(shots []battleship.Shot) {
	c.reset()
	for _, shot := range shots {
		c.learn(shot)
	}
}

// unshot returns the cells of a row that have been neither shot nor aimed at.
func (c *evidence) unshot(row int) uint32 {
	return c.notMissed[inRow][row] &^ c.hits[inRow][row] &^ c.aimed[inRow][row]
}

func (c *evidence) learn(shot battleship.Shot) {
	switch {
	case shot.Result == battleship.Wasted:
	case !c.notMissed.has(shot.Cell) || c.hits.has(shot.Cell):
		c.contradictory = c.contradictory || !c.repeats(shot)
	case shot.Result == battleship.Miss:
		c.notMissed.remove(shot.Cell)
	default:
		c.hits.add(shot.Cell)
		c.hitCount++
		if shot.Result == battleship.Sunk && shot.Naming == 0 {
			c.sink(shot)
		}
		if shot.Naming != 0 || len(c.namedHits)+len(c.unnamedSinks) > 0 {
			c.learnNaming(shot)
		}
	}
}

// repeats reports whether a second shot at a cell only says again what the first one said.
func (c *evidence) repeats(shot battleship.Shot) bool {
	if shot.Naming != 0 {
		return slices.Contains(c.namedHits, shot) || slices.ContainsFunc(c.unnamedSinks, func(s unnamedSink) bool { return s.shot == shot })
	}
	if shot.Result != battleship.Sunk {
		return shot.Struck() == c.hits.has(shot.Cell)
	}
	return slices.ContainsFunc(c.sunkShips, func(w sunkShip) bool { return w.shot == shot })
}

func (c *evidence) sink(shot battleship.Shot) {
	if c.sunk>>shot.Ship&1 != 0 {
		c.contradictory = true
		return
	}
	c.sunk |= 1 << shot.Ship
	w := sunkShip{shot: shot, size: c.rules.Fleet[shot.Ship].Size}
	for direction := range directions(w.size) {
		line, offset := locate(shot.Cell, direction)
		w.starts[direction] = shipline.StartsIn(c.hits[direction][line], w.size) & shipline.StartsOver(offset, w.size)
	}
	at := slices.Index(c.afloat, w.size)
	c.sunkShips, c.afloat = append(c.sunkShips, w), slices.Delete(c.afloat, at, at+1)
}

// sunkPlacements appends the placements of a sunk ship that lie within free.
func (c *evidence) sunkPlacements(placements []placement, free *lines, w *sunkShip) []placement {
	for direction, starts := range w.starts {
		if starts != 0 {
			line, _ := locate(w.shot.Cell, direction)
			placements = c.appendPlacements(placements, placement{direction, line, 0, w.size}, starts&shipline.StartsIn(free[direction][line], w.size))
		}
	}
	return placements
}

// through appends the placements within free by which a ship that is still afloat covers a hit.
func (c *evidence) through(placements []placement, free *lines, hit battleship.Cell, size int) []placement {
	for direction := range directions(size) {
		line, offset := locate(hit, direction)
		starts := shipline.StartsIn(free[direction][line], size) & shipline.StartsOver(offset, size)
		if !c.rules.Silent {
			starts &^= shipline.StartsIn(c.hits[direction][line], size)
		}
		placements = c.appendPlacements(placements, placement{direction, line, 0, size}, starts)
	}
	return placements
}

func (c *evidence) appendPlacements(placements []placement, b placement, starts uint32) []placement {
	for ; starts != 0; starts &= starts - 1 {
		if b.start = lowest(starts); c.margin == 0 || !c.hits.touches(b) {
			placements = append(placements, b)
		}
	}
	return placements
}

// firstOpen returns the lowest hit within free. There must be one.
func (c *evidence) firstOpen(free *lines) battleship.Cell {
	for row := 0; ; row++ {
		if open := free[inRow][row] & c.hits[inRow][row]; open != 0 {
			return battleship.At(lowest(open), row)
		}
	}
}

// without copies sizes, less one ship, into buffer.
func without(buffer, sizes []int, ship int) []int {
	buffer = buffer[:len(sizes)-1]
	for i := range buffer {
		if i < ship {
			buffer[i] = sizes[i]
		} else {
			buffer[i] = sizes[i+1]
		}
	}
	return buffer
}

// alike returns how many ships, from this one on, have its size.
func alike(sizes []int, ship int) int {
	n := 1
	for ship+n < len(sizes) && sizes[ship+n] == sizes[ship] {
		n++
	}
	return n
}

func sum(sizes []int) (total int) {
	for _, size := range sizes {
		total += size
	}
	return total
}
