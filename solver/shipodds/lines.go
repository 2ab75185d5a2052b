package shipodds

import (
	"math/bits"

	"github.com/playout/playout/internal/shipline"
	"github.com/playout/playout/sim/battleship"
)

// maxLines is the size of the arrays that lines and offsets index. Being a power of two, it spares bounds checks.
const maxLines = 32

// The directions in which a ship can lie.
const (
	inRow = iota
	inColumn
)

// lines is a set of cells, kept as one bit mask for each row and again as one for each column, so that ships in either
// direction are found with the same shifts.
type lines [2][maxLines]uint32

// A placement is where a ship lies, in the terms of lines. A ship of size 1 always lies in a row.
type placement struct{ direction, line, start, size int }

func cellOf(direction, line, offset int) battleship.Cell {
	if direction == inRow {
		return battleship.At(offset, line)
	}
	return battleship.At(line, offset)
}

// locate is the inverse of cellOf.
func locate(c battleship.Cell, direction int) (line, offset int) {
	if direction == inRow {
		return c.Row() % maxLines, c.Col()
	}
	return c.Col(), c.Row() % maxLines
}

func directions(size int) int { return min(size, 2) }

func lowest(set uint32) int { return bits.TrailingZeros32(set) % maxLines }

// firstRun returns the lowest stretch of adjacent cells in a line, and the rest of the line.
func firstRun(line uint32) (start, end int, rest uint32) {
	carried := line + line&-line
	return lowest(line), lowest(carried), line & carried
}

func (b placement) cells() uint32 { return shipline.Span(b.start, b.size) }

func (l *lines) has(c battleship.Cell) bool { return l[inRow][c.Row()%maxLines]>>c.Col()&1 != 0 }

func (l *lines) add(c battleship.Cell) {
	l[inRow][c.Row()%maxLines] |= 1 << c.Col()
	l[inColumn][c.Col()] |= 1 << (c.Row() % maxLines)
}

func (l *lines) remove(c battleship.Cell) {
	l[inRow][c.Row()%maxLines] &^= 1 << c.Col()
	l[inColumn][c.Col()] &^= 1 << (c.Row() % maxLines)
}

// take removes a ship's cells, with a margin of 0 or 1 around them.
func (l *lines) take(b placement, margin int) {
	along, across := shipline.Span(b.start-margin, b.size+2*margin), shipline.Span(b.line-margin, 1+2*margin)
	for line := b.line - margin; line <= b.line+margin; line++ {
		l[b.direction&1][line&(maxLines-1)] &^= along
	}
	for offset := b.start - margin; offset < b.start+b.size+margin; offset++ {
		l[^b.direction&1][offset&(maxLines-1)] &^= across
	}
}

// touches reports whether a cell of the set is next to a ship, and not under it.
func (l *lines) touches(b placement) bool {
	side := &l[b.direction]
	near := side[(b.line-1)&(maxLines-1)] | side[b.line]&^b.cells() | side[b.line+1]
	return near&shipline.Span(b.start-1, b.size+2) != 0
}

// fit returns the starts of a ship within l, line by line, and their number.
func (l *lines) fit(starts *lines, size int, count [2]int) (total int) {
	for direction, n := range count {
		if direction >= directions(size) {
			clear(starts[direction][:n])
			break
		}
		for line, free := range l[direction][:n] {
			starts[direction][line] = shipline.StartsIn(free, size)
			total += bits.OnesCount32(starts[direction][line])
		}
	}
	return total
}
