package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// profileFlags are --profile and --profile-dir, which every command takes.
type profileFlags struct {
	kind, dir string
	running   *bench.Profile
}

func addProfileFlags(root *cobra.Command) *profileFlags {
	f, flags := &profileFlags{}, root.PersistentFlags()
	flags.StringVar(&f.kind, "profile", "", "record and sum up a profile of one `KIND`: "+strings.Join(bench.ProfileKinds(), ", "))
	flags.StringVar(&f.dir, "profile-dir", ".", "the `FOLDER` for the profile")
	_ = root.RegisterFlagCompletionFunc("profile", cobra.FixedCompletions(bench.ProfileKinds(), cobra.ShellCompDirectiveNoFileComp))
	return f
}

func (f *profileFlags) start(cmd *cobra.Command) (err error) {
	if f.kind == "" {
		return nil
	}
	if f.running, err = bench.StartProfile(f.kind, f.dir); err != nil {
		return cmdkit.Usagef("--profile: %w", err)
	}
	if strings.EqualFold(f.kind, "cpu") {
		cmd.SetContext(sim.WithLabels(cmd.Context()))
	}
	return nil
}

func (f *profileFlags) stop(w io.Writer) error {
	if f.running == nil {
		return nil
	}
	summary, err := f.running.Stop()
	if err != nil {
		return fmt.Errorf("--profile: %w", err)
	}
	_, err = fmt.Fprint(w, "\n", textio.Printable(summary))
	return err
}
