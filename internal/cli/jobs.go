package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
)

// An Executor carries out the jobs of one command, in order: one job, or a tournament for each of a game's modes. With
// an error it may return the results so far, which are then reported.
type Executor func(cmd *cobra.Command, flags *GameFlags, works []*job.Work) ([]*job.Result, error)

// JobCommands returns run, compare and tournament, which have their jobs carried out by execute.
func JobCommands(games registry.Games, execute Executor) []*cobra.Command {
	return []*cobra.Command{runCommand(games, execute), compareCommand(games, execute), tournamentCommand(games, execute)}
}

// jobCommand makes a command open its jobs, have them carried out, and report.
func jobCommand(cmd *cobra.Command, flags *GameFlags, execute Executor, open func(args []string) ([]*job.Work, error)) {
	AddOutFlag(cmd, &flags.Out)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := CheckOut(flags.Out); err != nil {
			return err
		}
		works, err := open(args)
		if err != nil {
			return cmdkit.Usage(err)
		}
		for _, work := range works {
			if err := flags.checkNotInput(slices.Concat(work.Job.Spec.Bots, work.Job.Declined), outputsOf(cmd, flags)...); err != nil {
				return err
			}
		}
		results, err := execute(cmd, flags, works)
		return errors.Join(err, Present(cmd, flags.JSON, flags.Out, results))
	}
}
