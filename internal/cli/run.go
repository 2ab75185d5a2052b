package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/job"
)

func runCommand(execute Executor) *cobra.Command {
	return PerGame("run", "Play many games, and report scores and win rates with 95% intervals",
		func(cmd *cobra.Command, flags *GameFlags) {
			for i, example := range flags.Game.About().Examples {
				if i > 0 {
					cmd.Example += "\n"
				}
				cmd.Example += fmt.Sprintf("  playout run %s %s", cmd.Name(), example)
			}
			jobCommand(cmd, flags, execute, func([]string) ([]*job.Work, error) {
				spec, err := flags.Seated()
				if err != nil {
					return nil, err
				}
				return openJob(flags.newJob(job.Run, spec))
			})
		})
}
