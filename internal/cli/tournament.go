package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/store"
	"github.com/playout/playout/internal/textio"
)

func tournamentCommand(games registry.Games, execute Executor) *cobra.Command {
	return perGame(games, "tournament", "Rank any number of bots, on the same deals and in balanced seats",
		func(cmd *cobra.Command, flags *GameFlags) {
			cmd.Use, cmd.Args = cmd.Use+" [BOT|FOLDER]...", cobra.ArbitraryArgs
			cmd.Example = fmt.Sprintf("  playout tournament %[1]s bots/ --bot random --out standings.html\n"+
				"  playout tournament %[1]s entries/ --out site/ --title 'King of the hill'", cmd.Name())
			reword(cmd, "bot", "enter a `BOT`, or each bot in a folder (default every built-in bot)")
			reword(cmd, "seats", "the number of seats at a table (default one for each bot, as far as the game allows)")
			reword(cmd, "games", "how many games to play, rounded down to whole deals (default 100000, or 200 deals if more)", 0)
			if flags.Game.RunGames != 0 {
				reword(cmd, "games", "how many games to play, rounded down to whole deals", flags.Game.RunGames)
			}
			if name := flags.Game.DivisionFlag; name != "" {
				reword(cmd, name, cmd.Flags().Lookup(name).Usage+" (default a tournament for each)", "")
			}
			c := &contest{flags: flags}
			cmd.Flags().StringVar(&c.gauntlet, "gauntlet", "", "play only the tables of this `BOT`")
			jobCommand(cmd, flags, execute, c.open)
			AddSiteFlags(cmd)
			run := cmd.RunE
			cmd.RunE = func(cmd *cobra.Command, args []string) error { return errors.Join(run(cmd, args), c.close()) }
		})
}

// A contest is the tournaments of one command: one for each of a game's modes, unless the user chose one.
type contest struct {
	flags      *GameFlags
	gauntlet   string
	bots       []string
	unasked    bool // the bots are the built-in ones, which need not suit the settings
	store      *store.Store
	resumed    []job.Job // those of the checkpoint
	passedOver []string  // for its sake
}

func (c *contest) close() error {
	if c.store == nil {
		return nil
	}
	return c.store.Close()
}

var errTooFewBots = errors.New("too few bots take part")

func (c *contest) open(args []string) (works []*job.Work, err error) {
	if c.bots == nil { // or else this is a later value of a sweep
		if err := c.enter(slices.Concat(c.flags.Bots, args)); err != nil {
			return nil, err
		}
	}
	notes := c.flags.cmd.ErrOrStderr()
	if folder := flagText(c.flags.cmd, "store"); folder != "" && c.store == nil {
		if c.store, err = store.Open(folder, notes); err != nil {
			return nil, err
		}
	}
	err = c.flags.eachMode(func(mode string) error {
		work, err := c.openMode(mode)
		switch {
		case mode != "" && errors.Is(err, errTooFewBots):
			fmt.Fprintf(notes, "No tournament in %s %s: %s\n", c.flags.Game.DivisionFlag, mode, textio.Printable(err.Error()))
		case err != nil:
			return err
		default:
			works = append(works, work)
		}
		return nil
	})
	if err == nil && works == nil {
		err = fmt.Errorf("%w in any %s", errTooFewBots, c.flags.Game.DivisionFlag)
	}
	return works, err
}

// eachMode sets the flags to each of the game's modes in turn. If it has none, or the user chose one or sweeps, the only mode is "".
func (f *GameFlags) eachMode(do func(mode string) error) error {
	name := f.Game.DivisionFlag
	if name == "" || f.own.Changed(name) || f.sweep.values != nil {
		return do("")
	}
	if slices.Contains(f.replayFlags(), "-") {
		return fmt.Errorf("standard input can serve only one %[1]s: name a file, or choose one --%[1]s", name)
	}
	for _, mode := range f.Game.Choices[name] {
		if err := f.own.Set(name, mode); err != nil {
			return err
		}
		if err := do(mode); err != nil {
			return fmt.Errorf("%s %s: %w", name, mode, err)
		}
		f.notes = io.Discard // what there was to say about the settings has been said
	}
	return nil
}
