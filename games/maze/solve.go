package mazegame

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/playout/playout/games/maze/internal/view"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
	"github.com/playout/playout/solver/mazetrace"
	"github.com/playout/playout/solver/sat"
)

type mazeSolveFlags struct {
	maxSolutions, maxSteps, line int
	budget                       int64
	timeout                      time.Duration
	explain, json                bool
	sat, out, dimacs             string
	language                     string
	rater                        mazesolve.Rater
	satWords                     []string
}

func solveCommand() *cobra.Command {
	f := &mazeSolveFlags{maxSolutions: 2, budget: 1_000_000, maxSteps: 1_000_000}
	cmd := &cobra.Command{
		Use:   "solve FILE",
		Short: "Solve mazes, count their solutions and say which method they need",
		Long: "Solve mazes, count their solutions and say which method they need.\n\n" +
			"FILE holds JSON lines, JSON, Python literals, or a grid as plain text or CSV, with x or . for an\n" +
			"empty cell. - is standard input.",
		Example: "  playout maze solve examples/maze/small.txt --explain --out small.svg\n" +
			"  playout maze gen --count 5 --difficulty medium | playout maze solve - --json",
		Args: wantFiles(1, "name one FILE of mazes, or - for standard input"),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	cmdkit.IntVar(flags, &f.maxSolutions, "max-solutions", "stop counting at this many solutions")
	flags.BoolVar(&f.explain, "explain", false, "give every step of the reasoning, in words and with --json as data")
	flags.StringVar(&f.language, "language", "en", "the `LANGUAGE` of --explain: en or zh")
	cmdkit.IntVar(flags, &f.maxSteps, "max-steps", "the maximum number of steps of --explain for each maze")
	flags.StringVar(&f.out, "out", "", "draw the solution with its rays in a `FILE` named .svg or .png")
	cmdkit.IntVar(flags, &f.line, "line", "take only the maze that starts on this line")
	cmdkit.IntVar(flags, &f.budget, "budget", "the maximum number of SAT conflicts for each maze, after which it is unknown; 0 for no limit")
	flags.DurationVar(&f.timeout, "timeout", 0, "the `TIME` limit for each maze, such as 10s, after which it is unknown")
	flags.StringVar(&f.sat, "sat", "", "count the solutions with this DIMACS solver `COMMAND`, such as cadical")
	flags.StringVar(&f.dimacs, "dimacs", "", "write the maze's formula to a `FILE`; - prints it in place of the result")
	flags.BoolVar(&f.json, "json", false, "print a line of JSON for each maze")
	return cmd
}

// wantFiles accepts from one to most arguments.
func wantFiles(most int, advice string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < 1 || len(args) > most {
			return errors.New(advice)
		}
		return nil
	}
}

func (f *mazeSolveFlags) check() (err error) {
	switch format := strings.ToLower(filepath.Ext(f.out)); {
	case f.maxSolutions < 1:
		return errors.New("--max-solutions must be at least 1")
	case f.maxSteps < 1:
		return errors.New("--max-steps must be at least 1")
	case f.timeout < 0:
		return errors.New("--timeout must not be negative")
	case f.out != "" && format != ".svg" && format != ".png":
		return fmt.Errorf("--out is %s: name a file that ends in .svg or .png", textio.Quote(f.out))
	}
	languages := []string{string(mazetrace.English), string(mazetrace.Chinese)}
	language, err := textio.Choose("language", f.language, languages)
	if err != nil {
		return err
	}
	f.language = languages[language]
	if f.satWords, err = textio.SplitCommand(f.sat); err == nil && len(f.satWords) > 0 {
		_, err = exec.LookPath(f.satWords[0])
	}
	if err != nil {
		return fmt.Errorf("--sat: %w", err)
	}
	if f.out != "" {
		return textio.CheckWritable(f.out)
	}
	return nil
}

func (f *mazeSolveFlags) run(cmd *cobra.Command, name string) error {
	if err := f.check(); err != nil {
		return cmdkit.Usage(err)
	}
	ctx, file := cmd.Context(), newMazeFile(cmd, name, f.json)
	if f.out == "" && f.dimacs == "" && f.line == 0 {
		return file.answerAll(ctx, func(record *maze.Record) error { return f.solve(ctx, file, record) })
	}
	record, err := file.one(ctx, f.line)
	if err == nil && f.dimacs != "" {
		err = textio.WriteFile(f.dimacs, func(w io.Writer) error { return mazesolve.WriteDIMACS(w, record.Maze) })
	}
	if err != nil || f.dimacs == "-" && f.out == "" {
		return err
	}
	if f.dimacs == "-" {
		file.out.Reset(io.Discard)
	}
	return f.solve(ctx, file, &record)
}

func (f *mazeSolveFlags) solve(ctx context.Context, file *mazeFile, record *maze.Record) (err error) {
	solved := view.Solved{Line: record.Line, Maze: record.Maze}
	options := mazesolve.Options{MaxSolutions: f.maxSolutions, Budget: f.budget}
	if len(f.satWords) > 0 {
		options.SAT = sat.NewCommand(f.satWords[0], f.satWords[1:]...)
	}
	if f.timeout > 0 {
		var stop func()
		ctx, stop = context.WithTimeout(ctx, f.timeout)
		defer stop()
	}
	solved.Result, err = mazesolve.Solve(ctx, record.Maze, options)
	if err == nil {
		err = f.describe(ctx, &solved)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		err = nil
	case errors.Is(err, context.Canceled):
		solved.Partial = true
	case err != nil:
		return fmt.Errorf("%s, line %d: %w", file.title(), record.Line, err)
	}

	if f.json {
		_ = cmdkit.PrintJSON(file.out, solved) // Flush reports a failed write
	} else {
		if file.good+file.bad > 0 {
			fmt.Fprintln(file.out)
		}
		fmt.Fprint(file.out, solved)
	}
	if err = errors.Join(err, file.out.Flush()); err != nil || f.out == "" {
		return err
	}
	draw := view.SVG
	if strings.EqualFold(filepath.Ext(f.out), ".png") {
		draw = view.PNG
	}
	return textio.WriteFile(f.out, func(w io.Writer) error { return draw(w, record.Maze, solved.Solution) })
}

// describe adds the rating and the trace, where the output has them. No trace is shown that the checker has not replayed.
func (f *mazeSolveFlags) describe(ctx context.Context, s *view.Solved) error {
	if s.Explained = f.explain; s.Status == mazesolve.Unique && (f.json || f.explain) {
		rating, err := f.rater.Rate(ctx, s.Maze, s.Solution)
		if err != nil {
			return err
		}
		s.Rating = &rating
	}
	if !f.explain {
		return nil
	}
	steps, stopped := mazesolve.Trace(ctx, s.Maze, mazesolve.TraceOptions{Solved: &s.Result, MaxSteps: f.maxSteps})
	_, err := mazetrace.Check(s.Maze, steps)
	if err != nil && (stopped == nil || !errors.Is(err, mazetrace.ErrIncomplete)) {
		return fmt.Errorf("the solver's trace fails its check: %w", err)
	}
	mazetrace.Narrate(s.Maze, steps, mazetrace.Language(f.language))
	s.Steps, s.StepsComplete = steps, err == nil
	if errors.Is(stopped, mazesolve.ErrTraceTooLong) || errors.Is(stopped, mazetrace.ErrIncomplete) {
		return nil
	}
	return stopped
}
