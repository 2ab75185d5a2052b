package battleshipgame

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
)

// rulesFlags adds the flags for the board, the fleet and the variants.
func rulesFlags(flags *pflag.FlagSet) (read func() (battleship.Rules, error)) {
	size := flags.String("size", "10x10", "the board, as `COLUMNSxROWS` or one number, up to 26x26")
	fleet := flags.String("fleet", "5,4,3,3,2", "the `SHIPS`, each a size or NAME:SIZE")
	noTouch := flags.Bool("no-touch", false, "ships may not touch, even at a corner")
	silent := flags.Bool("silent", false, "sinks are not announced")
	return func() (rules battleship.Rules, err error) {
		rules.NoTouch, rules.Silent = *noTouch, *silent
		columns, rows, both := strings.Cut(strings.ToLower(*size), "x")
		if !both {
			rows = columns
		}
		var widthErr, heightErr error
		rules.Width, widthErr = strconv.Atoi(strings.TrimSpace(columns))
		rules.Height, heightErr = strconv.Atoi(strings.TrimSpace(rows))
		if errors.Join(widthErr, heightErr) != nil {
			return rules, fmt.Errorf("--size is %s: write it like 10x10", textio.Quote(*size))
		}
		if rules.Fleet, err = battleship.ParseFleet(*fleet); err != nil {
			return rules, fmt.Errorf("--fleet: %w", err)
		}
		return rules, nil
	}
}

// settingsFlags adds all the game's flags.
func settingsFlags(flags *pflag.FlagSet, defaultMode string) (read func() (battleship.Settings, error)) {
	s := battleship.Settings{ShotsPerTurn: 1}
	mode := flags.String("mode", defaultMode, "the `MODE`: solo or duel")
	readRules := rulesFlags(flags)
	cmdkit.IntVar(flags, &s.ShotsPerTurn, "shots-per-turn", "shots in each turn of a duel")
	flags.BoolVar(&s.NoSpysubs, "no-spysubs", false, "no bonus shots in a duel when a ship sinks")
	return func() (battleship.Settings, error) {
		i, err := textio.Choose("mode", *mode, []string{"solo", "duel"})
		if err != nil {
			return s, fmt.Errorf("--mode: %w", err)
		}
		if s.Duel = i == 1; s.ShotsPerTurn < 1 {
			return s, errors.New("--shots-per-turn must be at least 1")
		}
		if s.Rules, err = readRules(); err != nil {
			return s, err
		}
		return s, s.Validate()
	}
}
