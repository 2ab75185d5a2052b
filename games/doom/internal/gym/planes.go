package gym

import (
	"github.com/playout/playout/sim/doom"
)

// A plane is one of a frame's, as a learner wants it.
type plane struct {
	name     string
	drawn    doom.Planes
	channels int  // of one frame
	stack    int  // frames
	first    bool // channels are the first axis
}

func planesOf(o *Options) (planes []plane, omitted doom.Planes) {
	for i, drawn := range []doom.Planes{doom.PlaneRGB, doom.PlaneDepth, doom.PlaneLabels} {
		p := plane{name: PlaneNames[i], drawn: drawn, channels: 1, stack: max(o.Stack, 1), first: o.Channels == "first"}
		if drawn == doom.PlaneRGB && !o.Grayscale {
			p.channels = 3
		}
		if o.has(p.name) {
			planes = append(planes, p)
		} else {
			omitted |= drawn
		}
	}
	return planes, omitted
}

// A drawing is the working storage for one frame.
type drawing struct {
	frame doom.Frame
	rgb   []byte // for a screen that is yet to be separated
}

// draw renders the present straight into an array for each plane, where it can.
func (e *engine) draw(to [][]byte) {
	d := e.scratch.Get().(*drawing)
	defer e.scratch.Put(d)
	f, width := &d.frame, e.settings.Width
	f.Omit, f.RGB, f.Depth, f.Labels = e.omitted, nil, nil, nil
	for i, p := range e.planes {
		switch p.drawn {
		case doom.PlaneDepth:
			f.Depth = to[i]
		case doom.PlaneLabels:
			f.Labels = to[i]
		default:
			f.RGB = to[i]
		}
	}
	screen := e.planes[0]
	separates := screen.channels == 3 && screen.first
	if f.Gray = screen.channels == 1; separates {
		f.RGB = d.rgb
	}
	if e.Render(f, width, e.settings.Height); separates {
		d.rgb = f.RGB
		separate(to[0], d.rgb, width)
	}
}

// A history holds the frames of a stack in a ring, each with its planes one after another.
type history struct {
	frames    []byte
	count     int  // frames drawn in this episode
	isCurrent bool // the last of them shows the present
}

func (h *history) forget() { h.count, h.isCurrent = 0, false }

// past returns the planes of a frame of the episode. The first stands in for those before it.
func (e *engine) past(number int) (planes [3][]byte) {
	size := len(e.frames) / e.stack
	frame := e.frames[max(number, 0)%e.stack*size:]
	for i, p := range e.planes {
		size = p.channels * e.settings.Width * e.settings.Height
		planes[i], frame = frame[:size:size], frame[size:]
	}
	return planes
}

func (e *engine) remember() {
	if e.isCurrent {
		return
	}
	if e.frames == nil {
		channels := 0
		for _, p := range e.planes {
			channels += p.channels
		}
		e.frames = make([]byte, e.stack*channels*e.settings.Width*e.settings.Height)
	}
	planes := e.past(e.count)
	e.draw(planes[:])
	e.count, e.isCurrent = e.count+1, true
}

func (e *engine) writePlanes(rows [][]byte) {
	if e.stack == 1 {
		e.draw(rows)
		return
	}
	e.remember()
	var room [maxStack][]byte
	for i, p := range e.planes {
		frames := room[:e.stack]
		for at := range frames {
			frames[at] = e.past(e.count - e.stack + at)[i]
		}
		if !p.first {
			interleave(rows[i], frames, p.channels, e.settings.Width)
			continue
		}
		for at, frame := range frames {
			copy(rows[i][at*len(frame):], frame)
		}
	}
}
