package battleship

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// A Cell is a square, named as in "e5": the letter is the column and the number is the row, with a1 at the top left.
// Its value does not depend on the board, and lower values come first in reading order.
type Cell uint16

const (
	rowStep    = 32 // the difference between a cell and the one below it
	cellSpace  = MaxSide * rowStep
	lastRowRef = 999 // the highest row that a name can have, on the board or off it
)

// NoCell is on no board. A shot at it is wasted.
const NoCell Cell = 1<<16 - 1

// At returns the cell in a column and a row, both counted from 0.
func At(col, row int) Cell { return Cell(row*rowStep + col) }

// Col returns the cell's column, counted from 0.
func (c Cell) Col() int { return int(c % rowStep) }

// Row returns the cell's row, counted from 0.
func (c Cell) Row() int { return int(c / rowStep) }

func (c Cell) named() bool { return c.Col() < MaxSide && c.Row() < lastRowRef }

func (c Cell) appendName(text []byte) []byte {
	if !c.named() {
		return append(text, "none"...)
	}
	return strconv.AppendInt(append(text, byte('a'+c.Col())), int64(c.Row()+1), 10)
}

func (c Cell) String() string { return string(c.appendName(nil)) }

// MarshalText writes the cell's name.
func (c Cell) MarshalText() ([]byte, error) { return c.appendName(nil), nil }

// UnmarshalText reads what ParseCell reads, and "none" for NoCell.
func (c *Cell) UnmarshalText(text []byte) (err error) {
	if string(text) == "none" {
		*c = NoCell
		return nil
	}
	*c, err = ParseCell(string(text))
	return err
}

// ParseCell reads a cell's name in any letter case. The cell may be off the board.
func ParseCell(text string) (Cell, error) {
	name := strings.TrimSpace(text)
	if len(name) >= 2 {
		col := int(name[0]|0x20) - 'a'
		row, err := strconv.ParseUint(name[1:], 10, 16)
		if err == nil && col >= 0 && col < MaxSide && row >= 1 && row <= lastRowRef {
			return At(col, int(row)-1), nil
		}
	}
	return NoCell, fmt.Errorf("%s is not a cell: write a column letter and a row number, like e5", textio.Quote(text))
}

// A Placement is where one ship lies. Its text names the two ends, as in "a1-e1", or the one cell of a ship of size 1.
type Placement struct {
	Start Cell // the top or left end
	Size  uint8
	Down  bool // the ship lies in a column
}

// Cell returns the ship's cell number i, counted from Start.
func (p Placement) Cell(i int) Cell { return p.Start + Cell(i)*p.step() }

func (p Placement) step() Cell {
	step := Cell(1)
	if p.Down {
		step = rowStep
	}
	return step
}

// End returns the bottom or right end.
func (p Placement) End() Cell { return p.Cell(int(p.Size) - 1) }

func (p Placement) String() string {
	if p.Size <= 1 {
		return p.Start.String()
	}
	return p.Start.String() + "-" + p.End().String()
}

// MarshalText writes the two ends.
func (p Placement) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads what ParsePlacement reads.
func (p *Placement) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePlacement(string(text))
	return err
}

// ParsePlacement reads a ship's two ends, in either order.
func ParsePlacement(text string) (Placement, error) {
	first, second, twoEnds := strings.Cut(text, "-")
	if !twoEnds {
		second = first
	}
	a, err := ParseCell(first)
	if err != nil {
		return Placement{}, err
	}
	b, err := ParseCell(second)
	if err != nil {
		return Placement{}, err
	}
	start, end := min(a, b), max(a, b)
	switch {
	case start.Row() == end.Row():
		return Placement{Start: start, Size: uint8(end - start + 1)}, nil
	case start.Col() != end.Col():
		return Placement{}, fmt.Errorf("%s is not straight: a ship's ends share a row or a column", textio.Quote(text))
	case end.Row()-start.Row() >= MaxSide:
		return Placement{}, fmt.Errorf("%s is longer than any board", textio.Quote(text))
	}
	return Placement{Start: start, Size: uint8(end.Row() - start.Row() + 1), Down: true}, nil
}

// A box is a rectangle as two bit sets: its columns in the low half of the word and its rows in the high half.
type box uint64

func (p Placement) box() box {
	cols, rows := box(1)<<p.Size-1, box(1)
	if p.Down {
		cols, rows = rows, cols
	}
	return cols<<p.Start.Col() | rows<<(32+p.Start.Row())
}

// meets reports whether two rectangles share a cell, which they do when they share a column and a row.
func (b box) meets(other box) bool { return b.shared(other) != 0 }

// shared is meets as 1 or 0, with no branch.
func (b box) shared(other box) uint64 {
	both := uint64(b & other)
	return -(both & (1<<32 - 1) * (both >> 32)) >> 63
}

// grown adds the surrounding cells. What spills from the rows lands in a column that no board has.
func (b box) grown() box { return b | b<<1 | b>>1 }

// A grid is a bit board: bit x of element y stands for the cell in column x and row y.
type grid [rowStep]uint32

func (g *grid) bit(c Cell) uint32 { return g[c/rowStep%rowStep] >> (c % rowStep) & 1 }
func (g *grid) has(c Cell) bool   { return g.bit(c) != 0 }
func (g *grid) add(c Cell)        { g[c/rowStep%rowStep] |= 1 << (c % rowStep) }
func (g *grid) remove(c Cell)     { g[c/rowStep%rowStep] &^= 1 << (c % rowStep) }
