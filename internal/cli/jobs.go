package cli

import (
	"errors"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/sim"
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
	flags.sweep.addTo(cmd.Flags())
	AddOutFlag(cmd, &flags.Out)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := CheckOut(flags.Out, cmd.Flags().Lookup("title") != nil); err != nil {
			return err
		}
		if flags.sweep.values != nil && slices.ContainsFunc(flags.Out, isSite) {
			return cmdkit.Usagef("--out: a sweep has no site: name a file, such as sweep.html")
		}
		works, err := flags.swept(func() ([]*job.Work, error) { return open(args) })
		if _, failed := errors.AsType[*sim.PanicError](err); failed || isFull(err) {
			return err
		} else if err != nil {
			return cmdkit.Usage(err)
		}
		for _, work := range works {
			bots := slices.Concat(work.Job.Spec.Bots, work.Job.Declined)
			for _, excluded := range work.Job.Excluded {
				bots = append(bots, excluded.Bot)
			}
			if err := flags.checkNotInput(bots, outputsOf(cmd, flags)...); err != nil {
				return err
			}
		}
		results, err := executePlayable(cmd, flags, execute, works)
		return errors.Join(err, Present(cmd, flags.JSON, flags.Out, results))
	}
}

// executePlayable keeps from the executor the tournaments that have too few bots left, whose results are known.
func executePlayable(cmd *cobra.Command, flags *GameFlags, execute Executor, works []*job.Work) (results []*job.Result, err error) {
	if playable := slices.DeleteFunc(slices.Clone(works), func(w *job.Work) bool { return w.Unplayed() != nil }); len(playable) > 0 {
		if results, err = execute(cmd, flags, playable); results == nil && err != nil {
			return nil, err
		}
	}
	for i, work := range works {
		if work.Unplayed() != nil {
			results = slices.Insert(results, min(i, len(results)), work.Unplayed())
		}
	}
	return results, err
}

func isFull(err error) bool { return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EFBIG) }
