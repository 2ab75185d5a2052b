package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playout/playout/fuzz"
	"github.com/playout/playout/internal/botref"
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

// savedEngine returns the engine that the user names, or else that of a saved case. A command is never taken from a file.
func savedEngine(named, saved, flag string) (string, error) {
	if ref, _ := botref.Parse(saved); named == "" && ref.Kind == botref.Command {
		return "", cmdkit.Usagef("it was saved for a command, which is run only if you name it: add %s%s", flag, textio.ShellWord(saved))
	}
	text := cmp.Or(named, saved)
	if text != "" && !engine.IsProgram(text) {
		return "", cmdkit.Usagef("%s is neither a .py file nor exec:COMMAND", textio.Quote(text))
	}
	return text, nil
}

func (f fuzzFlags) replayOutside(ctx context.Context, data []byte, names []string) (verdict fuzzVerdict, err error) {
	saved, err := enginefuzz.ParseFailure(data)
	if err != nil {
		return verdict, cmdkit.Usage(err)
	}
	if verdict.Suite, err = savedEngine(append(names, "")[0], saved.Engine, ""); err != nil {
		return verdict, err
	}
	if verdict.Against, err = savedEngine(f.against, saved.Against, "--against "); err != nil {
		return verdict, err
	}
	subject, err := enginefuzz.Open(ctx, verdict.Suite, verdict.Against, *f.limits)
	if err != nil {
		return verdict, cmdkit.Usage(err)
	}
	err = subject.Replay(ctx, saved)
	if failure, failed := errors.AsType[*enginefuzz.Failure](err); failed {
		verdict.Failure, err = failure, nil
	}
	return verdict, err
}

// gaps tells what a pass does not cover.
func (v fuzzVerdict) gaps() string {
	var text strings.Builder
	if v.Declined > 0 {
		fmt.Fprintf(&text, "  It declined the settings of %d more, saying: %s\n", v.Declined, v.Reason)
	}
	for _, what := range v.Unchecked {
		fmt.Fprintf(&text, "  Not checked: %s.\n", what)
	}
	for _, file := range slices.Sorted(maps.Keys(v.Lines)) {
		text.WriteString(missedLines(file, v.Lines[file]))
	}
	return text.String()
}

func missedLines(file string, lines engine.Coverage) string {
	const maxShown, maxSourceBytes = 40, 16 << 20
	name := file
	if here, err := os.Getwd(); err == nil && strings.HasPrefix(file, here+string(filepath.Separator)) {
		name = file[len(here)+1:]
	}
	if len(lines.Missed) == 0 {
		return fmt.Sprintf("  %s: the games reached all %s of its functions.\n", name, textio.Counted(lines.Count, "line"))
	}
	text := fmt.Sprintf("  %s: no game reached %d of the %s of its functions:\n", name, len(lines.Missed), textio.Counted(lines.Count, "line"))
	data, _ := textio.ReadFile(file, maxSourceBytes) // the numbers serve without it
	source := strings.Split(string(data), "\n")
	for i, number := range lines.Missed {
		if i == maxShown {
			return text + fmt.Sprintf("    and %d more, which --json lists\n", len(lines.Missed)-i)
		}
		if text += fmt.Sprintf("    %4d", number); number >= 1 && number <= len(source) {
			text += "  " + strings.TrimSpace(source[number-1])
		}
		text += "\n"
	}
	return text
}
