package bench

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/exp/trace"

	"github.com/playout/playout/sim"
)

// workerTimes is how the runner's workers spent their time, added over all of them.
type workerTimes struct {
	slices  int
	states  map[string]int64 // nanoseconds
	blocked time.Duration    // waiting for a lock, a channel or the like
}

// A tracedWorker is a goroutine inside the runner's trace region.
type tracedWorker struct {
	state string
	since trace.Time
}

const blockedPrefix = "blocked: "

func summarizeTrace(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	times, err := readWorkerTimes(bufio.NewReader(file))
	if err != nil {
		return "", err
	}
	if times.slices == 0 {
		return "The trace holds none of the runner's workers.\n", nil
	}
	var total int64
	for _, spent := range times.states {
		total += spent
	}
	return fmt.Sprintf("Workers were blocked for %v of their %v.\n%s", times.blocked,
		time.Duration(total).Round(time.Microsecond), ranking("Their time:", times.states, total)), nil
}

func readWorkerTimes(r io.Reader) (workerTimes, error) {
	times := workerTimes{states: map[string]int64{}}
	reader, err := trace.NewReader(r)
	if err != nil {
		return times, err
	}
	workers := map[trace.GoID]tracedWorker{}
	move := func(id trace.GoID, state string, now trace.Time) {
		if worker, ok := workers[id]; ok {
			times.spend(worker.state, now.Sub(worker.since))
			workers[id] = tracedWorker{state, now}
		}
	}
	for {
		event, err := reader.ReadEvent()
		if errors.Is(err, io.EOF) {
			return times, nil
		} else if err != nil {
			return times, err
		}
		switch kind := event.Kind(); {
		case kind == trace.EventRegionBegin && event.Region().Type == sim.TraceRegion:
			times.slices++
			workers[event.Goroutine()] = tracedWorker{"running", event.Time()}
		case kind == trace.EventRegionEnd && event.Region().Type == sim.TraceRegion:
			move(event.Goroutine(), "", event.Time())
			delete(workers, event.Goroutine())
		case kind == trace.EventStateTransition && event.StateTransition().Resource.Kind == trace.ResourceGoroutine:
			change := event.StateTransition()
			if from, to := change.Goroutine(); from != to {
				move(change.Resource.Goroutine(), stateName(to, change.Reason), event.Time())
			}
		}
	}
}

func (t *workerTimes) spend(state string, spent time.Duration) {
	t.states[state] += int64(spent)
	if len(state) > len(blockedPrefix) && state[:len(blockedPrefix)] == blockedPrefix {
		t.blocked += spent
	}
}

func stateName(state trace.GoState, reason string) string {
	switch {
	case state == trace.GoRunning:
		return "running"
	case state == trace.GoSyscall:
		return "in a system call"
	case state == trace.GoRunnable || reason == "preempted":
		return "paused by Go's scheduler"
	default:
		return blockedPrefix + reason
	}
}
