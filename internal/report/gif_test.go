package report

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"testing"

	"github.com/playout/playout/sim"
)

func TestAGIFEndsOnTheLastPictureAndStaysBounded(t *testing.T) {
	scene := func(step int) sim.Scene {
		return sim.Scene{Rasterize: func() *image.RGBA {
			picture := image.NewRGBA(image.Rect(0, 0, 20, 20))
			for i := range 400 {
				shade := uint8(i % 7 * step) // some pixels change, and some never do
				if step == 0 {
					shade = uint8(i) // too many colours
				}
				picture.SetRGBA(i%20, i/20, color.RGBA{R: shade, B: 255, A: 255})
			}
			return picture
		}}
	}
	for steps, frames := range map[int]int{2: 3, 599: 600, 600: 301, 21_001: 585} {
		replay := &sim.Replay{Deal: scene(0), Length: steps}
		for step := range steps {
			replay.Steps = append(replay.Steps, sim.Step{Scene: scene(step + 1)})
		}
		var file bytes.Buffer
		if err := ReplayGIF(&file, replay); err != nil {
			t.Fatal(err)
		}
		animation, err := gif.DecodeAll(&file)
		if err != nil || len(animation.Image) != frames {
			t.Fatalf("%d steps gave %d frames (%v), want %d", steps, len(animation.Image), err, frames)
		}
		screen := image.NewRGBA(animation.Image[0].Rect)
		for _, frame := range animation.Image {
			draw.Draw(screen, frame.Rect, frame, image.Point{}, draw.Over)
		}
		if !bytes.Equal(screen.Pix, scene(steps).Rasterize().Pix) {
			t.Errorf("after %d steps the screen is not the last picture", steps)
		}
	}
}
