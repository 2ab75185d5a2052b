package cli

import (
	"errors"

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
			if group.Name() == "tournament" {
				cmd.Flags().String("store", "", "keep every game in this `FOLDER`, and play only those that it lacks")
				_ = cmd.MarkFlagDirname("store")
			}
		}
	}
	return groups
}

// localFiles are the flags that only a job on this machine has.
type localFiles struct{ checkpoint, log string }

func (f *localFiles) execute(cmd *cobra.Command, flags *GameFlags, works []*job.Work) (results []*job.Result, err error) {
	if err := checkDistinct(append([]string{f.checkpoint, f.log, flagText(cmd, "store")}, flags.Out...)); err != nil {
		return nil, err
	}
	session, err := checkpoint.Open(works, f.checkpoint, f.log, cmd.OutOrStdout())
	if isFull(err) {
		return nil, err
	} else if err != nil {
		return nil, cmdkit.Usage(err)
	}
	for i := 0; i < len(works) && err == nil; i++ {
		var result *job.Result
		result, err = executeExcluding(cmd, flags, session, i, works[i])
		results = append(results, result)
	}
	return results, errors.Join(err, session.Close())
}

// executeExcluding starts a tournament again whenever a bot must be taken out of it.
func executeExcluding(cmd *cobra.Command, flags *GameFlags, session *checkpoint.Session, i int, work *job.Work) (*job.Result, error) {
	for {
		var left uint64 // unknown, unless the job has a set number of games
		if end := work.Plan().End * work.GamesEach(); end < sim.MaxGames/2 {
			left = end - session.Done(i)
		}
		result, err := session.Execute(cmd.Context(), i, job.Local{
			Workers: flags.Workers,
			Trace:   len(flags.Out) > 0,
			Watch:   func(games func() uint64) func() { return cmdkit.ShowProgress(cmd.ErrOrStderr(), "games", left, games) },
		})
		excluded, ok := errors.AsType[job.ExcludedError](err)
		if !ok || work.Without == nil {
			return result, err
		}
		flags.note("Bot %s can no longer play, so the tournament starts again without it.", excluded[0].Bot)
		if work, err = work.Without(cmd.Context(), excluded); err != nil {
			return nil, err
		}
		if work.Unplayed() != nil {
			return work.Unplayed(), nil
		}
		if err := session.Replace(i, work); err != nil {
			return nil, err
		}
	}
}
