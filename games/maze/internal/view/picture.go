package view

import (
	"fmt"
	"io"
	"math"

	"github.com/playout/playout/internal/canvas"
	"github.com/playout/playout/sim/maze"
)

// A point is measured in cells, from the grid's top left corner.
type point = canvas.Point

// SVG draws a maze with the rays of a solution, which may be the zero Grid.
func SVG(w io.Writer, puzzle, solution maze.Grid) error { return picture(puzzle, solution).SVG(w) }

// PNG is SVG in pixels.
func PNG(w io.Writer, puzzle, solution maze.Grid) error { return picture(puzzle, solution).PNG(w) }

func picture(puzzle, solution maze.Grid) canvas.Picture {
	return canvas.Picture{
		Title: fmt.Sprintf("Arrow Maze, %d rows and %d columns", puzzle.Height, puzzle.Width), Scale: cellPixels(puzzle), Bold: true,
		Min: pt(-margin, -margin), Max: pt(float64(puzzle.Width)+margin, float64(puzzle.Height)+margin),
		Draw: func(c canvas.Canvas) { draw(c, puzzle, solution) },
	}
}

func pt(x, y float64) point { return point{X: x, Y: y} }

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
func draw(c canvas.Canvas, puzzle, solution maze.Grid) {
	centre := func(i int) point { return pt(float64(i%puzzle.Width)+0.5, float64(i/puzzle.Width)+0.5) }
	for i, cell := range puzzle.Cells {
		if p := centre(i); cell.IsArrow() {
			canvas.Rectangle(c, pt(p.X-.5, p.Y-.5), pt(p.X+.5, p.Y+.5), givenFill)
		}
	}
	for row := range puzzle.Height + 1 {
		c.Line(pt(0, float64(row)), pt(float64(puzzle.Width), float64(row)), 0.025, gridInk)
	}
	for column := range puzzle.Width + 1 {
		c.Line(pt(float64(column), 0), pt(float64(column), float64(puzzle.Height)), 0.025, gridInk)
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
		c.Disc(centre(i), 0.38, colour)
		size := labelSize(cell.String())
		c.Text(centre(i).Plus(pt(0, size), 0.36), cell.String(), size, "#ffffff")
		numbers++
	}
	for i, cell := range puzzle.Cells {
		if cell.IsArrow() {
			_, along := vectors(cell.Direction())
			c.Line(centre(i).Plus(along, -0.3), centre(i), 0.07, ink)
			drawHead(c, centre(i), along, ink)
		}
	}
}

// vectors returns the step from cell to cell in a direction, and the same at length 1.
func vectors(d maze.Direction) (step, along point) {
	rows, columns := d.Step()
	step = pt(float64(columns), float64(rows))
	return step, point{}.Plus(step, 1/math.Hypot(step.X, step.Y))
}

func drawRay(c canvas.Canvas, from point, d maze.Direction, length int, colour string) {
	step, along := vectors(d)
	if length > 0 {
		c.Line(from, from.Plus(step, float64(length)), 0.06, colour)
	}
	for k := 1; k <= length; k++ {
		drawHead(c, from.Plus(step, float64(k)), along, colour)
	}
}

func drawHead(c canvas.Canvas, at, along point, colour string) {
	base, across := at.Plus(along, -0.1), pt(-along.Y, along.X)
	c.Polygon(colour, at.Plus(along, 0.22), base.Plus(across, 0.15), base.Plus(across, -0.15))
}
