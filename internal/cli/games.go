package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/registry"
)

func gamesCommand(games registry.Games) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "games",
		Short: "List the games, with their flags and built-in bots",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var text strings.Builder
			for _, game := range games.Playable() {
				if !asJSON {
					describeGame(&text, game)
				} else if err := cmdkit.PrintJSON(&text, game); err != nil {
					return err
				}
			}
			if !asJSON {
				fmt.Fprintf(&text, "'%s run GAME --help' explains a game's flags.\n", program.Name)
			}
			_, err := io.WriteString(cmd.OutOrStdout(), text.String())
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one line of JSON for each game")
	return cmd
}

func describeGame(w io.Writer, game *registry.Game) {
	flags := pflag.NewFlagSet("", 0)
	game.Flags(flags)
	flags.SortFlags = false
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })

	fmt.Fprintf(w, "%s  %s (rules %d)\n  flags: %s\n  bots:\n", game.Name, game.Summary, game.Rules, strings.Join(names, " "))
	for _, bot := range game.Bots {
		fmt.Fprintln(w, "   ", botLine(bot))
	}
	for _, example := range game.Examples {
		fmt.Fprintf(w, "  try: %s run %s %s\n", program.Name, game.Name, example)
	}
	fmt.Fprintln(w)
}

func botLine(bot registry.Bot) string {
	return strings.TrimSpace(fmt.Sprintf("%-14s %s", bot.Name, bot.Summary))
}
