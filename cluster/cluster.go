// Package cluster adds to a playout.App the commands that carry out its jobs across machines, on Temporal. It is apart
// so that a program without it links no Temporal.
package cluster

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout"
	"github.com/playout/playout/internal/cli"
	shards "github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
)

// Main takes the place of app.Main. The program then has a command "cluster" too, so that one executable runs jobs
// locally, submits them and works on them. If the app's name ends in "-cluster", the program is that command alone.
func Main(app playout.App) int {
	local := cli.App(app)
	return local.Execute(func(games registry.Games) *cobra.Command {
		group := command(games)
		if strings.HasSuffix(app.Name, "-cluster") {
			group.RunE, group.Args, group.FParseErrWhitelist = nil, nil, cobra.FParseErrWhitelist{}
			return group
		}
		root := local.Root(games)
		root.AddCommand(group)
		return root
	})
}

func command(games registry.Games) *cobra.Command {
	group := cmdkit.Group("cluster", "Carry out "+program.Name+"'s jobs across machines, on Temporal", "command",
		append(submitCommands(games), tuneCommand(games), workerCommand(games), listCommand(), statusCommand(),
			attachCommand(games), cancelCommand(), resumeCommand(games))...)
	group.Example = "  playout-cluster worker --address HOST:PORT\n  playout-cluster run GAME --games 10000M\n  playout-cluster attach ID"
	addConnectionFlags(group.PersistentFlags())
	return group
}

// connectionFlags have the names that they have in Temporal's own command.
var connectionFlags = []struct{ name, variable, usage string }{
	{"address", "TEMPORAL_ADDRESS", "the Temporal server's `HOST:PORT` (default " + shards.DefaultAddress + ")"},
	{"namespace", "TEMPORAL_NAMESPACE", "the Temporal `NAMESPACE` (default \"default\")"},
	{"task-queue", "TEMPORAL_TASK_QUEUE", "the `QUEUE` on which jobs meet workers"},
	{"api-key", "TEMPORAL_API_KEY", "the API `KEY`, which turns TLS on; TEMPORAL_API_KEY keeps it out of the list of processes"},
	{"tls", "TEMPORAL_TLS", "connect with TLS"},
	{"tls-ca-path", "TEMPORAL_TLS_SERVER_CA_CERT_PATH", "the `FILE` of the authority that signed the server's certificate"},
	{"tls-cert-path", "TEMPORAL_TLS_CLIENT_CERT_PATH", "the `FILE` of the client's certificate"},
	{"tls-key-path", "TEMPORAL_TLS_CLIENT_KEY_PATH", "the `FILE` of the client's private key"},
	{"tls-server-name", "TEMPORAL_TLS_SERVER_NAME", "the `NAME` on the server's certificate"},
}

func addConnectionFlags(flags *pflag.FlagSet) {
	for _, flag := range connectionFlags {
		if flag.name == "task-queue" {
			flag.usage += " (default " + strconv.Quote(program.Name) + ")"
		}
		if flag.name == "tls" {
			flags.Bool(flag.name, false, flag.usage)
		} else {
			flags.String(flag.name, "", flag.usage)
		}
	}
}

// A session is one command's connection.
type session struct {
	*shards.Client
	cmd   *cobra.Command
	notes *shards.Notes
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
	s := session{cmd: cmd, notes: shards.NewNotes(cmd.ErrOrStderr(), cmdkit.UseColour(cmd.ErrOrStderr()))}
	connection := shards.Connection{}
	for _, flag := range connectionFlags {
		if set := cmd.Flag(flag.name); set.Changed {
			connection[flag.variable] = set.Value.String()
		}
	}
	target, err := connection.Target()
	if err != nil {
		return s, cmdkit.Usage(err)
	}
	s.Client, err = target.Dial(cmd.Context(), s.notes)
	return s, err
}

// commandFor returns the command that does something with a job on this session's server. It leaves the key out.
func (s session) commandFor(verb, id string) string {
	words := []string{program.Cluster, verb, textio.ShellWord(id)}
	for _, flag := range connectionFlags {
		if set := s.cmd.Flag(flag.name); set.Changed && flag.name != "api-key" && flag.name != "task-queue" {
			words = append(words, "--"+flag.name+"="+textio.ShellWord(set.Value.String()))
		}
	}
	return strings.Join(words, " ")
}
