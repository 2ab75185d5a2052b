package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/catalog"
)

// release is set by the linker in make dist.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and each game's rules version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var rules []string
			for _, game := range catalog.Games() {
				rules = append(rules, fmt.Sprint(game.About().Name, " ", game.About().Rules))
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s %s (%s %s/%s)\nrules: %s\nmaze generator: %d\n",
				cmd.Root().Name(), version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, strings.Join(rules, ", "), mazegen.Version)
			return err
		},
	}
}
