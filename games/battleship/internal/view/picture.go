package view

import (
	"fmt"
	"html"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"strconv"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	pitch    = 40 // from one cell to the next
	fontSize = 14
)

// A canvas is either kind of picture. Text is centred on x, with its baseline at y.
type canvas interface {
	fill(area image.Rectangle, c color.RGBA)
	write(x, y int, text string, c color.RGBA)
}

func (b *Board) size() image.Point {
	return image.Pt(max((b.rules.Width+2)*pitch, 12*pitch, len(b.Title)*fontSize*6/10), (b.rules.Height+3)*pitch+pitch/2)
}

func (b *Board) draw(c canvas) {
	size := b.size()
	origin := image.Pt((size.X-b.rules.Width*pitch)/2, 3*pitch/2+4)
	c.fill(image.Rectangle{Max: size}, white)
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

type svgCanvas struct{ strings.Builder }

func (s *svgCanvas) fill(area image.Rectangle, c color.RGBA) {
	fmt.Fprintf(s, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#%02x%02x%02x\"/>\n",
		area.Min.X, area.Min.Y, area.Dx(), area.Dy(), c.R, c.G, c.B)
}

func (s *svgCanvas) write(x, y int, text string, c color.RGBA) {
	fmt.Fprintf(s, "<text x=\"%d\" y=\"%d\" fill=\"#%02x%02x%02x\">%s</text>\n", x, y, c.R, c.G, c.B, html.EscapeString(text))
}

// SVG writes a heat map as a vector picture.
func (b *Board) SVG(w io.Writer) error {
	var c svgCanvas
	b.draw(&c)
	size := b.size()
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="sans-serif" font-size="%d" text-anchor="middle">`+"\n%s</svg>\n", size.X, size.Y, fontSize, c.String())
	return err
}

const pngScale = 2

type pngCanvas struct {
	image *image.RGBA
	face  font.Face
}

func (p pngCanvas) fill(area image.Rectangle, c color.RGBA) {
	draw.Draw(p.image, image.Rectangle{area.Min.Mul(pngScale), area.Max.Mul(pngScale)}, image.NewUniform(c), image.Point{}, draw.Src)
}

func (p pngCanvas) write(x, y int, text string, c color.RGBA) {
	pen := font.Drawer{Dst: p.image, Src: image.NewUniform(c), Face: p.face, Dot: fixed.P(x*pngScale, y*pngScale)}
	pen.Dot.X -= pen.MeasureString(text) / 2
	pen.DrawString(text)
}

// PNG writes a heat map as a raster picture.
func (b *Board) PNG(w io.Writer) error {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: fontSize, DPI: 72 * pngScale})
	if err != nil {
		return err
	}
	c := pngCanvas{image.NewRGBA(image.Rectangle{Max: b.size().Mul(pngScale)}), face}
	b.draw(c)
	return png.Encode(w, c.image)
}
