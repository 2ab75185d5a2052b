package battleshipgame

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/pflag"

	"github.com/playout/playout/games/battleship/internal/fleetfile"
	"github.com/playout/playout/games/battleship/internal/play"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

// runFlags adds the flags of the commands that play bots.
func runFlags(flags *pflag.FlagSet) (read func(io.Writer) (battleship.Settings, error)) {
	readSettings := settingsFlags(flags, "solo")
	file := flags.String("fleets", "", "hide the fleets of this `FILE` of JSON lines in solo games, in turn")
	return func(io.Writer) (battleship.Settings, error) {
		s, err := readSettings()
		switch {
		case err != nil || !flags.Changed("fleets"):
		case s.Duel:
			err = errors.New("--fleets goes with --mode solo: in a duel each bot places its own fleet")
		default:
			s.Fleets, err = fleetfile.ReadFor(*file, s.Rules)
		}
		return s, err
	}
}

// withoutFleets is what bots in other processes may know of the settings.
func withoutFleets(s battleship.Settings) any {
	s.Fleets = nil
	return s
}

// priorFrom learns from a file's fleets. It returns nil if there is no file, or no fleet in it.
func priorFrom(file *fleetfile.File, rules battleship.Rules) (*shipodds.Prior, error) {
	if file == nil || len(file.Fleets) == 0 {
		return nil, nil //nolint:nilnil // the nil prior is that of a stranger
	}
	if err := file.Check(rules); err != nil {
		return nil, err
	}
	return shipodds.NewPrior(rules, file.Fleets)
}

// adviceFlags adds the flags for hints and for the opponent's past fleets. The record is the file to add to, if any.
func adviceFlags(flags *pflag.FlagSet) (read func(battleship.Rules) (hints play.Hints, record string, err error)) {
	bot := flags.String("hints", "wary", "the `BOT` whose shots are advised: wary, master or exact")
	name := flags.String("fleets", "", "with --assist, go by the opponent's past fleets in this `FILE` of JSON lines")
	recording := flags.Bool("record", false, "add the opponent's fleet to the --fleets file when the game is over")
	return func(rules battleship.Rules) (hints play.Hints, record string, err error) {
		i, err := textio.Choose("adviser", *bot, play.Advisers)
		if err != nil {
			return hints, "", fmt.Errorf("--hints: %w", err)
		}
		var file *fleetfile.File
		switch hints.Bot = play.Advisers[i]; {
		case *recording && *name == "":
			err = errors.New("--record needs --fleets FILE")
		case *name == "-":
			err = errors.New("--fleets needs a file, since the answers come from standard input")
		case *recording:
			if file, err = fleetfile.Read(*name); err == nil || errors.Is(err, fs.ErrNotExist) {
				record, err = *name, textio.CheckWritable(*name)
			}
		case flags.Changed("fleets"):
			file, err = fleetfile.ReadSome(*name)
		}
		if err == nil {
			hints.Prior, err = priorFrom(file, rules)
		}
		return hints, record, err
	}
}
