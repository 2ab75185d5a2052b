// Package tabular writes tables and figures as text. It is apart from package report, which links plotting.
package tabular

import (
	"fmt"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/stats"
)

// A Table is rows of text under a header.
type Table struct {
	Header []string
	Rows   [][]string
}

// Add appends a row, with each cell printed as by fmt.Sprint.
func (t *Table) Add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = fmt.Sprint(cell)
	}
	t.Rows = append(t.Rows, row)
}

// String aligns the table for a terminal.
func (t Table) String() string {
	var aligned, text strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	flatten := strings.NewReplacer("\t", " ", "\n", " ")
	for _, row := range append([][]string{t.Header}, t.Rows...) {
		for _, cell := range row {
			fmt.Fprint(w, flatten.Replace(textio.Printable(cell)), "\t")
		}
		fmt.Fprintln(w)
	}
	_ = w.Flush()
	for line := range strings.Lines(aligned.String()) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return text.String()
}

// Decimals returns how many decimal places show two digits of an interval's half-width.
func Decimals(halfWidth float64) int {
	if halfWidth <= 0 || math.IsInf(halfWidth, 0) {
		return 2
	}
	return min(max(1-int(math.Floor(math.Log10(halfWidth))), 1), 9)
}

// Estimated writes a value and its interval, to as many places as the interval warrants.
func Estimated(value float64, interval stats.Interval) (point, span string) {
	return estimated(value, interval, 1, "")
}

// EstimatedPercent is Estimated for a rate.
func EstimatedPercent(rate float64, interval stats.Interval) (point, span string) {
	return estimated(rate, interval, 100, "%")
}

func estimated(value float64, interval stats.Interval, scale float64, unit string) (point, span string) {
	places := Decimals(interval.HalfWidth() * scale)
	write := func(v float64) string { return fmt.Sprintf("%.*f%s", places, v*scale, unit) }
	if math.IsInf(interval.HalfWidth(), 0) {
		return write(value), "too few games"
	}
	return write(value), write(interval.Low) + " to " + write(interval.High)
}

// Percent writes a share so that a rare event never shows as 0%, nor a near certainty as 100%.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.00005:
		return "<0.01%"
	case share < 1 && share >= 0.99995:
		return ">99.99%"
	}
	return fmt.Sprintf("%.2f%%", 100*share)
}
