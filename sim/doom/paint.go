package doom

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	fontfixed "golang.org/x/image/math/fixed"
)

// A picture of a replay has the view from above on the left, the player's on the right, and a line of text below.
const (
	panelWidth, panelHeight = 320, 240
	captionHeight           = 22
	panelMargin             = 8
	pictureWidth            = 2 * panelWidth
	pictureHeight           = panelHeight + captionHeight
)

var (
	backdropColour = colour{22, 24, 30}
	captionColour  = colour{228, 228, 228}
	gazeColour     = colour{124, 116, 64}
	barrierColours = [...]colour{Fence: {112, 128, 168}, Step: {72, 76, 88}}
)

// A mark is a line, or a filled box with these corners, in pixels of the view from above.
type mark struct {
	from, to point
	colour   colour
	box      bool
}

func (e *Env) marks() []mark {
	low, high := e.level.low.point(), e.level.high.point()
	size := high.minus(low)
	scale := min((panelWidth-2*panelMargin)/size.x, (panelHeight-2*panelMargin)/size.y)
	place := func(p point) point {
		twice := p.minus(low).minus(high.minus(p)) // from the middle of the map
		return point{(panelWidth + float64(twice.x*scale)) / 2, (panelHeight - float64(twice.y*scale)) / 2}
	}
	var marks []mark
	for _, c := range plans[e.rules.settings.Scenario].chains {
		paint := barrierColours[c.barrier]
		if c.barrier == Solid {
			paint = roomColours[c.room]
		}
		for i, to := range c.corners[1:] {
			marks = append(marks, mark{from: place(c.corners[i]), to: place(to), colour: paint})
		}
	}
	half := angle(e.rules.settings.FieldOfView / 720 * fullTurn)
	for _, turn := range []angle{half, 0, -half} {
		tip := e.player.at.plus((e.player.facing + turn).heading().times(toFixed(28 / scale)))
		marks = append(marks, mark{from: place(e.player.at.point()), to: place(tip.point()), colour: gazeColour})
	}
	addBox := func(kind Kind, at vec) bool {
		radius := max(normalTraits[kind].radius, toFixed(1.5/scale))
		from, to := at.plus(vec{-radius, radius}), at.plus(vec{radius, -radius})
		marks = append(marks, mark{place(from.point()), place(to.point()), spritePatches[kind][1].colour, true})
		return true
	}
	e.sensedThings(addBox)
	addBox(Player, e.player.at)
	return marks
}

func (e *Env) caption() string {
	text := fmt.Sprintf("tic %d   health %d   ammo %d   kills %d   return %.6g",
		e.Tics(), max(e.player.health, 0), e.weapon.ammo, e.kills, e.Return())
	if e.ending != Running {
		text += "   " + e.ending.String()
	}
	return text
}

// firstPerson is the player's view with a crosshair, which flashes after a shot.
func (e *Env) firstPerson() *image.RGBA {
	var frame Frame
	e.Render(&frame, panelWidth, panelHeight)
	view := frame.Image()
	if arm := e.script.weaponKind; arm != nil {
		const flashTics = 4
		reach, paint := 4, captionColour
		if e.weapon.phase == weaponCycling && e.weapon.due-e.tic > arm.refires-arm.fires-flashTics {
			reach, paint = 10, spritePatches[Rocket][1].colour
		}
		middle := image.Pt(panelWidth/2, panelHeight/2)
		fillBox(view, image.Rect(-reach, -1, reach, 1).Add(middle), paint)
		fillBox(view, image.Rect(-1, -reach, 1, reach).Add(middle), paint)
	}
	return view
}

