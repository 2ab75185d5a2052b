package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/playout/playout/internal/program"
)

// ReportFormat is the version of a Report's JSON.
const ReportFormat = 1

// referenceUnit is the unit, in Go's benchmark format, of the rate on the reference core.
const referenceUnit = "ref-ops/cpu-s"

// A Report is the measurements of one run, with the machine that they were taken on.
type Report struct {
	Format    int            `json:"format"`
	Go        string         `json:"go"`
	OS        string         `json:"os"`
	Arch      string         `json:"arch"`
	Cores     int            `json:"cores"`
	Workloads []*Measurement `json:"workloads"`
	Changes   []Change       `json:"changes,omitempty"`
}

// NewReport returns a report for this machine.
func NewReport(measurements ...*Measurement) *Report {
	return &Report{ReportFormat, runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), measurements, nil}
}

// WriteBenchfmt writes each sample in Go's benchmark format, for benchstat. One operation is one unit of work.
func (r *Report) WriteBenchfmt(w io.Writer) error {
	writer := benchfmt.NewWriter(w)
	config := []benchfmt.Config{{Key: "goos", Value: []byte(r.OS), File: true}, {Key: "goarch", Value: []byte(r.Arch), File: true}}
	for _, m := range r.Workloads {
		for _, s := range m.Samples {
			err := writer.Write(&benchfmt.Result{
				Config: config, Name: benchfmt.Name("Playout/" + m.Name), Iters: max(int(s.Units), 1),
				Values: []benchfmt.Value{
					{Value: s.WallSeconds * 1e9 / s.Units, Unit: "ns/op"},
					{Value: s.CPUSeconds * 1e9 / s.Units, Unit: "cpu-ns/op"},
					{Value: s.ReferenceRate(), Unit: referenceUnit},
					{Value: float64(s.Bytes) / s.Units, Unit: "B/op"},
					{Value: float64(s.Allocations) / s.Units, Unit: "allocs/op"},
				},
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// A Baseline holds, for each workload of a saved run, its samples' rates on the reference core.
type Baseline map[string][]float64

// ParseBaseline reads a saved run: a Report's JSON, or what WriteBenchfmt wrote.
func ParseBaseline(data []byte) (Baseline, error) {
	parse := baselineFromBenchfmt
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		parse = baselineFromJSON
	}
	baseline, err := parse(data)
	if err != nil {
		return nil, err
	}
	if len(baseline) == 0 {
		return nil, fmt.Errorf("it holds no samples: save a run with '%s bench --json' or '--benchfmt'", program.Name)
	}
	for name, rates := range baseline {
		if slices.ContainsFunc(rates, func(rate float64) bool { return !(rate > 0 && rate < 1e30) }) {
			return nil, fmt.Errorf("a sample of %q has no usable rate", name)
		}
	}
	return baseline, nil
}

func baselineFromJSON(data []byte) (Baseline, error) {
	var saved Report
	if err := json.Unmarshal(data, &saved); err != nil {
		return nil, fmt.Errorf("it is not a saved benchmark run: %w", err)
	}
	if saved.Format > ReportFormat {
		return nil, fmt.Errorf("it has format %d, and this release reads up to %d: use a newer one", saved.Format, ReportFormat)
	}
	baseline := Baseline{}
	for _, m := range saved.Workloads {
		if m != nil && len(m.Samples) > 0 {
			baseline[m.Name] = m.each(Sample.ReferenceRate)
		}
	}
	return baseline, nil
}

func baselineFromBenchfmt(data []byte) (Baseline, error) {
	baseline, reader := Baseline{}, benchfmt.NewReader(bytes.NewReader(data), "")
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, fmt.Errorf("line %d: %s", record.Line, record.Msg)
		case *benchfmt.Result:
			if rate, ok := record.Value(referenceUnit); ok {
				name := string(bytes.TrimPrefix(record.Name.Full(), []byte("Playout/")))
				baseline[name] = append(baseline[name], rate)
			}
		}
	}
	return baseline, reader.Err()
}

// A Verdict is what a comparison with a saved run shows.
type Verdict string

// The verdicts.
const (
	Slower        Verdict = "slower"
	Faster        Verdict = "faster"
	NoChange      Verdict = "no change"
	TooFewSamples Verdict = "too few samples" // the test could not reach significance, whatever the rates
	NotSaved      Verdict = "not in the saved run"
)

// A Change is how one workload's rate on the reference core differs from a saved run.
type Change struct {
	Name    string  `json:"name"`
	Ratio   float64 `json:"ratio"` // the median now over the median then
	P       float64 `json:"p"`
	Verdict Verdict `json:"verdict"`
}

// Compare tests a measurement against the baseline as benchstat does: Mann-Whitney's U at the 5% level. A change must
// also exceed the tolerance, such as 0.05, since two runs of one binary differ by more than the samples within each.
func (b Baseline) Compare(m *Measurement, tolerance float64) Change {
	change := Change{Name: m.Name, P: 1, Verdict: NotSaved}
	if len(b[m.Name]) == 0 {
		return change
	}
	then := benchmath.NewSample(slices.Clone(b[m.Name]), &benchmath.DefaultThresholds)
	now := benchmath.NewSample(m.each(Sample.ReferenceRate), &benchmath.DefaultThresholds)
	test := benchmath.AssumeNothing.Compare(then, now)
	change.P = test.P
	change.Ratio = benchmath.AssumeNothing.Summary(now, 0.95).Center / benchmath.AssumeNothing.Summary(then, 0.95).Center
	switch significant := test.P < test.Alpha; {
	case significant && change.Ratio < 1-tolerance:
		change.Verdict = Slower
	case significant && change.Ratio > 1+tolerance:
		change.Verdict = Faster
	case !significant && min(test.N1, test.N2) < 4:
		change.Verdict = TooFewSamples
	default:
		change.Verdict = NoChange
	}
	return change
}
