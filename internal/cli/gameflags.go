package cli

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// GameFlags are the flags of run, which every command that plays games takes.
type GameFlags struct {
	Game      *registry.Game
	Bots      []string
	Seats     int // 0 unless the user set it
	Seed      uint64
	Games     uint64
	Precision float64
	Workers   int
	JSON      bool
	Out       []string // the files for the report
	// MoveTimeout belongs in each registry.Spec made from the flags. It is 0 unless the user set it.
	MoveTimeout time.Duration
	Fuel        uint64          // likewise
	Openings    int             // likewise
	Limits      registry.Limits // likewise

	cmd       *cobra.Command
	own       *pflag.FlagSet // the game's own flags
	notes     io.Writer      // nil for standard error
	readSetup registry.ReadSetup
	sweep     sweep
}

func addGameFlags(cmd *cobra.Command, game *registry.Game) *GameFlags {
	f := &GameFlags{Game: game, Seed: cmdkit.DefaultSeed, Games: 100_000, cmd: cmd, own: pflag.NewFlagSet("", 0)}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.Bots, "bot", nil,
		"the `BOT` in the next seat: a built-in name, a .py, .rb, .c, .rs, .go or .wasm file, exec:COMMAND or script:ITEM,ITEM,...")
	cmdkit.IntVar(flags, &f.Seats, "seats", "the number of seats, filled by repeating the bots (default one for each bot)")
	cmdkit.IntVar(flags, &f.Games, "games", "how many games to play, such as 5000, 1e6 or 10M")
	flags.Float64Var(&f.Precision, "precision", 0,
		"play until every 95% interval is within plus or minus `P`; --games, if set, is then the maximum")
	cmdkit.IntVar(flags, &f.Seed, "seed", "the seed; the same seed gives the same games")
	cmdkit.IntVar(flags, &f.Openings, "openings", "play this many steps at random at the start of each game, the same ones in every seating")
	cmdkit.IntVar(flags, &f.Workers, "workers", "games played at once (default one for each core)")
	flags.Func("move-timeout", "the `TIME` that a bot in another process has for one turn, such as 200ms (default "+
		registry.DefaultMoveTimeout.String()+")", func(text string) (err error) {
		f.MoveTimeout, err = cmdkit.ParseTimeout(text)
		return err
	})
	addLimitFlags(flags, &f.Limits)
	AddPythonFlag(flags)
	cmdkit.IntVar(flags, &f.Fuel, "fuel", "the instructions that a WebAssembly bot may run in one turn (default 1e9)")
	flags.BoolVar(&f.JSON, "json", false, "print JSON")
	f.own.SortFlags = false
	f.readSetup = game.Flags(f.own)
	flags.AddFlagSet(f.own)

	var names []string
	for _, bot := range game.Bots {
		names = append(names, cobra.CompletionWithDesc(bot.Name, bot.Summary))
	}
	_ = cmd.RegisterFlagCompletionFunc("bot", cobra.FixedCompletions(names, cobra.ShellCompDirectiveDefault))
	for flag, values := range game.Choices {
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveDefault))
	}
	return f
}

// Setup checks the flags and reads the game's settings. It may read standard input.
func (f *GameFlags) Setup() (registry.Setup, error) {
	var none registry.Setup
	switch {
	case f.Games < 1 || f.Games > sim.MaxGames:
		return none, cmdkit.Usagef("--games is %d: it must be from 1 to 1e15", f.Games)
	case f.cmd.Flags().Changed("precision") && !(f.Precision > 0 && f.Precision < 1e15):
		return none, cmdkit.Usagef("--precision is %v: it must be a number above 0, such as 0.001", f.Precision)
	case f.cmd.Flags().Changed("fuel") && f.Fuel < 1:
		return none, cmdkit.Usagef("--fuel is 0: it must be at least 1, such as 10M")
	case f.Openings < 0:
		return none, cmdkit.Usagef("--openings is %d: it must be 0 or more", f.Openings)
	case f.cmd.Flags().Changed("seats") && (f.Seats < 1 || f.Seats > sim.MaxSeats):
		return none, cmdkit.Usagef("--seats is %d: it must be from 1 to %d", f.Seats, sim.MaxSeats)
	}
	if err := cmdkit.CheckWorkers(f.cmd, f.Workers); err != nil {
		return none, err
	}
	setup, err := f.readSetup(f.cmd.Context(), cmp.Or(f.notes, f.cmd.ErrOrStderr()))
	if seed, ok := cmdkit.SuggestedSeed(f.own); ok && !f.cmd.Flags().Changed("seed") {
		f.Seed = seed
	}
	return setup, cmdkit.Usage(err)
}

// Seated returns the spec in which each bot takes one seat, in order.
func (f *GameFlags) Seated() (registry.Spec, error) {
	setup, err := f.Setup()
	if err != nil {
		return registry.Spec{}, err
	}
	bots := f.Bots
	if len(bots) == 0 {
		if bots = setup.DefaultBots; len(bots) == 0 {
			return registry.Spec{}, cmdkit.Usagef("%s has no bots of its own: name one for each seat with --bot", f.Game.Name)
		}
	} else if f.Seats > 0 && f.Seats < len(bots) {
		return registry.Spec{}, cmdkit.Usagef("--seats is %d, but %d bots are named", f.Seats, len(bots))
	}
	seated := make([]string, cmp.Or(f.Seats, len(bots)))
	for seat := range seated {
		seated[seat] = bots[seat%len(bots)]
	}
	return f.spec(setup, len(seated), seated), nil
}

func (f *GameFlags) spec(setup registry.Setup, seats int, bots []string) registry.Spec {
	return registry.Spec{
		Game: f.Game.Name, Settings: setup.Settings, Seats: seats, Bots: bots, Seed: f.Seed, MoveTimeout: f.MoveTimeout, Fuel: f.Fuel,
		Openings: f.Openings, Limits: f.Limits,
	}
}

// newJob returns the job that the flags ask for, of a given kind and spec.
func (f *GameFlags) newJob(kind job.Kind, spec registry.Spec) job.Job {
	j := job.Job{Kind: kind, Spec: spec, Games: f.Games, Precision: f.Precision, GameFlags: f.replayFlags(), Sweep: f.sweep.current}
	if j.Precision > 0 && !f.cmd.Flags().Changed("games") {
		j.Games = 0
	}
	return j
}

func (f *GameFlags) open(j job.Job) ([]*job.Work, error) {
	work, err := j.Open(f.cmd.Context(), registry.Games{f.Game})
	return []*job.Work{work}, err
}

// ReplayCommand returns the command that replays a game with these bots seated in order, up to the game's number.
func (f *GameFlags) ReplayCommand(bots []string) string {
	return f.newJob(job.Run, f.spec(registry.Setup{}, len(bots), bots)).ReplayCommand(sim.InOrder(len(bots)))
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
	// A replay command leaves the default seed out, and the file's would then take its place.
	if seed, ok := cmdkit.SuggestedSeed(f.own); ok && seed != f.Seed && f.Seed == cmdkit.DefaultSeed {
		words = append(words, "--seed", fmt.Sprint(f.Seed))
	}
	if f.MoveTimeout != 0 {
		words = append(words, "--move-timeout", f.MoveTimeout.String())
	}
	if f.Openings != 0 {
		words = append(words, "--openings", fmt.Sprint(f.Openings))
	}
	if f.Fuel != 0 {
		words = append(words, "--fuel", fmt.Sprint(f.Fuel))
	}
	return append(words, limitFlags(f.Limits)...)
}
