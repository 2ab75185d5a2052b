package bench

import (
	"path"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
)

// toolsOf has the program that a workload needs, by a word in the last part of its name.
var toolsOf = map[string]string{"python": "python3", "ruby": "ruby", "wasm-c": "clang"}

func TestEachWorkloadGivesItsDigest(t *testing.T) {
	if testing.Short() {
		t.Skip("runs every workload once")
	}
	for _, w := range Workloads() {
		t.Run(w.Name, func(t *testing.T) {
			t.Parallel()
			for word, program := range toolsOf {
				if strings.Contains(path.Base(w.Name), word) {
					testenv.Program(t, program)
				}
			}
			if strings.Contains(w.Name, "numpy") {
				testenv.Python(t, "numpy")
			}
			run, err := w.Prepare()
			if err != nil {
				t.Fatal(err)
			}
			if work, err := run(t.Context(), w.Size, 1); err != nil || work.Digest.String() != w.Digest {
				t.Errorf("the digest is %v, not %s (%v)", work.Digest, w.Digest, err)
			}
		})
	}
}

// BenchmarkWorkloads reports each workload's rate on the reference core. One operation is one sample.
func BenchmarkWorkloads(b *testing.B) {
	for _, w := range Workloads() {
		b.Run(w.Name, func(b *testing.B) {
			m, err := Measure(b.Context(), w, Options{Samples: b.N})
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(m.Rate, w.Unit+"/cpu-s")
			b.ReportMetric(m.ReferenceRate, w.Unit+"/ref-cpu-s")
		})
	}
}
