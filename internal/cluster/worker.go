package cluster

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
)

// WorkerOptions are what a worker's operator decides.
type WorkerOptions struct {
	Games registry.Games
	Cores int // 0 for all
	Bots  BotFolder
	Notes *Notes
}

// Work runs a worker until the context ends. The worker then hands back what it has of its shard.
func (c *Client) Work(ctx context.Context, options WorkerOptions) error {
	options.Cores = cmp.Or(options.Cores, runtime.GOMAXPROCS(0))
	shards := &shardWorker{WorkerOptions: options, identity: c.identity}
	shards.workers = func(ctx context.Context) []string {
		workers, err := c.workers(ctx, c.queue)
		if err != nil {
			return nil
		}
		return append(workers, c.identity)
	}
	defer shards.close()

	fatal := make(chan error, 1)
	// A run that closed on another worker stays in the cache until it is pushed out, and the default size is 10,000.
	worker.SetStickyWorkflowCacheSize(64)
	w := worker.New(c.temporal, c.queue, worker.Options{
		MaxConcurrentActivityExecutionSize: 1, // a shard uses every core
		MaxConcurrentActivityTaskPollers:   1,
		DisableEagerActivities:             true,
		MaxHeartbeatThrottleInterval:       time.Second,     // heartbeats bring progress and cancellation
		DeadlockDetectionTimeout:           taskTimeout / 2, // the workflow shares its cores with a shard
		WorkerStopTimeout:                  10 * time.Second,
		OnFatalError: func(err error) {
			select {
			case fatal <- err:
			default:
			}
		},
	})
	w.RegisterWorkflowWithOptions(shards.runWorkflow, workflow.RegisterOptions{Name: workflowName})
	w.RegisterActivityWithOptions(shards.doShard, activity.RegisterOptions{Name: activityName})
	if err := w.Start(); err != nil {
		return c.explain(err)
	}
	defer w.Stop()
	options.Notes.Printf("Worker %s takes shards from the queue %s at %s, on %s.",
		c.identity, c.queue, c.address, textio.Counted(options.Cores, "core"))

	// The SDK retries a lost connection in silence, and a poll that is open outlasts its key by up to a minute.
	for ticks, lost := time.Tick(5*time.Second), false; ; {
		select {
		case <-ctx.Done():
			return nil
		case err := <-fatal:
			return fmt.Errorf("the worker cannot go on: %w", c.explain(err))
		case <-ticks:
			err := c.checkNamespace(ctx)
			if !unreachable(err) && (!denied(err) || !c.mayDescribe) {
				err = nil
			}
			if (err != nil) != lost && ctx.Err() == nil {
				lost = !lost
				options.Notes.Printf("%s", c.connectionNote(err))
			}
		}
	}
}
