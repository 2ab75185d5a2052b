// Package clustercli is the playout-cluster command. It is apart from package cli so that playout links no Temporal.
package clustercli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/cli"
	"github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/textio"
)

// Main runs playout-cluster with the process's arguments and returns its exit status.
func Main() int { return cli.Execute(rootCommand()) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "playout-cluster",
		Short: "Carry out playout's jobs across machines, on Temporal",
		Example: "  playout-cluster worker --address HOST:PORT\n" +
			"  playout-cluster run wumpus --bot hunter --games 10000M\n" +
			"  playout-cluster attach ID",
	}
	addConnectionFlags(root.PersistentFlags())
	root.AddCommand(submitCommands()...)
	root.AddCommand(workerCommand(), statusCommand(), attachCommand(), cancelCommand(), resumeCommand())
	return root
}

// connectionFlags have the names that they have in Temporal's own command.
var connectionFlags = []struct{ name, variable, usage string }{
	{"address", "TEMPORAL_ADDRESS", "the Temporal server's `HOST:PORT` (default " + cluster.DefaultAddress + ")"},
	{"namespace", "TEMPORAL_NAMESPACE", "the Temporal `NAMESPACE` (default \"default\")"},
	{"task-queue", "TEMPORAL_TASK_QUEUE", "the `QUEUE` on which jobs meet workers (default " + strconv.Quote(cluster.DefaultQueue) + ")"},
	{"api-key", "TEMPORAL_API_KEY", "the API `KEY`, which turns TLS on; TEMPORAL_API_KEY keeps it out of the list of processes"},
	{"tls", "TEMPORAL_TLS", "connect with TLS"},
	{"tls-ca-path", "TEMPORAL_TLS_SERVER_CA_CERT_PATH", "the `FILE` of the authority that signed the server's certificate"},
	{"tls-cert-path", "TEMPORAL_TLS_CLIENT_CERT_PATH", "the `FILE` of the client's certificate"},
	{"tls-key-path", "TEMPORAL_TLS_CLIENT_KEY_PATH", "the `FILE` of the client's private key"},
	{"tls-server-name", "TEMPORAL_TLS_SERVER_NAME", "the `NAME` on the server's certificate"},
}

func addConnectionFlags(flags *pflag.FlagSet) {
	for _, flag := range connectionFlags {
		if flag.name == "tls" {
			flags.Bool(flag.name, false, flag.usage)
		} else {
			flags.String(flag.name, "", flag.usage)
		}
	}
}

// A session is one command's connection.
type session struct {
	*cluster.Client
	cmd   *cobra.Command
	notes *cluster.Notes
}

// connected makes a command's RunE out of a function that needs the server.
func connected(run func(s session, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s, err := connect(cmd)
		if err != nil {
			return err
		}
		defer s.Close()
		return run(s, args)
	}
}

func connect(cmd *cobra.Command) (session, error) {
	s := session{cmd: cmd, notes: cluster.NewNotes(cmd.ErrOrStderr(), cli.UseColour(cmd.ErrOrStderr()))}
	connection := cluster.Connection{}
	for _, flag := range connectionFlags {
		if set := cmd.Flag(flag.name); set.Changed {
			connection[flag.variable] = set.Value.String()
		}
	}
	target, err := connection.Target()
	if err != nil {
		return s, cli.Usage(err)
	}
	s.Client, err = target.Dial(cmd.Context(), s.notes)
	return s, err
}

// commandFor returns the command that does something with a job on this session's server. It leaves the key out.
func (s session) commandFor(verb, id string) string {
	words := []string{"playout-cluster", verb, textio.ShellWord(id)}
	for _, flag := range connectionFlags {
		if set := s.cmd.Flag(flag.name); set.Changed && flag.name != "api-key" && flag.name != "task-queue" {
			words = append(words, "--"+flag.name+"="+textio.ShellWord(set.Value.String()))
		}
	}
	return strings.Join(words, " ")
}
