package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// Replay tells a game in words.
func Replay(w io.Writer, r *sim.Replay) error {
	var text strings.Builder
	text.WriteString(replayTitle(r) + "\n")
	tellEvents(&text, r.Deal.Events)
	for _, step := range r.Steps {
		text.WriteString("\n")
		tellStep(&text, r, step)
	}
	if r.Ending != "" {
		text.WriteString("\n")
		tellEnding(&text, r)
	}
	_, err := io.WriteString(w, textio.Printable(text.String()))
	return err
}

func replayTitle(r *sim.Replay) string {
	return fmt.Sprintf("%s (%s), rules %d, seed %d, game %d", r.Game, r.Variant, r.Rules, r.Seed, r.Number)
}

func tellStep(text *strings.Builder, r *sim.Replay, step sim.Step) {
	fmt.Fprintf(text, "%s %d\n", r.StepName, step.Number)
	for _, turn := range step.Turns {
		tellTurn(text, r.Seats[turn.Seat].Bot, turn)
	}
	tellEvents(text, step.Events)
}

func tellEnding(text *strings.Builder, r *sim.Replay) {
	fmt.Fprintf(text, "ending: %s; %s: %d\n%s", r.Ending, r.LengthUnit, r.Length, replaySeats(r))
}

func tellTurn(text *strings.Builder, bot string, turn sim.Turn) {
	fmt.Fprintf(text, "  seat %d (%s): %s\n", turn.Seat, bot, indented(turn.Knew, "    "))
	for line := range strings.Lines(turn.Printed) {
		fmt.Fprintf(text, "    | %s\n", strings.TrimRight(line, "\r\n"))
	}
	if turn.Counts != nil {
		fmt.Fprintf(text, "    counted %s\n", turn.Counts)
	}
	if turn.Fault != nil {
		fmt.Fprintf(text, "    FAULT (%s): %s\n", turn.Fault.Kind, indented(turn.Fault.Detail, "      "))
	} else {
		fmt.Fprintf(text, "    -> %s\n", turn.Did)
	}
}

func tellEvents(text *strings.Builder, events []sim.Event) {
	for _, event := range events {
		fmt.Fprintf(text, "  %s\n", indented(event.Text, "  "))
	}
}

func indented(text, indent string) string {
	return strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+indent)
}

func replaySeats(r *sim.Replay) tabular.Table {
	table := tabular.Table{Header: []string{"seat", "bot", "score", ""}}
	for i, seat := range r.Seats {
		var remarks []string
		for _, remark := range []string{seat.Role, seat.Fate, map[bool]string{true: "won"}[seat.Won]} {
			if remark != "" {
				remarks = append(remarks, remark)
			}
		}
		if seat.Counts != nil {
			remarks = append(remarks, "counted "+seat.Counts.String())
		}
		table.Add(i, seat.Bot, fmt.Sprintf("%.6g", seat.Score), strings.Join(remarks, ", "))
	}
	return table
}
