package cluster

import (
	"maps"
	"time"
)

const (
	// mostInFlight stays below Temporal's 2,000 pending activities.
	mostInFlight = 1500
	// mostBytesInFlight bounds what the shards in flight can still add to the history.
	mostBytesInFlight = 16 << 20
	// spareShards wait in the queue for workers that have not been seen yet.
	spareShards = 6
	// timePerWorker lengthens the shards of a large crew, so that the workflow gets about 20 a second at most.
	timePerWorker = 50 * time.Millisecond
)

// A pace is what the workflow has learnt from recent shards: how much one should hold, and how many to keep in flight.
type pace struct {
	// These are sums in which each shard counts less than the next.
	Numbers float64 `json:"numbers"`
	Seconds float64 `json:"seconds"`
	Bytes   float64 `json:"bytes"`

	Largest int             `json:"largest"` // in bytes, of the recent yields
	Crew    map[string]hand `json:"crew"`    // by identity
}

// A hand is a worker that has done a shard lately.
type hand struct {
	Cores int       `json:"cores"`
	Seen  time.Time `json:"seen"`
}

func (p *pace) note(y yield, numbers uint64, now time.Time, shardTime time.Duration) {
	// Dividing by 4 is exact, so a processor that fuses it with the sum replays the same sizes.
	p.Numbers += float64(numbers) - p.Numbers/4
	p.Seconds += max(y.Elapsed, time.Microsecond).Seconds() - p.Seconds/4
	p.Bytes += float64(y.Bytes) - p.Bytes/4
	p.Largest = max(y.Bytes, p.Largest-p.Largest/4)

	if p.Crew == nil {
		p.Crew = map[string]hand{}
	}
	if _, known := p.Crew[y.Worker]; known || len(p.Crew) < mostInFlight {
		p.Crew[y.Worker] = hand{y.Cores, now}
	}
	absence := 3*ShardTimeFor(len(p.Crew), shardTime) + 10*time.Second
	maps.DeleteFunc(p.Crew, func(_ string, h hand) bool { return now.Sub(h.Seen) > absence })
}

func (p *pace) known() bool { return p.Seconds > 0 }

func (p *pace) cores() (sum int) {
	for _, h := range p.Crew {
		sum += h.Cores
	}
	return sum
}

// ShardTimeFor returns how long the shards of a crew are meant to last, given the time that was asked for.
func ShardTimeFor(workers int, asked time.Duration) time.Duration {
	return max(asked, time.Duration(workers-1)*timePerWorker)
}

// HeartbeatTimeFor returns the time between heartbeats. Long shards have fewer, which spares the server of a large crew.
func HeartbeatTimeFor(shardTime time.Duration) time.Duration {
	return min(max(shardTime/5, time.Second), 10*time.Second)
}

// numbersIn returns how many numbers a worker does in some time.
func (p *pace) numbersIn(d time.Duration) uint64 {
	return wholeNumbers(p.Numbers / p.Seconds * d.Seconds())
}

// numbersThatFit returns how many numbers leave a yield a little inside its budget, if it grows with them.
func (p *pace) numbersThatFit() uint64 {
	return wholeNumbers(p.Numbers / p.Bytes * (yieldBudget * 0.8))
}

func wholeNumbers(x float64) uint64 { return uint64(max(min(x, 1<<60), 1)) }

// window returns how many shards to keep in flight. With two for each worker, none waits for the workflow, and the
// window doubles in each round for as long as new workers turn up.
func (p *pace) window(inputBytes int) int {
	const eventBytes = 2 << 10 // of a shard's events, without their payloads
	return max(min(2*len(p.Crew)+spareShards, mostInFlight, mostBytesInFlight/(inputBytes+p.Largest+eventBytes)), 1)
}
