package cluster

import (
	"testing"
	"time"

	"go.temporal.io/sdk/temporal"
)

func TestAJobFailsOnlyWhenEveryWorkerHasRefused(t *testing.T) {
	refusedBy := func(worker string, queue ...string) error {
		return temporal.NewNonRetryableApplicationError("no", refusedType, nil, handBack{worker, queue})
	}
	var r refusals
	start := time.Unix(1, 0)
	want := func(goesOn bool, err error, after time.Duration, why string) {
		t.Helper()
		if r.othersMayTake(err, start.Add(after)) != goesOn {
			t.Errorf("%s: the job should go on: %v", why, goesOn)
		}
	}
	want(true, refusedBy("a", "a", "b"), 0, "b has not answered")
	want(true, refusedBy("a", "a", "b"), time.Hour, "b is busy for long")
	want(false, refusedBy("a", "a"), time.Hour, "b has left")
	want(false, refusedBy("b", "a", "b"), time.Hour, "both refuse")
	r.worked("b")
	want(true, refusedBy("a", "a", "b"), time.Hour, "b has been mended")
	want(true, refusedBy("a"), time.Hour+time.Minute, "the server lists no workers")
	want(false, refusedBy("a"), time.Hour+blindPatience, "nor has any done a shard")
	want(false, temporal.NewNonRetryableApplicationError("no", refusedType, nil), 0, "a refusal in a history of the first release")
}
