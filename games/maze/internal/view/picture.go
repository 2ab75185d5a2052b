package view

import (
	"math"

	"github.com/playout/playout/sim/maze"
)

// A point is measured in cells, from the grid's top left corner.
type point struct{ x, y float64 }

func (p point) plus(q point, times float64) point { return point{p.x + q.x*times, p.y + q.y*times} }

// A canvas is a format of picture. Colours are written as #rrggbb.
type canvas interface {
	line(from, to point, width float64, colour string)
	polygon(colour string, corners ...point)
	disc(centre point, radius float64, colour string)
	label(centre point, text string) // in white
}

const (
	margin    = 0.25
	ink       = "#222222"
	gridInk   = "#d5d5d5"
	givenFill = "#e9e9e9"
)

var palette = []string{"#0b69b3", "#c8500a", "#12805c", "#a23b86", "#8a6d00", "#5b4bc4", "#c22f3e", "#0a7c91"}

// cellPixels keeps a large maze's picture to some millions of pixels.
func cellPixels(g maze.Grid) float64 { return float64(min(48, 2400/max(g.Width, g.Height))) }

// labelSize returns the font size at which a number fits its disc.
func labelSize(text string) float64 { return min(0.46, 1/float64(len(text))) }

// draw shows each number with its rays in one colour, and pre-filled arrows in black on grey. Without a solution it
// shows the maze alone.
func draw(c canvas, puzzle, solution maze.Grid) {
	centre := func(i int) point { return point{float64(i%puzzle.Width) + 0.5, float64(i/puzzle.Width) + 0.5} }
	for i, cell := range puzzle.Cells {
		if p := centre(i); cell.IsArrow() {
			c.polygon(givenFill, point{p.x - .5, p.y - .5}, point{p.x + .5, p.y - .5}, point{p.x + .5, p.y + .5}, point{p.x - .5, p.y + .5})
		}
	}
	for row := range puzzle.Height + 1 {
		c.line(point{0, float64(row)}, point{float64(puzzle.Width), float64(row)}, 0.025, gridInk)
	}
	for column := range puzzle.Width + 1 {
		c.line(point{float64(column), 0}, point{float64(column), float64(puzzle.Height)}, 0.025, gridInk)
	}

	numbers := 0
	for i, cell := range puzzle.Cells {
		if !cell.IsNumber() {
			continue
		}
		colour := ink
		if solution.Cells != nil {
			colour = palette[numbers%len(palette)]
			for d := range maze.Direction(maze.Directions) {
				drawRay(c, centre(i), d, solution.RayLength(i/puzzle.Width, i%puzzle.Width, d), colour)
			}
		}
		c.disc(centre(i), 0.38, colour)
		c.label(centre(i), cell.String())
		numbers++
	}
	for i, cell := range puzzle.Cells {
		if cell.IsArrow() {
			_, along := vectors(cell.Direction())
			c.line(centre(i).plus(along, -0.3), centre(i), 0.07, ink)
			drawHead(c, centre(i), along, ink)
		}
	}
}

// vectors returns the step from cell to cell in a direction, and the same at length 1.
func vectors(d maze.Direction) (step, along point) {
	rows, columns := d.Step()
	step = point{float64(columns), float64(rows)}
	return step, point{}.plus(step, 1/math.Hypot(step.x, step.y))
}

func drawRay(c canvas, from point, d maze.Direction, length int, colour string) {
	step, along := vectors(d)
	if length > 0 {
		c.line(from, from.plus(step, float64(length)), 0.06, colour)
	}
	for k := 1; k <= length; k++ {
		drawHead(c, from.plus(step, float64(k)), along, colour)
	}
}

func drawHead(c canvas, at, along point, colour string) {
	base, across := at.plus(along, -0.1), point{-along.y, along.x}
	c.polygon(colour, at.plus(along, 0.22), base.plus(across, 0.15), base.plus(across, -0.15))
}
