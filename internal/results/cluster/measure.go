package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
	enumspb "go.temporal.io/api/enums/v1"

	"github.com/playout/playout/internal/catalog"
	"github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/cluster/devserver"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/sim"
)

const command = "run wumpus --bot hunter"

type figures struct {
	Processor, Server string
	Local, Cluster    timed
	Memory            []float64 // of the worker, in MB, each second
	SmallestJob       time.Duration
	Shard             shardCost
}

// A timed is a result with the time from the start of its command to the exit.
type timed struct {
	sim.Result
	wall time.Duration
}

func (t timed) rate() float64 { return float64(t.Games) / t.wall.Seconds() }

// A shardCost is the mean over some trivial shards.
type shardCost struct {
	count           int
	wall, serverCPU time.Duration
	events, bytes   float64
}

type rig struct {
	programs string
	server   *devserver.Server
}

func measure(ctx context.Context, programs string, length time.Duration) (f figures, err error) {
	folder, err := os.MkdirTemp("", "playout-cluster")
	if err != nil {
		return f, err
	}
	defer os.RemoveAll(folder)
	r := rig{programs, &devserver.Server{Program: "temporal", Folder: folder}}
	version := exec.CommandContext(ctx, r.server.Program, "--version")
	version.Env = append(os.Environ(), "TEMPORAL_VERSION_CHECK_DISABLED=1")
	text, err := version.Output()
	if err != nil {
		return f, err
	}
	f.Server, f.Processor = string(regexp.MustCompile(`[\d.]+`).Find(regexp.MustCompile(`Server [\d.]+`).Find(text))), field("/proc/cpuinfo", "model name")

	// The local run has the machine to itself: the server starts after it.
	games, err := r.gamesFor(ctx, length)
	if err != nil {
		return f, err
	}
	if f.Local, err = r.play(ctx, "playout", games); err != nil {
		return f, err
	}
	if err := r.server.Start(); err != nil {
		return f, err
	}
	defer r.server.Kill()
	worker := r.command(ctx, "playout-cluster", "worker")
	if err := worker.Start(); err != nil {
		return f, err
	}
	defer func() { _, _ = worker.Process.Kill(), worker.Wait() }()

	if f.SmallestJob, err = r.smallestJob(ctx); err != nil {
		return f, err
	}
	memory := sampleMemory(worker.Process.Pid)
	f.Cluster, err = r.play(ctx, "playout-cluster", games)
	if f.Memory = memory(); err != nil {
		return f, err
	}
	if f.Cluster.Digest != f.Local.Digest {
		return f, fmt.Errorf("the cluster's digest is %v, and the local run's %v", f.Cluster.Digest, f.Local.Digest)
	}
	f.Shard, err = r.trivialShards(ctx)
	return f, err
}

func (r rig) command(ctx context.Context, program, words string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(r.programs, program), strings.Fields(words)...)
	cmd.Env = devserver.Environ(r.server.Address, r.server.Folder)
	return cmd
}

func (r rig) play(ctx context.Context, program string, games uint64) (t timed, err error) {
	start := time.Now()
	text, err := r.command(ctx, program, fmt.Sprint(command, " --json --games ", games)).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return t, fmt.Errorf("%w: %s", err, exit.Stderr)
	} else if err != nil {
		return t, err
	}
	t.wall = time.Since(start)
	return t, json.Unmarshal(text, &t.Result)
}

// gamesFor returns a round number of games that take a little over some time.
func (r rig) gamesFor(ctx context.Context, length time.Duration) (uint64, error) {
	const round = 10_000
	for games := uint64(round); ; games *= 2 {
		if t, err := r.play(ctx, "playout", games); err != nil || t.wall > time.Second {
			return (uint64(t.GamesPerSecond*length.Seconds())/round + 1) * round, err
		}
	}
}

