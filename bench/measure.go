package bench

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"golang.org/x/exp/stats"

	"github.com/playout/playout/sim"
)

// ReferenceNanos is how long a call of math/rand/v2's PCG.Uint64 takes, in a tight loop, on the reference core.
const ReferenceNanos = 2.7

// Options say how thoroughly Measure works.
type Options struct {
	Samples int  // at least 1
	Scaling bool // also sample a parallel workload on several workers
	Workers int  // for Scaling; 0 for one on each core
	Growth  bool // also take one sample at ten times the size
}

// A Sample is one timed run.
type Sample struct {
	Units       float64 `json:"units"`
	CPUSeconds  float64 `json:"cpu_seconds"` // of this process, and of the children that it waited for
	WallSeconds float64 `json:"wall_seconds"`
	Allocations uint64  `json:"allocations"`
	Bytes       uint64  `json:"bytes"`
	PCGNanos    float64 `json:"pcg_ns"` // the reference loop, the faster of its timings before and after this sample
}

// ReferenceRate returns the units done in a CPU-second of the reference core.
func (s Sample) ReferenceRate() float64 { return s.rate() * s.PCGNanos / ReferenceNanos }

func (s Sample) rate() float64 { return s.Units / s.CPUSeconds }

// A Measurement is the samples of one workload, and their medians.
type Measurement struct {
	Name    string     `json:"name"`
	Unit    string     `json:"unit"`
	Size    uint64     `json:"size"`
	Digest  sim.Digest `json:"digest"`
	Samples []Sample   `json:"samples"` // on one worker

	Rate               float64 `json:"rate"`           // units a CPU-second on this machine
	ReferenceRate      float64 `json:"reference_rate"` // the same on the reference core
	Spread             float64 `json:"spread"`         // half the range of the samples' rates, over their median
	Target             float64 `json:"target,omitempty"`
	AllocationsPerUnit float64 `json:"allocations_per_unit"`

	// Speedup is the rate by the clock on Workers workers over that on one.
	Workers int     `json:"workers,omitempty"`
	Speedup float64 `json:"speedup,omitempty"`
	// The CPU time and the bytes allocated at ten times the size, over those at the usual size.
	TimeGrowth  float64 `json:"time_growth,omitempty"`
	BytesGrowth float64 `json:"bytes_growth,omitempty"`
}

// Measure samples a workload. A wrong digest is an error.
func Measure(ctx context.Context, w Workload, options Options) (*Measurement, error) {
	m := &Measurement{Name: w.Name, Unit: w.Unit, Size: w.Size, Target: w.Target}
	if options.Workers <= 0 {
		options.Workers = runtime.GOMAXPROCS(0)
	}
	checked := func(workers int) (Sample, error) {
		s, digest, err := sample(ctx, w, w.Size, workers)
		if w.Digest == "" {
			w.Digest = digest.String()
		}
		if m.Digest = digest; err == nil && digest.String() != w.Digest {
			err = fmt.Errorf("%s did other work than it should: its digest is %v, not %s", w.Name, digest, w.Digest)
		}
		return s, err
	}

	var speedups []float64
	for range max(options.Samples, 1) {
		alone, err := checked(1)
		if err != nil {
			return nil, err
		}
		m.Samples = append(m.Samples, alone)
		if options.Scaling && w.Parallel && options.Workers > 1 {
			together, err := checked(options.Workers)
			if err != nil {
				return nil, err
			}
			speedups = append(speedups, alone.WallSeconds/together.WallSeconds)
		}
	}
	m.summarize()
	if speedups != nil {
		m.Workers, m.Speedup = options.Workers, stats.Median(speedups)
	}
	if options.Growth {
		large, _, err := sample(ctx, w, 10*w.Size, 1)
		if err != nil {
			return nil, err
		}
		m.TimeGrowth = large.CPUSeconds / stats.Median(m.each(func(s Sample) float64 { return s.CPUSeconds }))
		m.BytesGrowth = float64(large.Bytes+1) / stats.Median(m.each(func(s Sample) float64 { return float64(s.Bytes + 1) }))
	}
	return m, nil
}

func (m *Measurement) each(figure func(Sample) float64) []float64 {
	values := make([]float64, len(m.Samples))
	for i, s := range m.Samples {
		values[i] = figure(s)
	}
	return values
}

func (m *Measurement) summarize() {
	rates := m.each(Sample.rate)
	m.Rate, m.ReferenceRate = stats.Median(rates), stats.Median(m.each(Sample.ReferenceRate))
	m.Spread = (slices.Max(rates) - slices.Min(rates)) / 2 / m.Rate
	m.AllocationsPerUnit = stats.Median(m.each(func(s Sample) float64 { return float64(s.Allocations) / s.Units }))
}

func sample(ctx context.Context, w Workload, size uint64, workers int) (Sample, sim.Digest, error) {
	if err := ctx.Err(); err != nil {
		return Sample{}, 0, err
	}
	run, err := w.Prepare()
	if err != nil {
		return Sample{}, 0, fmt.Errorf("%s: %w", w.Name, err)
	}
	runtime.GC()
	s := Sample{PCGNanos: PCGNanos()}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start, startCPU := time.Now(), cpuTime()
	work, err := run(ctx, size, workers)
	// The floor keeps rates finite where the system's clock is coarser than the work.
	s.CPUSeconds, s.WallSeconds = max((cpuTime()-startCPU).Seconds(), 1e-6), max(time.Since(start).Seconds(), 1e-9)
	runtime.ReadMemStats(&after)
	s.PCGNanos = min(s.PCGNanos, PCGNanos())
	s.Units, s.Allocations, s.Bytes = work.Units, after.Mallocs-before.Mallocs, after.TotalAlloc-before.TotalAlloc
	if err == nil && !(s.Units > 0) {
		err = fmt.Errorf("it did no %s", w.Unit)
	}
	if err != nil {
		return s, 0, fmt.Errorf("%s: %w", w.Name, err)
	}
	return s, work.Digest, nil
}

// PCGNanos times the reference loop on this machine. It takes the best of several short tries, since an interruption
// would make the machine look slow, and so flatter our rates.
func PCGNanos() float64 {
	const tries, calls = 8, 500_000
	best, source := math.Inf(1), rand.NewPCG(1, 2)
	for range tries {
		start := time.Now()
		runtime.KeepAlive(referenceLoop(source, calls))
		best = min(best, float64(time.Since(start))/calls)
	}
	return best
}

//go:noinline
func referenceLoop(source *rand.PCG, calls int) (sum uint64) {
	for range calls {
		sum += source.Uint64()
	}
	return sum
}
