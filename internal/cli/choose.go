package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

const (
	defaultReplays = 10
	maxReplays     = 10_000
)

// A gameChoice is the flags by which replay chooses many games. A game must pass each flag, by any one of its values.
type gameChoice struct {
	endings, fates, counted []string
	won, lost               bool
	seat, limit             int
}

var choiceFlags = []string{"ending", "fate", "counted", "won", "lost", "replays"}

func addChoiceFlags(cmd *cobra.Command) *gameChoice {
	c, flags := &gameChoice{limit: defaultReplays}, cmd.Flags()
	flags.StringSliceVar(&c.endings, "ending", nil, "show games that have this `ENDING`, as a run's report names it")
	flags.StringSliceVar(&c.fates, "fate", nil, "show games in which the seat met this `FATE`")
	flags.StringArrayVar(&c.counted, "counted", nil, "show games in which the seat's bot counted this `NAME`")
	flags.BoolVar(&c.won, "won", false, "show games that the seat won")
	flags.BoolVar(&c.lost, "lost", false, "show games that the seat did not win")
	cmdkit.IntVar(flags, &c.seat, "seat", "the seat that --fate, --counted, --won and --lost are about (default 0)")
	cmdkit.IntVar(flags, &c.limit, "replays", "the maximum number of games to show, from --game on")
	return c
}

// test returns the test of a game's outcome.
func (c *gameChoice) test(info *sim.Info) (func(*sim.Outcome) bool, error) {
	switch {
	case c.limit < 1 || c.limit > maxReplays:
		return nil, fmt.Errorf("--replays is %d: it must be from 1 to %s", c.limit, textio.Grouped(maxReplays))
	case c.seat >= info.Seats:
		return nil, fmt.Errorf("--seat is %d, but the game has %s, counted from 0", c.seat, textio.Counted(info.Seats, "seat"))
	case c.won && c.lost:
		return nil, errors.New("no game is both --won and --lost: give one of them")
	case len(c.fates) > 0 && len(info.Fates) == 0:
		return nil, fmt.Errorf("%s names no fates: choose with --ending, from %s", info.Name, strings.Join(info.Endings, ", "))
	}
	endings, endingErr := chosenAmong("ending", c.endings, info.Endings)
	fates, fateErr := chosenAmong("fate", c.fates, info.Fates)
	return func(out *sim.Outcome) bool {
		seat := &out.Seats[c.seat]
		return (endings == nil || endings[out.Ending]) && (fates == nil || fates[seat.Fate]) &&
			(seat.Won || !c.won) && (!seat.Won || !c.lost) && (c.counted == nil || hasCounted(seat.Counts, c.counted))
	}, errors.Join(endingErr, fateErr)
}

// chosenAmong marks the names that were typed. It returns nil if none were.
func chosenAmong(what string, typed, names []string) (chosen []bool, err error) {
	if len(typed) > 0 {
		chosen = make([]bool, len(names))
	}
	for _, name := range typed {
		i, err := textio.Choose(what, name, names)
		if err != nil {
			return nil, err
		}
		chosen[i] = true
	}
	return chosen, nil
}

func hasCounted(counts *sim.Counts, names []string) bool {
	for have := range counts.All() {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, have) }) {
			return true
		}
	}
	return false
}
