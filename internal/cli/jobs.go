package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/checkpoint"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// An Executor carries out the jobs of one command, in order: one job, or a tournament for each of a game's modes. With
// an error it may return the results so far, which are then reported.
type Executor func(cmd *cobra.Command, flags *GameFlags, works []*job.Work) ([]*job.Result, error)

// JobCommands returns run, compare and tournament, which have their jobs carried out by execute.
func JobCommands(execute Executor) []*cobra.Command {
	return []*cobra.Command{runCommand(execute), compareCommand(execute), tournamentCommand(execute)}
}

func init() {
	for _, command := range []func(Executor) *cobra.Command{runCommand, compareCommand, tournamentCommand} {
		register(func() *cobra.Command {
			files := &localFiles{}
			group := command(files.execute)
			for _, cmd := range group.Commands() {
				cmd.Flags().StringVar(&files.checkpoint, "checkpoint", "", "save progress in this `FILE`, and resume from it")
				cmd.Flags().StringVar(&files.log, "log", "", "write a row for each game to this `FILE`: CSV, or JSON lines if it ends in .jsonl")
			}
			return group
		})
	}
}

// jobCommand makes a command open its jobs, have them carried out, and report.
func jobCommand(cmd *cobra.Command, flags *GameFlags, execute Executor, open func(args []string) ([]*job.Work, error)) {
	AddOutFlag(cmd, &flags.Out)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := CheckOut(flags.Out); err != nil {
			return err
		}
		works, err := open(args)
		if err != nil {
			return Usage(err)
		}
		for _, work := range works {
			if err := flags.checkNotInput(slices.Concat(work.Job.Spec.Bots, work.Job.Declined), outputsOf(cmd, flags)...); err != nil {
				return err
			}
		}
		results, err := execute(cmd, flags, works)
		return errors.Join(err, Present(cmd, flags.JSON, flags.Out, results))
	}
}

// outputsOf returns the files that a command replaces whatever they hold.
func outputsOf(cmd *cobra.Command, flags *GameFlags) []string {
	if log := cmd.Flags().Lookup("log"); log != nil {
		return append([]string{log.Value.String()}, flags.Out...)
	}
	return flags.Out
}

// checkNotInput keeps a command from writing over a bot, or a file that the game's flags name.
func (f *GameFlags) checkNotInput(bots []string, outputs ...string) error {
	var inputs []string
	f.own.VisitAll(func(flag *pflag.Flag) { inputs = append(inputs, flag.Value.String()) })
	for _, bot := range bots {
		_, fleet, _ := strings.Cut(bot, "+")
		inputs = append(append(inputs, extern.Files(bot)...), fleet)
	}
	for _, name := range outputs {
		// An input has an extension or a folder; a bare word is more likely a bot or a mode that shares the output's name.
		isInput := func(input string) bool { return strings.ContainsAny(input, `./\`) && samePath(name, input) }
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && slices.ContainsFunc(inputs, isInput) {
			return Usagef("%s is an input of this command, and would be overwritten: name another file", name)
		}
	}
	return nil
}

func openJob(j job.Job) ([]*job.Work, error) {
	work, err := j.Open()
	return []*job.Work{work}, err
}

// AddOutFlag adds --out to a command that reports on jobs.
func AddOutFlag(cmd *cobra.Command, files *[]string) {
	cmd.Flags().StringArrayVar(files, "out", nil, "also write the report to this `FILE`: .html, .md, .csv or .json")
}

// CheckOut tells, before any game is played, whether the files of --out can be written.
func CheckOut(files []string) error {
	for _, name := range files {
		if _, err := report.FormatOf(name); err != nil {
			return Usagef("--out: %w", err)
		}
		if err := textio.CheckWritable(name); err != nil {
			return Usagef("--out: %w", err)
		}
	}
	return nil
}

// Present prints results, and writes them to the files of --out. It leaves out those that have no games.
func Present(cmd *cobra.Command, asJSON bool, files []string, results []*job.Result) error {
	results = slices.DeleteFunc(slices.Clone(results), func(r *job.Result) bool { return r == nil || r.Point().Games == 0 })
	if len(results) == 0 {
		return nil
	}
	format := report.Text
	if asJSON {
		format = report.JSON
	}
	var errs []error
	switch log := cmd.Flags().Lookup("log"); {
	case slices.Contains(files, "-"):
	case log != nil && log.Value.String() == "-":
		errs = append(errs, format(cmd.ErrOrStderr(), results))
	default:
		errs = append(errs, format(cmd.OutOrStdout(), results))
	}
	for _, name := range files {
		format, err := report.FormatOf(name)
		if err == nil {
			err = textio.WriteFile(name, func(w io.Writer) error { return format(w, results) })
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// localFiles are the flags that only a job on this machine has.
type localFiles struct{ checkpoint, log string }

func (f *localFiles) execute(cmd *cobra.Command, flags *GameFlags, works []*job.Work) (results []*job.Result, err error) {
	if err := checkDistinct(append([]string{f.checkpoint, f.log}, flags.Out...)); err != nil {
		return nil, err
	}
	session, err := checkpoint.Open(works, f.checkpoint, f.log, cmd.OutOrStdout())
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EFBIG) {
		return nil, err
	} else if err != nil {
		return nil, Usage(err)
	}
	for i := 0; i < len(works) && err == nil; i++ {
		var left uint64 // unknown, unless the job has a set number of games
		if end := works[i].Plan().End * works[i].GamesEach(); end < sim.MaxGames/2 {
			left = end - session.Done(i)
		}
		var result *job.Result
		result, err = session.Execute(cmd.Context(), i, job.Local{
			Workers: flags.Workers,
			Trace:   len(flags.Out) > 0,
			Watch:   func(games func() uint64) func() { return ShowProgress(cmd.ErrOrStderr(), "games", left, games) },
		})
		results = append(results, result)
	}
	return results, errors.Join(err, session.Close())
}

// checkDistinct keeps one of a command's files from overwriting another.
func checkDistinct(names []string) error {
	for i, name := range names {
		if name != "" && slices.ContainsFunc(names[:i], func(other string) bool { return other != "" && samePath(name, other) }) {
			return Usagef("%s is named twice: --checkpoint, --log and --out each need a file of their own", name)
		}
	}
	return nil
}

func samePath(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

// reword changes the help of one of the flags that all job commands share.
func reword(cmd *cobra.Command, name, usage string, defaultValue ...any) {
	flag := cmd.Flags().Lookup(name)
	if flag.Usage = usage; defaultValue != nil {
		flag.DefValue = fmt.Sprint(defaultValue...)
	}
}
