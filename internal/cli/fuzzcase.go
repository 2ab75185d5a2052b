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
	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/enginefuzz"
	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
)

const maxFuzzCaseBytes = 16 << 20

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
