package cli

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/internal/textio"
)

// AddOutFlag adds --out to a command that reports on jobs.
func AddOutFlag(cmd *cobra.Command, files *[]string) {
	cmd.Flags().StringArrayVar(files, "out", nil, "also write the report to this `FILE`: .html, .md, .csv or .json")
}

// CheckOut tells, before any game is played, whether the files of --out can be written.
func CheckOut(files []string) error {
	for _, name := range files {
		if _, err := report.FormatOf(name); err != nil {
			return cmdkit.Usagef("--out: %w", err)
		}
		if err := textio.CheckWritable(name); err != nil {
			return cmdkit.Usagef("--out: %w", err)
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
