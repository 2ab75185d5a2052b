package report

import (
	"fmt"
	"io"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// A long game is thinned evenly to these limits, so that its page stays quick to write and to open.
const (
	mostPictures     = 2500
	mostPictureBytes = 12 << 20
	mostFrames       = 20_000
)

// A steppedGame is what the script of a replay's page reads.
type steppedGame struct {
	StepName string   `json:"step_name"`
	Bots     []string `json:"bots"`
	Frames   []frame  `json:"frames"`
	Pictures []string `json:"pictures"`
}

type frame struct {
	Step    int         `json:"step"` // 0 for the deal
	Picture int         `json:"picture"`
	Turns   []frameTurn `json:"turns,omitempty"`
	Events  []string    `json:"events,omitempty"`
}

type frameTurn struct {
	Seat    int    `json:"seat"`
	Knew    string `json:"knew"`
	Did     string `json:"did"`
	Printed string `json:"printed,omitempty"`
	Fault   string `json:"fault,omitempty"`
}

// ReplayHTML writes one page, needing no other file, that steps through a game.
func ReplayHTML(w io.Writer, r *sim.Replay) error {
	steps := append([]sim.Step{{Scene: r.Deal}}, r.Steps...)
	frameStride := (len(steps)-1)/mostFrames + 1
	pictureStride := ((pictureStride(steps)-1)/frameStride + 1) * frameStride
	game := steppedGame{StepName: r.StepName, Pictures: []string{}}
	for _, seat := range r.Seats {
		game.Bots = append(game.Bots, textio.Printable(seat.Bot))
	}
	for i, step := range steps {
		isLast := i == len(steps)-1
		if step.Paint != nil && (i%pictureStride == 0 || isLast) {
			if svg := step.Paint(); i == 0 || svg != game.Pictures[len(game.Pictures)-1] {
				game.Pictures = append(game.Pictures, svg)
			}
		}
		if i%frameStride == 0 || isLast {
			game.Frames = append(game.Frames, frameOf(step, len(game.Pictures)-1))
		}
	}

	var notes []string
	if frameStride > 1 {
		notes = append(notes, fmt.Sprintf("The game is long, so this page has one %s in %d. The replay as text has them all.", r.StepName, frameStride))
	}
	if pictureStride > frameStride {
		notes = append(notes, fmt.Sprintf("The game is long, so the picture is redrawn at one %s in %d.", r.StepName, pictureStride))
	}
	ending := fmt.Sprintf("Ending: %s, after %d %s", r.Ending, r.Length, r.LengthUnit)
	if r.Ending == "" {
		ending = "The game was cut short"
	}
	return pages().ExecuteTemplate(w, "replay.html", map[string]any{
		"Title": textio.Printable(replayTitle(r)), "Notes": notes, "Game": game, "Ending": ending, "Seats": replaySeats(r),
	})
}

// pictureStride judges the size of the pictures from a few of them.
func pictureStride(steps []sim.Step) int {
	const samples = 8
	size := 1
	for i := range samples {
		if paint := steps[i*len(steps)/samples].Paint; paint != nil {
			size += len(paint()) / samples
		}
	}
	return (len(steps)-1)/max(min(mostPictures, mostPictureBytes/size), 1) + 1
}

func frameOf(step sim.Step, picture int) frame {
	f := frame{Step: step.Number, Picture: picture}
	for _, turn := range step.Turns {
		told := frameTurn{Seat: turn.Seat, Knew: turn.Knew, Did: turn.Did, Printed: textio.Printable(turn.Printed)}
		if turn.Fault != nil {
			told.Fault = textio.Printable(fmt.Sprintf("FAULT (%s): %s", turn.Fault.Kind, turn.Fault.Detail))
		}
		f.Turns = append(f.Turns, told)
	}
	for _, event := range step.Events {
		f.Events = append(f.Events, event.Text)
	}
	return f
}
