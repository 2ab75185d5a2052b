package bench

import "testing"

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
