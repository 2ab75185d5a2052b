package canvas

import (
	"io"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
)

// PNG writes the picture as pixels.
func (p Picture) PNG(w io.Writer) error {
	file := goregular.TTF
	if p.Bold {
		file = gobold.TTF
	}
	typeface, err := opentype.Parse(file)
	if err != nil {
		return err
	}
	c := &pngCanvas{picture: p, typeface: typeface, faces: map[float64]font.Face{}}
	width, height := c.pixel(p.Max)
	c.context = gg.NewContext(int(width), int(height))
	c.context.SetHexColor("#ffffff")
	c.context.Clear()
	if p.Draw(c); c.err != nil {
		return c.err
	}
	return c.context.EncodePNG(w)
}

type pngCanvas struct {
	context  *gg.Context
	picture  Picture
	typeface *opentype.Font
	faces    map[float64]font.Face // by size
	err      error
}

func (c *pngCanvas) pixel(p Point) (x, y float64) {
	return (p.X - c.picture.Min.X) * c.picture.Scale, (p.Y - c.picture.Min.Y) * c.picture.Scale
}

func (c *pngCanvas) Line(from, to Point, width float64, colour string) {
	c.context.SetHexColor(colour)
	c.context.SetLineWidth(width * c.picture.Scale)
	c.context.MoveTo(c.pixel(from))
	c.context.LineTo(c.pixel(to))
	c.context.Stroke()
}

func (c *pngCanvas) Polygon(colour string, corners ...Point) {
	c.context.SetHexColor(colour)
	for _, p := range corners {
		c.context.LineTo(c.pixel(p))
	}
	c.context.Fill()
}

func (c *pngCanvas) Disc(centre Point, radius float64, colour string) {
	x, y := c.pixel(centre)
	c.context.SetHexColor(colour)
	c.context.DrawCircle(x, y, radius*c.picture.Scale)
	c.context.Fill()
}

func (c *pngCanvas) Text(at Point, text string, size float64, colour string) {
	if c.faces[size] == nil {
		face, err := opentype.NewFace(c.typeface, &opentype.FaceOptions{Size: size * c.picture.Scale, DPI: 72})
		if err != nil {
			c.err = err
			return
		}
		c.faces[size] = face
	}
	x, y := c.pixel(at)
	c.context.SetHexColor(colour)
	c.context.SetFontFace(c.faces[size])
	c.context.DrawStringAnchored(text, x, y, 0.5, 0)
}
