package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/checkpoint"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/internal/tune"
)

// An OpenRounds returns what plays the rounds of a search.
type OpenRounds func(cmd *cobra.Command, flags *GameFlags, work *job.Work) (tune.Executor, error)

func localTuneCommand(games registry.Games) *cobra.Command {
	return TuneCommand(games, func(_ *cobra.Command, flags *GameFlags, work *job.Work) (tune.Executor, error) {
		return tune.Local(work.Arena.(registry.Tunable), flags.Seed, flags.Workers), nil
	})
}

type tuneFlags struct {
	*GameFlags
	params, against    []string
	method, checkpoint string
}

// TuneCommand returns tune, whose rounds are played by what open returns.
func TuneCommand(games registry.Games, open OpenRounds) *cobra.Command {
	return perGame(games, "tune", "Search for a bot's best parameters, and check the gain on fresh deals",
		func(cmd *cobra.Command, flags *GameFlags) {
			t := &tuneFlags{GameFlags: flags}
			cmd.Example = fmt.Sprintf("  playout tune %[1]s --bot mybot.py --param risk=0:1 --param depth=1:8\n"+
				"  playout tune %[1]s --bot mybot.py --param rate=0.001:1:log --param style=bold,shy --out tune.html", cmd.Name())
			reword(cmd, "bot", "the `BOT` to tune, with its starting values; any further bots are for the other seats")
			reword(cmd, "seats", "the number of seats (default as few as the game and the bots need)")
			reword(cmd, "games", "the maximum number of games for the search and its check together, such as 40000 or 1M")
			cmd.Flags().Lookup("precision").Hidden = true
			cmd.Flags().StringArrayVar(&t.params, "param", nil,
				"search this `RANGE`: NAME=LOW:HIGH, NAME=LOW:HIGH:log, NAME=A,B,C or NAME (default all ranges that the bot declares)")
			cmd.Flags().StringArrayVar(&t.against, "against", nil, "a `BOT` for the other seats (default the bot with its starting values)")
			cmd.Flags().StringVar(&t.method, "method", tune.Methods[0], "the `METHOD`: "+strings.Join(tune.Methods, ", "))
			_ = cmd.RegisterFlagCompletionFunc("method", cobra.FixedCompletions(tune.Methods, cobra.ShellCompDirectiveNoFileComp))
			cmd.Flags().StringVar(&t.checkpoint, "checkpoint", "", "save progress in this `FILE`, and resume from it")
			AddOutFlag(cmd, &flags.Out)
			cmd.RunE = func(*cobra.Command, []string) error { return t.run(open) }
		})
}

func (t *tuneFlags) run(open OpenRounds) error {
	if err := errors.Join(CheckOut(t.Out, false), checkDistinct(append([]string{t.checkpoint}, t.Out...))); err != nil {
		return err
	}
	work, options, err := t.open()
	var saved *checkpoint.Search
	if err == nil {
		saved, err = checkpoint.OpenSearch(t.checkpoint, work.Job, options)
	}
	if isFull(err) {
		return err
	} else if err != nil {
		return cmdkit.Usage(err)
	}
	executor, err := open(t.cmd, t.GameFlags, work)
	if err != nil {
		return err
	}
	start, each := time.Now(), work.GamesEach()
	stop := cmdkit.ShowProgress(t.cmd.ErrOrStderr(), "games", t.Games-min(saved.Done()*each, t.Games), func() uint64 { return executor.Done() * each })
	result, err := tune.Run(t.cmd.Context(), work.Arena.Info(), options, saved.Player(executor))
	stop()
	closeErr := errors.Join(executor.Close(), saved.Save())
	if err != nil {
		if t.cmd.Context().Err() != nil && t.checkpoint != "" && closeErr == nil {
			t.note("%s has the %s so far, and the same command resumes from it.", t.checkpoint, textio.Counted(saved.Done()*each, "game"))
		}
		return errors.Join(work.Explain(err), closeErr)
	}
	result.Seconds = time.Since(start).Seconds()
	if err := result.Describe(work.Job.Spec.Bots); err != nil {
		return err
	}
	return errors.Join(closeErr, t.present(report.Search{Job: work.Job, Result: result}))
}

func (t *tuneFlags) open() (work *job.Work, options tune.Options, err error) {
	spec, err := t.seated()
	if err != nil {
		return nil, options, err
	}
	method, err := textio.Choose("method", t.method, tune.Methods)
	if err != nil {
		return nil, options, err
	}
	if err := t.checkNotInput(spec.Bots, t.Out...); err != nil {
		return nil, options, err
	}
	if work, err = t.newJob(job.Tune, spec).Open(t.cmd.Context(), registry.Games{t.Game}); err != nil {
		return nil, options, err
	}
	options = tune.Options{Method: tune.Methods[method], Games: t.Games, Seed: t.Seed}
	if options.Params, err = tune.ParseParams(t.params, work.Arena.Roster()[0].Params()); err != nil {
		return nil, options, fmt.Errorf("cannot tune %s: %w", spec.Bots[0], err)
	}
	if err := options.Validate(work.Arena.Info()); err != nil {
		return nil, options, err
	}
	return work, options, checkEnds(work.Arena.(registry.Tunable), options.Params)
}

func (t *tuneFlags) seated() (registry.Spec, error) {
	setup, err := t.Setup()
	if err != nil {
		return registry.Spec{}, err
	}
	bots := slices.Concat(t.Bots, t.against)
	seats := cmp.Or(t.Seats, min(max(len(bots), setup.MinSeats), setup.MaxSeats))
	switch {
	case len(t.Bots) == 0:
		return registry.Spec{}, errors.New("name the bot to tune with --bot BOT")
	case t.cmd.Flags().Changed("precision"):
		return registry.Spec{}, errors.New("a search has no --precision: say how long it may take with --games")
	case len(bots) > seats:
		return registry.Spec{}, fmt.Errorf("%d bots are named, but the game has %s: name the bot to tune, and at most one for each other seat",
			len(bots), textio.Counted(seats, "seat"))
	}
	for others := bots[min(1, len(bots)-1):]; len(bots) < seats; {
		bots = append(bots, others[(len(bots)-1)%len(others)])
	}
	return t.spec(setup, seats, bots), nil
}

// checkEnds finds, before any game, the values that a compiled-in bot refuses.
func checkEnds(arena registry.Tunable, params []tune.Param) (err error) {
	player, err := arena.NewTunablePlayer()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, player.Close()) }()
	for _, p := range params {
		for _, value := range append([]string{p.At(0), p.At(1)}, p.Choices...) {
			if err := player.Assign([]botref.Assignment{{Name: p.Name, Value: value}}); err != nil {
				return fmt.Errorf("--param %s=%s: %w", p.Name, p.Range(), err)
			}
		}
	}
	return nil
}

func (t *tuneFlags) present(search report.Search) (err error) {
	if format := ".txt"; !slices.Contains(t.Out, "-") {
		if t.JSON {
			format = ".json"
		}
		err = search.Write(t.cmd.OutOrStdout(), format)
	}
	for _, name := range t.Out {
		err = errors.Join(err, textio.WriteFile(name, func(w io.Writer) error { return search.Write(w, name) }))
	}
	return err
}
