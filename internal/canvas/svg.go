package canvas

import (
	"bufio"
	"fmt"
	"html"
	"io"
)

// SVG writes the picture as vectors.
func (p Picture) SVG(w io.Writer) error {
	out := bufio.NewWriter(w) // keeps the first error for Flush
	size, weight := p.size(), "normal"
	if p.Bold {
		weight = "bold"
	}
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="%g %g %g %g" `+
		`font-family="sans-serif" font-weight="%s" text-anchor="middle">`+"\n", size.X*p.Scale, size.Y*p.Scale, p.Min.X, p.Min.Y, size.X, size.Y, weight)
	fmt.Fprintf(out, "<title>%s</title>\n", html.EscapeString(p.Title))
	fmt.Fprintf(out, `<rect x="%g" y="%g" width="%g" height="%g" fill="#ffffff"/>`+"\n", p.Min.X, p.Min.Y, size.X, size.Y)
	p.Draw(svgCanvas{out})
	fmt.Fprintln(out, "</svg>")
	return out.Flush()
}

type svgCanvas struct{ out io.Writer }

func (c svgCanvas) Line(from, to Point, width float64, colour string) {
	fmt.Fprintf(c.out, `<path d="M%.2f %.2fL%.2f %.2f" stroke="%s" stroke-width="%g"/>`+"\n", from.X, from.Y, to.X, to.Y, colour, width)
}

func (c svgCanvas) Polygon(colour string, corners ...Point) {
	fmt.Fprintf(c.out, `<polygon fill="%s" points="`, colour)
	for _, p := range corners {
		fmt.Fprintf(c.out, "%.2f,%.2f ", p.X, p.Y)
	}
	fmt.Fprintln(c.out, `"/>`)
}

func (c svgCanvas) Disc(centre Point, radius float64, colour string) {
	fmt.Fprintf(c.out, `<circle cx="%g" cy="%g" r="%g" fill="%s"/>`+"\n", centre.X, centre.Y, radius, colour)
}

// Text scales ordinary text down, since some viewers round a font size below 1.
func (c svgCanvas) Text(at Point, text string, size float64, colour string) {
	scale := ""
	if size < 1 {
		size, scale = 100*size, " scale(.01)"
	}
	fmt.Fprintf(c.out, `<text transform="translate(%.6g %.6g)%s" font-size="%.0f" fill="%s">%s</text>`+"\n",
		at.X, at.Y, scale, size, colour, html.EscapeString(text))
}
