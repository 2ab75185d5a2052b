package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/internal/site"
	"github.com/playout/playout/internal/textio"
)

// AddOutFlag adds --out to a command that reports on jobs.
func AddOutFlag(cmd *cobra.Command, files *[]string) {
	cmd.Flags().StringArrayVar(files, "out", nil, "also write the report to this `FILE`: .html, .md, .csv or .json")
}

// AddSiteFlags lets the --out of a command that reports on tournaments name a folder.
func AddSiteFlags(cmd *cobra.Command) {
	cmd.Flag("out").Usage += "; or a tournament's web site to a FOLDER/"
	cmd.Flags().String("title", "", "the `TITLE` of that site")
}

func isSite(name string) bool {
	return name != "" && os.IsPathSeparator(name[len(name)-1]) || name != "-" && textio.IsFolder(name)
}

// CheckOut tells, before any game is played, whether the files of --out can be written.
func CheckOut(files []string, isTournament bool) error {
	for _, name := range files {
		if isSite(name) && !isTournament {
			return cmdkit.Usagef("--out: %s is a folder, and only a tournament writes a site: name a file, such as report.html", name)
		} else if isSite(name) {
			if err := site.Check(name); err != nil {
				return cmdkit.Usagef("--out: %w", err)
			}
			continue
		}
		if _, err := report.FormatOf(name); err != nil {
			return cmdkit.Usagef("--out: %w", err)
		}
		if err := textio.CheckWritable(name); err != nil {
			return cmdkit.Usagef("--out: %w", err)
		}
	}
	return nil
}

// Present prints results, and writes them to the files of --out. It leaves out those that have nothing to tell. It
// is an error that a bot was excluded.
func Present(cmd *cobra.Command, asJSON bool, files []string, results []*job.Result) error {
	results = slices.DeleteFunc(slices.Clone(results), func(r *job.Result) bool { return r == nil || r.Point().Games == 0 && r.Excluded() == nil })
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
		if isSite(name) {
			errs = append(errs, site.Write(cmd.Context(), name, flagText(cmd, "title"), results, cmd.ErrOrStderr()))
			continue
		}
		format, err := report.FormatOf(name)
		if err == nil {
			err = textio.WriteFile(name, func(w io.Writer) error { return format(w, results) })
		}
		errs = append(errs, err)
	}
	return errors.Join(append(errs, excludedError(results))...)
}

func excludedError(results []*job.Result) error {
	var bots []string
	modes := map[string][]string{}
	for _, r := range results {
		for _, excluded := range r.Excluded() {
			if modes[excluded.Bot] == nil {
				bots = append(bots, excluded.Bot)
			}
			modes[excluded.Bot] = append(modes[excluded.Bot], r.Tournament.Variant)
		}
	}
	if bots == nil {
		return nil
	}
	text := "the report says why these bots were excluded:"
	for _, bot := range bots {
		text += fmt.Sprintf("\n  %s, from %s", strings.ReplaceAll(bot, "\n", " "), strings.Join(modes[bot], ", "))
	}
	return errors.New(text)
}
