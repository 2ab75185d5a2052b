package mazegame

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/games/maze/internal/dataset"
	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
)

type datasetFlags struct {
	spec                                                     dataset.Spec
	size, difficulty, rating, split, order, format, language string
	fill, out                                                string
	exclude                                                  []string
	maxTrace, workers                                        int
	traces, json                                             bool
}

func datasetCommand() *cobra.Command {
	f := &datasetFlags{spec: dataset.Spec{Count: 1000, Job: mazegen.Job{Seed: cmdkit.DefaultSeed}}, maxTrace: 40_000}
	cmd := &cobra.Command{
		Use:   "dataset --out FOLDER",
		Short: "Make training and test sets that share no maze, in the form that verl reads",
		Long: "Make training and test sets that share no maze, in the form that verl reads.\n\n" +
			"A maze's split follows from a hash of its numbers, so sets made with the same --split never cross,\n" +
			"whatever their seeds. A data card, README.md, is written beside the files.",
		Example: "  playout maze dataset --count 20k --size 4..15 --split train=0.9,test=0.1 --out mazes\n" +
			"  playout maze dataset --count 2k --rating 5..9 --order rising --traces --format jsonl --out worked",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.out, "out", "", "the `FOLDER` to write")
	cmdkit.IntVar(flags, &f.spec.Count, "count", "how many mazes, over all splits")
	flags.StringVar(&f.size, "size", "4..15", "the `SIZES`, such as 8, 4..15, 6,8,10 or 12x6")
	flags.StringVar(&f.difficulty, "difficulty", "easy,medium", "the `GRADES`, equally or with shares, such as easy=0.5,medium=0.4,hard=0.1")
	flags.StringVar(&f.rating, "rating", "", "fill the `RANGE` of ratings LOW..HIGH evenly, with any of the sizes and grades")
	flags.StringVar(&f.split, "split", "train=0.9,test=0.1", "the `SPLITS` and their shares")
	flags.StringVar(&f.order, "order", "shuffled", "the `ORDER` of rows: shuffled, or rising by rating")
	flags.StringVar(&f.format, "format", "parquet", "the `FORMAT`: parquet or jsonl")
	flags.StringVar(&f.language, "language", "mixed", "the `LANGUAGE` of prompts and worked answers: en, zh or mixed")
	flags.StringVar(&f.fill, "arrow-fill-rate", "0", "the `SHARE` of the arrows to pre-fill, or a range such as 0..0.5")
	flags.BoolVar(&f.traces, "traces", false, "add a worked answer to each row, in the column messages")
	cmdkit.IntVar(flags, &f.maxTrace, "max-trace-length", "skip mazes whose worked answer has more characters than this")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out the mazes in this `FILE`, or in a data set's folder; may be repeated")
	cmdkit.IntVar(flags, &f.spec.Job.Seed, "seed", "the seed; the same command gives the same files")
	cmdkit.IntVar(flags, &f.workers, "workers", "mazes made at once (default one for each core)")
	flags.BoolVar(&f.json, "json", false, "print the summary as JSON")
	return cmd
}

// check completes the spec from the flags.
func (f *datasetFlags) check(cmd *cobra.Command) error {
	spec, set := &f.spec, cmd.Flags().Changed
	var faults []error
	note := func(flag string, err error) {
		if err != nil {
			faults = append(faults, fmt.Errorf("--%s: %w", flag, err))
		}
	}
	choose := func(flag, value string, names ...string) string {
		i, err := textio.Choose(flag, value, names)
		note(flag, err)
		return names[i]
	}
	var err error
	spec.Sizes, err = dataset.ParseSizes(f.size)
	note("size", err)
	spec.Splits, err = dataset.ParseShares(f.split)
	note("split", err)
	spec.Job.MinFill, spec.Job.MaxFill, err = dataset.ParseFill(f.fill)
	note("arrow-fill-rate", err)
	if set("rating") {
		spec.Ratings, err = dataset.ParseRange(f.rating)
		note("rating", err)
		const aboveMedium = 110 // in tenths
		if strings.Contains(f.difficulty, "=") {
			note("difficulty", errors.New("--rating decides the shares of the grades: give their names alone"))
		} else if err == nil && !set("difficulty") && spec.Ratings.High > aboveMedium {
			f.difficulty += ",hard"
		}
	}
	spec.Grades, err = dataset.ParseShares(f.difficulty)
	note("difficulty", err)
	for _, grade := range spec.Grades {
		choose("difficulty", grade.Name, mazeGrades...)
	}
	spec.Rising = choose("order", f.order, "shuffled", "rising") == "rising"
	spec.Parquet = choose("format", f.format, "parquet", "jsonl") == "parquet"
	spec.Job.Language = mazegen.Language(choose("language", f.language, mazeLanguages...))
	if f.traces {
		spec.MaxTrace = f.maxTrace
	}
	if set("max-trace-length") && (!f.traces || f.maxTrace == 0) {
		note("max-trace-length", errors.New("it goes with --traces, and must be at least 1"))
	}
	if f.out == "" || f.out == "-" || slices.Contains([]string{".parquet", ".jsonl", ".json"}, extensionOf(f.out)) {
		note("out", errors.New("name a folder, which gets a file for each split"))
	}
	if err := errors.Join(append(faults, cmdkit.CheckWorkers(cmd, f.workers))...); err != nil {
		return err
	}
	return spec.Validate()
}

