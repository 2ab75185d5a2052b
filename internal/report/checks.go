package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
)

// A CheckStatus is the verdict of bot check on one bot in one mode.
type CheckStatus string

// The verdicts. NotTried means that the settings or the number of bots do not suit the mode.
const (
	Sound       CheckStatus = "ok"
	Faulty      CheckStatus = "faulty"
	CannotStart CheckStatus = "cannot_start"
	Declines    CheckStatus = "declines"
	NotTried    CheckStatus = "not_tried"
)

// A Check has either a Trial, or the Reason why it has none.
type Check struct {
	Bot    string        `json:"bot"`
	Mode   string        `json:"mode,omitempty"`
	Status CheckStatus   `json:"status"`
	Reason string        `json:"reason,omitempty"`
	Trial  *extern.Trial `json:"trial,omitempty"`
	Replay string        `json:"-"` // the command that replays one of its games, up to the number
}

func (c Check) isProblem() bool { return c.Status == Faulty || c.Status == CannotStart }

// ChecksValue is what --json prints: the keys of the first trial, and all the checks.
func ChecksValue(checks []Check) any {
	var first *extern.Trial
	for _, c := range checks {
		first = cmp.Or(first, c.Trial)
	}
	return struct {
		*extern.Trial
		Checks []Check `json:"checks"`
	}{first, checks}
}

// Checks tells what bot check found. For many bots it tells only the problems, and then has a row for each bot.
func Checks(w io.Writer, checks []Check, manyBots bool) error {
	var parts []string
	for i, c := range checks {
		toldBefore := slices.ContainsFunc(checks[:i], func(earlier Check) bool { return earlier.Bot == c.Bot && earlier.Reason == c.Reason })
		if manyBots && (!c.isProblem() || c.Reason != "" && toldBefore) {
			continue
		}
		var text strings.Builder
		if manyBots {
			text.WriteString(lines(strings.TrimSuffix(c.Bot+", in "+c.Mode, ", in ")))
		}
		switch reason := indented(c.Reason, "         "); {
		case c.Trial != nil:
			_ = Trial(&text, c.Trial, c.Replay) // a Builder does not fail
		case !c.isProblem():
			fmt.Fprintf(&text, "note     not tried in %s: %s\n", c.Mode, reason)
		case manyBots || c.Mode == "":
			fmt.Fprintf(&text, "PROBLEM  %s\n", reason)
		default:
			fmt.Fprintf(&text, "PROBLEM  in %s: %s\n", c.Mode, reason)
		}
		parts = append(parts, text.String())
	}
	if manyBots {
		parts = append(parts, checkTable(checks).String())
	}
	_, err := io.WriteString(w, textio.Printable(strings.Join(parts, "\n")))
	return err
}

// checkTable takes checks that are in order of mode, and then of bot.
func checkTable(checks []Check) tabular.Table {
	table, row := tabular.Table{Header: []string{"bot"}}, 0
	for i, c := range checks {
		if i == 0 || c.Mode != checks[i-1].Mode {
			table.Header, row = append(table.Header, cmp.Or(c.Mode, "check")), 0
		}
		if row == len(table.Rows) {
			table.Add(c.Bot)
		}
		verdict := strings.ReplaceAll(string(c.Status), "_", " ")
		if c.isProblem() {
			verdict = strings.ToUpper(verdict)
		}
		table.Rows[row] = append(table.Rows[row], verdict)
		row++
	}
	return table
}
