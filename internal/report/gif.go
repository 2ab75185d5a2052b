package report

import (
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"io"

	"github.com/playout/playout/sim"
)

const (
	// maxGIFFrames bounds the file. A longer game shows every second step, or every third, and plays faster.
	maxGIFFrames = 600
	// Delays are in hundredths of a second.
	frameDelay     = 3
	lastFrameDelay = 150
)

// ReplayGIF draws a game as an animation that repeats.
func ReplayGIF(w io.Writer, r *sim.Replay) error {
	if r.Deal.Rasterize == nil {
		return fmt.Errorf("%s cannot be drawn as a GIF", r.Game)
	}
	scenes := []sim.Scene{r.Deal}
	stride := (len(r.Steps) + maxGIFFrames - 2) / (maxGIFFrames - 1)
	for i, step := range r.Steps {
		if (i+1)%stride == 0 || i+1 == len(r.Steps) {
			scenes = append(scenes, step.Scene)
		}
	}
	var animation gif.GIF
	var shown *image.RGBA
	for _, scene := range scenes {
		picture := scene.Rasterize()
		frame, exact := changes(shown, picture)
		animation.Image = append(animation.Image, frame)
		animation.Delay = append(animation.Delay, frameDelay*min(max(stride, r.Length/max(len(r.Steps), 1)), 4))
		if shown = picture; !exact {
			shown = nil
		}
	}
	animation.Delay[len(scenes)-1] = lastFrameDelay
	return gif.EncodeAll(w, &animation)
}

// changes returns a picture in its exact colours, and transparent where it equals the one shown, which compresses
// better. A picture with too many colours gets the nearest of a standard palette.
func changes(shown, picture *image.RGBA) (frame *image.Paletted, exact bool) {
	const transparent = 0
	frame = image.NewPaletted(picture.Rect, color.Palette{color.RGBA{}})
	indexes := map[color.RGBA]uint8{}
	for i := range frame.Pix {
		pixel := [4]uint8(picture.Pix[4*i:])
		if shown != nil && pixel == [4]uint8(shown.Pix[4*i:]) {
			continue
		}
		c := color.RGBA{R: pixel[0], G: pixel[1], B: pixel[2], A: pixel[3]}
		if frame.Pix[i] = indexes[c]; frame.Pix[i] != transparent {
			continue
		}
		if len(frame.Palette) == len(palette.Plan9) {
			frame.Palette = palette.Plan9
			draw.Draw(frame, frame.Rect, picture, picture.Rect.Min, draw.Src)
			return frame, false
		}
		frame.Pix[i], indexes[c] = uint8(len(frame.Palette)), uint8(len(frame.Palette))
		frame.Palette = append(frame.Palette, c)
	}
	return frame, true
}