// Paint draws the episode from above and in first person, as SVG.
func (e *Env) Paint() string {
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" role="img" aria-label="%s">`,
		pictureWidth, pictureHeight, "The map from above, and the player's view")
	fmt.Fprintf(&svg, `<rect width="%d" height="%d" fill="%s"/>`, pictureWidth, pictureHeight, backdropColour)
	marks := e.marks()
	for i, m := range marks {
		if m.box {
			fmt.Fprintf(&svg, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1[3]f" fill="%s"/>`,
				m.from.x, m.from.y, m.to.x-m.from.x, m.colour)
			continue
		}
		if i == 0 || marks[i-1].colour != m.colour {
			fmt.Fprintf(&svg, `<path fill="none" stroke="%s" d="`, m.colour)
		}
		fmt.Fprintf(&svg, "M%.1f %.1f %.1f %.1f", m.from.x, m.from.y, m.to.x, m.to.y)
		if next := marks[i+1]; next.box || next.colour != m.colour { // the player's box always comes last
			svg.WriteString(`"/>`)
		}
	}
	var view bytes.Buffer
	_ = png.Encode(&view, withPalette(e.firstPerson())) // writing to memory cannot fail
	fmt.Fprintf(&svg, `<image x="%d" width="%[1]d" height="%d" href="data:image/png;base64,%s"/>`,
		panelWidth, panelHeight, base64.StdEncoding.EncodeToString(view.Bytes()))
	fmt.Fprintf(&svg, `<text x="%d" y="%d" fill="%s" font-family="monospace" font-size="12" xml:space="preserve">%s</text></svg>`,
		panelMargin, pictureHeight-7, captionColour, e.caption())
	return svg.String()
}

// withPalette returns the same picture in a form that is several times quicker to encode, if its colours fit.
func withPalette(picture *image.RGBA) image.Image {
	paletted, indexes := image.NewPaletted(picture.Rect, nil), map[[4]uint8]uint8{}
	for i := range paletted.Pix {
		pixel := [4]uint8(picture.Pix[4*i:])
		if i > 0 && pixel == [4]uint8(picture.Pix[4*i-4:]) {
			paletted.Pix[i] = paletted.Pix[i-1]
			continue
		}
		if _, known := indexes[pixel]; !known {
			if len(indexes) > math.MaxUint8 {
				return picture
			}
			indexes[pixel] = uint8(len(paletted.Palette))
			paletted.Palette = append(paletted.Palette, colour(pixel[:]).rgba())
		}
		paletted.Pix[i] = indexes[pixel]
	}
	return paletted
}

// Rasterize draws what Paint does, in pixels.
func (e *Env) Rasterize() *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, pictureWidth, pictureHeight))
	fillBox(picture, picture.Rect, backdropColour)
	for _, m := range e.marks() {
		if m.box {
			fillBox(picture, image.Rectangle{m.from.pixel(), m.to.pixel()}, m.colour)
			continue
		}
		from, along := m.from.pixel(), m.to.pixel().Sub(m.from.pixel())
		steps := max(along.X, -along.X, along.Y, -along.Y, 1)
		for step := range steps + 1 {
			at := from.Add(along.Mul(step).Div(steps))
			picture.SetRGBA(at.X, at.Y, m.colour.rgba())
		}
	}
	draw.Draw(picture, image.Rect(panelWidth, 0, pictureWidth, panelHeight), e.firstPerson(), image.Point{}, draw.Src)
	pen := font.Drawer{
		Dst: picture, Src: image.NewUniform(captionColour.rgba()), Face: basicfont.Face7x13,
		Dot: fontfixed.P(panelMargin, pictureHeight-7),
	}
	pen.DrawString(e.caption())
	return picture
}

func (p point) pixel() image.Point { return image.Pt(int(math.Round(p.x)), int(math.Round(p.y))) }

func (c colour) rgba() color.RGBA { return color.RGBA{R: c[0], G: c[1], B: c[2], A: math.MaxUint8} }

func (c colour) String() string { return fmt.Sprintf("#%02x%02x%02x", c[0], c[1], c[2]) }

func fillBox(picture *image.RGBA, box image.Rectangle, c colour) {
	draw.Draw(picture, box, image.NewUniform(c.rgba()), image.Point{}, draw.Src)
}
