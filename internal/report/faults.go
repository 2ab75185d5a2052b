package report

import (
	"errors"
	"fmt"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// Faults words a bot's faults for any command: for each kind, how many games it forfeited, what went wrong in the first,
// and the command that replays that one. It is empty if there were none. replay returns the whole command for a game.
func Faults(bot string, faults []sim.FaultCount, replay func(game uint64) string) string {
	var text strings.Builder
	for _, kind := range faults {
		fmt.Fprintf(&text, "\nFAULT (%s): %s forfeited %s. The first:\n  %s\n  See it with: %s\n",
			kind.Kind, bot, textio.Counted(kind.Count, "game"), indented(kind.Detail, "  "), replay(kind.Example))
	}
	return textio.Printable(text.String())
}

// RunFaults is Faults for every seat of a run. replay is the command that replays one of its games, up to the number.
func RunFaults(r *sim.Result, replay string) string {
	var text strings.Builder
	for i, seat := range r.Seats {
		text.WriteString(Faults(fmt.Sprintf("%s in seat %d", seat.Bot, i), seat.FaultKinds,
			func(game uint64) string { return fmt.Sprint(replay, " ", game) }))
	}
	return text.String()
}

// ExplainFaulty adds the command that replays the fault to the error of a job that gave up on a bot, or whose engine
// failed. Other errors stay as they are. replay returns the whole command for a game, given the entrant in each seat if known.
func ExplainFaulty(err error, replay func(seating []int, game uint64) string) error {
	if faulty, ok := errors.AsType[*sim.FaultyError](err); ok {
		return fmt.Errorf("%w\nSee it with: %s", err, replay(faulty.Seating, faulty.Game))
	}
	if failure, ok := errors.AsType[*sim.PanicError](err); ok && failure.Seat == sim.NoSeat {
		return fmt.Errorf("%w\nSee it with: %s", err, replay(nil, failure.Game))
	}
	return err
}
