package view

import (
	"io"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"

	"github.com/playout/playout/sim/maze"
)

// PNG draws a maze with the rays of a solution, which may be the zero Grid.
func PNG(w io.Writer, puzzle, solution maze.Grid) error {
	c := pngCanvas{scale: cellPixels(puzzle), faces: map[int]font.Face{}}
	typeface, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return err
	}
	for text := maze.Number(maze.MaxNumber).String(); text != ""; text = text[1:] {
		if c.faces[len(text)], err = opentype.NewFace(typeface, &opentype.FaceOptions{Size: labelSize(text) * c.scale, DPI: 72}); err != nil {
			return err
		}
	}
	width, height := c.pixel(point{float64(puzzle.Width) + margin, float64(puzzle.Height) + margin})
	c.Context = gg.NewContext(int(width), int(height))
	c.SetHexColor("#ffffff")
	c.Clear()
	draw(c, puzzle, solution)
	return c.EncodePNG(w)
}

type pngCanvas struct {
	*gg.Context
	scale float64
	faces map[int]font.Face // by count of digits
}

func (c pngCanvas) pixel(p point) (x, y float64) {
	return (p.x + margin) * c.scale, (p.y + margin) * c.scale
}

func (c pngCanvas) line(from, to point, width float64, colour string) {
	c.SetHexColor(colour)
	c.SetLineWidth(width * c.scale)
	c.MoveTo(c.pixel(from))
	c.LineTo(c.pixel(to))
	c.Stroke()
}

func (c pngCanvas) polygon(colour string, corners ...point) {
	c.SetHexColor(colour)
	for _, p := range corners {
		c.LineTo(c.pixel(p))
	}
	c.Fill()
}

func (c pngCanvas) disc(centre point, radius float64, colour string) {
	x, y := c.pixel(centre)
	c.SetHexColor(colour)
	c.DrawCircle(x, y, radius*c.scale)
	c.Fill()
}

func (c pngCanvas) label(centre point, text string) {
	x, y := c.pixel(point{centre.x, centre.y + 0.36*labelSize(text)})
	c.SetHexColor("#ffffff")
	c.SetFontFace(c.faces[len(text)])
	c.DrawStringAnchored(text, x, y, 0.5, 0)
}
