package cli

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
)

const maxBaselineBytes = 64 << 20

type benchFlags struct {
	options                         bench.Options
	list, quick, asJSON, asBenchfmt bool
	against, out                    string
	tolerance                       float64
}

func benchCommand(workloads []bench.Workload) *cobra.Command {
	f := benchFlags{options: bench.Options{Samples: 6}}
	cmd := &cobra.Command{
		Use:   "bench [NAME]...",
		Short: "Time the engines, bots, solvers and generators",
		Long: "Time the engines, bots, solvers and generators, and check a digest of their work.\n\n" +
			"NAME is a workload, or the start of one's path, such as a game. The default is all of them.",
		Example: "  playout bench --list\n  playout bench GAME --out before.json\n" +
			"  playout bench GAME --against before.json\n  playout bench WORKLOAD --quick --profile cpu",
		RunE: func(cmd *cobra.Command, names []string) error { return runBench(cmd, f, workloads, names) },
	}
	for _, w := range workloads {
		cmd.ValidArgs = append(cmd.ValidArgs, w.Name)
	}
	cmd.Args = cobra.ArbitraryArgs
	flags := cmd.Flags()
	flags.BoolVar(&f.list, "list", false, "list the workloads")
	cmdkit.IntVar(flags, &f.options.Samples, "samples", "samples of each workload")
	cmdkit.IntVar(flags, &f.options.Workers, "workers", "workers for the scaling figure (default one for each core)")
	flags.BoolVar(&f.quick, "quick", false, "leave out scaling over workers and growth at ten times the size")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	flags.BoolVar(&f.asBenchfmt, "benchfmt", false, "print Go's benchmark format, for benchstat")
	flags.StringVar(&f.out, "out", "", "also save the run as JSON in this `FILE`")
	flags.StringVar(&f.against, "against", "", "compare with the run saved in this `FILE`, and fail on a significant slowdown")
	flags.Float64Var(&f.tolerance, "tolerance", 0.05, "the `SHARE` by which a rate may fall without failing --against")
	cmd.MarkFlagsMutuallyExclusive("json", "benchfmt")
	return cmd
}

func runBench(cmd *cobra.Command, f benchFlags, workloads []bench.Workload, names []string) error {
	workloads, err := choosePaths("workload", names, workloads, func(w bench.Workload) string { return w.Name })
	if err != nil {
		return err
	}
	if f.list {
		table := tabular.Table{Header: []string{"workload", "unit", "target a CPU-second"}}
		for _, w := range workloads {
			table.Add(w.Name, w.Unit, tabular.Rate(w.Target))
		}
		_, err := fmt.Fprint(cmd.OutOrStdout(), table)
		return err
	}
	baseline, err := f.check(cmd)
	if err != nil {
		return err
	}

	f.options.Scaling, f.options.Growth = !f.quick, !f.quick
	result := bench.NewReport()
	var failures []error
	var done atomic.Uint64
	stopBar := cmdkit.ShowProgress(cmd.ErrOrStderr(), "workloads", uint64(len(workloads)), done.Load)
	for _, w := range workloads {
		m, err := bench.Measure(cmd.Context(), w, f.options)
		if errors.Is(err, exec.ErrNotFound) && len(workloads) > 1 {
			fmt.Fprintf(cmd.ErrOrStderr(), "skipped %v\n", err)
			done.Add(1)
			continue
		}
		if failures = append(failures, err); cmd.Context().Err() != nil {
			break
		}
		if done.Add(1); err == nil {
			result.Workloads = append(result.Workloads, m)
		}
	}
	stopBar()
	if baseline != nil {
		failures = append(failures, compareBench(result, baseline, f))
	}
	if f.out != "" && len(result.Workloads) > 0 {
		failures = append(failures, textio.WriteFile(f.out, func(w io.Writer) error { return cmdkit.PrintJSON(w, result) }))
	}
	return errors.Join(append(failures, f.print(cmd.OutOrStdout(), result))...)
}

func (f benchFlags) check(cmd *cobra.Command) (bench.Baseline, error) {
	if f.options.Samples < 1 {
		return nil, cmdkit.Usagef("--samples must be at least 1")
	}
	if !(f.tolerance >= 0 && f.tolerance < 1) {
		return nil, cmdkit.Usagef("--tolerance is %v: it must be a share from 0 to below 1, such as 0.05", f.tolerance)
	}
	if err := cmdkit.CheckWorkers(cmd, f.options.Workers); err != nil {
		return nil, err
	}
	if f.out != "" {
		if err := textio.CheckWritable(f.out); err != nil {
			return nil, cmdkit.Usagef("--out: %w", err)
		}
	}
	if f.against == "" {
		return nil, nil
	}
	data, err := textio.ReadFile(f.against, maxBaselineBytes)
	if err != nil {
		return nil, cmdkit.Usagef("--against: %w", err)
	}
	baseline, err := bench.ParseBaseline(data)
	if err != nil {
		return nil, cmdkit.Usagef("--against %s: %w", f.against, err)
	}
	return baseline, nil
}

func (f benchFlags) print(w io.Writer, result *bench.Report) error {
	switch {
	case len(result.Workloads) == 0:
		return nil
	case f.asJSON:
		return cmdkit.PrintJSON(w, result)
	case f.asBenchfmt:
		return result.WriteBenchfmt(w)
	default:
		return result.WriteText(w)
	}
}

// compareBench fails on a slowdown, and also where it could not have seen one.
func compareBench(result *bench.Report, baseline bench.Baseline, f benchFlags) error {
	byVerdict := map[bench.Verdict][]string{}
	for _, m := range result.Workloads {
		change := baseline.Compare(m, f.tolerance)
		result.Changes = append(result.Changes, change)
		byVerdict[change.Verdict] = append(byVerdict[change.Verdict], m.Name)
	}
	switch {
	case byVerdict[bench.Slower] != nil:
		return fmt.Errorf("significantly slower than %s: %s", f.against, strings.Join(byVerdict[bench.Slower], ", "))
	case byVerdict[bench.TooFewSamples] != nil:
		return fmt.Errorf("too few samples to compare with %s: both runs need --samples 4 or more", f.against)
	case len(byVerdict[bench.NotSaved]) == len(result.Workloads):
		return fmt.Errorf("%s holds none of these workloads", f.against)
	}
	return nil
}
