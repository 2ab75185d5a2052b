package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/catalog"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

func init() {
	register(func() *cobra.Command {
		return Group("bot", "Start a bot of your own, and check it", "command", botNewCommand(), botCheckCommand())
	})
}

const defaultBotFile = "mybot.py"

func botNewCommand() *cobra.Command {
	group := Group("new GAME [FILE]", "Write a working bot to start from", "game")
	for _, game := range catalog.Games() {
		about := game.About()
		group.AddCommand(&cobra.Command{
			Use:   about.Name + " [FILE]",
			Short: about.Summary,
			Long: "Write a working bot to start from.\n\nFILE is " + defaultBotFile +
				" by default, or - for standard output. A file that exists is left alone.",
			Args: cobra.MaximumNArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				return botNew(cmd, about.Name, append(args, defaultBotFile)[0])
			},
		})
	}
	return group
}

func botNew(cmd *cobra.Command, game, file string) error {
	named := file
	if file == "-" {
		named = defaultBotFile
	} else if _, err := os.Lstat(file); err == nil {
		return Usagef("%s exists already: name another file, as in 'playout bot new %s other.py'", file, game)
	}
	source, err := extern.Starter(game, named)
	if err != nil {
		return Usage(err)
	}
	if err := textio.WriteBytes(file, source); err != nil || file == "-" {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), textio.Printable(fmt.Sprintf("Wrote %s. Next:\n"+
		"  playout bot check %[2]s --bot %[3]s\n  playout run %[2]s --bot %[3]s --games 1000\n", file, game, textio.ShellWord(file))))
	return err
}

// A check plays this many games, or as many as fit in this time, unless the user sets --games.
const (
	checkGames = 200
	checkTime  = 3 * time.Second
)

func botCheckCommand() *cobra.Command {
	return PerGame("check", "Try a bot, and explain what is wrong with it", func(cmd *cobra.Command, flags *GameFlags) {
		cmd.Use, cmd.Args = cmd.Name()+" [BOT]...", cobra.ArbitraryArgs
		cmd.Example = fmt.Sprintf("  playout bot check %s --bot %s", cmd.Name(), defaultBotFile)
		flags.Games, cmd.Flags().Lookup("games").DefValue = checkGames, fmt.Sprint(checkGames)
		for _, name := range []string{"precision", "workers"} {
			_ = cmd.Flags().MarkHidden(name)
		}
		cmd.RunE = func(cmd *cobra.Command, bots []string) error {
			if flags.Bots = append(flags.Bots, bots...); len(flags.Bots) == 0 {
				return Usagef("name the bot to check, as in '%s'", strings.TrimSpace(cmd.Example))
			}
			return botCheck(cmd, flags)
		}
	})
}

func botCheck(cmd *cobra.Command, flags *GameFlags) error {
	setup, err := flags.Setup()
	if err != nil {
		return err
	}
	spec := catalog.Spec{Game: flags.Game.About().Name, Settings: setup.Settings, Bots: flags.Bots, Seed: flags.Seed}
	spec.Seats, spec.MoveTimeout = max(len(spec.Bots), setup.LeastSeats, flags.Seats), flags.MoveTimeout
	for seat := len(spec.Bots); seat < spec.Seats; seat++ {
		spec.Bots = append(spec.Bots, setup.DefaultBots[seat%len(setup.DefaultBots)])
	}
	arena, err := spec.Open()
	if errors.Is(err, sim.ErrDeclined) {
		return Usagef("%w\nCheck it under settings that it plays: '%s --help' lists them", err, cmd.CommandPath())
	} else if err != nil {
		return Usage(err)
	}

	patience, replay := checkTime, flags.ReplayCommand(spec.Bots)
	if cmd.Flags().Changed("games") {
		patience = 24 * time.Hour
	}
	trial, err := extern.Try(cmd.Context(), arena, spec.Seed, flags.Games, patience)
	if err != nil {
		return report.ExplainFaulty(err, func(_ []int, game uint64) string { return fmt.Sprint(replay, " ", game) })
	}
	if flags.JSON {
		err = PrintJSON(cmd.OutOrStdout(), trial)
	} else {
		err = report.Trial(cmd.OutOrStdout(), trial, replay)
	}
	if err == nil && !trial.Sound() {
		return errors.New("the check found a problem")
	}
	return err
}

// parseTimeout reads a time such as 200ms or 2s. A bare number counts seconds.
func parseTimeout(text string) (time.Duration, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	limit, err := time.ParseDuration(text)
	if err != nil {
		limit, err = time.ParseDuration(text + "s")
	}
	if err != nil || limit < time.Millisecond {
		return 0, errors.New("it must be a time of at least 1ms, such as 200ms or 2s")
	}
	return limit, nil
}
