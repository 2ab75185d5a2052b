package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/fuzz"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

const maxFuzzCaseBytes = 16 << 20

type fuzzFlags struct {
	options     fuzz.Options
	replay, dir string
	asJSON      bool
}

// A fuzzVerdict is what became of one suite.
type fuzzVerdict struct {
	Suite   string        `json:"suite"`
	Passed  uint64        `json:"passed"`
	Partial bool          `json:"partial,omitempty"`
	Failure *fuzz.Failure `json:"failure,omitempty"`
	Saved   string        `json:"saved,omitempty"`
}

func fuzzCommand(suites []fuzz.Suite) *cobra.Command {
	f := fuzzFlags{options: fuzz.Options{Seed: cmdkit.DefaultSeed}}
	cmd := &cobra.Command{
		Use:   "fuzz [GAME]...",
		Short: "Test the engines and solvers with random cases",
		Long: "Test the engines and solvers with random settings and actions, against plain references and invariants.\n\n" +
			"GAME is a game, or one of its suites such as GAME/engine. The default is all of them.\n" +
			"A failure is shrunk to a short case and saved, and the exit status is 1.",
		Example: "  playout fuzz\n  playout fuzz GAME --games 100k --seed 7",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, names []string) error {
			if f.replay != "" {
				return replayFuzzCase(cmd, f, suites)
			}
			return runFuzz(cmd, f, suites, names)
		},
	}
	for _, suite := range suites {
		cmd.ValidArgs = append(cmd.ValidArgs, suite.Name)
	}
	flags := cmd.Flags()
	cmdkit.IntVar(flags, &f.options.Trials, "games", "cases for each suite (default a second or two of them)")
	cmdkit.IntVar(flags, &f.options.Seed, "seed", "the seed; the same seed gives the same cases")
	cmdkit.IntVar(flags, &f.options.Workers, "workers", "cases tried at once (default one for each core)")
	flags.StringVar(&f.replay, "replay", "", "try only the case saved in this `FILE`")
	flags.StringVar(&f.dir, "dir", ".", "the `FOLDER` in which to save a failing case")
	flags.BoolVar(&f.asJSON, "json", false, "print one line of JSON for each suite")
	return cmd
}

func runFuzz(cmd *cobra.Command, f fuzzFlags, suites []fuzz.Suite, names []string) error {
	suites, err := choosePaths("game or suite", names, suites, func(s fuzz.Suite) string { return s.Name })
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("games") && (f.options.Trials < 1 || f.options.Trials > sim.MaxGames) {
		return cmdkit.Usagef("--games is %d: it must be from 1 to 1e15", f.options.Trials)
	}
	if err := cmdkit.CheckWorkers(cmd, f.options.Workers); err != nil {
		return err
	}
	var problems []error
	for _, suite := range suites {
		passed, err := suite.Run(cmd.Context(), f.options)
		verdict := fuzzVerdict{Suite: suite.Name, Passed: passed, Partial: err != nil}
		if failure, failed := errors.AsType[*fuzz.Failure](err); failed {
			verdict.Failure, verdict.Partial = failure, false
			verdict.Saved, err = saveFuzzCase(f.dir, failure)
			err = errors.Join(fmt.Errorf("%s failed", suite.Name), err)
		}
		if problems = append(problems, err, verdict.print(cmd.OutOrStdout(), f.asJSON)); cmd.Context().Err() != nil {
			return errors.Join(append(problems, cmd.Context().Err())...)
		}
	}
	return errors.Join(problems...)
}

func saveFuzzCase(dir string, failure *fuzz.Failure) (path string, err error) {
	name := fmt.Sprintf("fuzz-%s-%d-%d.json", strings.ReplaceAll(failure.Suite, "/", "-"), failure.Seed, failure.Trial)
	path = filepath.Join(dir, name)
	if err = os.MkdirAll(dir, 0o777); err == nil {
		err = textio.WriteFile(path, func(w io.Writer) error { return cmdkit.PrintJSON(w, failure) })
	}
	if err != nil {
		return "", err
	}
	return path, nil
}

func replayFuzzCase(cmd *cobra.Command, f fuzzFlags, suites []fuzz.Suite) error {
	data, err := textio.ReadFile(f.replay, maxFuzzCaseBytes)
	if err != nil {
		return cmdkit.Usagef("--replay: %w", err)
	}
	saved, err := fuzz.ParseFailure(data)
	if err != nil {
		return cmdkit.Usagef("--replay %s: %w", f.replay, err)
	}
	at := slices.IndexFunc(suites, func(s fuzz.Suite) bool { return s.Name == saved.Suite })
	if at < 0 {
		return cmdkit.Usagef("--replay %s: its suite %s is not one of %s's own", f.replay, textio.Quote(saved.Suite), program.Name)
	}
	verdict := fuzzVerdict{Suite: saved.Suite, Passed: 1, Failure: suites[at].Replay(saved.Case)}
	if verdict.Failure != nil {
		verdict.Passed, err = 0, fmt.Errorf("%s still fails", f.replay)
	}
	return errors.Join(err, verdict.print(cmd.OutOrStdout(), f.asJSON))
}

func (v fuzzVerdict) print(w io.Writer, asJSON bool) error {
	if asJSON {
		return cmdkit.PrintJSON(w, v)
	}
	text := fmt.Sprintf("ok    %-28s %s\n", v.Suite, textio.Counted(v.Passed, "case"))
	if v.Partial {
		text = fmt.Sprintf("PARTIAL %s: %s passed\n", v.Suite, textio.Counted(v.Passed, "case"))
	}
	if v.Failure != nil {
		text = fmt.Sprintf("FAIL  %v\n", v.Failure)
	}
	if v.Saved != "" {
		text += fmt.Sprintf("  Replay it with: %s fuzz --replay %s\n", program.Name, textio.ShellWord(v.Saved))
	}
	_, err := io.WriteString(w, textio.Printable(text))
	return err
}
