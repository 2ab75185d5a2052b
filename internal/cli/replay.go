package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/catalog"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/sim"
)

func init() { register(replayCommand) }

func replayCommand() *cobra.Command {
	return PerGame("replay", "Tell one game of a run, step by step", func(cmd *cobra.Command, flags *GameFlags) {
		var game uint64
		catalog.IntVar(cmd.Flags(), &game, "game", "the number of the game, counted from 0 (default 0)")
		// Taken so that a run's command line works with only its verb changed.
		for _, name := range []string{"games", "precision", "workers"} {
			_ = cmd.Flags().MarkHidden(name)
		}
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return replay(cmd, flags, game) }
	})
}

func replay(cmd *cobra.Command, flags *GameFlags, game uint64) error {
	spec, err := flags.Seated()
	if err != nil {
		return err
	}
	arena, err := spec.Open()
	if err != nil {
		return Usage(err)
	}
	record, playErr := arena.Replay(cmd.Context(), spec.Seed, game, sim.InOrder(spec.Seats))
	if record == nil {
		return playErr
	}
	if flags.JSON {
		return errors.Join(playErr, PrintJSON(cmd.OutOrStdout(), record))
	}
	return errors.Join(playErr, report.Replay(cmd.OutOrStdout(), record))
}
