package doomgame

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/playout/playout/games/doom/internal/gym"
	"github.com/playout/playout/internal/cmdkit"
)

func command() *cobra.Command {
	return cmdkit.Group("doom COMMAND", "Serve the Doom scenarios to learners", "command", serveCommand(), describeCommand())
}

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Step a batch of environments over standard input and output",
		Long: "Step a batch of environments over standard input and output, in a binary protocol.\n\n" +
			"The Python package playout_gym starts this by itself: see docs/doom-learning.md.",
		Args: cobra.NoArgs,
	}
	cmd.Flags().SortFlags = false
	envs := 1
	cmdkit.IntVar(cmd.Flags(), &envs, "envs", "environments in the batch")
	read := doomFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		settings, err := read(cmd.ErrOrStderr())
		if err != nil {
			return cmdkit.Usage(err)
		}
		if seed, ok := cmdkit.SuggestedSeed(cmd.Flags()); ok {
			fmt.Fprintf(cmd.ErrOrStderr(), "note: the file's seed is not used here, where each reset has its own: call reset(seed=%d)\n", seed)
		}
		server, err := gym.NewServer(settings, envs)
		if err != nil {
			return cmdkit.Usage(err)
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
