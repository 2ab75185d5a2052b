package doom

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/playout/playout/sim"
)

func TestBothPicturesShowTheSameEpisode(t *testing.T) {
	for _, scenario := range Scenarios() {
		e := newEnv(t, scenario)
		ticsOf(e, 50, always(TurnLeft), e.Tics)
		var svg struct {
			Boxes []struct{} `xml:"rect"`
			Text  string     `xml:"text"`
			Image struct {
				Source string `xml:"href,attr"`
			} `xml:"image"`
		}
		if err := xml.Unmarshal([]byte(e.Paint()), &svg); err != nil {
			t.Fatal(err)
		}
		want(t, "boxes: the backdrop, the player and the things", len(svg.Boxes), 2+len(e.State().Things))
		want(t, "caption", svg.Text, e.caption())
		data, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(svg.Image.Source, "data:image/png;base64,"))
		view, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		raster := e.Rasterize()
		for i := 0; i < panelWidth*panelHeight && !t.Failed(); i += 7 {
			x, y := i%panelWidth, i/panelWidth
			want(t, "a pixel of the view", color.RGBAModel.Convert(view.At(x, y)), raster.At(panelWidth+x, y))
		}
	}
}

func TestAReplayStopsKeepingFramesAtItsLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("records 128 MB")
	}
	settings := Defaults(Basic, Current)
	settings.Sense, settings.Width, settings.Height, settings.Timeout = SenseFrame, 1000, 1000, 21
	game, _ := NewGame(settings)
	entrant, _ := NewEntrant("noop", settings)
	arena, _ := sim.NewArena(game, entrant)
	replay, err := arena.Replay(t.Context(), 1, 0, sim.InOrder(1))
	if err != nil {
		t.Fatal(err)
	}
	for i, step := range replay.Steps {
		want(t, "the observation is kept", step.Turns[0].Observation != nil, i < 20)
	}
}
