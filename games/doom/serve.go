package doomgame

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/playout/playout/games/doom/internal/gym"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/serve"
)

func command() *cobra.Command {
	return cmdkit.Group("doom COMMAND", "Serve the Doom scenarios to learners", "command", serveCommand(), describeCommand())
}

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Step a batch of environments over standard input and output",
		Long: "Step a batch of environments over standard input and output, in a binary protocol.\n\n" +
			"'playout serve doom' has shared memory and a choice of planes. docs/serve-protocol.md describes both.",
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
		server, err := gym.NewServer(cmd.Context(), settings, envs)
		if err != nil {
			return cmdkit.Usage(err)
		}
		return serve.Until(cmd.Context(), func() error { return server.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout()) })
	}
	return cmd
}
