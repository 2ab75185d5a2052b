package doom

import (
	"encoding/binary"
	"image"
	"math"
	"slices"
)

// DepthUnit is how many map units one step of Frame.Depth stands for, under PlayoutCamera.
const DepthUnit = 8

const (
	eyeHeight = 41
	nearPlane = 4 // nothing closer is drawn
	// pixelStretch makes a 4:3 frame show what Doom's does, whose pixels are a fifth taller than wide.
	pixelStretch = 1.2 * 4 / 3
)

// Planes is a set of the planes of a Frame.
type Planes uint8

// The planes.
const (
	PlaneRGB Planes = 1 << iota
	PlaneDepth
	PlaneLabels
)

// A Frame is a flat-shaded view in first person. Its planes hold rows from the top. These are not Doom's pixels.
type Frame struct {
	Width  int     `json:"width"`
	Height int     `json:"height"`
	RGB    []uint8 `json:"rgb"`    // three bytes a pixel
	Depth  []uint8 `json:"depth"`  // the distance ahead on the scale of the Camera, at most 255
	Labels []uint8 `json:"labels"` // the Kind of the thing shown; Nothing for walls, floor and ceiling

	// Omit names the planes that Render leaves empty, which saves their time.
	Omit Planes `json:"-"`
	// Gray makes Render give RGB one byte a pixel, with ViZDoom's weights for the colours.
	Gray bool `json:"-"`

	scratch *canvas
}

// Image returns a copy of the colours.
func (f *Frame) Image() *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, f.Width, f.Height))
	for i := range f.Width * f.Height {
		if f.Gray {
			fillBytes(picture.Pix[4*i:4*i+3], f.RGB[i])
		} else {
			copy(picture.Pix[4*i:], f.RGB[3*i:3*i+3])
		}
		picture.Pix[4*i+3] = math.MaxUint8
	}
	return picture
}

// A canvas is the working storage of one frame.
type canvas struct {
	lens
	eye         float64 // its height
	nearness    []float64
	shown       []uint8 // for each column: 1/depth of its wall, and that wall's index
	colours     []colour
	firstChange []int32 // for each row, a list of the columns that change there; -1 ends it
	nextChange  []int32 // two entries a column: where its wall begins and where it ends
	wallDepth   []uint8
	openMask    []uint8 // 255 in the columns where the current row shows floor or ceiling
	sprites     []sprite
}

type sprite struct {
	at   point // ahead and to the left
	kind Kind
}

func resized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

// Render draws what the player sees into a frame, whose storage it reuses. The sides must be from 1 to MaxFrameSide.
func (e *Env) Render(f *Frame, width, height int) {
	if f.scratch == nil {
		f.scratch = &canvas{}
	}
	c, pixels := f.scratch, width*height
	f.Width, f.Height = width, height
	channels := 3
	if f.Gray {
		channels = 1
	}
	f.RGB, f.Depth = f.plane(PlaneRGB, f.RGB, channels*pixels), f.plane(PlaneDepth, f.Depth, pixels)
	f.Labels = f.plane(PlaneLabels, f.Labels, pixels)
	c.nearness, c.shown, c.colours = resized(c.nearness, width), resized(c.shown, width), resized(c.colours, width)
	c.firstChange, c.nextChange = resized(c.firstChange, height+1), resized(c.nextChange, 2*width)
	c.wallDepth, c.openMask = resized(c.wallDepth, width), resized(c.openMask, width)

	c.lens, c.eye = e.rules.lens(width, height), e.viewHeight()
	eye, ahead := e.player.at.point(), e.viewDirection()
	c.findWalls(e.level.faces, eye, ahead)
	if f.Omit&(PlaneRGB|PlaneDepth) != PlaneRGB|PlaneDepth {
		floor := floorColour
		if e.script.acidFloor {
			floor = acidColour
		}
		c.planColumns(e.level)
		c.paintRoom(f, e.level.ceiling, floor)
	}

	clear(f.Labels)
	c.sprites = c.sprites[:0]
	for kind, at := range e.sensedThings {
		p := at.point().minus(eye).seenAlong(ahead)
		if left, right := outOfView(c.edge, p, widestRadius.units()); p.x < nearPlane || left || right {
			continue
		}
		c.sprites = append(c.sprites, sprite{p, kind})
		for i := len(c.sprites) - 1; i > 0 && c.sprites[i-1].at.x < p.x; i-- {
			c.sprites[i-1], c.sprites[i] = c.sprites[i], c.sprites[i-1]
		}
	}
	for _, s := range c.sprites {
		c.paintSprite(f, s)
	}
	e.paintOverlay(f, c.rows)
}

