package main

import (
	"errors"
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
		f.Processor, textio.Counted(f.Local.Workers, "core"), runtime.Version(), f.Server)
	line("## Throughput\n")
	line("The job is `%s --games %d`.\n", command, f.Local.Games)
	line("| program | seconds | games a second | digest |\n|---|--:|--:|---|")
	for i, t := range []timed{f.Local, f.Cluster} {
		line("| `%s` | %.1f | %s | `%v` |", []string{"playout", "playout-cluster"}[i], t.wall.Seconds(), textio.Grouped(uint64(t.rate())), t.Digest)
	}
	line("\nThe cluster plays **%.1f%%** of the local run's games a second. The target is 90%%, on a job of a minute or more.",
		100*f.Cluster.rate()/f.Local.rate())
	if f.Cluster.wall < time.Minute {
		line("This job was shorter than that.")
	}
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
	line("\n[The manual](../docs/cluster.md#a-thousand-workers) works out from these what 1,000 workers would need.")
	line(`
## Method

- Each program runs the job once, with its default flags, and is timed from its start to its exit.
- The local run comes first, with no server. Then one worker, the submitter and the server (with an SQLite file) all
  share the same cores, so the server's work counts against the cluster.
- The worker's resident memory is read each second.
- The trivial shards hold one game each. They are those of one run of the real workflow, timed by its history.`)
	return b.String()
}

// estimate scales the cost of a shard to a large crew, as the workflow would pace it.
func (c shardCost) estimate() string {
	const workers = 1000
	shardTime := cluster.ShardTimeFor(workers, 0).Seconds()
	perSecond := workers / shardTime
	var b strings.Builder
	row := func(what, how, format string, args ...any) {
		fmt.Fprintf(&b, "| %s | %s | %s |\n", what, how, fmt.Sprintf(format, args...))
	}
	b.WriteString("| what | how it is worked out | estimate |\n|---|---|--:|\n")
	row("the length of a shard", "the workflow's rule", "%.0f s", shardTime)
	row("shards a second", "1,000 workers over that length", "%.0f", perSecond)
	row("a worker's time lost between shards", "the measured "+ms(c.wall)+" a shard, over that length", "%.2f%%", 100*c.wall.Seconds()/shardTime)
	row("the load on the job's one workflow", "shards a second, times "+ms(c.wall)+" if none overlap", "%.0f%%", 100*perSecond*c.wall.Seconds())
	row("the server's cores for shards", "shards a second, times the measured "+ms(c.serverCPU), "%.1f", perSecond*c.serverCPU.Seconds())
	row("history written", fmt.Sprintf("shards a second, times the measured %.1f kB", c.bytes/1000), "%.0f MB an hour", perSecond*c.bytes*3600/1e6)
	row("heartbeats a second", "one for each worker in "+fmt.Sprint(cluster.HeartbeatTimeFor(cluster.ShardTimeFor(workers, 0)).Round(time.Second)), "%.0f",
		workers/cluster.HeartbeatTimeFor(cluster.ShardTimeFor(workers, 0)).Seconds())
	return b.String()
}

// withEstimate replaces the table that stands between the manual's two marks.
func withEstimate(manual, table string) (string, error) {
	const opening, closing = "<!-- make results-cluster writes this table -->\n", "<!-- end of the table -->"
	before, rest, _ := strings.Cut(manual, opening)
	_, after, found := strings.Cut(rest, closing)
	if !found {
		return "", errors.New("the marks around the estimate are missing")
	}
	return before + opening + "\n" + table + "\n" + closing + after, nil
}