// prepareFolder makes the folder, and returns the name of its data card.
func prepareFolder(dir string) (card string, _ error) {
	card = filepath.Join(dir, "README.md")
	if _, err := os.Stat(card); err == nil {
		const maxCardBytes = 1 << 20
		if text, _ := textio.ReadFile(card, maxCardBytes); !bytes.Contains(text, []byte(dataset.CardMark)) {
			return "", fmt.Errorf("the data card would replace %s: choose another folder", card)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", fmt.Errorf("--out: %w", err)
	}
	return card, textio.CheckWritable(card)
}

// readExcluded adds the mazes of a file, or of a folder's data files, to those that are left out.
func (f *datasetFlags) readExcluded(cmd *cobra.Command, name string) (err error) {
	names, count := []string{name}, 0
	if entries, err := os.ReadDir(name); err == nil {
		names = nil
		for _, entry := range entries {
			if extension := extensionOf(entry.Name()); extension == ".parquet" || extension == ".jsonl" {
				names = append(names, filepath.Join(name, entry.Name()))
			}
		}
	}
	add := func(g maze.Grid) { f.spec.Exclude[mazegen.Hash(g)], count = struct{}{}, count+1 }
	for _, name := range names {
		if extensionOf(name) == ".parquet" {
			if err := dataset.ReadParquet(cmd.Context(), name, add); err != nil {
				return fmt.Errorf("cannot read %s: %w", name, err)
			}
			continue
		}
		file := newMazeFile(cmd, name, false)
		err := file.scan(cmd.Context(), func(record *maze.Record, bad *maze.RecordError) error {
			if bad != nil {
				return fmt.Errorf("%s, %w", file.title(), bad)
			}
			add(record.Maze)
			return nil
		})
		if err != nil {
			return err
		}
	}
	if count == 0 {
		return fmt.Errorf("%s holds no maze", name)
	}
	return nil
}

func (f *datasetFlags) run(cmd *cobra.Command) error {
	if err := f.check(cmd); err != nil {
		return cmdkit.Usage(err)
	}
	f.spec.Exclude = map[uint64]struct{}{}
	for _, name := range f.exclude {
		if err := f.readExcluded(cmd, name); err != nil {
			return cmdkit.Usagef("--exclude: %w", err)
		}
	}
	card, err := prepareFolder(f.out)
	if err != nil {
		return cmdkit.Usage(err)
	}
	var done atomic.Uint64
	stopBar := cmdkit.ShowProgress(cmd.ErrOrStderr(), "mazes", uint64(f.spec.Count), done.Load)
	summary, stopped := dataset.Make(cmd.Context(), f.spec, f.out, f.workers, done.Store)
	if stopBar(); summary == nil {
		return stopped
	}
	if err := textio.WriteBytes(card, []byte(summary.Card(commandLine(cmd)))); err != nil {
		return err
	}
	for _, note := range summary.Notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "Note:", note)
	}
	if f.json {
		return errors.Join(cmdkit.PrintJSON(cmd.OutOrStdout(), summary), stopped)
	}
	partial := ""
	if summary.Partial {
		partial = " (partial)"
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s to %s%s.\n%s", textio.Counted(summary.Count, "maze"), textio.Printable(f.out), partial, summary)
	return errors.Join(err, stopped)
}

// commandLine gives the flags that decide a data set's rows, without the folders of this machine.
func commandLine(cmd *cobra.Command) string {
	words := []string{cmd.CommandPath()}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed || slices.Contains([]string{"out", "workers", "json"}, flag.Name) {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			words = append(words, "--"+flag.Name+"="+textio.ShellWord(textio.Printable(filepath.Base(value))))
		}
	})
	return strings.Join(append(words, "--out=FOLDER"), " ")
}
