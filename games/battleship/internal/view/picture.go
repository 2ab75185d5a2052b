package view

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"strconv"

	"github.com/playout/playout/internal/canvas"
)

const (
	pitch    = 40 // from one cell to the next
	fontSize = 14
)

func (b *Board) size() image.Point {
	return image.Pt(max((b.rules.Width+2)*pitch, 12*pitch, len(b.Title)*fontSize*6/10), (b.rules.Height+3)*pitch+pitch/2)
}

func (b *Board) draw(c pen) {
	size := b.size()
	origin := image.Pt((size.X-b.rules.Width*pitch)/2, 3*pitch/2+4)
	c.write(size.X/2, 26, b.Title, black)
	c.write(size.X/2, size.Y-46, "Chance of a hit in percent (!! certain); the best shots are framed", black)
	c.write(size.X/2, size.Y-24, key, black)
	for x := range b.rules.Width {
		c.write(origin.X+x*pitch+pitch/2, origin.Y-8, string(rune('a'+x)), black)
	}
	for y := range b.rules.Height {
		c.write(origin.X-14, origin.Y+y*pitch+25, strconv.Itoa(y+1), black)
	}
	for i, t := range b.tiles {
		area := image.Rect(1, 1, pitch, pitch).Add(origin).Add(image.Pt(i%b.rules.Width, i/b.rules.Width).Mul(pitch))
		x, y := area.Min.X+pitch/2, area.Min.Y+24
		if t.best {
			c.fill(area, black)
			area = area.Inset(3)
		}
		c.fill(area, t.fill)
		c.write(x, y, t.label, t.ink())
	}
}

func (b *Board) picture(scale float64) canvas.Picture {
	return canvas.Picture{Title: b.Title, Max: pointOf(b.size()), Scale: scale, Draw: func(c canvas.Canvas) { b.draw(pen{c}) }}
}

// SVG writes a heat map as a vector picture.
func (b *Board) SVG(w io.Writer) error { return b.picture(1).SVG(w) }

// PNG writes a heat map as a raster picture.
func (b *Board) PNG(w io.Writer) error { return b.picture(2).PNG(w) }

// A pen draws at whole coordinates.
type pen struct{ canvas.Canvas }

func (p pen) fill(area image.Rectangle, c color.RGBA) {
	canvas.Rectangle(p, pointOf(area.Min), pointOf(area.Max), hex(c))
}

func (p pen) write(x, y int, text string, c color.RGBA) {
	p.Text(pointOf(image.Pt(x, y)), text, fontSize, hex(c))
}

func pointOf(p image.Point) canvas.Point { return canvas.Point{X: float64(p.X), Y: float64(p.Y)} }

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
