// Package maze holds the rules of Arrow Maze: grids, their notations, and the verifier of answers.
//
// A maze is a grid of numbers, empty cells and perhaps some pre-filled arrows. A ray is an unbroken run of identical
// arrows that starts next to a number and points away from it. A solution puts an arrow in every empty cell, so that
// every arrow lies on a ray and each number is the total length of its rays. Diagonal rays may cross between cells.
//
//	3 . .      3 → →
//	. . .      ↓ ↖ ↑
//	. . 4      ← ← 4
package maze

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Limits of a maze.
const (
	MaxSide   = 100    // rows or columns
	MaxNumber = 65_000 // far more than the rays of any number can cover
)

// A Direction is one of the eight ways that an arrow points, clockwise from Up.
type Direction uint8

// The directions, and how many there are.
const (
	Up Direction = iota
	UpRight
	Right
	DownRight
	Down
	DownLeft
	Left
	UpLeft
	Directions = 8
)

var (
	arrowTexts = [Directions]string{"↑", "↗", "→", "↘", "↓", "↙", "←", "↖"}
	rowSteps   = [Directions]int{-1, -1, 0, 1, 1, 1, 0, -1}
	colSteps   = [Directions]int{0, 1, 1, 1, 0, -1, -1, -1}
)

// Step returns how the row and the column change along a direction. Rows count downwards.
func (d Direction) Step() (rows, columns int) { return rowSteps[d], colSteps[d] }

// String returns the direction's arrow.
func (d Direction) String() string { return arrowTexts[d] }

// A Cell is Empty, an arrow or a number.
type Cell uint16

const (
	// Empty is a cell still to be filled.
	Empty       Cell = 0
	firstArrow  Cell = 1
	foreign     Cell = firstArrow + Directions // any other symbol; only answers hold it
	firstNumber Cell = foreign + 1
)

// Arrow returns the cell that points in a direction.
func Arrow(d Direction) Cell { return firstArrow + Cell(d) }

// Number returns the cell that holds n, which must be from 0 to MaxNumber.
func Number(n int) Cell { return firstNumber + Cell(n) }

// IsArrow tells whether the cell holds an arrow.
func (c Cell) IsArrow() bool { return c-firstArrow < Directions }

// IsNumber tells whether the cell holds a number.
func (c Cell) IsNumber() bool { return c >= firstNumber }

// Direction returns the way that an arrow points.
func (c Cell) Direction() Direction { return Direction(c - firstArrow) }

// Value returns the number in a cell that holds one.
func (c Cell) Value() int { return int(c - firstNumber) }

// String returns the cell as records write it: X, an arrow or a number.
func (c Cell) String() string {
	switch {
	case c == Empty:
		return "X"
	case c.IsArrow():
		return arrowTexts[c.Direction()]
	case c.IsNumber():
		return strconv.Itoa(c.Value())
	}
	return "?"
}

// A Grid is a maze or an answer to one. Cells holds the rows one after another.
type Grid struct {
	Width, Height int
	Cells         []Cell
}

// NewGrid returns a grid of empty cells.
func NewGrid(width, height int) Grid { return Grid{width, height, make([]Cell, width*height)} }

// At returns a cell; rows and columns count from 0.
func (g Grid) At(row, column int) Cell { return g.Cells[row*g.Width+column] }

// Clone returns a grid that shares nothing with g.
func (g Grid) Clone() Grid { return Grid{g.Width, g.Height, slices.Clone(g.Cells)} }

// Equal tells whether two grids have the same shape and cells.
func (g Grid) Equal(other Grid) bool {
	return g.Width == other.Width && g.Height == other.Height && slices.Equal(g.Cells, other.Cells)
}

// Validate tells whether the grid is a well-formed maze within the limits. It may still have no solution.
func (g Grid) Validate() error {
	switch {
	case g.Width < 1 || g.Height < 1:
		return errors.New("the maze has no cells")
	case g.Width > MaxSide || g.Height > MaxSide:
		return errTooLarge
	case len(g.Cells) != g.Width*g.Height:
		return fmt.Errorf("a maze of %d rows and %d columns cannot have %d cells", g.Height, g.Width, len(g.Cells))
	}
	for i, cell := range g.Cells {
		if cell == foreign || cell > Number(MaxNumber) {
			return fmt.Errorf("%s is not empty, an arrow or a number up to %d", g.Place(i), MaxNumber)
		}
	}
	return nil
}

var errTooLarge = fmt.Errorf("the maze is larger than the limit of %d rows and %d columns", MaxSide, MaxSide)

// Totals returns the sum of the numbers and the count of the other cells. An arrow belongs to one number, so the two
// are equal in any maze that has a solution.
func (g Grid) Totals() (numbers, others int) {
	for _, cell := range g.Cells {
		if cell.IsNumber() {
			numbers += cell.Value()
		} else {
			others++
		}
	}
	return numbers, others
}

// RayLength counts the arrows that lead away from the cell at a row and column in one direction.
func (g Grid) RayLength(row, column int, d Direction) int {
	rows, columns := d.Step()
	for length := 0; ; length++ {
		row, column = row+rows, column+columns
		if uint(row) >= uint(g.Height) || uint(column) >= uint(g.Width) || g.At(row, column) != Arrow(d) {
			return length
		}
	}
}

// Place names the cell at an index of Cells for people, who count from 1: "row 2, column 5".
func (g Grid) Place(index int) string {
	return "row " + strconv.Itoa(index/g.Width+1) + ", column " + strconv.Itoa(index%g.Width+1)
}

// String draws the grid in aligned columns, with a dot for an empty cell. Parse reads it back, if its numbers
// add up: in one that does not, Parse may take zeros for empty cells, or a row for a header.
func (g Grid) String() string {
	width := 1
	for _, cell := range g.Cells {
		if cell.IsNumber() {
			width = max(width, len(cell.String()))
		}
	}
	var out strings.Builder
	for i, cell := range g.Cells {
		if i%g.Width > 0 {
			out.WriteByte(' ')
		} else if i > 0 {
			out.WriteByte('\n')
		}
		text := cell.String()
		if cell == Empty {
			text = "."
		}
		fmt.Fprintf(&out, "%*s", width, text)
	}
	return out.String()
}

// AppendJSON appends the grid as an array of rows of strings, or null for the zero Grid.
func (g Grid) AppendJSON(out []byte) []byte {
	if len(g.Cells) == 0 {
		return append(out, "null"...)
	}
	out = append(out, '[')
	for row := range slices.Chunk(g.Cells, g.Width) {
		out = append(out, '[')
		for _, cell := range row {
			out = append(append(append(out, '"'), cell.String()...), '"', ',')
		}
		out = append(out[:len(out)-1], ']', ',')
	}
	return append(out[:len(out)-1], ']')
}

// MarshalJSON is AppendJSON for encoding/json.
func (g Grid) MarshalJSON() ([]byte, error) { return g.AppendJSON(nil), nil }

// UnmarshalJSON reads what MarshalJSON writes.
func (g *Grid) UnmarshalJSON(text []byte) (err error) {
	if string(text) == "null" {
		return nil
	}
	*g, err = Parse(text)
	return err
}
