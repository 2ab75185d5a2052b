package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/playout/playout/games/battleship/internal/ansible"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
)

// Report returns a damage report as text.
func Report(state *ansible.State, r *ansible.Report, colour bool) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if len(r.Shots) == 0 {
		fmt.Fprintln(table, "No shots yet.")
	}
	for i, shot := range r.Shots {
		result := strings.NewReplacer("repeat", "repeat, no damage", "off_board", "off the board").Replace(shot.Result)
		if shot.Ship != "" {
			result += " " + shot.Ship
		}
		if shot.New {
			result += " (new)"
		}
		fmt.Fprintf(table, "shot %d\t%v\t%s\n", i+1, shot.Cell, result)
	}
	fmt.Fprintln(table, "\nship\tlocation\tdamage\tstate")
	for _, ship := range r.Ships {
		condition := "afloat"
		if ship.Sunk {
			condition = "sunk"
		}
		fmt.Fprintf(table, "%s\t%v\t%d/%d\t%s\n", ship.Name, ship.Location, ship.Damage, ship.Health, condition)
	}
	_ = table.Flush() // into memory
	fmt.Fprintf(&text, "\n%s\n%s.\n\n", Text(colour, 0, Fleet("", &state.Rules, state.Fleet, r.Answers)), key)
	for _, draw := range r.Spysubs {
		fmt.Fprintf(&text, "Spysubs for %s: codes %d and %d, guessed %s and %s: %s.\n", draw.Ship, draw.Codes[0], draw.Codes[1],
			guess(draw.Guesses[0]), guess(draw.Guesses[1]), textio.Counted(draw.Bonus, "bonus shot"))
	}
	if r.Afloat == 0 {
		fmt.Fprintf(&text, "The whole fleet is sunk: the game is over (seed %d).\n", r.Seed)
	} else {
		fmt.Fprintf(&text, "%s afloat. %s in your next turn (seed %d).\n",
			textio.Counted(r.Afloat, "ship"), textio.Counted(r.BonusShots, "bonus shot"), r.Seed)
	}
	return text.String()
}

func guess(code int) string {
	if code == 0 {
		return "nothing"
	}
	if codes := battleship.SpysubCodes(); !slices.Contains(codes[:], code) {
		return strconv.Itoa(code) + " (never a code)"
	}
	return strconv.Itoa(code)
}
