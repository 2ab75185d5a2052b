package shipodds

import (
	"slices"

	"github.com/playout/playout/internal/shipline"
	"github.com/playout/playout/sim/battleship"
)

// A wreck is a sunk ship with every reading of its sink: it starts at one of these bits of the sinking cell's row or
// column. The readings are fixed when it sinks, since later hits cannot be part of it.
type wreck struct {
	shot   battleship.Shot
	size   int
	starts [2]uint32
}

// A chart is all that a history of shots says about the fleet.
type chart struct {
	rules     *battleship.Rules
	lineCount [2]int // rows, and columns
	margin    int    // 1 where ships may not touch

	water    lines // the cells not missed
	hits     lines
	hitCount int
	wrecks   []wreck
	afloat   []int // sizes, largest first
	sunk     uint64
	absurd   bool // two answers plainly disagree

	board lines
	fleet []int
}

func newChart(rules *battleship.Rules) *chart {
	c := &chart{rules: rules, lineCount: [2]int{rules.Height, rules.Width}}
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

func (c *chart) reset() {
	c.water, c.hits, c.hitCount, c.sunk, c.absurd = c.board, lines{}, 0, 0, false
	c.wrecks, c.afloat = c.wrecks[:0], append(c.afloat[:0], c.fleet...)
}

func (c *chart) replay(shots []battleship.Shot) {
	c.reset()
	for _, shot := range shots {
		c.learn(shot)
	}
}

// unshot returns the cells of a row that have not been shot.
func (c *chart) unshot(row int) uint32 { return c.water[inRow][row] &^ c.hits[inRow][row] }

func (c *chart) learn(shot battleship.Shot) {
	switch {
	case shot.Result == battleship.Wasted:
	case !c.water.has(shot.Cell) || c.hits.has(shot.Cell):
		c.absurd = c.absurd || !c.repeats(shot)
	case shot.Result == battleship.Miss:
		c.water.remove(shot.Cell)
	default:
		c.hits.add(shot.Cell)
		c.hitCount++
		if shot.Result == battleship.Sunk {
			c.sink(shot)
		}
	}
}

// repeats reports whether a second shot at a cell only says again what the first one said.
func (c *chart) repeats(shot battleship.Shot) bool {
	if shot.Result != battleship.Sunk {
		return shot.Struck() == c.hits.has(shot.Cell)
	}
	return slices.ContainsFunc(c.wrecks, func(w wreck) bool { return w.shot == shot })
}

func (c *chart) sink(shot battleship.Shot) {
	if c.sunk>>shot.Ship&1 != 0 {
		c.absurd = true
		return
	}
	c.sunk |= 1 << shot.Ship
	w := wreck{shot: shot, size: c.rules.Fleet[shot.Ship].Size}
	for direction := range directions(w.size) {
		line, offset := locate(shot.Cell, direction)
		w.starts[direction] = shipline.StartsIn(c.hits[direction][line], w.size) & shipline.StartsOver(offset, w.size)
	}
	at := slices.Index(c.afloat, w.size)
	c.wrecks, c.afloat = append(c.wrecks, w), slices.Delete(c.afloat, at, at+1)
}

// readings appends the placements of a wreck that lie within free.
func (c *chart) readings(berths []berth, free *lines, w *wreck) []berth {
	for direction, starts := range w.starts {
		if starts != 0 {
			line, _ := locate(w.shot.Cell, direction)
			berths = c.appendBerths(berths, berth{direction, line, 0, w.size}, starts&shipline.StartsIn(free[direction][line], w.size))
		}
	}
	return berths
}

// through appends the placements within free by which a ship that is still afloat covers a hit.
func (c *chart) through(berths []berth, free *lines, hit battleship.Cell, size int) []berth {
	for direction := range directions(size) {
		line, offset := locate(hit, direction)
		starts := shipline.StartsIn(free[direction][line], size) & shipline.StartsOver(offset, size)
		if !c.rules.Silent {
			starts &^= shipline.StartsIn(c.hits[direction][line], size)
		}
		berths = c.appendBerths(berths, berth{direction, line, 0, size}, starts)
	}
	return berths
}

func (c *chart) appendBerths(berths []berth, b berth, starts uint32) []berth {
	for ; starts != 0; starts &= starts - 1 {
		if b.start = lowest(starts); c.margin == 0 || !c.hits.touches(b) {
			berths = append(berths, b)
		}
	}
	return berths
}

// firstOpen returns the lowest hit within free. There must be one.
func (c *chart) firstOpen(free *lines) battleship.Cell {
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
