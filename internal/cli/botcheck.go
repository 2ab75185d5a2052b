package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/sim"
)

// A check plays this many games, or as many as fit in this time, unless the user sets --games.
const (
	checkGames = 200
	checkTime  = 3 * time.Second
)

func botCheckCommand(games registry.Games) *cobra.Command {
	return perGame(games, "check", "Try a bot, or each in a folder, and explain what is wrong with it", func(cmd *cobra.Command, flags *GameFlags) {
		cmd.Use, cmd.Args = cmd.Name()+" [BOT|FOLDER]...", cobra.ArbitraryArgs
		cmd.Example = fmt.Sprintf("  playout bot check %s --bot %s", cmd.Name(), defaultBotFile)
		flags.Games, cmd.Flags().Lookup("games").DefValue = checkGames, fmt.Sprint(checkGames)
		for _, name := range []string{"precision", "workers"} {
			_ = cmd.Flags().MarkHidden(name)
		}
		if name := flags.Game.DivisionFlag; name != "" {
			reword(cmd, name, cmd.Flags().Lookup(name).Usage+" (default each in turn)", "")
		}
		cmd.RunE = func(cmd *cobra.Command, bots []string) error {
			if flags.Bots = append(flags.Bots, bots...); len(flags.Bots) == 0 {
				return cmdkit.Usagef("name the bot to check, as in '%s'", strings.TrimSpace(cmd.Example))
			}
			return botCheck(cmd, flags)
		}
	})
}

// botCheck seats the bots that are named at one table. With a folder among them, it tries each alone.
func botCheck(cmd *cobra.Command, flags *GameFlags) error {
	tables, ofFolder := [][]string{flags.Bots}, slices.ContainsFunc(flags.Bots, flags.holdsEntries)
	if ofFolder {
		bots, err := flags.entries(flags.Bots)
		if err != nil {
			return cmdkit.Usage(err)
		}
		tables = slices.Collect(slices.Chunk(bots, 1))
	}
	var checks []report.Check
	var notOpened error
	err := flags.eachMode(func(mode string) error {
		setup, err := flags.Setup()
		for i := 0; i < len(tables) && err == nil; i++ {
			check := report.Check{Bot: strings.Join(tables[i], ", "), Mode: mode}
			var openErr error
			openErr, err = flags.check(&check, setup, tables[i])
			checks, notOpened = append(checks, check), cmp.Or(notOpened, openErr)
		}
		return err
	})
	if err != nil {
		return err
	}
	has := func(statuses ...report.CheckStatus) bool {
		return slices.ContainsFunc(checks, func(c report.Check) bool { return slices.Contains(statuses, c.Status) })
	}
	switch opened := has(report.Sound, report.Faulty); {
	case opened || ofFolder && has(report.CannotStart, report.Declines):
	case errors.Is(notOpened, sim.ErrDeclined):
		return cmdkit.Usagef("%w\nCheck it under settings that it plays: '%s --help' lists them", notOpened, cmd.CommandPath())
	default:
		return cmdkit.Usage(notOpened)
	}
	if flags.JSON {
		err = cmdkit.PrintJSON(cmd.OutOrStdout(), report.ChecksValue(checks))
	} else {
		err = report.Checks(cmd.OutOrStdout(), checks, ofFolder)
	}
	if err == nil && has(report.Faulty, report.CannotStart) {
		return errors.New("the check found a problem")
	}
	return err
}

// check fills in a check of some bots, with the game's default bots in the other seats. Only err ends the command.
func (f *GameFlags) check(check *report.Check, setup registry.Setup, bots []string) (openErr, err error) {
	ctx, spec := f.cmd.Context(), f.spec(setup, max(len(bots), setup.MinSeats, f.Seats), slices.Clone(bots))
	others := setup.DefaultBots
	if others == nil {
		others = bots
	}
	for seat := len(spec.Bots); seat < spec.Seats; seat++ {
		spec.Bots = append(spec.Bots, others[seat%len(others)])
	}
	arena, openErr := f.Game.Open(ctx, spec)
	if openErr != nil {
		_, parseErr := botref.ParseAll(bots)
		exclusion, isBots := job.Exclude(check.Bot, openErr)
		switch _, named := errors.AsType[registry.BotErrors](openErr); {
		case !isBots:
			return nil, openErr
		case errors.Is(openErr, sim.ErrDeclined):
			check.Status = report.Declines
		case named || parseErr != nil:
			check.Status = report.CannotStart
		default:
			check.Status = report.NotTried
		}
		check.Reason = exclusion.Reason
		return openErr, nil
	}

	limit := checkTime
	if f.cmd.Flags().Changed("games") {
		limit = 24 * time.Hour
	}
	check.Replay, check.Status = f.ReplayCommand(spec.Bots), report.Faulty
	if check.Trial, err = extern.Try(ctx, arena, spec.Seed, f.Games, limit); err != nil {
		err = report.ExplainFaulty(err, func(_ []int, game uint64) string { return fmt.Sprint(check.Replay, " ", game) })
		exclusion, isBots := job.Exclude(check.Bot, err)
		if check.Trial, check.Reason = nil, exclusion.Reason; isBots {
			err = nil
		}
	} else if check.Trial.Sound() {
		check.Status = report.Sound
	}
	return nil, err
}
