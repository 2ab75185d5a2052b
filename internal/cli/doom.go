package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/catalog"
	"github.com/playout/playout/internal/gym"
	"github.com/playout/playout/sim/doom"
)

func init() {
	register(func() *cobra.Command {
		return Group("doom COMMAND", "Serve the Doom scenarios to learners", "command", doomServeCommand())
	})
}

func doomServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Step a batch of environments over standard input and output",
		Long: "Step a batch of environments over standard input and output, in a binary protocol.\n\n" +
			"The Python package playout_gym starts this by itself: see docs/doom-learning.md.",
		Args: cobra.NoArgs,
	}
	cmd.Flags().SortFlags = false
	envs := 1
	catalog.IntVar(cmd.Flags(), &envs, "envs", "environments in the batch")
	game, err := catalog.Find("doom")
	if err != nil {
		panic(err) // the catalog is fixed when the program is built
	}
	readSetup := game.Flags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		setup, err := readSetup(cmd.ErrOrStderr())
		if err != nil {
			return Usage(err)
		}
		var settings doom.Settings
		if err := json.Unmarshal(setup.Settings, &settings); err != nil {
			return err
		}
		server, err := gym.NewServer(settings, envs)
		if err != nil {
			return Usage(err)
		}
		// A read of standard input cannot be cancelled, so Ctrl-C leaves it behind.
		done := make(chan error, 1)
		go func() { done <- server.Serve(cmd.InOrStdin(), cmd.OutOrStdout()) }()
		select {
		case err := <-done:
			return err
		case <-cmd.Context().Done():
			return cmd.Context().Err()
		}
	}
	return cmd
}
