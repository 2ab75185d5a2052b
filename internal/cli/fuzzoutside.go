package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/fuzz"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/enginefuzz"
	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/internal/textio"
)

// comparison returns the run for --against. Either of the two games may be part of this program, but not both.
func (f fuzzFlags) comparison(suites []fuzz.Suite, names []string) (fuzzRun, error) {
	if len(names) != 1 {
		return nil, cmdkit.Usagef("--against compares two engines: name one GAME before it")
	}
	own, other := names[0], f.against
	switch {
	case engine.IsProgram(own) && engine.IsProgram(other):
		return f.outsideRun(own, other), nil
	case engine.IsProgram(own):
		own, other = other, own
	case !engine.IsProgram(other):
		return nil, cmdkit.Usagef("--against is %s: it must be a .py file or exec:COMMAND", textio.Quote(other))
	}
	suites = slices.DeleteFunc(slices.Clone(suites), func(s fuzz.Suite) bool { return !strings.HasSuffix(s.Name, "/engine") })
	suites, err := choosePaths("game", []string{own}, suites, func(s fuzz.Suite) string { return s.Name })
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (fuzzVerdict, error) {
		comparison, err := suites[0].Against(ctx, other, f.limits.Timeout)
		if err != nil {
			return fuzzVerdict{}, cmdkit.Usage(err)
		}
		defer comparison.Close()
		f.options.Trials = cmp.Or(f.options.Trials, enginefuzz.DefaultGames)
		verdict, err := f.runSuite(ctx, comparison.Suite)
		verdict.Against, verdict.replayWords = other, f.replayWords(own, other)
		if verdict.Failure == nil && err == nil {
			verdict.Declined, verdict.Reason = comparison.Declined()
			if verdict.Passed -= verdict.Declined; verdict.Passed == 0 {
				err = fmt.Errorf("%s declined every case", other)
			}
		}
		return verdict, err
	}, nil
}

func (f fuzzFlags) outsideRun(game, against string) fuzzRun {
	return func(ctx context.Context) (fuzzVerdict, error) {
		subject, err := enginefuzz.Open(ctx, game, against, *f.limits)
		if err != nil {
			return fuzzVerdict{}, cmdkit.Usage(err)
		}
		report, err := subject.Run(ctx, f.options.Seed, f.options.Trials, f.options.Workers)
		verdict := fuzzVerdict{
			Suite: game, Against: against, Passed: report.Passed, Lines: report.Lines, Unchecked: subject.Unchecked(),
			replayWords: f.replayWords(game, against),
		}
		if failure, failed := errors.AsType[*enginefuzz.Failure](err); failed {
			verdict.Failure, err = failure, nil
		}
		return verdict, err
	}
}

func (f fuzzFlags) replayWords(game, against string) []string {
	words := []string{textio.ShellWord(game)}
	if against != "" {
		words = append(words, "--against", textio.ShellWord(against))
	}
	if f.limits.Timeout != 0 {
		words = append(words, "--engine-timeout", f.limits.Timeout.String())
	}
	if f.limits.MaxSteps != 0 {
		words = append(words, "--max-steps", fmt.Sprint(f.limits.MaxSteps))
	}
	return words
}
