package cluster

import (
	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cli"
	shards "github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/extern/confine"
	"github.com/playout/playout/internal/registry"
)

func workerCommand(games registry.Games) *cobra.Command {
	options := shards.WorkerOptions{Games: games}
	var folder string
	var confined bool
	var interpreters []string
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Do shards of jobs on this machine, until stopped",
		Long: "Do shards of jobs on this machine, until stopped.\n\n" +
			"One worker uses all of a machine's cores. It runs bots' files and exec: bots only from the folder of --bots.",
		Example: "  playout-cluster worker --address HOST:PORT\n  playout-cluster worker --bots bots/ --interpreter node",
		Args:    cobra.NoArgs,
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if folder == "" && (interpreters != nil || cmd.Flags().Changed("bots")) {
				return cmdkit.Usagef("name the folder of bots with --bots FOLDER")
			}
			if confined {
				if err := confine.Check(); err != nil {
					return cmdkit.Usage(err)
				}
			}
			return cmdkit.CheckWorkers(cmd, options.Cores)
		},
		RunE: connected(func(s session, _ []string) (err error) {
			// Connecting comes first, since it may read files from the working directory.
			if folder != "" {
				if options.Bots, err = shards.EnterBotFolder(folder, interpreters); err != nil {
					return cmdkit.Usagef("--bots: %w", err)
				}
			}
			options.Notes, options.Bots.Confine = s.notes, confined
			return s.Work(s.cmd.Context(), options)
		}),
	}
	cmdkit.IntVar(cmd.Flags(), &options.Cores, "workers", "games played at once (default one for each core)")
	cmd.Flags().StringVar(&folder, "bots", "", "the `FOLDER` whose files a job may run as bots (default none)")
	cmd.Flags().StringArrayVar(&interpreters, "interpreter", nil, "a `PROGRAM` that an exec: bot may start with, on a file of that folder")
	cmd.Flags().BoolVar(&confined, "confine", false, "confine the bots of every job, even one that does not ask for it")
	cli.AddPythonFlag(cmd.Flags())
	_ = cmd.MarkFlagDirname("bots")
	return cmd
}
