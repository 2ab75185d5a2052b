package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
)

const (
	// handBackPause keeps a worker that can do none of a job from taking its shards before the others do.
	handBackPause = time.Second
	// blindPatience is how long a job waits for a worker that can do it, if the server will not list the workers.
	blindPatience = 2 * time.Minute
)

// A handBack is the detail of a refusal: who refused, and who else might take the shard. A refusal without it, as
// workers of the first release give, ends the job.
type handBack struct {
	Worker  string   `json:"worker"`
	Workers []string `json:"workers"` // those on the queue; none if the server will not say
}

// handBack returns a refusal that lets the workflow offer the shard again.
func (w *shardWorker) handBack(ctx context.Context, cause refusal) error {
	if time.Since(w.handedBack) < 2*handBackPause {
		select {
		case <-ctx.Done():
		case <-time.After(handBackPause):
		}
	}
	detail := handBack{Worker: w.identity}
	if w.workers != nil {
		detail.Workers = w.workers(ctx)
	}
	w.handedBack = time.Now()
	return w.classify(cause, detail)
}

// refusals are what one run of the workflow knows of the workers that cannot do its job.
type refusals struct {
	workers []string
	since   time.Time // of the first since a shard was last done
}

func (r *refusals) worked(worker string) {
	r.workers, r.since = slices.DeleteFunc(r.workers, func(other string) bool { return other == worker }), time.Time{}
}

// othersMayTake notes a shard's error, and tells whether it is a refusal and some worker has not yet refused.
func (r *refusals) othersMayTake(err error, now time.Time) bool {
	var detail handBack
	cause, ok := errors.AsType[*temporal.ApplicationError](err)
	if !ok || cause.Type() != refusedType || !cause.HasDetails() || cause.Details(&detail) != nil {
		return false
	}
	if !slices.Contains(r.workers, detail.Worker) {
		r.workers = append(r.workers, detail.Worker)
	}
	if r.since.IsZero() {
		r.since = now
	}
	if len(detail.Workers) == 0 {
		return now.Sub(r.since) < blindPatience
	}
	return slices.ContainsFunc(detail.Workers, func(worker string) bool { return !slices.Contains(r.workers, worker) })
}

func handBackNote(err error) string {
	return fmt.Sprint("Shards go to other workers, since ", explain(err))
}
