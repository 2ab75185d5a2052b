package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

const diffFormat = 1

// A Diff is two games of one deal, between which two bots have changed places.
type Diff struct {
	Format int    `json:"format"`
	Deal   uint64 `json:"deal"`
	// Step is the first in which a choice differs, or 0 if none does, and Seats are those whose choices differ in it.
	Step     int            `json:"step"`
	Seats    []int          `json:"seats"`
	Games    [2]*sim.Replay `json:"games"`
	Commands [2]string      `json:"replay_commands"`
}

// NewDiff finds where two games part. One that a panic cut short parts at the step that it lacks.
func NewDiff(games [2]*sim.Replay, commands [2]string) *Diff {
	d := &Diff{Format: diffFormat, Deal: games[0].Number, Seats: []int{}, Games: games, Commands: commands}
	first, second := games[0].Steps, games[1].Steps
	for i := range min(len(first), len(second)) {
		for _, turn := range first[i].Turns {
			if !slices.ContainsFunc(second[i].Turns, func(other sim.Turn) bool { return other.Seat == turn.Seat && bytes.Equal(other.Action, turn.Action) }) {
				d.Step, d.Seats = i+1, append(d.Seats, turn.Seat)
			}
		}
		if d.Step > 0 {
			return d
		}
	}
	if len(first) != len(second) {
		d.Step = min(len(first), len(second)) + 1
	}
	return d
}

// Text tells the steps that lead up to the parting, that step in each game, and how each ended.
func (d *Diff) Text(w io.Writer) error {
	const stepsBefore = 2
	var text strings.Builder
	first := d.Games[0]
	text.WriteString(replayTitle(first) + "\n")
	if d.Step == 0 {
		fmt.Fprintf(&text, "The bots make the same choices in all %s.\n", textio.Counted(len(first.Steps), first.StepName))
	} else {
		fmt.Fprintf(&text, "The bots first choose differently in %s %d.\n", first.StepName, d.Step)
		if d.Step <= stepsBefore+1 {
			tellEvents(&text, first.Deal.Events)
		}
		for _, step := range first.Steps[max(d.Step-1-stepsBefore, 0) : d.Step-1] {
			fmt.Fprintf(&text, "\n%s %d, alike in both games\n", first.StepName, step.Number)
			for _, turn := range step.Turns {
				turn.Printed, turn.Counts = "", nil // which are one bot's
				tellTurn(&text, d.botsIn(turn.Seat), turn)
			}
			tellEvents(&text, step.Events)
		}
	}
	for i, game := range d.Games {
		fmt.Fprintf(&text, "\n== the %s game ==\n", [2]string{"first", "second"}[i])
		if d.Step > 0 && d.Step <= len(game.Steps) {
			tellStep(&text, game, game.Steps[d.Step-1])
			text.WriteString("\n")
		}
		if game.Ending == "" {
			text.WriteString("It was cut short.\n")
		} else {
			tellEnding(&text, game)
		}
		fmt.Fprintf(&text, "See all of it with: %s\n", d.Commands[i])
	}
	_, err := io.WriteString(w, textio.Printable(text.String()))
	return err
}

func (d *Diff) botsIn(seat int) string {
	return strings.Join(slices.Compact([]string{d.Games[0].Seats[seat].Bot, d.Games[1].Seats[seat].Bot}), " or ")
}
