package report

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/internal/textio"
)

// Rate writes a rate to three digits, or "-" for none.
func Rate(rate float64) string {
	if rate == 0 {
		return "-"
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", rate), 64)
	if rounded >= 1000 {
		return textio.Grouped(uint64(rounded))
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Workloads lists workloads without running them.
func Workloads(workloads []bench.Workload) Table {
	table := Table{Header: []string{"workload", "unit", "target a CPU-second"}}
	for _, w := range workloads {
		table.Add(w.Name, w.Unit, Rate(w.Target))
	}
	return table
}

// BenchTable has a row for each measurement.
func BenchTable(r *bench.Report) Table {
	table := Table{Header: []string{
		"workload", "unit", "a CPU-second", "spread", "reference core", "target", "allocs/unit", "speedup", "10x size: time, bytes",
	}}
	for _, m := range r.Workloads {
		target, speedup, growth := Rate(m.Target), "-", "-"
		if m.ReferenceRate < m.Target {
			target += " MISSED"
		}
		if m.Workers > 0 {
			speedup = fmt.Sprintf("%.2fx on %d", m.Speedup, m.Workers)
		}
		if m.TimeGrowth > 0 {
			growth = fmt.Sprintf("%.1fx, %.1fx", m.TimeGrowth, m.BytesGrowth)
		}
		table.Add(m.Name, m.Unit, Rate(m.Rate), fmt.Sprintf("±%.0f%%", math.Ceil(100*m.Spread)), Rate(m.ReferenceRate),
			target, fmt.Sprintf("%.2f", m.AllocationsPerUnit), speedup, growth)
	}
	return table
}

// Bench writes a benchmark run as text.
func Bench(w io.Writer, r *bench.Report) error {
	var text strings.Builder
	samples := r.Workloads[0].Samples
	fmt.Fprintf(&text, "%s %s/%s, %s; medians of %s. PCG.Uint64 takes %.2f ns here, %.1f on the reference core.\n\n%s",
		r.Go, r.OS, r.Arch, textio.Counted(r.Cores, "core"), textio.Counted(len(samples), "sample"),
		samples[0].PCGNanos, bench.ReferenceNanos, BenchTable(r))
	if len(r.Changes) > 0 {
		table := Table{Header: []string{"workload", "rate against the saved run", "p", "verdict"}}
		for _, change := range r.Changes {
			if change.Verdict == bench.NotSaved {
				table.Add(change.Name, "-", "-", change.Verdict)
			} else {
				table.Add(change.Name, fmt.Sprintf("%+.1f%%", 100*(change.Ratio-1)), fmt.Sprintf("%.3f", change.P), change.Verdict)
			}
		}
		fmt.Fprint(&text, "\n", table)
	}
	_, err := io.WriteString(w, text.String())
	return err
}
