package mazelogic

import (
	"cmp"

	"github.com/playout/playout/sim/maze"
)

// A Symmetry is one of the ways to turn or mirror a grid. Its bits flip the rows, flip the columns, and swap the two.
type Symmetry uint8

// Symmetries is how many there are. The first leaves a grid as it is.
const Symmetries Symmetry = 8

func (s Symmetry) size(g maze.Grid) (width, height int) {
	if s&4 != 0 {
		return g.Height, g.Width
	}
	return g.Width, g.Height
}

// cell returns one cell of the turned grid.
func (s Symmetry) cell(g maze.Grid, index int) maze.Cell {
	width, _ := s.size(g)
	row, column := index/width, index%width
	if s&4 != 0 {
		row, column = column, row
	}
	if s&1 != 0 {
		row = g.Height - 1 - row
	}
	if s&2 != 0 {
		column = g.Width - 1 - column
	}
	cell := g.At(row, column)
	if !cell.IsArrow() {
		return cell
	}
	// Each mirror reverses the clockwise order of the directions, about its own axis.
	d := cell.Direction()
	for bit, axis := range [...]maze.Direction{maze.Down, maze.Up, maze.Left} {
		if s>>bit&1 != 0 {
			d = (axis - d) % maze.Directions
		}
	}
	return maze.Arrow(d)
}

// Apply returns a turned copy of a grid.
func (s Symmetry) Apply(g maze.Grid) maze.Grid {
	turned := maze.NewGrid(s.size(g))
	for i := range turned.Cells {
		turned.Cells[i] = s.cell(g, i)
	}
	return turned
}

// Canonical returns the symmetry that takes a grid to the least of its forms, which is the same for all of them.
func Canonical(g maze.Grid) (best Symmetry) {
	for s := Symmetry(1); s < Symmetries; s++ {
		width, _ := s.size(g)
		bestWidth, _ := best.size(g)
		order := cmp.Compare(width, bestWidth)
		for i := 0; order == 0 && i < len(g.Cells); i++ {
			order = cmp.Compare(s.cell(g, i), best.cell(g, i))
		}
		if order < 0 {
			best = s
		}
	}
	return best
}
