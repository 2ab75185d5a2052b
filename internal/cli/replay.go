package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

func replayCommand(games registry.Games) *cobra.Command {
	return perGame(games, "replay", "Show one game of a run step by step, or several that you filter for", func(cmd *cobra.Command, flags *GameFlags) {
		var game uint64
		cmdkit.IntVar(cmd.Flags(), &game, "game", "the number of the game, counted from 0 (default 0)")
		out := cmd.Flags().String("out", "", "write the game to this `FILE`: an .html page that steps through it, .gif (if the game draws in pixels), .json or .txt; "+
			"many games get their numbers in that name, or go to a FOLDER/")
		choice := addChoiceFlags(cmd)
		reword(cmd, "games", "how many of the run's games to search with --lost and the other filters")
		ignoreFlags(cmd, "precision", "workers", "checkpoint", "log")
		cmd.RunE = func(cmd *cobra.Command, _ []string) error {
			switch {
			case slices.ContainsFunc(choiceFlags, cmd.Flags().Changed):
			case cmd.Flags().Changed("seat"):
				return cmdkit.Usagef("--seat says whom --fate, --counted, --won or --lost is about: give one of them, or --seats for the number of seats")
			case !isSite(*out):
				return replay(cmd, flags, game, *out)
			case cmd.Flags().Changed("game"):
				choice.limit = 1
			}
			return replayMany(cmd, flags, choice, game, replayNames(*out))
		}
	})
}

// ignoreFlags takes flags without showing them, so that a job's command line works with only its verb changed.
func ignoreFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		if cmd.Flags().Lookup(name) == nil {
			cmd.Flags().String(name, "", "")
		}
		_ = cmd.Flags().MarkHidden(name)
	}
}

func replay(cmd *cobra.Command, flags *GameFlags, game uint64, out string) error {
	write, err := replayFormat(out, flags.JSON)
	if err == nil && out != "" {
		err = textio.CheckWritable(out)
	}
	if err != nil {
		return cmdkit.Usagef("--out: %w", err)
	}
	spec, err := flags.Seated()
	if err != nil {
		return err
	}
	if err := flags.checkNotInput(spec.Bots, out); err != nil {
		return err
	}
	arena, err := flags.Game.Open(cmd.Context(), spec)
	if err != nil {
		return cmdkit.Usage(err)
	}
	record, playErr := arena.Replay(cmd.Context(), spec.Seed, game, sim.InOrder(spec.Seats))
	if record == nil {
		return playErr
	}
	return errors.Join(playErr, textio.WriteFile(cmp.Or(out, "-"), func(w io.Writer) error { return write(w, record) }))
}

func replayFormat(file string, asJSON bool) (func(io.Writer, *sim.Replay) error, error) {
	toStdout := file == "" || file == "-"
	switch extension := strings.ToLower(filepath.Ext(file)); {
	case extension == ".html" || extension == ".htm":
		return report.ReplayHTML, nil
	case extension == ".gif":
		return report.ReplayGIF, nil
	case extension == ".json" || toStdout && asJSON:
		return func(w io.Writer, record *sim.Replay) error { return cmdkit.PrintJSON(w, record) }, nil
	case extension == ".txt" || toStdout:
		return report.Replay, nil
	}
	return nil, fmt.Errorf("cannot tell the format of %s: end its name in .html, .gif, .json or .txt", file)
}
