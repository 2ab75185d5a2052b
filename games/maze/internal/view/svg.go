package view

import (
	"bufio"
	"fmt"
	"io"

	"github.com/playout/playout/sim/maze"
)

// SVG draws a maze with the rays of a solution, which may be the zero Grid.
func SVG(w io.Writer, puzzle, solution maze.Grid) error {
	out := bufio.NewWriter(w) // keeps the first error for Flush
	width, height, scale := float64(puzzle.Width)+2*margin, float64(puzzle.Height)+2*margin, cellPixels(puzzle)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="%g %g %g %g" `+
		`font-family="sans-serif" font-weight="bold" text-anchor="middle">`+"\n", width*scale, height*scale, -margin, -margin, width, height)
	fmt.Fprintf(out, "<title>Arrow Maze, %d rows and %d columns</title>\n", puzzle.Height, puzzle.Width)
	fmt.Fprintf(out, `<rect x="%g" y="%[1]g" width="%g" height="%g" fill="#ffffff"/>`+"\n", -margin, width, height)
	draw(svgCanvas{out}, puzzle, solution)
	fmt.Fprintln(out, "</svg>")
	return out.Flush()
}

type svgCanvas struct{ out io.Writer }

func (c svgCanvas) line(from, to point, width float64, colour string) {
	fmt.Fprintf(c.out, `<path d="M%.2f %.2fL%.2f %.2f" stroke="%s" stroke-width="%g"/>`+"\n", from.x, from.y, to.x, to.y, colour, width)
}

func (c svgCanvas) polygon(colour string, corners ...point) {
	fmt.Fprintf(c.out, `<polygon fill="%s" points="`, colour)
	for _, p := range corners {
		fmt.Fprintf(c.out, "%.2f,%.2f ", p.x, p.y)
	}
	fmt.Fprintln(c.out, `"/>`)
}

func (c svgCanvas) disc(centre point, radius float64, colour string) {
	fmt.Fprintf(c.out, `<circle cx="%g" cy="%g" r="%g" fill="%s"/>`+"\n", centre.x, centre.y, radius, colour)
}

// label scales ordinary text down, since some viewers round a font size below 1.
func (c svgCanvas) label(centre point, text string) {
	fmt.Fprintf(c.out, `<text transform="translate(%g %g) scale(.01)" y="%.0f" font-size="%.0f" fill="#ffffff">%s</text>`+"\n",
		centre.x, centre.y, 36*labelSize(text), 100*labelSize(text), text)
}
