package clustercli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cli"
	"github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/textio"
)

const (
	leastShardTime, defaultShardTime, mostShardTime = 10 * time.Millisecond, 5 * time.Second, time.Hour

	longestID = 200
)

// submitFlags are what a command of playout gains on a cluster.
type submitFlags struct {
	id        string
	detach    bool
	shardTime time.Duration
}

// submitCommands returns playout's own run, compare, tournament and maze gen, with their jobs sent to the cluster.
func submitCommands() []*cobra.Command {
	f := &submitFlags{}
	groups := append(cli.JobCommands(f.play), cli.Group("maze", "Make Arrow Mazes", "command", cli.MazeGenCommand(f.makeMazes)))
	for _, group := range groups {
		for _, cmd := range group.Commands() {
			f.addTo(cmd)
		}
	}
	return groups
}

func (f *submitFlags) addTo(cmd *cobra.Command) {
	cmd.Example = strings.ReplaceAll(cmd.Example, "playout ", "playout-cluster ")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return f.check(cmd) }
	flags := cmd.Flags()
	flags.Lookup("workers").Usage = "the most cores to use on each machine (default all that its worker has)"
	flags.StringVar(&f.id, "id", "", "the job's `NAME` (default a fresh one)")
	flags.BoolVar(&f.detach, "detach", false, "print the job's ID, and do not wait for it")
	flags.DurationVar(&f.shardTime, "shard-time", defaultShardTime, "the `TIME` that a shard should last")
	for name := range localFlags {
		flags.String(name, "", "")
		flags.Lookup(name).Hidden = true
	}
}

// localFlags are those of playout that a cluster does not have, with the reason.
var localFlags = map[string]string{
	"checkpoint": "Temporal keeps a job's progress: name the job with --id, and attach to it or resume it",
	"log":        "only tallies come back from workers: write the log with playout, which plays the same games",
}

func (f *submitFlags) check(cmd *cobra.Command) error {
	set := cmd.Flags().Changed
	for name, reason := range localFlags {
		if set(name) {
			return cli.Usagef("a cluster has no --%s, since %s", name, reason)
		}
	}
	switch {
	case f.shardTime < leastShardTime || f.shardTime > mostShardTime:
		return cli.Usagef("--shard-time is %v: it must be from 10ms to 1h", f.shardTime)
	case set("id") && (f.id == "" || len(f.id) > longestID || f.id[0] == '-' || textio.ShellWord(f.id) != f.id):
		return cli.Usagef("--id is %s: use up to %d letters, digits, dots and dashes, with no dash first", textio.Quote(f.id), longestID)
	case f.detach && set("out"):
		return cli.Usagef("with --detach nobody is left to write --out: give --out to attach")
	}
	return nil
}

func (f *submitFlags) play(cmd *cobra.Command, flags *cli.GameFlags, works []*job.Work) (results []*job.Result, err error) {
	state, err := cluster.ForJobs(works, cluster.Tuning{ShardTime: f.shardTime, Cores: flags.Workers})
	if err != nil {
		return nil, cli.Usage(err)
	}
	err = f.submit(cmd, state, func(s session, id string) error {
		results, err = s.followGames(id)
		return err
	})
	return results, err
}

func (f *submitFlags) makeMazes(cmd *cobra.Command, flags *cli.MazeGenFlags) error {
	mazes, err := flags.Job()
	if err != nil {
		return err
	}
	state := cluster.ForMazes(mazes, cluster.Tuning{ShardTime: f.shardTime, Cores: flags.Workers})
	return f.submit(cmd, state, func(s session, id string) error { return s.followMazes(id, state.Mazes, flags.Out) })
}

func (f *submitFlags) submit(cmd *cobra.Command, state *cluster.State, follow func(s session, id string) error) error {
	s, err := connect(cmd)
	if err != nil {
		return err
	}
	defer s.Close()
	id := f.id
	if id == "" {
		id = cluster.NewID(state)
	}
	if err := s.Submit(cmd.Context(), id, state); err != nil {
		return err
	}
	if !f.detach {
		s.notes.Printf("Started job %s.", id)
		return follow(s, id)
	}
	if status, err := s.Status(cmd.Context(), id); err == nil && status.Note != "" {
		s.notes.Printf("%s", status.Note)
	}
	if asJSON := cmd.Flag("json"); asJSON.Changed && asJSON.Value.String() == "true" {
		return cli.PrintJSON(cmd.OutOrStdout(), map[string]string{"id": id})
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), id)
	return err
}
