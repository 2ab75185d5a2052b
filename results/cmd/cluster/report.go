package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/textio"
)

func ms(d time.Duration) string { return fmt.Sprintf("%.0f ms", d.Seconds()*1000) }

func (f figures) report() string {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	line("# The cluster against a local run\n")
	line("Made by `make results-cluster` on %s (%s), with %s and Temporal's development server %s.\n",
		f.Processor, textio.Counted(f.Before.Workers, "core"), runtime.Version(), f.Server)
	line("## Throughput\n")
	line("The job is `%s --games %d`. Both programs end with the digest `%v`.\n", command, f.Cluster.Games, f.Cluster.Digest)
	line("| run | games | seconds | games a second | processor seconds | of other programs |\n|---|--:|--:|--:|--:|--:|")
	row := func(name string, t timed) {
		line("| %s | %s | %.1f | %s | %.1f | %.1f |", name, textio.Grouped(t.played()), t.wall.Seconds(),
			textio.Grouped(uint64(t.rate())), t.own.Seconds(), max(t.machine-t.own, 0).Seconds())
	}
	local, all := f.After, f.Cluster
	local.ResumedFrom, local.wall = 0, local.wall+f.Before.wall
	local.own, local.machine = local.own+f.Before.own, local.machine+f.Before.machine
	all.own += f.WorkerCPU + f.ServerCPU
	row("`playout-cluster`", all)
	row("`playout`", local)
	row("`playout`, the part before", f.Before)
	row("`playout`, the part after", f.After)
	line("\nThe cluster plays **%.1f%%** of the local run's games a second. The target is 90%%, on a job of a minute or more.",
		100*all.rate()/local.rate())
	if all.wall < time.Minute {
		line("This job was shorter than that.")
	}
	line("The worker had %.1f%% of the cores' time, the server %.1f%% and the submitter %.1f%%.",
		f.share(f.WorkerCPU), f.share(f.ServerCPU), f.share(f.Cluster.own))
	line("\n## The worker's memory\n")
	line("| part of the job | most resident memory |\n|---|--:|")
	for i, name := range []string{"first", "second", "third", "last"} {
		if quarter := f.Memory[i*len(f.Memory)/4 : (i+1)*len(f.Memory)/4]; len(quarter) > 0 {
			line("| %s quarter | %.0f MB |", name, slices.Max(quarter))
		}
	}
	line("\n## The cost of a shard\n")
	line("| what | cost |\n|---|--:|")
	line("| a whole job of one game, from the command's start to its exit (median of 9) | %s |", ms(f.SmallestJob))
	line("| a trivial shard, in a stream of them on one worker (mean of %d) | %s |", f.Shard.count, ms(f.Shard.wall))
	line("| the server's processor time for it | %s |", ms(f.Shard.serverCPU))
	line("| what it adds to the history | %.1f events, %.1f kB |", f.Shard.events, f.Shard.bytes/1000)
	line("\n## A thousand workers\n\n%s", f.Shard.estimate())
	line(`
## Method

- Each program is timed from its start to its exit. The local run stops halfway at a checkpoint, and goes on after the
  cluster's run, so that a steady drift in the machine's speed cancels out. The gap between its parts shows the noise.
- One worker, the submitter and the server (with an SQLite file) share the same cores, so the server's work counts
  against the cluster. No server runs during the local run. Processor times come from /proc.
- The worker's resident memory is read each second.
- The trivial shards hold one game each. They are those of one run of the real workflow, timed by its history.`)
	return b.String()
}

// share returns a processor time as a percentage of what the cores had during the cluster's job.
func (f figures) share(cpu time.Duration) float64 {
	return 100 * cpu.Seconds() / f.Cluster.wall.Seconds() / float64(f.Before.Workers)
}

// estimate scales the cost of a shard to many workers, as the workflow would pace it.
func (c shardCost) estimate() string {
	const workers = 1000
	shardTime := cluster.ShardTimeFor(workers, 0).Seconds()
	perSecond, heartbeat := workers/shardTime, cluster.HeartbeatTimeFor(cluster.ShardTimeFor(workers, 0)).Seconds()
	return fmt.Sprintf(`This is an estimate, scaled from the costs above. With 1,000 workers a shard lasts %.0f s, so %.0f shards end each second.
A worker then loses %.2f%% of its time between shards, and the job's one workflow is busy for at most %.0f%% of the time. The server
needs %.1f cores for the shards, writes %.0f MB of history an hour, and takes %.0f heartbeats a second.`,
		shardTime, perSecond, 100*c.wall.Seconds()/shardTime, 100*perSecond*c.wall.Seconds(),
		perSecond*c.serverCPU.Seconds(), perSecond*c.bytes*3600/1e6, workers/heartbeat)
}
