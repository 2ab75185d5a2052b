package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
)

func runCommand(games registry.Games, execute Executor) *cobra.Command {
	return perGame(games, "run", "Play many games, and report scores and win rates with 95% intervals",
		func(cmd *cobra.Command, flags *GameFlags) {
			cmd.Example = runExamples(flags.Game)
			flags.Games = cmp.Or(flags.Game.RunGames, flags.Games)
			cmd.Flags().Lookup("games").DefValue = fmt.Sprint(flags.Games)
			jobCommand(cmd, flags, execute, func([]string) ([]*job.Work, error) {
				spec, err := flags.Seated()
				if err != nil {
					return nil, err
				}
				return flags.open(flags.newJob(job.Run, spec))
			})
		})
}

func runExamples(game *registry.Game) string {
	var lines []string
	for _, example := range game.Examples {
		lines = append(lines, fmt.Sprintf("  playout run %s %s", game.Name, example))
	}
	return cmp.Or(strings.Join(lines, "\n"), "  playout run "+game.Name+" --games 10k")
}
