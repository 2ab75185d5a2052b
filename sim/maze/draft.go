package maze

import (
	"bytes"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/playout/playout/internal/textio"
)

const maxDraftCells = (MaxSide + 1) * (MaxSide + 1) // the largest maze, with labels

// A draft is a grid as it was written: it may be ragged, too large, or hold foreign symbols.
type draft struct {
	cells         []Cell // the first maxDraftCells of them
	width, height int    // width is that of the first row
	rowWidth      int    // cells so far in the row being read
	oddRow        int    // the first row, from 1, whose length is not width; or 0
	oddWidth      int
	lastWidth     int
	evenRows      int    // how many of the last rows have lastWidth
	numberedRows  int    // those that start with a number
	straightRows  int    // those that repeat one arrow
	foreignText   []byte // the first foreign symbol
	loose         bool   // some notation went beyond a JSON array of exact strings
}

func (d *draft) reset() { *d = draft{cells: d.cells[:0]} }

func (d *draft) add(cell Cell) {
	if len(d.cells) < maxDraftCells {
		d.cells = append(d.cells, cell)
	}
	d.rowWidth++
}

// addText adds the cell that a piece of text stands for.
func (d *draft) addText(text []byte) {
	cell, exact := cellOf(text)
	if cell == foreign && d.foreignText == nil {
		d.foreignText = append([]byte{}, text...)
	}
	d.loose = d.loose || !exact
	d.add(cell)
}

func (d *draft) endRow() {
	d.height++
	if d.height == 1 {
		d.width = d.rowWidth
	} else if d.rowWidth != d.width && d.oddRow == 0 {
		d.oddRow, d.oddWidth = d.height, d.rowWidth
	}
	if d.evenRows++; d.rowWidth != d.lastWidth {
		d.evenRows, d.lastWidth = 1, d.rowWidth
	}
	if d.rowWidth > 0 && len(d.cells) < maxDraftCells {
		row := d.cells[len(d.cells)-d.rowWidth:]
		if row[0].IsNumber() {
			d.numberedRows++
		} else if row[0].IsArrow() && slices.Equal(row[1:], row[:len(row)-1]) {
			d.straightRows++
		}
	}
	d.rowWidth = 0
}

// grid shares the draft's cells.
func (d *draft) grid() Grid { return Grid{d.width, d.height, d.cells} }

func (d *draft) hasShapeOf(g Grid) bool {
	return d.oddRow == 0 && d.width == g.Width && d.height == g.Height
}

// hasMarks tells a grid from a list of numbers or words.
func (d *draft) hasMarks() bool {
	return slices.ContainsFunc(d.cells, func(c Cell) bool { return c < foreign })
}

// maze returns the draft as a valid maze that shares its cells.
func (d *draft) maze() (Grid, error) {
	g := d.grid()
	switch {
	case d.width > MaxSide || d.height > MaxSide:
		return Grid{}, errTooLarge
	case d.oddRow > 0:
		return Grid{}, fmt.Errorf("row %d of the maze has %s, but row 1 has %d", d.oddRow, textio.Counted(d.oddWidth, "cell"), d.width)
	case len(d.cells) == 0:
		return Grid{}, g.Validate()
	case d.foreignText != nil:
		return Grid{}, fmt.Errorf("%s of the maze holds %s: write x or . for an empty cell, a whole number up to %d, or one of ↑ ↓ ← → ↖ ↗ ↘ ↙",
			g.Place(slices.Index(d.cells, foreign)), textio.Quote(string(d.foreignText)), MaxNumber)
	}
	return g, nil
}

// arrowsByByte maps the low bits of the last byte of U+2190 to U+219F, whose UTF-8 is E2 86 9x, to cells.
var arrowsByByte = [16]Cell{
	Arrow(Left), Arrow(Up), Arrow(Right), Arrow(Down), foreign, foreign, Arrow(UpLeft), Arrow(UpRight),
	Arrow(DownRight), Arrow(DownLeft), foreign, foreign, foreign, foreign, foreign, foreign,
}

// cellOf reads one cell. It is not exact if it took a spelling that records never use.
func cellOf(text []byte) (cell Cell, exact bool) {
	if cell = exactCell(text); cell != foreign {
		return cell, true
	}
	text = bytes.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufe0e' || r == '\ufe0f' })
	switch string(text) {
	case "", "x", ".", "_", "·":
		return Empty, false
	}
	text = bytes.TrimSuffix(text, []byte(".0")) // as a data frame writes whole numbers
	for len(text) > 1 && text[0] == '0' && isDigit(text[1]) {
		text = text[1:]
	}
	if r, size := utf8.DecodeRune(text); size > 1 && size == len(text) {
		var plain [utf8.UTFMax]byte
		cell = exactCell(appendPlain(plain[:0], r))
	} else {
		cell = exactCell(text)
	}
	return cell, cell == foreign
}

func exactCell(text []byte) Cell {
	switch {
	case len(text) == 3 && text[0] == 0xe2 && text[1] == 0x86 && text[2]&0xf0 == 0x90:
		return arrowsByByte[text[2]&0x0f]
	case len(text) == 1 && text[0] == 'X':
		return Empty
	case len(text) == 0, len(text) > 1 && text[0] == '0':
		return foreign
	}
	n := 0
	for _, b := range text {
		if n = n*10 + int(b-'0'); !isDigit(b) || n > MaxNumber {
			return foreign
		}
	}
	return Number(n)
}

func isDigit(b byte) bool { return b-'0' <= 9 }
