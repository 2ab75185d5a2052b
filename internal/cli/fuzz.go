package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/fuzz"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/enginefuzz"
	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/internal/outside"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

const maxFuzzCaseBytes = 16 << 20

type fuzzFlags struct {
	options     fuzz.Options
	replay, dir string
	against     string
	limits      *engine.Limits
	asJSON      bool
}

// A fuzzVerdict is what became of one suite.
type fuzzVerdict struct {
	Suite   string `json:"suite"`
	Passed  uint64 `json:"passed"`
	Partial bool   `json:"partial,omitempty"`
	Failure error  `json:"failure,omitempty"` // a *fuzz.Failure or an *enginefuzz.Failure
	Saved   string `json:"saved,omitempty"`

	// These are for engines in other processes.
	Against   string                     `json:"against,omitempty"`
	Declined  uint64                     `json:"declined,omitempty"` // cases whose settings the other engine declined, which are not among those passed
	Reason    string                     `json:"declined_because,omitempty"`
	Unchecked []string                   `json:"unchecked,omitempty"`
	Lines     map[string]engine.Coverage `json:"lines,omitempty"`

	replayWords []string // what the command that replays the failure needs besides its file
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

var wordOfName = regexp.MustCompile(`[\pL\pN_]{1,30}`)

func saveFuzzCase(dir string, failure error) (path string, err error) {
	var subject string
	var seed, trial uint64
	if f, ok := errors.AsType[*fuzz.Failure](failure); ok {
		subject, seed, trial = strings.ReplaceAll(f.Suite, "/", "-"), f.Seed, f.Trial
	} else if f, ok := errors.AsType[*enginefuzz.Failure](failure); ok {
		subject, seed, trial = strings.Join(wordOfName.FindAllString(filepath.Base(f.Engine), 4), "-"), f.Seed, f.Trial
	}
	path = filepath.Join(dir, fmt.Sprintf("fuzz-%s-%d-%d.json", subject, seed, trial))
	if err = os.MkdirAll(dir, 0o777); err == nil {
		err = textio.WriteFile(path, func(w io.Writer) error { return cmdkit.PrintJSON(w, failure) })
	}
	if err != nil {
		return "", err
	}
	return path, nil
}

func replayFuzzCase(cmd *cobra.Command, f fuzzFlags, suites []fuzz.Suite, names []string) error {
	data, err := textio.ReadFile(f.replay, maxFuzzCaseBytes)
	if err != nil {
		return cmdkit.Usagef("--replay: %w", err)
	}
	var keys struct{ Engine string }
	var verdict fuzzVerdict
	if _ = json.Unmarshal(data, &keys); keys.Engine != "" {
		verdict, err = f.replayOutside(cmd.Context(), data, names)
	} else {
		verdict, err = f.replaySuite(cmd.Context(), data, suites)
	}
	if err = cmp.Or(cmd.Context().Err(), err); err != nil {
		return fmt.Errorf("--replay %s: %w", f.replay, err)
	}
	if verdict.Passed = 1; verdict.Failure != nil {
		verdict.Passed, err = 0, fmt.Errorf("%s still fails", f.replay)
	}
	return errors.Join(err, verdict.print(cmd.OutOrStdout(), f.asJSON))
}

func (f fuzzFlags) replaySuite(ctx context.Context, data []byte, suites []fuzz.Suite) (verdict fuzzVerdict, err error) {
	saved, err := fuzz.ParseFailure(data)
	if err != nil {
		return verdict, cmdkit.Usage(err)
	}
	at := slices.IndexFunc(suites, func(s fuzz.Suite) bool { return s.Name == saved.Suite })
	if at < 0 {
		return verdict, cmdkit.Usagef("its suite %s is not one of %s's own", textio.Quote(saved.Suite), program.Name)
	}
	suite := suites[at]
	if verdict.Against, err = savedEngine(f.against, saved.Against, "--against "); err != nil {
		return verdict, err
	} else if verdict.Against != "" {
		comparison, err := suite.Against(ctx, verdict.Against, f.limits.Timeout)
		if err != nil {
			return verdict, cmdkit.Usage(err)
		}
		defer comparison.Close()
		suite = comparison.Suite
	}
	verdict.Suite = saved.Suite
	if failure := suite.Replay(saved.Case); failure != nil {
		verdict.Failure = failure
	}
	return verdict, nil
}

func (v fuzzVerdict) print(w io.Writer, asJSON bool) error {
	if asJSON {
		return cmdkit.PrintJSON(w, v)
	}
	if v.Against != "" {
		v.Suite += " against " + v.Against
	}
	text := fmt.Sprintf("ok    %-28s %s\n", v.Suite, textio.Counted(v.Passed, "case"))
	if v.Partial {
		text = fmt.Sprintf("PARTIAL %s: %s passed\n", v.Suite, textio.Counted(v.Passed, "case"))
	}
	if v.Failure != nil {
		text = fmt.Sprintf("FAIL  %v\n", v.Failure)
	}
	if v.Saved != "" {
		words := slices.Concat([]string{program.Name, "fuzz"}, v.replayWords, []string{"--replay", textio.ShellWord(v.Saved)})
		text += fmt.Sprintf("  Replay it with: %s\n", strings.Join(words, " "))
	}
	if v.Failure == nil {
		text += v.gaps()
	}
	_, err := io.WriteString(w, textio.Printable(text))
	return err
}
