package cluster

import (
	"errors"
	"time"

	"go.temporal.io/sdk/client"
)

// startState reads the first event of a run: the state in which it began, and when.
func startState(events client.HistoryEventIterator) (*State, time.Time, error) {
	if !events.HasNext() {
		return nil, time.Time{}, errors.New("the job has no history")
	}
	first, err := events.Next()
	if err != nil {
		return nil, time.Time{}, err
	}
	s := &State{}
	if err := payloads.FromPayloads(first.GetWorkflowExecutionStartedEventAttributes().GetInput(), s); err != nil {
		return nil, time.Time{}, err
	}
	s, err = checked(s, nil)
	return s, first.GetEventTime().AsTime(), err
}

// recoverState adds up the shards in the history of a run that ended without handing its state over: it was terminated,
// or a worker of another version failed it.
func recoverState(events client.HistoryEventIterator) (*State, error) {
	s, began, err := startState(events)
	if err != nil {
		return nil, err
	}
	c, err := s.cursor(began)
	if c == nil || err != nil {
		return s, err
	}
	ask := func(settled func() bool) (bool, error) { return settled(), nil }
	for waiting := map[uint64]piece{}; events.HasNext() && !c.finished(); {
		event, err := events.Next()
		if err != nil {
			return nil, err
		}
		completed := event.GetActivityTaskCompletedEventAttributes()
		if completed == nil {
			continue
		}
		var y shardResult
		if err := payloads.FromPayloads(completed.GetResult(), &y); err != nil {
			return nil, err
		}
		now, numbers := event.GetEventTime().AsTime(), uint64(0)
		for _, p := range y.Pieces {
			p.Candidates = nil
			waiting[p.First], numbers = p, numbers+p.size()
		}
		s.Throughput.note(y, numbers, now, s.ShardTime)
		for p, found := waiting[c.next()]; found && !c.finished(); p, found = waiting[c.next()] {
			delete(waiting, p.First)
			if err := c.take(p, now, ask); err != nil {
				return nil, err
			}
		}
	}
	if c.finished() {
		s.Throughput = throughput{Workers: s.Throughput.Workers} // the next job has a speed of its own
	}
	return s, nil
}
