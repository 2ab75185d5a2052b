package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"runtime/trace"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/playout/playout/sim"
)

// summing is a workload whose digest is its size, plus what wrong adds for a number of workers.
func summing(digest string, wrong func(workers int) sim.Digest) Workload {
	return Workload{Name: "toy/sum", Unit: "terms", Size: 16, Digest: digest, Parallel: true, Prepare: func() (Run, error) {
		return func(_ context.Context, size uint64, workers int) (Work, error) {
			return Work{Units: float64(size), Digest: sim.Digest(size) + wrong(workers)}, nil
		}, nil
	}}
}

func right(int) sim.Digest { return 0 }

func TestAWrongAnswerFailsHoweverFast(t *testing.T) {
	options := Options{Samples: 3, Scaling: true, Workers: 2, Growth: true}
	m, err := Measure(t.Context(), summing("0000000000000010", right), options)
	if err != nil || len(m.Samples) != 3 || m.Workers != 2 || m.TimeGrowth == 0 || m.ReferenceRate == 0 {
		t.Fatalf("%+v, %v", m, err)
	}
	for _, w := range []Workload{summing("0000000000000011", right), summing("", func(workers int) sim.Digest { return sim.Digest(workers) })} {
		if _, err := Measure(t.Context(), w, options); err == nil || !strings.Contains(err.Error(), "other work") {
			t.Errorf("a wrong digest gives %v", err)
		}
	}
}

func measured(seconds ...float64) *Measurement {
	m := &Measurement{Name: "toy/sum"}
	for _, s := range seconds {
		m.Samples = append(m.Samples, Sample{Units: 1000, CPUSeconds: s, WallSeconds: s, PCGNanos: 1.35})
	}
	return m
}

func TestComparingWithASavedRun(t *testing.T) {
	saved := NewReport(measured(1, 1.01, 1.02, 0.99, 0.98))
	asJSON, err := json.Marshal(saved)
	var asText bytes.Buffer
	if err != nil || saved.WriteBenchfmt(&asText) != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{asJSON, asText.Bytes()} {
		baseline, err := ParseBaseline(data)
		if err != nil || math.Abs(baseline["toy/sum"][0]-500) > 1e-9 {
			t.Fatalf("%v, %v: a core twice as fast should halve the rate", baseline, err)
		}
		for want, now := range map[Verdict]*Measurement{
			Slower: measured(1.2, 1.21, 1.22, 1.19, 1.18), Faster: measured(0.8, 0.81, 0.82, 0.79, 0.78),
			NoChange: measured(1.03, 1.031, 1.032, 1.033, 1.034), TooFewSamples: measured(9), NotSaved: {Name: "new"},
		} {
			if got := baseline.Compare(now, 0.05); got.Verdict != want {
				t.Errorf("got %+v, want %s", got, want)
			}
		}
	}
}

func TestASavedRunOfFormat1StillOpens(t *testing.T) {
	data, _ := os.ReadFile("testdata/report-v1.json")
	if baseline, err := ParseBaseline(data); err != nil || len(baseline["wumpus/sp/large-cave"]) != 2 {
		t.Errorf("%v, %v", baseline, err)
	}
	if _, err := ParseBaseline([]byte(`{"format":2}`)); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("a later format gives %v", err)
	}
}

func FuzzParseBaseline(f *testing.F) {
	f.Add([]byte("BenchmarkPlayout/toy/sum 1 5 ref-ops/cpu-s\n"))
	f.Add([]byte(`{"format":1,"workloads":[null,{"name":"toy/sum","samples":[{"units":1,"cpu_seconds":1,"pcg_ns":2}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if baseline, err := ParseBaseline(data); err == nil {
			if _, err := json.Marshal(baseline.Compare(measured(1, 2, 3, 4), 0.05)); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestATraceShowsWorkersThatWait(t *testing.T) {
	var recorded bytes.Buffer
	if err := trace.Start(&recorded); err != nil {
		t.Fatal(err)
	}
	var workers sync.WaitGroup
	workers.Go(func() { trace.WithRegion(t.Context(), sim.TraceRegion, func() { time.Sleep(20 * time.Millisecond) }) })
	workers.Wait()
	trace.Stop()
	if times, err := readWorkerTimes(&recorded); err != nil || times.slices != 1 || times.states["blocked: sleep"] == 0 || times.blocked == 0 {
		t.Errorf("%+v, %v", times, err)
	}
}

func TestWorkloadsHaveDistinctNamesAndDigests(t *testing.T) {
	var names []string
	for _, w := range Workloads() {
		if len(w.Digest) != 16 || slices.Contains(names, w.Name) {
			t.Errorf("%s has no digest, or is there twice", w.Name)
		}
		names = append(names, w.Name)
	}
}

func ExampleMeasure() {
	m, err := Measure(context.Background(), summing("0000000000000010", right), Options{Samples: 5})
	fmt.Println(m.Name, len(m.Samples), m.Digest, err)
	// Output: toy/sum 5 0000000000000010 <nil>
}
