package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/textio"
)

const differsAdvice = `Results will change with the number of workers, and replays will not match them. The usual causes:
  - it keeps something from one game to the next, in a global or class variable: keep it on self, or under the turn's id;
  - its games share a variable that each resets: set batch = False in a Python class, to play them one at a time;
  - it draws from the clock or the system: use Python's random, or the seed that comes with each game's first turn;
  - in a numpy bot, one row depends on the others: reset a slot where games.new is set, and draw from games.random alike in every call.
`

// Trial tells what bot check found. replay is the command that replays one of its games, up to the number.
func Trial(w io.Writer, t *extern.Trial, replay string) error {
	r := t.Result
	var text strings.Builder
	fmt.Fprintf(&text, "ok       starts, and takes part in %s (%s)\n", r.Game, r.Variant)
	if faults := RunFaults(r, replay); faults != "" {
		fmt.Fprintf(&text, "PROBLEM  faults in a trial of %s\n%s", textio.Counted(r.Games, "game"), faults)
	} else {
		fmt.Fprintf(&text, "ok       plays %s without a fault\n", textio.Counted(r.Games, "game"))
	}
	if t.Differs != nil {
		fmt.Fprintf(&text, "PROBLEM  game %d went differently when it was played again\n\n%s", *t.Differs, differsAdvice)
	} else if t.Repeated > 0 {
		fmt.Fprintf(&text, "ok       plays %s the same way a second time\n", textio.Counted(t.Repeated, "game"))
	}
	for _, illegal := range t.Illegal {
		fmt.Fprintf(&text, "note     an illegal action, which is no fault: %s\n         See it with: %s %d\n",
			illegal.Text, replay, illegal.Game)
	}
	fmt.Fprint(&text, "\n", SeatTable(r))
	if r.FewGames {
		text.WriteString(fewGamesNote(r.Caveats) + "\n")
	}
	for _, line := range costLines(r.Costs) {
		text.WriteString(line + "\n")
	}
	_, err := io.WriteString(w, textio.Printable(text.String()))
	return err
}
