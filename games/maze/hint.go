package mazegame

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/playout/playout/games/maze/internal/hint"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazetrace"
)

type hintFlags struct {
	line     int
	language string
	json     bool
}

func hintCommand() *cobra.Command {
	f := &hintFlags{}
	cmd := &cobra.Command{
		Use:   "hint [MAZE] GRID",
		Short: "Give the next step in a half-filled maze, or its first mistake",
		Long: "Give the next step in a half-filled maze, or its first mistake.\n\n" +
			"GRID is the maze with the arrows drawn so far, in any notation that maze solve reads; - is standard\n" +
			"input. Name the MAZE too if it has pre-filled arrows, so that they are never blamed.",
		Example: "  playout maze hint examples/maze/small.txt\n" +
			"  playout maze hint examples/maze/small.txt examples/maze/small-half.txt",
		Args: wantFiles(2, "name a half-filled GRID, or a MAZE and a GRID"),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	cmdkit.IntVar(flags, &f.line, "line", "take the maze that starts on this line of the first file")
	flags.StringVar(&f.language, "language", "en", "the `LANGUAGE` of the hint: en or zh")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	return cmd
}

func (f *hintFlags) read(ctx context.Context, cmd *cobra.Command, names []string) (puzzle, grid maze.Grid, _ error) {
	if len(names) == 2 && names[0] == "-" && names[1] == "-" {
		return puzzle, grid, cmdkit.Usagef("only one of the maze and the grid can come from standard input")
	}
	first, err := newMazeFile(cmd, names[0], false).one(ctx, f.line)
	if err != nil || len(names) == 1 {
		return hint.NumbersOf(first.Maze), first.Maze, err
	}
	second, err := newMazeFile(cmd, names[1], false).one(ctx, 0)
	puzzle, grid = first.Maze, second.Maze
	if err == nil && (grid.Width != puzzle.Width || grid.Height != puzzle.Height) {
		err = cmdkit.Usagef("%s is %dx%d, but the maze in %s is %dx%d", names[1], grid.Width, grid.Height, names[0], puzzle.Width, puzzle.Height)
	}
	return puzzle, grid, err
}

func (f *hintFlags) run(cmd *cobra.Command, names []string) error {
	languages := []string{string(mazetrace.English), string(mazetrace.Chinese)}
	language, err := textio.Choose("language", f.language, languages)
	if err != nil {
		return cmdkit.Usage(err)
	}
	puzzle, grid, err := f.read(cmd.Context(), cmd, names)
	if err != nil {
		return err
	}
	h, err := hint.For(cmd.Context(), puzzle, grid, mazetrace.Language(languages[language]))
	if err != nil {
		return err
	} else if f.json {
		return cmdkit.PrintJSON(cmd.OutOrStdout(), h)
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), h)
	return err
}
