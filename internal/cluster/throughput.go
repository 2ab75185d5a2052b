package cluster

import (
	"maps"
	"time"
)

const (
	// maxInFlight stays below Temporal's 2,000 pending activities.
	maxInFlight = 1500
	// maxBytesInFlight bounds what the shards in flight can still add to the history.
	maxBytesInFlight = 16 << 20
	// spareShards wait in the queue for workers that have not been seen yet.
	spareShards = 6
	// timePerWorker lengthens the shards of many workers, so that the workflow gets about 20 a second at most.
	timePerWorker = 50 * time.Millisecond
)

// A throughput is what the workflow has learnt from recent shards: how much one should hold, and how many to keep in flight.
type throughput struct {
	// These are sums in which each shard counts less than the next.
	Numbers float64 `json:"numbers"`
	Seconds float64 `json:"seconds"`
	Bytes   float64 `json:"bytes"`

	Largest int                   `json:"largest"` // in bytes, of the recent results
	Workers map[string]workerInfo `json:"crew"`    // by identity
}

// A workerInfo describes a worker that has done a shard lately.
type workerInfo struct {
	Cores int       `json:"cores"`
	Seen  time.Time `json:"seen"`
}

func (p *throughput) note(y shardResult, numbers uint64, now time.Time, shardTime time.Duration) {
	// Dividing by 4 is exact, so a processor that fuses it with the sum replays the same sizes.
	p.Numbers += float64(numbers) - p.Numbers/4
	p.Seconds += max(y.Elapsed, time.Microsecond).Seconds() - p.Seconds/4
	p.Bytes += float64(y.Bytes) - p.Bytes/4
	p.Largest = max(y.Bytes, p.Largest-p.Largest/4)

	if p.Workers == nil {
		p.Workers = map[string]workerInfo{}
	}
	if _, known := p.Workers[y.Worker]; known || len(p.Workers) < maxInFlight {
		p.Workers[y.Worker] = workerInfo{y.Cores, now}
	}
	absence := 3*ShardTimeFor(len(p.Workers), shardTime) + 10*time.Second
	maps.DeleteFunc(p.Workers, func(_ string, h workerInfo) bool { return now.Sub(h.Seen) > absence })
}

func (p *throughput) known() bool { return p.Seconds > 0 }

func (p *throughput) cores() (sum int) {
	for _, h := range p.Workers {
		sum += h.Cores
	}
	return sum
}

// ShardTimeFor returns how long the shards of so many workers are meant to last, given the time that was asked for.
func ShardTimeFor(workers int, asked time.Duration) time.Duration {
	return max(asked, time.Duration(workers-1)*timePerWorker)
}

// HeartbeatTimeFor returns the time between heartbeats. Long shards have fewer, which spares the server of many workers.
func HeartbeatTimeFor(shardTime time.Duration) time.Duration {
	return min(max(shardTime/5, time.Second), 10*time.Second)
}

// numbersIn returns how many numbers a worker does in some time.
func (p *throughput) numbersIn(d time.Duration) uint64 {
	return wholeNumbers(p.Numbers / p.Seconds * d.Seconds())
}

// numbersThatFit returns how many numbers leave a result a little inside its budget, if it grows with them.
func (p *throughput) numbersThatFit() uint64 {
	return wholeNumbers(p.Numbers / p.Bytes * (maxResultBytes * 0.8))
}

func wholeNumbers(x float64) uint64 { return uint64(max(min(x, 1<<60), 1)) }

// window returns how many shards to keep in flight. With two for each worker, none waits for the workflow, and the
// window doubles in each round for as long as new workers turn up.
func (p *throughput) window(inputBytes int) int {
	const eventBytes = 2 << 10 // of a shard's events, without their payloads
	return max(min(2*len(p.Workers)+spareShards, maxInFlight, maxBytesInFlight/(inputBytes+p.Largest+eventBytes)), 1)
}
