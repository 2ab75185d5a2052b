package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/catalog"
)

func init() { register(gamesCommand) }

func gamesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "games",
		Short: "List the games, with their flags and built-in bots",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var text strings.Builder
			for _, game := range catalog.Games() {
				if !asJSON {
					describeGame(&text, game)
				} else if err := PrintJSON(&text, game.About()); err != nil {
					return err
				}
			}
			if !asJSON {
				text.WriteString("'playout run GAME --help' explains a game's flags.\n")
			}
			_, err := io.WriteString(cmd.OutOrStdout(), text.String())
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one line of JSON for each game")
	return cmd
}

func describeGame(w io.Writer, game catalog.Game) {
	about, flags := game.About(), pflag.NewFlagSet("", 0)
	game.Flags(flags)
	flags.SortFlags = false
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })

	fmt.Fprintf(w, "%s  %s (rules %d)\n  flags: %s\n  bots:\n", about.Name, about.Summary, about.Rules, strings.Join(names, " "))
	for _, bot := range about.Bots {
		fmt.Fprintf(w, "    %-14s %s\n", bot.Name, bot.Summary)
	}
	for _, example := range about.Examples {
		fmt.Fprintf(w, "  try: playout run %s %s\n", about.Name, example)
	}
	fmt.Fprintln(w)
}
