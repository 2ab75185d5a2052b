package sim

import (
	"errors"
	"slices"
	"time"
)

const (
	// maxKeptField is the most bots in processes of which a player keeps all. With more it keeps only those that
	// played last, since each process takes megabytes.
	maxKeptField = 16
	// A process is then started again for each range of games, so ranges should be long.
	evictingGrain = 512
	evictingTime  = time.Second
)

// maxProcesses returns how many agents with a process one player keeps, or 0 for all. A duel gets enough to keep
// several bots while their rivals pass by.
func (a *arena[O, A]) maxProcesses() int {
	field := 0
	for i := range a.entrants {
		if remote := a.entrants[i].Remote; remote != nil && remote.Process {
			field++
		}
	}
	if seats := a.game.Seats; field > maxKeptField {
		return min(4*seats, seats+6)
	}
	return 0
}

// use notes that an agent has been seated.
func (b *batcher[O, A]) use(key agentKey[O, A]) {
	if b.maxProcesses > 0 && key.remote.Process {
		b.recent = append(slices.DeleteFunc(b.recent, func(other agentKey[O, A]) bool { return other == key }), key)
	}
}

// evict closes the agents that have gone longest without a seat.
func (b *batcher[O, A]) evict() (err error) {
	for len(b.recent) > b.maxProcesses {
		err = errors.Join(err, b.agents[b.recent[0]].Close())
		delete(b.agents, b.recent[0])
		b.recent = slices.Delete(b.recent, 0, 1)
	}
	return err
}