func (f *Frame) plane(which Planes, storage []uint8, size int) []uint8 {
	if f.Omit&which != 0 {
		return storage[:0]
	}
	return resized(storage, size)
}

// pixelAt returns the first of count pixels whose centre lies past an offset from their middle.
func pixelAt(offset float64, count int) int {
	return min(max(int(float64(offset)+float64(float64(count+1)/2)), 0), count)
}

// findWalls notes the nearest wall of each column. Nearness changes along a wall in proportion to the column.
func (c *canvas) findWalls(faces []face, eye, ahead point) {
	width := len(c.nearness)
	clear(c.nearness)
	clear(c.shown)
	for i := range faces {
		left, right := faces[i].from.minus(eye), faces[i].to.minus(eye)
		moment := left.cross(right)
		if moment >= 0 {
			continue
		}
		if left, right = left.seenAlong(ahead), right.seenAlong(ahead); left.x < nearPlane/4 && right.x < nearPlane/4 {
			continue
		}
		from, to := 0, width
		if left.x >= nearPlane/4 {
			from = pixelAt(-c.focusX*left.y/left.x, width)
		}
		if right.x >= nearPlane/4 {
			to = pixelAt(-c.focusX*right.y/right.x, width)
		}
		along := right.minus(left)
		slope := along.x / (moment * c.focusX)
		nearness := along.y/moment + float64(slope*float64(2*from+1-width)/2)
		for x := from; x < to; x++ {
			if nearness > c.nearness[x] {
				c.nearness[x], c.shown[x] = nearness, uint8(i)
			}
			nearness += slope
		}
	}
}

// fog dims walls with depth, in 256ths. It has few steps, so that an episode fits the palette of a GIF.
var fog = func() (table [256]uint32) {
	for depth := range table {
		table[depth] = uint32(256 - 10*int(math.Sqrt(float64(depth))))
	}
	return table
}()

// planColumns works out each column's colour and depth, and the rows in which its wall begins and ends.
func (c *canvas) planColumns(l *level) {
	height := c.rows
	for row := range c.firstChange {
		c.firstChange[row] = -1
	}
	above, below := c.focusY*(l.ceiling-c.eye), c.focusY*c.eye
	for x, nearness := range c.nearness {
		nearness = max(nearness, 1.0/MaxDistance)
		f, distance := &l.faces[c.shown[x]], 1/nearness
		light, base := f.light*fog[playoutDepth.of(distance)], &roomColours[f.room]
		c.wallDepth[x] = c.wallScale.of(distance)
		c.colours[x] = colour{
			uint8(uint32(base[0]) * light >> 16), uint8(uint32(base[1]) * light >> 16), uint8(uint32(base[2]) * light >> 16),
		}
		// A list is read from its newest entry, so a wall too far to fill a row begins before it ends.
		top, bottom := pixelAt(-above*nearness, height), pixelAt(below*nearness, height)
		c.nextChange[2*x+1], c.firstChange[bottom] = c.firstChange[bottom], int32(2*x+1)
		c.nextChange[2*x], c.firstChange[top] = c.firstChange[top], int32(2*x)
	}
}

func (c *colour) gray() uint8 {
	return uint8((21*uint32(c[0]) + 72*uint32(c[1]) + 7*uint32(c[2])) / 100)
}

