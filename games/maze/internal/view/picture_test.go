package view

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"testing"

	"github.com/playout/playout/sim/maze"
)

func TestPicturesShowTheRays(t *testing.T) {
	puzzle, _ := maze.Parse([]byte("3 . .\n. . ↑\n. . 4"))
	solution, _ := maze.Parse([]byte("3 → →\n↓ ↖ ↑\n← ← 4"))
	var text, pixels bytes.Buffer
	var svg struct {
		Labels   []string   `xml:"text"`
		Polygons []struct{} `xml:"polygon"`
	}
	if err := SVG(&text, puzzle, solution); err != nil {
		t.Fatal(err)
	}
	// Seven arrows, and a background and a black head for the pre-filled one.
	if err := xml.Unmarshal(text.Bytes(), &svg); err != nil || fmt.Sprint(svg.Labels) != "[3 4]" || len(svg.Polygons) != 9 {
		t.Errorf("%+v, %v", svg, err)
	}
	if err := PNG(&pixels, puzzle, solution); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&pixels)
	if err != nil {
		t.Fatal(err)
	}
	r, g, b, _ := picture.At(int((1.5+margin)*cellPixels(puzzle)), int((0.5+margin)*cellPixels(puzzle))).RGBA()
	if got := fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8); got != palette[0] {
		t.Errorf("the first ray is %s, want %s", got, palette[0])
	}
}
