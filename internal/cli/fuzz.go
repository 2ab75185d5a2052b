package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/playout/playout/fuzz"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/internal/outside"
	"github.com/playout/playout/sim"
)

type fuzzFlags struct {
	options     fuzz.Options
	replay, dir string
	against     string
	limits      *engine.Limits
	asJSON      bool
}

func fuzzCommand(suites []fuzz.Suite) *cobra.Command {
	f := fuzzFlags{options: fuzz.Options{Seed: cmdkit.DefaultSeed}}
	cmd := &cobra.Command{
		Use:   "fuzz [GAME]...",
		Short: "Test the engines and solvers with random cases",
		Long: "Test the engines and solvers with random settings and actions, against plain references and invariants.\n\n" +
			"GAME is a game, or one of its suites such as GAME/engine. The default is all of them.\n" +
			"It may also be an engine of your own: a .py file or exec:COMMAND.\n" +
			"A failure is shrunk to a short case and saved, and the exit status is 1.",
		Example: "  playout fuzz\n  playout fuzz GAME --games 100k --seed 7\n  playout fuzz mygame.py\n  playout fuzz exec:./fast --against mygame.py",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, names []string) error {
			if f.replay != "" {
				return replayFuzzCase(cmd, f, suites, names)
			}
			return runFuzz(cmd, f, suites, names)
		},
	}
	for _, suite := range suites {
		cmd.ValidArgs = append(cmd.ValidArgs, suite.Name)
	}
	flags := cmd.Flags()
	cmdkit.IntVar(flags, &f.options.Trials, "games", "cases for each suite (default a second or two of them, or 500 for an engine in another process)")
	cmdkit.IntVar(flags, &f.options.Seed, "seed", "the seed; the same seed gives the same cases")
	cmdkit.IntVar(flags, &f.options.Workers, "workers", "cases tried at once (default one for each core)")
	flags.StringVar(&f.against, "against", "", "step this `GAME` too, a .py file or exec:COMMAND, and stop where the two first differ")
	f.limits = outside.AddLimitFlags(flags)
	AddPythonFlag(flags)
	flags.StringVar(&f.replay, "replay", "", "try only the case saved in this `FILE`")
	flags.StringVar(&f.dir, "dir", ".", "the `FOLDER` in which to save a failing case")
	flags.BoolVar(&f.asJSON, "json", false, "print one line of JSON for each suite")
	return cmd
}

// A fuzzRun carries out one suite. A failing case is in its verdict, and is no error.
type fuzzRun func(ctx context.Context) (fuzzVerdict, error)

func runFuzz(cmd *cobra.Command, f fuzzFlags, suites []fuzz.Suite, names []string) error {
	if cmd.Flags().Changed("games") && (f.options.Trials < 1 || f.options.Trials > sim.MaxGames) {
		return cmdkit.Usagef("--games is %d: it must be from 1 to 1e15", f.options.Trials)
	}
	if err := cmdkit.CheckWorkers(cmd, f.options.Workers); err != nil {
		return err
	}
	runs, err := f.choose(suites, names)
	if err != nil {
		return err
	}
	var problems []error
	for _, run := range runs {
		verdict, err := run(cmd.Context())
		if cmdkit.IsUsage(err) {
			return errors.Join(append(problems, err)...)
		}
		if verdict.Partial = err != nil; verdict.Failure != nil {
			verdict.Saved, err = saveFuzzCase(f.dir, verdict.Failure)
			err = errors.Join(fmt.Errorf("%s failed", verdict.Suite), err)
		}
		if problems = append(problems, err, verdict.print(cmd.OutOrStdout(), f.asJSON)); cmd.Context().Err() != nil {
			return errors.Join(append(problems, cmd.Context().Err())...)
		}
	}
	return errors.Join(problems...)
}

// choose returns the runs that some names ask for.
func (f fuzzFlags) choose(suites []fuzz.Suite, names []string) (runs []fuzzRun, err error) {
	if f.against != "" {
		run, err := f.comparison(suites, names)
		return []fuzzRun{run}, err
	}
	if own := slices.DeleteFunc(slices.Clone(names), engine.IsProgram); len(own) > 0 || len(names) == 0 {
		if suites, err = choosePaths("game or suite", own, suites, func(s fuzz.Suite) string { return s.Name }); err != nil {
			return nil, err
		}
		for _, suite := range suites {
			runs = append(runs, func(ctx context.Context) (fuzzVerdict, error) { return f.runSuite(ctx, suite) })
		}
	}
	for _, name := range names {
		if engine.IsProgram(name) {
			runs = append(runs, f.outsideRun(name, ""))
		}
	}
	return runs, nil
}

func (f fuzzFlags) runSuite(ctx context.Context, suite fuzz.Suite) (fuzzVerdict, error) {
	passed, err := suite.Run(ctx, f.options)
	verdict := fuzzVerdict{Suite: suite.Name, Passed: passed}
	if failure, failed := errors.AsType[*fuzz.Failure](err); failed {
		verdict.Failure, err = failure, nil
	}
	return verdict, err
}