// paintRoom gives the picture that painting each column from top to bottom would.
//
//  1. Each row starts as a copy of the one above, and only the columns whose wall begins or ends there are painted.
//  2. A mask marks the columns that show floor or ceiling. Their depth is the same along a row, so it is blended in at once.
func (c *canvas) paintRoom(f *Frame, ceiling float64, floor colour) {
	width, open, stride := f.Width, f.Width, len(f.RGB)/f.Height
	row := f.RGB[:stride]
	if stride == width {
		fillBytes(row, ceilingColour.gray())
	} else if stride > 0 {
		fillColour(row, ceilingColour)
	}
	fillBytes(c.openMask, math.MaxUint8)
	for y := range c.rows {
		above := row
		row = f.RGB[stride*y:][:stride]
		copy(row, above)
		for change := c.firstChange[y]; change >= 0; change = c.nextChange[change] {
			x, ends := int(change>>1), int(change&1)
			shown := &c.colours[x]
			if c.openMask[x], open = uint8(-ends), open+2*ends-1; ends != 0 {
				shown = &floor
			}
			if stride > width {
				*(*colour)(row[3*x:]) = *shown
			} else if stride > 0 {
				row[x] = shown.gray()
			}
		}
		if f.Omit&PlaneDepth != 0 {
			continue
		}
		depths := f.Depth[width*y:][:width]
		if open == 0 {
			copy(depths, c.wallDepth)
			continue
		}
		drop, plane := float64(2*y+1-c.rows), uint8(math.MaxUint8) // twice the row's distance below the horizon
		if drop > 0 {
			plane = c.planeScale.of(2 * c.eye * c.focusY / drop)
		} else if drop < 0 {
			plane = c.planeScale.of(2 * (c.eye - ceiling) * c.focusY / drop)
		}
		if open == width {
			fillBytes(depths, plane)
		} else {
			blend(depths, c.wallDepth, c.openMask, plane)
		}
	}
}

const onesInBytes = 0x0101010101010101

// blend writes value where the mask is set and base elsewhere, eight bytes at a time.
func blend(out, base, mask []uint8, value uint8) {
	order, values := binary.LittleEndian, onesInBytes*uint64(value)
	base, mask = base[:len(out)], mask[:len(out)]
	i := 0
	for ; i+8 <= len(out); i += 8 {
		b := order.Uint64(base[i : i+8])
		order.PutUint64(out[i:i+8], b^(b^values)&order.Uint64(mask[i:i+8]))
	}
	for ; i < len(out); i++ {
		out[i] = base[i] ^ (base[i]^value)&mask[i]
	}
}

func fillBytes(out []uint8, value uint8) {
	if len(out) < 8 {
		for i := range out {
			out[i] = value
		}
		return
	}
	values := onesInBytes * uint64(value)
	binary.LittleEndian.PutUint64(out[len(out)-8:], values)
	for ; len(out) > 8; out = out[8:] {
		binary.LittleEndian.PutUint64(out, values)
	}
}

func fillColour(out []uint8, c colour) {
	for ; len(out) >= 3; out = out[3:] {
		*(*colour)(out) = c
	}
}

func (c *canvas) paintSprite(f *Frame, s sprite) {
	nearness := 1 / s.at.x
	scaleX, scaleY, depth := c.focusX*nearness, c.focusY*nearness, c.thingScale.of(s.at.x)
	for i := range c.patches[s.kind] {
		p := &c.patches[s.kind][i]
		top, bottom := pixelAt((c.eye-p.top)*scaleY, c.rows), pixelAt((c.eye-p.bottom)*scaleY, c.rows)
		x, end := pixelAt((-s.at.y-p.halfWidth)*scaleX, f.Width), pixelAt((p.halfWidth-s.at.y)*scaleX, f.Width)
		for ; x < end && top < bottom; x++ {
			from := x
			for x < end && c.nearness[x] < nearness {
				x++
			}
			if x > from {
				f.paintBox(image.Rect(from, top, x, bottom), p.colour, depth, s.kind)
			}
		}
	}
}

func (f *Frame) paintBox(box image.Rectangle, c colour, depth uint8, kind Kind) {
	if box.Empty() {
		return
	}
	start, end, width := box.Min.Y*f.Width+box.Min.X, box.Max.Y*f.Width, box.Dx()
	if f.Omit&PlaneRGB == 0 && f.Gray {
		for at, gray := start, c.gray(); at < end; at += f.Width {
			fillBytes(f.RGB[at:][:width], gray)
		}
	} else if f.Omit&PlaneRGB == 0 {
		first := f.RGB[3*start:][:3*width]
		fillColour(first, c)
		for at := start + f.Width; at < end; at += f.Width {
			copy(f.RGB[3*at:], first)
		}
	}
	for at := start; at < end && f.Omit&PlaneDepth == 0; at += f.Width {
		fillBytes(f.Depth[at:][:width], depth)
	}
	for at := start; at < end && f.Omit&PlaneLabels == 0; at += f.Width {
		fillBytes(f.Labels[at:][:width], uint8(kind))
	}
}
