package cli

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/catalog"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

const (
	defaultSeed = job.DefaultSeed
	maxWorkers  = 1024
)

// PerGame returns a command with a subcommand for each game of the catalog, so that each has its own flags and help.
// build adds the command's own flags and its RunE.
func PerGame(name, short string, build func(cmd *cobra.Command, flags *GameFlags)) *cobra.Command {
	group := Group(name+" GAME", short, "game")
	for _, game := range catalog.Games() {
		about := game.About()
		long := fmt.Sprintf("%s.\n\n%s.\n\nBuilt-in bots:", short, about.Summary)
		for _, bot := range about.Bots {
			long += fmt.Sprintf("\n  %-14s %s", bot.Name, bot.Summary)
		}
		cmd := &cobra.Command{Use: about.Name, Short: about.Summary, Long: long, Args: cobra.NoArgs}
		cmd.Flags().SortFlags = false
		build(cmd, addGameFlags(cmd, game))
		group.AddCommand(cmd)
	}
	return group
}

// GameFlags are the flags of run, which every command that plays games takes.
type GameFlags struct {
	Game      catalog.Game
	Bots      []string
	Seats     int // 0 unless the user set it
	Seed      uint64
	Games     uint64
	Precision float64
	Workers   int
	JSON      bool
	Out       []string // the files for the report
	// MoveTimeout belongs in each catalog.Spec made from the flags. It is 0 unless the user set it.
	MoveTimeout time.Duration

	cmd       *cobra.Command
	own       *pflag.FlagSet // the game's own flags
	notes     io.Writer      // nil for standard error
	readSetup func(notes io.Writer) (catalog.Setup, error)
}

func addGameFlags(cmd *cobra.Command, game catalog.Game) *GameFlags {
	f := &GameFlags{Game: game, Seed: defaultSeed, Games: 100_000, cmd: cmd, own: pflag.NewFlagSet("", 0)}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.Bots, "bot", nil,
		"the `BOT` in the next seat: a built-in name, a .py or .rb file, exec:COMMAND or script:ITEM,ITEM,...")
	catalog.IntVar(flags, &f.Seats, "seats", "the number of seats, filled by repeating the bots (default one for each bot)")
	catalog.IntVar(flags, &f.Games, "games", "how many games to play, such as 5000, 1e6 or 10M")
	flags.Float64Var(&f.Precision, "precision", 0,
		"play until every 95% interval is within plus or minus `P`; --games, if set, is then the most to play")
	catalog.IntVar(flags, &f.Seed, "seed", "the seed; the same seed gives the same games")
	catalog.IntVar(flags, &f.Workers, "workers", "games played at once (default one for each core)")
	flags.Func("move-timeout", "the `TIME` that a bot in another process has for one turn, such as 200ms (default "+
		catalog.DefaultMoveTimeout.String()+")", func(text string) (err error) {
		f.MoveTimeout, err = parseTimeout(text)
		return err
	})
	flags.BoolVar(&f.JSON, "json", false, "print JSON")
	f.own.SortFlags = false
	f.readSetup = game.Flags(f.own)
	flags.AddFlagSet(f.own)

	var names []string
	for _, bot := range game.About().Bots {
		names = append(names, cobra.CompletionWithDesc(bot.Name, bot.Summary))
	}
	_ = cmd.RegisterFlagCompletionFunc("bot", cobra.FixedCompletions(names, cobra.ShellCompDirectiveDefault))
	for flag, values := range game.About().Choices {
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveDefault))
	}
	return f
}

// Setup checks the flags and reads the game's settings. It may read standard input.
func (f *GameFlags) Setup() (catalog.Setup, error) {
	var none catalog.Setup
	switch {
	case f.Games < 1 || f.Games > sim.MaxGames:
		return none, Usagef("--games is %d: it must be from 1 to 1e15", f.Games)
	case f.cmd.Flags().Changed("precision") && !(f.Precision > 0 && f.Precision < 1e15):
		return none, Usagef("--precision is %v: it must be a number above 0, such as 0.001", f.Precision)
	case f.cmd.Flags().Changed("seats") && (f.Seats < 1 || f.Seats > sim.MaxSeats):
		return none, Usagef("--seats is %d: it must be from 1 to %d", f.Seats, sim.MaxSeats)
	}
	if err := CheckWorkers(f.cmd, f.Workers); err != nil {
		return none, err
	}
	setup, err := f.readSetup(cmp.Or(f.notes, f.cmd.ErrOrStderr()))
	return setup, Usage(err)
}

// CheckWorkers checks a command's --workers flag, whose default of 0 stands for one worker on each core.
func CheckWorkers(cmd *cobra.Command, workers int) error {
	if cmd.Flags().Changed("workers") && (workers < 1 || workers > maxWorkers) {
		return Usagef("--workers is %d: it must be from 1 to %d", workers, maxWorkers)
	}
	return nil
}

// Seated returns the spec in which each bot takes one seat, in order.
func (f *GameFlags) Seated() (catalog.Spec, error) {
	setup, err := f.Setup()
	if err != nil {
		return catalog.Spec{}, err
	}
	bots := f.Bots
	if len(bots) == 0 {
		bots = setup.DefaultBots
	} else if f.Seats > 0 && f.Seats < len(bots) {
		return catalog.Spec{}, Usagef("--seats is %d, but %d bots are named", f.Seats, len(bots))
	}
	seated := make([]string, cmp.Or(f.Seats, len(bots)))
	for seat := range seated {
		seated[seat] = bots[seat%len(bots)]
	}
	return f.spec(setup, len(seated), seated), nil
}

func (f *GameFlags) spec(setup catalog.Setup, seats int, bots []string) catalog.Spec {
	return catalog.Spec{
		Game: f.Game.About().Name, Settings: setup.Settings, Seats: seats, Bots: bots, Seed: f.Seed, MoveTimeout: f.MoveTimeout,
	}
}

// newJob returns the job that the flags ask for, of a given kind and spec.
func (f *GameFlags) newJob(kind job.Kind, spec catalog.Spec) job.Job {
	j := job.Job{Kind: kind, Spec: spec, Games: f.Games, Precision: f.Precision, GameFlags: f.replayFlags()}
	if j.Precision > 0 && !f.cmd.Flags().Changed("games") {
		j.Games = 0
	}
	return j
}

// ReplayCommand returns the command that replays a game with these bots seated in order, up to the game's number.
func (f *GameFlags) ReplayCommand(bots []string) string {
	return f.newJob(job.Run, f.spec(catalog.Setup{}, len(bots), bots)).ReplayCommand(sim.InOrder(len(bots)))
}

// replayFlags returns the flags, other than the bots and the seed, on which a game depends.
func (f *GameFlags) replayFlags() (words []string) {
	f.own.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			switch flag.NoOptDefVal {
			case "":
				words = append(words, "--"+flag.Name, textio.ShellWord(value))
			case value:
				words = append(words, "--"+flag.Name)
			default:
				words = append(words, "--"+flag.Name+"="+textio.ShellWord(value))
			}
		}
	})
	if f.MoveTimeout != 0 {
		words = append(words, "--move-timeout", f.MoveTimeout.String())
	}
	return words
}
