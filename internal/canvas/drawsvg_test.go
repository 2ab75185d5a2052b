package canvas

import (
	"image"
	"image/color"
	"strings"
	"testing"
)

const sampleSVG = `<svg viewBox="0 0 20 10" fill="#00f"><rect width="25%" height="100%"/><g transform="translate(10 5)">` +
	`<circle r="2" fill="red"><title>dot</title></circle><path d="M4-4h4v2H4z" fill="#0f0" transform="rotate(90 6 0)"/></g></svg>`

func TestDrawSVGFitsShapesIntoTheSheet(t *testing.T) {
	sheet := image.NewRGBA(image.Rect(0, 0, 200, 200))
	if err := DrawSVG(sheet, sampleSVG); err != nil {
		t.Fatal(err)
	}
	white := color.RGBA{255, 255, 255, 255}
	for at, want := range map[image.Point]color.RGBA{
		{20, 20}: white, {20, 60}: {0, 0, 255, 255}, {60, 60}: white, {100, 100}: {255, 0, 0, 255}, {190, 100}: {0, 255, 0, 255}, {160, 70}: white,
	} {
		if got := sheet.RGBAAt(at.X, at.Y); got != want {
			t.Errorf("%v is %v, want %v", at, got, want)
		}
	}
}

func TestDrawSVGNamesWhatItCannotDraw(t *testing.T) {
	for shape, cause := range map[string]string{`<ellipse/>`: "ellipse", `<path d="M0 0q1 1 2 2"/>`: "command q", `<g transform="scale(2)"/>`: "scale"} {
		err := DrawSVG(image.NewRGBA(image.Rect(0, 0, 8, 8)), `<svg viewBox="0 0 1 1">`+shape+`</svg>`)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", shape, err)
		}
	}
}

func FuzzDrawSVG(f *testing.F) {
	f.Add(sampleSVG)
	f.Fuzz(func(_ *testing.T, svg string) { _ = DrawSVG(image.NewRGBA(image.Rect(0, 0, 8, 8)), svg) })
}