func (r rig) smallestJob(ctx context.Context) (time.Duration, error) {
	times := make([]time.Duration, 9)
	for i := range times {
		t, err := r.play(ctx, "playout-cluster", 1)
		if err != nil {
			return 0, err
		}
		times[i] = t.wall
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

// trivialShards reads the first run of a job whose shards hold one game each.
func (r rig) trivialShards(ctx context.Context) (cost shardCost, err error) {
	const id = "trivial"
	if err := r.submitTrivial(ctx, id); err != nil {
		return cost, err
	}
	client, err := r.server.Dial(ctx)
	if err != nil {
		return cost, err
	}
	defer client.Close()
	begun, err := client.DescribeWorkflow(ctx, id, "")
	if err != nil {
		return cost, err
	}
	run, before := begun.RawResponse.GetWorkflowExecutionInfo().GetFirstRunId(), cpuTime(r.server.Pid())
	closing := client.GetWorkflowHistory(ctx, id, run, true, enumspb.HISTORY_EVENT_FILTER_TYPE_CLOSE_EVENT)
	if closing.HasNext() {
		if _, err := closing.Next(); err != nil {
			return cost, err
		}
	}
	cpu := cpuTime(r.server.Pid()) - before

	var ends []time.Time
	for events := client.GetWorkflowHistory(ctx, id, run, false, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		if err != nil {
			return cost, err
		}
		if event.GetActivityTaskCompletedEventAttributes() != nil {
			ends = append(ends, event.GetEventTime().AsTime())
		}
		if len(ends) > 0 { // the first shard is not trivial: it times the job
			cost.events, cost.bytes = cost.events+1, cost.bytes+float64(event.Size())
		}
	}
	if cost.count = len(ends) - 1; cost.count < 50 {
		return cost, fmt.Errorf("the job of trivial shards ended after %d", len(ends))
	}
	n := float64(cost.count)
	cost.wall, cost.serverCPU = ends[cost.count].Sub(ends[0])/time.Duration(cost.count), cpu/time.Duration(cost.count)
	cost.events, cost.bytes = cost.events/n, cost.bytes/n
	return cost, nil
}

func (r rig) submitTrivial(ctx context.Context, id string) error {
	game, err := catalog.Find("wumpus")
	if err != nil {
		return err
	}
	setup, err := game.Flags(pflag.NewFlagSet("", pflag.ContinueOnError))(io.Discard)
	if err != nil {
		return err
	}
	spec := catalog.Spec{Game: "wumpus", Settings: setup.Settings, Seats: 1, Bots: []string{"hunter"}}
	work, err := job.Job{Kind: job.Run, Spec: spec, Games: 1e12}.Open()
	if err != nil {
		return err
	}
	state, err := cluster.ForJobs([]*job.Work{work}, cluster.Tuning{ShardTime: time.Nanosecond})
	if err != nil {
		return err
	}
	os.Clearenv() // the user's own settings for Temporal must not apply
	target, err := cluster.Connection{"TEMPORAL_ADDRESS": r.server.Address}.Target()
	if err != nil {
		return err
	}
	client, err := target.Dial(ctx, nil)
	if err != nil {
		return err
	}
	defer client.Close()
	return client.Submit(ctx, id, state)
}

// field returns a value from one of /proc's files of "name: value" lines.
func field(file, name string) string {
	text, _ := os.ReadFile(file)
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return "unknown"
}

// sampleMemory notes a process's resident memory each second, until the function that it returns is called.
func sampleMemory(pid int) func() []float64 {
	quit, all := make(chan struct{}), make(chan []float64)
	go func() {
		var samples []float64
		for ticks := time.Tick(time.Second); ; {
			select {
			case <-ticks:
				kB, _ := strconv.ParseFloat(strings.TrimSuffix(field(fmt.Sprintf("/proc/%d/status", pid), "VmRSS"), " kB"), 64)
				samples = append(samples, kB/1024)
			case <-quit:
				all <- samples
				return
			}
		}
	}()
	return func() []float64 {
		close(quit)
		return <-all
	}
}

func cpuTime(pid int) time.Duration {
	const tick = 10 * time.Millisecond
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	var user, system time.Duration
	if fields := strings.Fields(string(text)); len(fields) > 14 {
		_, _ = fmt.Sscan(fields[13]+" "+fields[14], &user, &system)
	}
	return (user + system) * tick
}
