package doom

import (
	"image"
	"math"
)

// A Camera is a way to project frames and to measure their depth.
type Camera uint8

// The cameras.
const (
	// PlayoutCamera fits the field of view to the frame's width, and counts depth in steps of DepthUnit.
	PlayoutCamera Camera = iota
	// ViZDoomCamera follows ViZDoom 1.2.5. A frame wider than 4:3 shows more to the sides, things have the size of
	// Freedoom's, the view bobs, and depth has one scale for walls, one for things and one for floor and ceiling.
	ViZDoomCamera
)

var cameraNames = []string{"playout", "vizdoom"}

func (c Camera) String() string { return nameOf(c, cameraNames) }

// MarshalText writes the name.
func (c Camera) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads a name in any letter case.
func (c *Camera) UnmarshalText(text []byte) error { return choose(c, "camera", text, cameraNames) }

// fullDepthHeight is the height of the frames in which ViZDoom's walls and things use all 256 depths.
const fullDepthHeight = 480

// A depthScale turns a distance ahead into a byte of Frame.Depth.
type depthScale struct {
	perUnit, offset float64
	height          int // the byte is cut off at 255 first, and then scaled by height / fullDepthHeight
}

var playoutDepth = depthScale{1.0 / DepthUnit, 0, fullDepthHeight}

func (s *depthScale) of(distance float64) uint8 {
	steps := uint(min(max(int(float64(distance*s.perUnit)-s.offset), 0), math.MaxUint8))
	return uint8(min(steps*uint(s.height)/fullDepthHeight, math.MaxUint8))
}

// A lens is a camera fitted to one size of frame.
type lens struct {
	focusX, focusY                    float64 // pixels for a unit of slope
	edge                              point   // the unit vector along the left edge of the view
	patches                           *[kindCount][]patch
	rows                              int // above the status bar
	wallScale, thingScale, planeScale depthScale
}

func (r *rules) lens(width, height int) lens {
	s, edge := &r.settings, r.viewEdge
	if s.FieldOfView > widestFrameView {
		edge = unitPoint(widestFrameView / 2)
	}
	l := lens{
		focusX: float64(width) * edge.x / (2 * edge.y), focusY: float64(height) * pixelStretch * edge.x / (2 * edge.y),
		edge: edge, patches: &spritePatches, rows: height, wallScale: playoutDepth, thingScale: playoutDepth, planeScale: playoutDepth,
	}
	if s.StatusBar {
		l.rows -= statusBarRows(width, height)
	}
	if s.Camera == PlayoutCamera {
		return l
	}
	l.focusX = min(float64(width), float64(height)*4/3) * edge.x / (2 * edge.y)
	l.focusY, l.patches = 1.2*l.focusX, &freedoomPatches
	side := point{l.focusX, float64(width) / 2}
	length := math.Sqrt(side.dot(side))
	l.edge = point{side.x / length, side.y / length}
	// ViZDoom derives the depth of a wall or a thing from the texture rows that one pixel covers, so in a small frame
	// it stops growing early: at about 460 units in 160x120. Only floor and ceiling get theirs from the distance.
	between := func(perUnit, least, most float64, height int) depthScale {
		return depthScale{perUnit * math.MaxUint8 / (most - least), least * math.MaxUint8 / (most - least), height}
	}
	l.wallScale = between(1<<25/l.focusY, 950_000, 160_000_000, height)
	l.thingScale = between(1<<16/l.focusY, 500, 320_000, height)
	l.planeScale = between(1<<16, 716_000, 120_358_000, fullDepthHeight)
	return l
}

// viewHeight is that of the eye. ViZDoom's rises and falls as the player moves, by the speed before friction.
func (e *Env) viewHeight() float64 {
	if e.rules.settings.Camera == PlayoutCamera {
		return eyeHeight
	}
	const period, maxBob, beforeFriction = 20, 8, 32.0 / 29
	v := e.player.velocity.point()
	bob := min(v.dot(v)*(beforeFriction*beforeFriction/8), maxBob)
	return eyeHeight + float64(bob*angle((e.tic-1)%period*fullTurn/period).heading().y.units())
}

// statusBarRows is 32 of Doom's 200 rows, stretched to 4:3. ViZDoom does not stretch it in a frame that is 320 wide.
func statusBarRows(width, height int) int {
	if width == 320 {
		return min(32, height)
	}
	return (32*min(height, 3*width/4) + 199) / 200
}

// paintOverlay draws the weapon and the status bar, which both have a depth of 0. The weapon does not sway.
func (e *Env) paintOverlay(f *Frame, rows int) {
	if arm, w := e.script.weaponKind, &e.weapon; e.rules.settings.Weapon && arm != nil {
		outline := pistolOutline
		if arm == launcher {
			outline = launcherOutline
		} else if w.phase == weaponCycling && w.due-e.tic > arm.refires-arm.fires-flashTics {
			outline = flashOutline
		}
		scale, sunk := min(float64(f.Width), float64(f.Height)*4/3)/320, risePerTic*float64(max(e.script.readyTic-e.tic, 0))
		for _, p := range outline {
			left, right := pixelAt(-p.halfWidth*scale, f.Width), pixelAt(p.halfWidth*scale, f.Width)
			f.paintBox(image.Rect(left, pixelAt((p.top+float64(sunk))*scale, rows), right, rows), weaponColour, 0, Player)
		}
	}
	f.paintBox(image.Rect(0, rows, f.Width, f.Height), statusBarColour, 0, Nothing)
}
