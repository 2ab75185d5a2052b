package cli

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/registry"
)

func versionCommand(games registry.Games) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and each game's rules version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var rules []string
			var generators string
			for _, game := range games.Playable() {
				rules = append(rules, fmt.Sprint(game.Name, " ", game.Rules))
			}
			for _, game := range games {
				if game.Generator != nil {
					generators += fmt.Sprintf("%s generator: %d\n", game.Name, game.Generator.Version())
				}
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s %s (%s %s/%s)\nrules: %s\n%s",
				cmd.Root().Name(), program.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, strings.Join(rules, ", "), generators)
			return err
		},
	}
}
