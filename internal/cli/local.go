package cli

import (
	"errors"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/checkpoint"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/sim"
)

// localJobCommands returns run, compare and tournament, with their jobs carried out on this machine.
func localJobCommands(games registry.Games) []*cobra.Command {
	files := &localFiles{}
	groups := JobCommands(games, files.execute)
	for _, group := range groups {
		for _, cmd := range group.Commands() {
			cmd.Flags().StringVar(&files.checkpoint, "checkpoint", "", "save progress in this `FILE`, and resume from it")
			cmd.Flags().StringVar(&files.log, "log", "", "write a row for each game to this `FILE`: CSV, or JSON lines if it ends in .jsonl")
		}
	}
	return groups
}

// localFiles are the flags that only a job on this machine has.
type localFiles struct{ checkpoint, log string }

func (f *localFiles) execute(cmd *cobra.Command, flags *GameFlags, works []*job.Work) (results []*job.Result, err error) {
	if err := checkDistinct(append([]string{f.checkpoint, f.log}, flags.Out...)); err != nil {
		return nil, err
	}
	session, err := checkpoint.Open(works, f.checkpoint, f.log, cmd.OutOrStdout())
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EFBIG) {
		return nil, err
	} else if err != nil {
		return nil, cmdkit.Usage(err)
	}
	for i := 0; i < len(works) && err == nil; i++ {
		var left uint64 // unknown, unless the job has a set number of games
		if end := works[i].Plan().End * works[i].GamesEach(); end < sim.MaxGames/2 {
			left = end - session.Done(i)
		}
		var result *job.Result
		result, err = session.Execute(cmd.Context(), i, job.Local{
			Workers: flags.Workers,
			Trace:   len(flags.Out) > 0,
			Watch:   func(games func() uint64) func() { return cmdkit.ShowProgress(cmd.ErrOrStderr(), "games", left, games) },
		})
		results = append(results, result)
	}
	return results, errors.Join(err, session.Close())
}
