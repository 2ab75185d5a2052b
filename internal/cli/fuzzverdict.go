package cli

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
)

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
