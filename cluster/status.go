package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	shards "github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
)

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "status ID", Short: "Show how far a job has come", Args: oneID, ValidArgsFunction: cobra.NoFileCompletions}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.RunE = connected(func(s session, args []string) error {
		status, err := s.Status(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if asJSON {
			return cmdkit.PrintJSON(cmd.OutOrStdout(), status)
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), textio.Printable(describe(status)))
		return err
	})
	return cmd
}

func describe(s *shards.Status) string {
	text := fmt.Sprintf("%s (%s): %s\n%s", s.ID, s.Title, s.Phase, textio.Grouped(s.Done))
	if s.Total == 0 || s.Phase == shards.Completed {
		text += fmt.Sprintf(" %s\n", s.Unit)
	} else {
		text += fmt.Sprintf(" of %s %s (%.1f%%)\n", textio.Grouped(s.Total), s.Unit, 100*float64(s.Done)/float64(s.Total))
	}
	if s.Phase == shards.Running {
		text += fmt.Sprintf("%s running and %d queued, on the task queue %s\n", textio.Counted(s.ShardsRunning, "shard"), s.ShardsQueued, s.Queue)
	}
	if s.Note != "" {
		text += s.Note + "\n"
	}
	return text
}

// cancelTime is how long cancel waits to see the job stop.
const cancelTime = 3 * time.Second

func cancelCommand() *cobra.Command {
	return &cobra.Command{
		Use: "cancel ID", Short: "Stop a job, and keep its result so far", Args: oneID, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: connected(func(s session, args []string) error {
			ctx, id := s.cmd.Context(), args[0]
			status, err := s.Status(ctx, id)
			if err != nil {
				return err
			}
			if status.Phase != shards.Running {
				s.notes.Printf("Job %s has already ended: %s.", id, status.Phase)
				return nil
			}
			if err := s.Cancel(ctx, id); err != nil {
				return err
			}
			brief, stop := context.WithTimeout(ctx, cancelTime)
			defer stop()
			switch _, err := s.Wait(brief, id); {
			case err == nil:
				s.notes.Printf("Job %s completed before it could be cancelled.", id)
			case errors.Is(err, shards.ErrStopped):
				s.notes.Printf("Cancelled job %s. See its result so far with: %s", id, s.commandFor("attach", id))
			default:
				s.notes.Printf("Job %s is marked for cancelling, and ends as soon as a worker takes it up.", id)
			}
			return ctx.Err()
		}),
	}
}
