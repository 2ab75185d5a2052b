package mazegame

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
)

func genCommand() *cobra.Command {
	var checkpoint string
	cmd := newGenCommand(func(cmd *cobra.Command, flags *genFlags) error {
		job, err := flags.check()
		if err != nil {
			return err
		}
		return generateHere(cmd, job, flags, checkpoint)
	})
	cmd.Flags().StringVar(&checkpoint, "checkpoint", "", "save each maze in this `FILE`, and resume from it (default for extreme mazes: beside --out)")
	return cmd
}

// genFlags are the flags of maze gen.
type genFlags struct {
	Workers int
	Out     string // "-" for standard output

	cmd                  *cobra.Command
	job                  mazegen.Job
	difficulty, language string
	fill                 float64
	allowMultiple        bool
}

// newGenCommand returns the command gen with its help and flags, for a run function that makes the mazes anywhere.
func newGenCommand(run func(cmd *cobra.Command, flags *genFlags) error) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gen",
		Short: "Make mazes with one solution and a checked grade, as JSON lines with prompts",
		Long: "Make mazes with one solution and a checked grade, as JSON lines with prompts.\n\n" +
			"Propagation solves an easy maze, a medium one needs probing, and a hard one needs search.\n" +
			"An extreme maze is made to need as much search as it can, and takes about 20 seconds to make.\n" +
			"SynLogic's spellings work too: --num_of_data, --max_attempts, --arrow_fill_rate and so on.",
		Example: "  playout maze gen --count 1000 --out easy.jsonl\n" +
			"  playout maze gen --count 10 --width 12 --height 12 --difficulty hard --language en\n" +
			"  playout maze gen --count 24 --out book.pdf",
		Args: cobra.NoArgs,
	}
	f := &genFlags{cmd: cmd, job: mazegen.Job{Seed: cmdkit.DefaultSeed, Count: 100, Width: 8, Height: 8}}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return run(cmd, f) }

	flags := cmd.Flags()
	flags.SortFlags = false
	cmdkit.IntVar(flags, &f.job.Count, "count", "how many mazes to write, such as 500 or 1M")
	cmdkit.IntVar(flags, &f.job.Width, "width", "columns, up to 100")
	cmdkit.IntVar(flags, &f.job.Height, "height", "rows, up to 100")
	flags.StringVar(&f.difficulty, "difficulty", "easy", "the `GRADE`: easy, medium, hard or extreme")
	cmdkit.IntVar(flags, &f.job.Effort, "effort", fmt.Sprintf("the work for each extreme maze, in units of about a CPU-second (default %d)", mazegen.DefaultEffort))
	flags.BoolVar(&f.job.ResistMatching, "resist-matching", false, "make extreme mazes that are hard for maze solve too, and less so for a plain SAT solver")
	flags.BoolVar(&f.allowMultiple, "allow-multiple", false, "allow mazes with several solutions, which have no grade")
	flags.StringVar(&f.language, "language", "mixed", "the prompts' `LANGUAGE`: en, zh or mixed")
	flags.Float64Var(&f.fill, "arrow-fill-rate", 0, "the `SHARE` of the arrows to pre-fill, from 0 to 1")
	flags.Float64Var(&f.job.MinFill, "arrow-fill-rate-min", 0, "each maze draws its rate from this `SHARE` up")
	flags.Float64Var(&f.job.MaxFill, "arrow-fill-rate-max", 0, "each maze draws its rate up to this `SHARE`")
	cmdkit.IntVar(flags, &f.job.MaxAttempts, "max-attempts", "the maximum number of attempts over the whole run (default as many as it takes)")
	cmdkit.IntVar(flags, &f.job.Seed, "seed", "the seed; the same seed gives the same mazes")
	cmdkit.IntVar(flags, &f.Workers, "workers", "mazes made at once (default one for each core)")
	flags.StringVar(&f.Out, "out", "-", "the `FILE` to write; .pdf gives a book to print, .html a page to play on, and - standard output")
	flags.Bool("json", true, "records are always JSON")
	flags.Lookup("json").Hidden = true
	cmd.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name = strings.ReplaceAll(name, "_", "-"); name == "num-of-data" {
			name = "count"
		}
		return pflag.NormalizedName(name)
	})
	_ = cmd.RegisterFlagCompletionFunc("difficulty", cobra.FixedCompletions(mazeGrades, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("language", cobra.FixedCompletions(mazeLanguages, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

var (
	mazeGrades    = []string{string(mazegen.Easy), string(mazegen.Medium), string(mazegen.Hard), string(mazegen.Extreme)}
	mazeLanguages = []string{string(mazegen.English), string(mazegen.Chinese), string(mazegen.Mixed)}
)

// check checks the flags, and that the output can be written, and returns the job that they describe.
func (f *genFlags) check() (mazegen.Job, error) {
	job, set := f.job, f.cmd.Flags().Changed
	grade, gradeErr := textio.Choose("difficulty", f.difficulty, mazeGrades)
	language, languageErr := textio.Choose("language", f.language, mazeLanguages)
	if err := errors.Join(gradeErr, languageErr, cmdkit.CheckWorkers(f.cmd, f.Workers)); err != nil {
		return job, cmdkit.Usage(err)
	}
	job.Difficulty, job.Language = mazegen.Grade(mazeGrades[grade]), mazegen.Language(mazeLanguages[language])
	if set("effort") && job.Effort == 0 {
		return job, cmdkit.Usagef("--effort must be at least 1")
	}
	if f.allowMultiple {
		if set("difficulty") {
			return job, cmdkit.Usagef("a grade describes a maze with one solution: drop --difficulty or --allow-multiple")
		}
		job.Difficulty = mazegen.Any
	}
	switch {
	case !set("arrow-fill-rate"):
		if job.MaxFill >= 0 {
			job.MaxFill = max(job.MaxFill, job.MinFill) // as SynLogic does
		}
	case set("arrow-fill-rate-min") || set("arrow-fill-rate-max"):
		return job, cmdkit.Usagef("give either --arrow-fill-rate or its -min and -max, not both")
	default:
		job.MinFill, job.MaxFill = f.fill, f.fill
	}
	if err := job.Validate(); err != nil {
		return job, cmdkit.Usage(err)
	}
	return job, cmdkit.Usage(checkGenOut(f.Out, job))
}

// writeMazes lets generate write a job's records to a file, with a progress bar and a closing line. A run that stops
// short keeps the records that it made; one that made none leaves the file as it was.
func writeMazes(cmd *cobra.Command, job mazegen.Job, out string,
	generate func(w io.Writer, progress func(written uint64)) (written uint64, err error),
) error {
	var done atomic.Uint64
	stopBar := func() {}
	if out != "-" || !cmdkit.IsTerminal(cmd.OutOrStdout()) {
		stopBar = cmdkit.ShowProgress(cmd.ErrOrStderr(), "mazes", job.Count, done.Load)
	}
	var written uint64
	var stopped error
	start := time.Now()
	err := textio.WriteFile(out, func(w io.Writer) (err error) {
		err = convertRecords(cmd.Context(), out, w, func(w io.Writer) (err error) {
			written, err = generate(w, done.Store)
			return err
		})
		if written > 0 && (errors.Is(err, mazegen.ErrExhausted) || errors.Is(err, context.Canceled)) {
			stopped, err = err, nil
		}
		return err
	})
	stopBar()
	if err != nil {
		return err
	}
	note := ""
	if out != "-" {
		note = " to " + textio.Printable(out)
	}
	if stopped != nil {
		note += " (partial)"
	}
	if note != "" {
		fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s%s in %.1f s.\n", textio.Counted(written, "maze"), note, time.Since(start).Seconds())
	}
	return stopped
}
