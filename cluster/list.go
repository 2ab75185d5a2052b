package cluster

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	shards "github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
)

func listCommand() *cobra.Command {
	asJSON, limit := false, 100
	cmd := &cobra.Command{Use: "list", Short: "List the jobs, with those that run first", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each")
	cmdkit.IntVar(cmd.Flags(), &limit, "limit", "the maximum number of jobs to list")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if limit < 1 || limit > 1e6 {
			return cmdkit.Usagef("--limit is %d: it must be from 1 to 1M", limit)
		}
		return nil
	}
	cmd.RunE = connected(func(s session, _ []string) error {
		jobs, err := s.List(cmd.Context(), limit+1)
		if err != nil {
			return err
		}
		if len(jobs) > limit {
			jobs = jobs[:limit]
			s.notes.Printf("There are more jobs: raise --limit.")
		}
		switch {
		case len(jobs) == 0:
			s.notes.Printf("There are no jobs.")
		case asJSON:
			for i := 0; i < len(jobs) && err == nil; i++ {
				err = cmdkit.PrintJSON(cmd.OutOrStdout(), jobs[i])
			}
		default:
			_, err = fmt.Fprint(cmd.OutOrStdout(), jobTable(jobs))
		}
		return err
	})
	return cmd
}

func jobTable(jobs []shards.Listed) tabular.Table {
	table := tabular.Table{Header: []string{"ID", "command", "status", "done", "task queue", "started"}}
	for _, j := range jobs {
		done := textio.Grouped(j.Done)
		if j.Total > 0 && j.Phase != shards.Completed {
			done += " of " + textio.Grouped(j.Total)
		}
		table.Add(j.ID, j.Title, j.Phase, done+" "+j.Unit, j.Queue, j.Started.Local().Format(time.DateTime))
	}
	return table
}
