package cli

import (
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
)

// outputsOf returns the files that a command replaces whatever they hold.
func outputsOf(cmd *cobra.Command, flags *GameFlags) []string {
	if log := cmd.Flags().Lookup("log"); log != nil {
		return append([]string{log.Value.String()}, flags.Out...)
	}
	return flags.Out
}

// checkNotInput keeps a command from writing over a bot, an engine, or a file that the game's flags name.
func (f *GameFlags) checkNotInput(bots []string, outputs ...string) error {
	var inputs []string
	f.own.VisitAll(func(flag *pflag.Flag) { inputs = append(inputs, flag.Value.String()) })
	for _, bot := range append([]string{f.Game.Name}, bots...) {
		ref, _ := botref.Parse(bot) // one that does not parse is refused when it is opened
		inputs = append(inputs, ref.Files()...)
	}
	for _, name := range outputs {
		// An input has an extension or a folder; a bare word is more likely a bot or a mode that shares the output's name.
		isInput := func(input string) bool { return botref.IsPath(input) && textio.SamePath(name, input) }
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && slices.ContainsFunc(inputs, isInput) {
			return cmdkit.Usagef("%s is an input of this command, and would be overwritten: name another file", name)
		}
	}
	return nil
}

// checkDistinct keeps one of a command's files from overwriting another.
func checkDistinct(names []string) error {
	for i, name := range names {
		if name != "" && slices.ContainsFunc(names[:i], func(other string) bool { return other != "" && textio.SamePath(name, other) }) {
			return cmdkit.Usagef("%s is named twice: --checkpoint, --log, --store and --out each need a file of their own", name)
		}
	}
	return nil
}
