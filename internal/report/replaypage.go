package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// A long game is thinned evenly to these limits, so that its page stays quick to write and to open.
const (
	maxPictures     = 2500
	maxPictureBytes = 12 << 20
	maxFrames       = 20_000
)

// A steppedGame is what the script of a replay's page reads.
type steppedGame struct {
	StepName string   `json:"step_name"`
	Bots     []string `json:"bots"`
	Frames   []frame  `json:"frames"`
	album
}

// An album stores each tag of its pictures once, since most of them stay the same from step to step.
type album struct {
	Pieces []string `json:"pieces"`
	// A picture is runs of pieces, each as its first and one past its last.
	Pictures [][][2]int `json:"pictures"`
	index    map[string]int
}

// add returns how many bytes the picture added.
func (a *album) add(svg string) (size int) {
	if a.index == nil {
		a.index = map[string]int{}
	}
	var runs [][2]int
	for piece := range strings.SplitAfterSeq(svg, ">") {
		// The first picture is stored whole, repeats and all, so that later ones are mostly long runs of it.
		if last := len(runs) - 1; last >= 0 && runs[last][1] < len(a.Pieces) && a.Pieces[runs[last][1]] == piece {
			runs[last][1]++
			continue
		}
		at, known := a.index[piece]
		if !known || len(a.Pictures) == 0 {
			at, size = len(a.Pieces), size+len(piece)
			a.Pieces = append(a.Pieces, strings.Clone(piece))
			a.index[a.Pieces[at]] = at
		}
		if last := len(runs) - 1; last >= 0 && runs[last][1] == at {
			runs[last][1]++
		} else {
			runs = append(runs, [2]int{at, at + 1})
		}
	}
	a.Pictures = append(a.Pictures, runs)
	const bytesOfRun = 12
	return size + bytesOfRun*len(runs)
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
	Counted string `json:"counted,omitempty"`
	Fault   string `json:"fault,omitempty"`
}

// ReplayHTML writes one page, needing no other file, that steps through a game.
func ReplayHTML(w io.Writer, r *sim.Replay) error {
	steps := append([]sim.Step{{Scene: r.Deal}}, r.Steps...)
	frameStride := (len(steps)-1)/maxFrames + 1
	pictureStride := ((pictureStride(steps)-1)/frameStride + 1) * frameStride
	game := steppedGame{StepName: r.StepName}
	for _, seat := range r.Seats {
		game.Bots = append(game.Bots, textio.Printable(seat.Bot))
	}
	for i, step := range steps {
		isLast := i == len(steps)-1
		if step.Paint != nil && (i%pictureStride == 0 || isLast) {
			game.add(step.Paint())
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
	if steps[0].Paint == nil {
		return 1
	}
	var trial album
	trial.add(steps[0].Paint())
	size := 1
	for i := range samples {
		size += trial.add(steps[(i+1)*(len(steps)-1)/samples].Paint()) / samples
	}
	return (len(steps)-1)/max(min(maxPictures, maxPictureBytes/size), 1) + 1
}

func frameOf(step sim.Step, picture int) frame {
	f := frame{Step: step.Number, Picture: picture}
	for _, turn := range step.Turns {
		told := frameTurn{Seat: turn.Seat, Knew: turn.Knew, Did: turn.Did, Printed: textio.Printable(turn.Printed), Counted: turn.Counts.String()}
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
