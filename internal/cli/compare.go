package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/sim/match"
)

func compareCommand(games registry.Games, execute Executor) *cobra.Command {
	return perGame(games, "compare", "Find out whether bot A is better than bot B, and stop as soon as that is clear",
		func(cmd *cobra.Command, flags *GameFlags) {
			flags.Games = 1_000_000
			cmd.Example = fmt.Sprintf("  playout compare %s --bot new.py --bot old.py", cmd.Name())
			reword(cmd, "games", "the maximum number of games, such as 5000, 1e6 or 10M", flags.Games)
			reword(cmd, "precision", "play on past a verdict, until the difference is known to within plus or minus `P`")
			c := addComparisonFlags(cmd)
			jobCommand(cmd, flags, execute, func([]string) ([]*job.Work, error) { return openComparison(flags, c.against, c.test) })
		})
}

// comparisonFlags are those that compare has beside the flags of run.
type comparisonFlags struct {
	against []string
	test    match.Test
}

func addComparisonFlags(cmd *cobra.Command) *comparisonFlags {
	c := &comparisonFlags{}
	reword(cmd, "bot", "give it twice, for `BOT` A and then B: a built-in name, a .py, .rb, .c, .rs, .go or .wasm file, exec:COMMAND or script:ITEM,ITEM,...")
	reword(cmd, "seats", "the number of seats (default as few as the game and the bots need)")
	cmd.Flags().StringArrayVar(&c.against, "against", nil, "a `BOT` for the other seats; in a game of two seats, an opponent that both A and B play")
	cmd.Flags().Float64Var(&c.test.Margin, "margin", 0,
		"the smallest `DIFFERENCE` that matters (default 10 Elo in a duel; else 1% of the range of scores, or 2% of their standard deviation)")
	cmd.Flags().BoolVar(&c.test.Normalized, "normalized", false, "count a duel's margin in normalized Elo")
	cmd.Flags().Float64Var(&c.test.Alpha, "alpha", 0.05, "the highest `CHANCE` allowed of naming a winner between equal bots")
	cmd.Flags().Float64Var(&c.test.Beta, "beta", 0.05, "the highest `CHANCE` allowed of calling bots equal that differ by the margin")
	return c
}

func openComparison(flags *GameFlags, against []string, test match.Test) ([]*job.Work, error) {
	setup, err := flags.Setup()
	if err != nil {
		return nil, err
	}
	switch {
	case len(flags.Bots) > 2:
		return nil, fmt.Errorf("%s takes two bots, not %d: give further seats to --against, or rank them all with tournament",
			flags.cmd.Parent().Name(), len(flags.Bots))
	case len(flags.Bots) < 2:
		return nil, fmt.Errorf("%s needs two bots: name them with --bot A --bot B", flags.cmd.Parent().Name())
	case against != nil && setup.MaxSeats == 1:
		return nil, errors.New("--against fills further seats, but with these settings the game has one")
	case test.Alpha == 0 || test.Beta == 0 || test.Margin == 0 && flags.cmd.Flags().Changed("margin"):
		return nil, errors.New("--alpha, --beta and --margin must be above 0")
	}
	bots := slices.Concat(flags.Bots, against)
	seats := cmp.Or(flags.Seats, min(max(len(bots), setup.MinSeats), setup.MaxSeats))
	j := flags.newJob(job.Compare, flags.spec(setup, seats, bots))
	j.Test = test
	return flags.open(j)
}
