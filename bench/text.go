package bench

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
)

func (r *Report) table() tabular.Table {
	table := tabular.Table{Header: []string{
		"workload", "unit", "a CPU-second", "spread", "reference core", "target", "allocs/unit", "speedup", "10x size: time, bytes",
	}}
	for _, m := range r.Workloads {
		target, speedup, growth := tabular.Rate(m.Target), "-", "-"
		if m.ReferenceRate < m.Target {
			target += " MISSED"
		}
		if m.Workers > 0 {
			speedup = fmt.Sprintf("%.2fx on %d", m.Speedup, m.Workers)
		}
		if m.TimeGrowth > 0 {
			growth = fmt.Sprintf("%.1fx, %.1fx", m.TimeGrowth, m.BytesGrowth)
		}
		table.Add(m.Name, m.Unit, tabular.Rate(m.Rate), fmt.Sprintf("±%.0f%%", math.Ceil(100*m.Spread)), tabular.Rate(m.ReferenceRate),
			target, fmt.Sprintf("%.2f", m.AllocationsPerUnit), speedup, growth)
	}
	return table
}

// WriteText writes the report as a table for people.
func (r *Report) WriteText(w io.Writer) error {
	if len(r.Workloads) == 0 {
		return nil
	}
	var text strings.Builder
	samples := r.Workloads[0].Samples
	fmt.Fprintf(&text, "%s %s/%s, %s; medians of %s. PCG.Uint64 takes %.2f ns here, %.1f on the reference core.\n\n%s",
		r.Go, r.OS, r.Arch, textio.Counted(r.Cores, "core"), textio.Counted(len(samples), "sample"),
		samples[0].PCGNanos, ReferenceNanos, r.table())
	if len(r.Changes) > 0 {
		table := tabular.Table{Header: []string{"workload", "rate against the saved run", "p", "verdict"}}
		for _, change := range r.Changes {
			if change.Verdict == NotSaved {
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
