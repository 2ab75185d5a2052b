package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	wumpusgame "github.com/playout/playout/games/wumpus"

	enumspb "go.temporal.io/api/enums/v1"

	"github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/testkit/devserver"
	"github.com/playout/playout/sim"
)

const command = "run wumpus --bot hunter"

type figures struct {
	Processor, Server    string
	Before, After        timed // the parts of the local run
	Cluster              timed
	Memory               []float64     // of the worker, in MB, each second
	WorkerCPU, ServerCPU time.Duration // during the cluster's job
	SmallestJob          time.Duration
	Shard                shardCost
}

// A timed is a result with the time from the start of its command to the exit.
type timed struct {
	sim.Result
	wall time.Duration
	// These are processor times: of the command, and of the whole machine.
	own, machine time.Duration
}

func (t timed) played() uint64 { return t.Games - t.ResumedFrom }
func (t timed) rate() float64  { return float64(t.played()) / t.wall.Seconds() }

const round = 10_000

// gamesIn returns a round number of games that take a little over some time.
func (t timed) gamesIn(length time.Duration) uint64 {
	return (uint64(t.rate()*length.Seconds())/round + 1) * round
}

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

	// The local run comes in two parts, around the cluster's, so that a drift in the machine's speed cancels out.
	checkpoint := "--checkpoint=" + filepath.Join(folder, "checkpoint.json")
	half, err := r.gamesFor(ctx, length/2)
	if err != nil {
		return f, err
	}
	if f.Before, err = r.play(ctx, "playout", half, checkpoint); err != nil {
		return f, err
	}
	games := max(f.Before.gamesIn(length), half+half/2)
	if err := r.measureCluster(ctx, games, &f); err != nil {
		return f, err
	}
	if f.After, err = r.play(ctx, "playout", games, checkpoint); err == nil && f.Cluster.Digest != f.After.Digest {
		err = fmt.Errorf("the cluster's digest is %v, and the local run's %v", f.Cluster.Digest, f.After.Digest)
	}
	return f, err
}

func (r rig) measureCluster(ctx context.Context, games uint64, f *figures) (err error) {
	if err := r.server.Start(); err != nil {
		return err
	}
	defer r.server.Kill()
	worker := r.command(ctx, "playout-cluster", "worker")
	if err := worker.Start(); err != nil {
		return err
	}
	defer func() { _, _ = worker.Process.Kill(), worker.Wait() }()

	if f.SmallestJob, err = r.smallestJob(ctx); err != nil {
		return err
	}
	memory, workerBefore, serverBefore := sampleMemory(worker.Process.Pid), cpuTime(worker.Process.Pid), cpuTime(r.server.Pid())
	f.Cluster, err = r.play(ctx, "playout-cluster", games)
	f.WorkerCPU, f.ServerCPU = cpuTime(worker.Process.Pid)-workerBefore, cpuTime(r.server.Pid())-serverBefore
	if f.Memory = memory(); err != nil {
		return err
	}
	f.Shard, err = r.trivialShards(ctx)
	return err
}

func (r rig) command(ctx context.Context, program, words string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(r.programs, program), strings.Fields(words)...)
	cmd.Env = devserver.Environ(r.server.Address)
	return cmd
}

func (r rig) play(ctx context.Context, program string, games uint64, flags ...string) (t timed, err error) {
	cmd := r.command(ctx, program, fmt.Sprint(command, " --json --games ", games))
	cmd.Args = append(cmd.Args, flags...)
	start, before := time.Now(), machineTime()
	text, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return t, fmt.Errorf("%w: %s", err, exit.Stderr)
	} else if err != nil {
		return t, err
	}
	t.wall, t.machine = time.Since(start), machineTime()-before
	t.own = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return t, json.Unmarshal(text, &t.Result)
}

// gamesFor is gamesIn for a trial run of about a second.
func (r rig) gamesFor(ctx context.Context, length time.Duration) (uint64, error) {
	for games := uint64(round); ; games *= 2 {
		if t, err := r.play(ctx, "playout", games); err != nil || t.wall > time.Second {
			return t.gamesIn(length), err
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
	game := wumpusgame.Game.Entry()
	spec, err := game.Spec(ctx, nil, "hunter")
	if err != nil {
		return err
	}
	work, err := job.Job{Kind: job.Run, Spec: spec, Games: 1e12}.Open(ctx, registry.Games{game})
	if err != nil {
		return err
	}
	state, err := cluster.ForJobs([]*job.Work{work}, cluster.Tuning{ShardTime: time.Nanosecond})
	if err != nil {
		return err
	}
	for _, pair := range os.Environ() { // the user's own settings for Temporal must not apply
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "TEMPORAL_") {
			_ = os.Unsetenv(name)
		}
	}
	target, err := cluster.Connection{
		"TEMPORAL_ADDRESS": r.server.Address, "TEMPORAL_CONFIG_FILE": os.DevNull,
	}.Target()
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
