package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	workflowpb "go.temporal.io/api/workflow/v1"

	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
)

// A Phase says whether a job runs, or how it ended.
type Phase string

// The phases.
const (
	Running   Phase = "running"
	Completed Phase = "completed"
	Cancelled Phase = "cancelled"
	Failed    Phase = "failed"
)

func phaseOf(status enumspb.WorkflowExecutionStatus) Phase {
	switch status {
	case enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING, enumspb.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW:
		return Running
	case enumspb.WORKFLOW_EXECUTION_STATUS_COMPLETED:
		return Completed
	case enumspb.WORKFLOW_EXECUTION_STATUS_CANCELED:
		return Cancelled
	}
	return Failed
}

// statusFormat is the version of a Status's JSON.
const statusFormat = 1

// A Status is what the server knows of a job. Its JSON is what the status command prints.
type Status struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	Phase  Phase  `json:"status"`
	Queue  string `json:"task_queue"`
	Progress
	ShardsRunning int `json:"shards_running"`
	ShardsQueued  int `json:"shards_queued"`
	// Note says why the job failed, why a shard is tried again or handed back, or that the queue has no worker.
	Note string `json:"note,omitempty"`

	run string
}

// Status asks the server about a job. It needs no worker.
func (c *Client) Status(ctx context.Context, id string) (*Status, error) {
	s, err := c.describe(ctx, id)
	switch {
	case err != nil:
		return nil, c.explain(err)
	case s.Phase == Failed:
		if _, err := c.outcome(ctx, id, s.run); errors.Is(err, ErrStopped) {
			s.Note = err.Error()
		}
	case s.Phase == Running && s.ShardsRunning == 0 && !c.hasWorker(ctx, s.Queue):
		s.Note = noWorker(s.Queue)
	}
	return s, nil
}

func (c *Client) describe(ctx context.Context, id string) (*Status, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	described, err := c.temporal.DescribeWorkflow(ctx, id, "")
	if _, missing := errors.AsType[*serviceerror.NotFound](err); missing {
		return nil, fmt.Errorf("there is no job %s in the namespace %s at %s", id, c.namespace, c.address)
	} else if err != nil {
		return nil, err
	}
	info := described.RawResponse.GetWorkflowExecutionInfo()
	if info.GetType().GetName() != workflowName {
		return nil, fmt.Errorf("%s is a workflow of type %s, and no job of %s", id, info.GetType().GetName(), program.Cluster)
	}
	s := &Status{Format: statusFormat, ID: id, Phase: phaseOf(info.GetStatus()), Queue: info.GetTaskQueue(), run: info.GetExecution().GetRunId()}
	if err := payloads.FromPayload(info.GetMemo().GetFields()[progressMemo], &s.Progress); err != nil {
		return nil, err
	}
	if s.Phase == Running {
		s.Note = s.HandedBack
		s.addShards(described.RawResponse.GetPendingActivities())
	}
	if s.Total > 0 {
		s.Done = min(s.Done, s.Total)
	}
	return s, nil
}

func (s *Status) addShards(shards []*workflowpb.PendingActivityInfo) {
	for _, shard := range shards {
		if failure := shard.GetLastFailure(); failure != nil {
			why := failure.GetMessage()
			if failure.GetTimeoutFailureInfo() != nil {
				why = "its worker stopped answering"
			}
			s.Note = fmt.Sprintf("A shard is tried again (attempt %d of %d): %s", shard.GetAttempt(), maxAttempts, why)
		}
		if shard.GetState() != enumspb.PENDING_ACTIVITY_STATE_STARTED {
			s.ShardsQueued++
			continue
		}
		s.ShardsRunning++
		var games uint64
		if payloads.FromPayloads(shard.GetHeartbeatDetails(), &games) == nil {
			s.Done += games
		}
	}
	s.Workers = max(s.Workers, s.ShardsRunning)
}

// workers returns those that have lately asked a queue for work. The server remembers one for minutes, and a live one
// asks again each minute, even while it does a shard.
func (c *Client) workers(ctx context.Context, queue string) (identities []string, err error) {
	const maxSilence = 80 * time.Second
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	answer, err := c.temporal.DescribeTaskQueue(ctx, queue, enumspb.TASK_QUEUE_TYPE_WORKFLOW)
	for _, poller := range answer.GetPollers() {
		if time.Since(poller.GetLastAccessTime().AsTime()) < maxSilence {
			identities = append(identities, poller.GetIdentity())
		}
	}
	return identities, err
}

// hasWorker is also true if the server will not say.
func (c *Client) hasWorker(ctx context.Context, queue string) bool {
	workers, err := c.workers(ctx, queue)
	return workers != nil || err != nil
}

func noWorker(queue string) string {
	command := program.Cluster + " worker"
	if queue != program.Name {
		command += " --task-queue " + textio.ShellWord(queue)
	}
	return fmt.Sprintf("No worker is on the task queue %s, so the job waits. Start one with: %s", queue, command)
}

// Watch passes on a job's status every second, and notes what holds the job up, until stop is called.
func (c *Client) Watch(ctx context.Context, id string, notes *Notes, update func(*Status)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		w := watcher{client: c, notes: notes, moved: time.Now()}
		for ticks := time.Tick(time.Second); ; {
			select {
			case <-ticks:
			case <-ctx.Done():
				return
			}
			s, err := c.describe(ctx, id)
			if ctx.Err() == nil && (err != nil) != w.lost {
				w.lost, w.moved = !w.lost, time.Now()
				notes.Printf("%s", c.connectionNote(err))
			}
			if err == nil {
				update(s)
				w.see(ctx, s)
			}
		}
	}()
	return func() {
		cancel()
		<-gone
	}
}

type watcher struct {
	client *Client
	notes  *Notes
	lost   bool
	done   uint64
	moved  time.Time // when a worker was last seen on the job
	said   string
}

func (w *watcher) see(ctx context.Context, s *Status) {
	if s.Phase != Running || s.ShardsRunning > 0 || s.Done > w.done {
		w.done, w.moved = s.Done, time.Now()
	}
	switch still := time.Since(w.moved); {
	case still > 1500*time.Millisecond && !w.client.hasWorker(ctx, s.Queue):
		s.Note = noWorker(s.Queue)
	case still > 8*time.Second && s.HandedBack == "":
		s.Note = fmt.Sprintf("No worker takes the job up: those on the task queue %s are busy with other jobs, or gone.", s.Queue)
	}
	if s.Note != "" && s.Note != w.said {
		w.notes.Printf("%s", s.Note)
	}
	w.said = s.Note
}
