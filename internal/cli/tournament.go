package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
)

func tournamentCommand(games registry.Games, execute Executor) *cobra.Command {
	return perGame(games, "tournament", "Rank any number of bots, on the same deals and in balanced seats",
		func(cmd *cobra.Command, flags *GameFlags) {
			cmd.Use, cmd.Args = cmd.Use+" [BOT|FOLDER]...", cobra.ArbitraryArgs
			cmd.Example = fmt.Sprintf("  playout tournament %s bots/ --bot random --out standings.html", cmd.Name())
			reword(cmd, "bot", "enter a `BOT`, or each bot's file in a folder (default every built-in bot)")
			reword(cmd, "seats", "the number of seats at a table (default one for each bot, as far as the game allows)")
			reword(cmd, "games", "how many games to play, rounded down to whole deals (default 100000, or 200 deals if more)", 0)
			if name := flags.Game.DivisionFlag; name != "" {
				reword(cmd, name, cmd.Flags().Lookup(name).Usage+" (default a tournament for each)", "")
			}
			jobCommand(cmd, flags, execute, func(args []string) ([]*job.Work, error) { return openTournaments(flags, args) })
		})
}

func openTournaments(flags *GameFlags, args []string) (works []*job.Work, err error) {
	bots, err := entrants(flags.Game, slices.Concat(flags.Bots, args))
	if err != nil {
		return nil, err
	}
	name := flags.Game.DivisionFlag
	if name == "" || flags.own.Changed(name) {
		work, err := openTournament(flags, bots, false)
		return []*job.Work{work}, err
	}
	if slices.Contains(flags.replayFlags(), "-") {
		return nil, fmt.Errorf("standard input can serve only one tournament: name a file, or choose one --%s", name)
	}
	notes := flags.cmd.ErrOrStderr()
	for _, division := range flags.Game.Choices[name] {
		if err := flags.own.Set(name, division); err != nil {
			return nil, err
		}
		work, err := openTournament(flags, bots, true)
		flags.notes = io.Discard // what there was to say about the settings has been said
		switch {
		case errors.Is(err, errTooFewBots):
			fmt.Fprintf(notes, "No tournament in %s %s: %s\n", name, division, textio.Printable(err.Error()))
		case err != nil:
			return nil, fmt.Errorf("%s %s: %w", name, division, err)
		default:
			works = append(works, work)
		}
	}
	if works == nil {
		return nil, fmt.Errorf("%w in any %s", errTooFewBots, name)
	}
	return works, nil
}

var errTooFewBots = errors.New("too few bots take part")

// openTournament leaves out the bots that decline. In one of several tournaments, --seats yields to the mode's limits.
func openTournament(flags *GameFlags, bots []string, oneOfSeveral bool) (*job.Work, error) {
	setup, err := flags.Setup()
	if err != nil {
		return nil, err
	}
	specOf := func(bots []string) registry.Spec {
		seats := cmp.Or(flags.Seats, len(bots))
		if flags.Seats == 0 || oneOfSeveral {
			seats = min(max(seats, setup.MinSeats), setup.MaxSeats)
		}
		return flags.spec(setup, seats, bots)
	}
	// A built-in bot that nobody asked for need not suit the settings.
	unasked := len(flags.Bots) == 0 && flags.cmd.Flags().NArg() == 0
	declines := func(err error) bool {
		return errors.Is(err, sim.ErrDeclined) || unasked && err != nil && !errors.Is(err, context.Canceled)
	}
	open := func(spec registry.Spec) (sim.Arena, error) { return flags.Game.Open(flags.cmd.Context(), spec) }
	var declined []string
	arena, openErr := open(specOf(bots))
	if err = openErr; declines(err) {
		bots, declined, err = splitDeclined(specOf(bots), open, declines)
		switch {
		case err != nil:
			return nil, err
		case unasked && len(bots) == 0:
			return nil, openErr
		case len(bots) < min(setup.MinSeats, 2):
			return nil, fmt.Errorf("%w (declined: %s)", errTooFewBots, strings.Join(declined, ", "))
		}
		arena, err = open(specOf(bots))
	}
	if err != nil {
		return nil, err
	}
	j := flags.newJob(job.Tournament, specOf(bots))
	if j.Declined = declined; !flags.cmd.Flags().Changed("games") {
		j.Games = 0
	}
	return j.On(arena)
}

func splitDeclined(spec registry.Spec, open func(registry.Spec) (sim.Arena, error), declines func(error) bool) (playing, declined []string, err error) {
	for _, bot := range spec.Bots {
		alone := spec
		alone.Bots = []string{bot}
		switch _, err := open(alone); {
		case declines(err):
			declined = append(declined, bot)
		case err != nil:
			return nil, nil, err
		default:
			playing = append(playing, bot)
		}
	}
	return playing, declined, nil
}

// entrants replaces each folder by the bots in it. A built-in bot goes before a folder of the same name.
func entrants(game *registry.Game, names []string) (bots []string, err error) {
	var builtins, usual []string
	for _, bot := range game.Bots {
		if builtins = append(builtins, strings.ToLower(bot.Name)); !bot.OnRequest {
			usual = append(usual, bot.Name)
		}
	}
	if len(names) == 0 && usual != nil {
		return usual, nil
	}
	for _, name := range names {
		if info, err := os.Stat(name); err != nil || !info.IsDir() || slices.Contains(builtins, strings.ToLower(name)) {
			bots = append(bots, name)
			continue
		}
		files, err := botsInFolder(name)
		if err != nil {
			return nil, err
		}
		bots = append(bots, files...)
	}
	if len(bots) < 2 || len(bots) > match.MaxBots {
		return nil, fmt.Errorf("a tournament takes 2 to %d bots, not %d", match.MaxBots, len(bots))
	}
	return bots, nil
}

// botsInFolder passes over files that start with a dot or an underscore, which is how to keep a helper module there.
func botsInFolder(folder string) (bots []string, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		extension := strings.ToLower(filepath.Ext(entry.Name()))
		if !entry.IsDir() && slices.Contains(botref.Extensions, extension) && !strings.ContainsAny(entry.Name()[:1], "._") {
			bots = append(bots, filepath.Join(folder, entry.Name()))
		}
	}
	if bots == nil {
		return nil, fmt.Errorf("the folder %s has no file that ends in one of %s", folder, strings.Join(botref.Extensions, " "))
	}
	return bots, nil
}
