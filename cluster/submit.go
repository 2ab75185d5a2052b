package cluster

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cli"
	shards "github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
)

const (
	minShardTime, defaultShardTime, maxShardTime = 10 * time.Millisecond, 5 * time.Second, time.Hour

	maxIDLength = 200
)

// submitFlags are what a local command gains on a cluster.
type submitFlags struct {
	id        string
	detach    bool
	shardTime time.Duration
}

// submitCommands returns run, compare, tournament and each game's gen, with their jobs sent to the cluster.
func submitCommands(games registry.Games) []*cobra.Command {
	f := &submitFlags{}
	groups := cli.JobCommands(games, f.play)
	for _, game := range games {
		if game.Generator != nil {
			gen := game.Generator.Command(func(cmd *cobra.Command, request registry.GenRequest) error { return f.generate(cmd, game, request) })
			groups = append(groups, cmdkit.Group(game.Name, "Make "+game.Name+"s", "command", gen))
		}
	}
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
	flags.StringVar(&f.id, "id", "", "the job's `NAME` (default a fresh one)")
	flags.BoolVar(&f.detach, "detach", false, "print the job's ID, and do not wait for it")
	f.addSpreadFlags(cmd)
	for name := range localFlags {
		flags.String(name, "", "")
		flags.Lookup(name).Hidden = true
	}
}

func (f *submitFlags) addSpreadFlags(cmd *cobra.Command) {
	cmd.Flags().Lookup("workers").Usage = "the maximum number of cores to use on each machine (default all that its worker has)"
	cmd.Flags().DurationVar(&f.shardTime, "shard-time", defaultShardTime, "the `TIME` that a shard should last")
}

// prepare comes before the game's flags are read, for every command that submits.
func (f *submitFlags) prepare() error {
	registry.InlineAll()
	if f.shardTime < minShardTime || f.shardTime > maxShardTime {
		return cmdkit.Usagef("--shard-time is %v: it must be from 10ms to 1h", f.shardTime)
	}
	return nil
}

// localFlags are those of a local command that a cluster does not have, with the reason.
var localFlags = map[string]string{
	"checkpoint": "Temporal keeps a job's progress: name the job with --id, and attach to it or resume it",
	"log":        "only tallies come back from workers: write the log with playout, which plays the same games",
	"store":      "only tallies come back from workers: keep a store with playout, which plays the same games",
}

func (f *submitFlags) check(cmd *cobra.Command) error {
	set := cmd.Flags().Changed
	for name, reason := range localFlags {
		if set(name) {
			return cmdkit.Usagef("a cluster has no --%s, since %s", name, strings.ReplaceAll(reason, "playout", program.Name))
		}
	}
	switch {
	case set("id") && (f.id == "" || len(f.id) > maxIDLength || f.id[0] == '-' || textio.ShellWord(f.id) != f.id):
		return cmdkit.Usagef("--id is %s: use up to %d letters, digits, dots and dashes, with no dash first", textio.Quote(f.id), maxIDLength)
	case f.detach && set("out"):
		return cmdkit.Usagef("with --detach nobody is left to write --out: give --out to attach")
	}
	return f.prepare()
}

func (f *submitFlags) play(cmd *cobra.Command, flags *cli.GameFlags, works []*job.Work) (results []*job.Result, err error) {
	state, err := shards.ForJobs(works, shards.Tuning{ShardTime: f.shardTime, Cores: flags.Workers})
	if err != nil {
		return nil, cmdkit.Usage(err)
	}
	err = f.submit(cmd, state, func(s session, id string) error {
		results, state, err = s.followGames(id)
		return err
	})
	for i := range results {
		if results[i].Arena = works[i].Arena; err == nil { // the arena is for the replays of a site
			results[i], err = f.playWithoutFaulty(cmd, flags, works[i], &state.Jobs[i].Tally, results[i])
		}
	}
	return results, err
}

// playWithoutFaulty holds a tournament again, as a new job, if a bot broke for good in the course of it.
func (f *submitFlags) playWithoutFaulty(cmd *cobra.Command, flags *cli.GameFlags, work *job.Work, tally *job.Tally, result *job.Result) (*job.Result, error) {
	excluded, found := errors.AsType[job.ExcludedError](work.CheckFaults(tally))
	if !found {
		return result, nil
	}
	work, err := work.Without(cmd.Context(), excluded)
	if err != nil {
		return nil, err
	}
	if work.Unplayed() != nil {
		return work.Unplayed(), nil
	}
	results, err := (&submitFlags{shardTime: f.shardTime}).play(cmd, flags, []*job.Work{work})
	return append(results, nil)[0], err
}

func (f *submitFlags) generate(cmd *cobra.Command, game *registry.Game, request registry.GenRequest) error {
	state := shards.ForGen(game, request.Job, shards.Tuning{ShardTime: f.shardTime, Cores: request.Workers})
	return f.submit(cmd, state, func(s session, id string) error { return s.followGen(id, registry.Games{game}, state.Gen, request.Out) })
}

func (f *submitFlags) submit(cmd *cobra.Command, state *shards.State, follow func(s session, id string) error) error {
	s, err := connect(cmd)
	if err != nil {
		return err
	}
	defer s.Close()
	id := f.id
	if id == "" {
		id = shards.NewID(state)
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
		return cmdkit.PrintJSON(cmd.OutOrStdout(), map[string]string{"id": id})
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), id)
	return err
}
