package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// A replayNames makes the name of each game's file from --out.
type replayNames string

func (out replayNames) isStdout() bool { return out == "" || out == "-" }

func (out replayNames) of(game uint64) string {
	name := string(out)
	if out.isStdout() {
		return "-"
	} else if isSite(name) {
		name = filepath.Join(name, "game.html")
	}
	extension := filepath.Ext(name)
	return fmt.Sprint(strings.TrimSuffix(name, extension), "-", game, extension)
}

// replayMany tells the first games of a run, from one on, that the choice lets through.
func replayMany(cmd *cobra.Command, flags *GameFlags, choice *gameChoice, first uint64, out replayNames) error {
	write, err := replayFormat(out.of(first), flags.JSON)
	if err != nil {
		return cmdkit.Usagef("--out: %w, or name a FOLDER/", err)
	}
	spec, err := flags.Seated()
	if err != nil {
		return err
	}
	end := first + flags.Games
	if cmd.Flags().Changed("games") {
		end = flags.Games
	}
	if first >= end || first >= sim.MaxGames {
		return cmdkit.Usagef("--game is %d, but the search ends before game %d: raise --games, or lower --game", first, min(end, sim.MaxGames))
	}
	works, err := flags.open(flags.newJob(job.Run, spec))
	if err != nil {
		return cmdkit.Usage(err)
	}
	arena := works[0].Arena
	passes, err := choice.test(arena.Info())
	if err != nil {
		return cmdkit.Usage(err)
	}
	if !out.isStdout() {
		if err := os.MkdirAll(filepath.Dir(out.of(first)), 0o777); err != nil {
			return cmdkit.Usagef("--out: %w", err)
		}
		if err := textio.CheckWritable(out.of(first)); err != nil {
			return cmdkit.Usagef("--out: %w", err)
		}
	}
	games, err := (&gameSearch{arena, spec.Seed, passes, choice.limit}).find(cmd, first, end, flags.Workers)
	if err != nil {
		return works[0].Explain(err)
	}
	if games == nil {
		return fmt.Errorf("none of games %d to %d is of that kind: the report of run lists the kinds that occur, and --games widens the search", first, end-1)
	}
	for i, game := range games {
		if err := flags.checkNotInput(spec.Bots, out.of(game)); err != nil {
			return err
		}
		record, err := arena.Replay(cmd.Context(), spec.Seed, game, sim.InOrder(spec.Seats))
		if err != nil {
			return err
		}
		if i > 0 && out.isStdout() && !flags.JSON {
			fmt.Fprintln(cmd.OutOrStdout())
		}
		if err := textio.WriteFile(out.of(game), func(w io.Writer) error { return write(w, record) }); err != nil {
			return err
		}
		if !out.isStdout() {
			fmt.Fprintln(cmd.OutOrStdout(), textio.Printable(out.of(game)))
		}
	}
	if len(games) < choice.limit {
		flags.note("Games %d to %d hold only %d of that kind.", first, end-1, len(games))
	}
	return nil
}
