package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/internal/outside"
	"github.com/playout/playout/internal/registry"
)

// rootFor returns the root command for some arguments. Where their GAME is a Python file or exec:COMMAND, that is one of
// its games, and so has the commands that the others have.
func rootFor(args []string, games registry.Games, root func(registry.Games) *cobra.Command) *cobra.Command {
	cobra.EnableCaseInsensitive = true
	plain := root(games)
	if group, _, _ := plain.Find(args); group == nil || !strings.Contains(group.Use, " GAME") {
		return plain
	}
	for _, text := range args {
		if !engine.IsProgram(text) {
			continue
		}
		wider := root(append(slices.Clone(games), outside.Game(text)))
		addAlias(wider, text)
		if cmd, _, _ := wider.Find(args); cmd != nil && (cmd.Name() == text || cmd.HasAlias(text)) {
			return wider
		}
	}
	return plain
}

// addAlias lets a game's commands be found by its whole text, though a command's name ends at its first space.
func addAlias(cmd *cobra.Command, text string) {
	if name, _, _ := strings.Cut(text, " "); cmd.Name() == name && name != text {
		cmd.Aliases = []string{text}
	}
	for _, child := range cmd.Commands() {
		addAlias(child, text)
	}
}
