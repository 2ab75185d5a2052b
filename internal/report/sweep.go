package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
)

// A sweepRow is what one bot, or the difference between two, came to at one value of the setting.
type sweepRow struct {
	value   int // an index into the results
	series  string
	measure match.Estimate
	wins    *match.Estimate
	verdict match.Verdict
}

func sweepRows(results []*job.Result) (rows []sweepRow, measure string) {
	for value, result := range results {
		switch {
		case result.Run != nil:
			if measure = "mean score"; result.ByLength {
				measure = "mean " + result.Run.LengthUnit
			}
			for i, e := range result.Point().Estimates {
				seat := result.Run.Seats[i]
				row := sweepRow{value: value, series: withoutSetting(seat.Bot, result.Job.Sweep), measure: e}
				if len(result.Run.Seats) > 1 || result.Job.Sweep.Name == "seats" {
					row.series = fmt.Sprint(i, ": ", row.series)
				}
				if !result.ByLength {
					row.wins = &match.Estimate{Mean: seat.WinRate, CI95: seat.WinCI95}
				}
				rows = append(rows, row)
			}
		case result.Compare != nil:
			r := result.Compare
			measure = "difference in " + r.Measure
			series := withoutSetting(r.Bots[0].Bot, result.Job.Sweep) + " minus " + r.Bots[1].Bot
			rows = append(rows, sweepRow{value: value, series: series, measure: match.Estimate{Mean: r.Difference, CI95: r.CI95}, verdict: r.Verdict})
		default:
			for _, s := range result.Tournament.Standings {
				row := sweepRow{value: value, series: s.Bot, measure: s.Estimate}
				if measure = "mean " + result.Tournament.Measure; !result.ByLength {
					row.wins = &match.Estimate{Mean: s.WinRate, CI95: s.WinCI95}
				}
				rows = append(rows, row)
			}
		}
	}
	return rows, measure
}

// withoutSetting gives a bot one name under all values of its parameter.
func withoutSetting(bot string, s *job.Setting) string {
	const anyValue = "=*"
	return strings.NewReplacer("@"+s.String(), "@"+s.Name+anyValue, ","+s.String(), ","+s.Name+anyValue).Replace(bot)
}

// sweepDocument sums up the results of a sweep, whose own documents are given.
func sweepDocument(results []*job.Result, own []document) document {
	first := results[0].Job
	rows, measure := sweepRows(results)
	name, last := first.Sweep.Name, own[len(own)-1]
	var values []string
	var games uint64
	d := document{}
	for i, r := range results {
		values, games = append(values, r.Job.Sweep.Value), games+r.Point().Games
		for _, note := range own[i].Notes {
			d.Notes = append(d.Notes, fmt.Sprintf("With %s: %s", r.Job.Sweep, note))
		}
		d.Excluded, d.Faults = cmp.Or(d.Excluded, own[i].Excluded), cmp.Or(d.Faults, own[i].Faults)
	}
	d.Title = fmt.Sprintf("%s: %s of %s, %s, seed %d", strings.Replace(first.Spec.Game, first.Sweep.String(), name+"=*", 1),
		textio.Counted(len(values), "value"), name, textio.Counted(games, "game"), first.Spec.Seed)
	if last.Footer != "" {
		d.Footer, d.Replay = "At the last value, "+last.Footer, last.Replay
	}

	hasWins := len(rows) > 0 && rows[0].wins != nil
	table := tabular.Table{Header: []string{name, "bot", measure, "95% interval"}}
	if hasWins {
		table.Header = append(table.Header, "wins", "95% interval")
	} else if first.Kind == job.Compare {
		table.Header = append(table.Header, "verdict")
	}
	for _, row := range rows {
		cells := append([]any{values[row.value], row.series}, estimatePair(row.measure)...)
		if hasWins && row.wins != nil {
			rate, span := tabular.EstimatedPercent(row.wins.Mean, row.wins.CI95)
			cells = append(cells, rate, span)
		} else if row.verdict != "" {
			cells = append(cells, cmp.Or(map[match.Verdict]string{match.AIsBetter: "A is better", match.BIsBetter: "B is better"}[row.verdict], string(row.verdict)))
		}
		table.Add(cells...)
	}
	differs := func(row sweepRow) bool { return row.wins == nil || row.wins.Mean != row.measure.Mean }
	if hasWins {
		d.Sections = append(d.Sections, section{Heading: "Win rate, with 95% intervals", Wide: true, Chart: sweepChart(name, "win rate, %", values, rows, 100,
			func(row sweepRow) *match.Estimate { return row.wins })})
	}
	if slices.ContainsFunc(rows, differs) {
		d.Sections = append(d.Sections, section{Heading: "The " + measure + ", with 95% intervals", Wide: true, Chart: sweepChart(name, measure, values, rows, 1,
			func(row sweepRow) *match.Estimate { return &row.measure })})
	}
	d.Sections = append(d.Sections, section{Heading: "Each value", Table: table})
	return d
}

// sweepChart draws the first series, as many as there are colours. Values that are not all numbers are evenly spaced.
func sweepChart(name, label string, values []string, rows []sweepRow, scale float64, estimate func(sweepRow) *match.Estimate) chart {
	return func() (string, error) {
		p := newPlot(chartLabel(name), label)
		xs, numeric := sweepAxis(&p.X, values)
		var names []string
		for _, row := range rows {
			if !slices.Contains(names, row.series) && len(names) < len(colours) {
				names = append(names, row.series)
			}
		}
		for i, series := range names {
			points := dots(colours[i], 2.5)
			for _, row := range rows {
				if e, x := estimate(row), xs[row.value]; row.series == series && e != nil {
					if points.XYs = append(points.XYs, plotter.XY{X: x, Y: scale * e.Mean}); isFinite(*e) {
						ends := plotter.XYs{{X: x, Y: scale * e.CI95.Low}, {X: x, Y: scale * e.CI95.High}}
						p.Add(&plotter.Line{XYs: ends, LineStyle: draw.LineStyle{Color: faint(colours[i]), Width: 7}})
					}
				}
			}
			slices.SortStableFunc(points.XYs, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
			if p.Add(points); numeric {
				addLine(p, "", colours[i], points.XYs...)
			}
			p.Legend.Add(chartLabel(series), points)
		}
		margin := (p.X.Max - p.X.Min) / 30
		p.X.Min, p.X.Max = p.X.Min-margin, p.X.Max+margin
		return svgOf(p, 260)
	}
}

func sweepAxis(axis *plot.Axis, values []string) (xs []float64, numeric bool) {
	numeric = true
	for _, value := range values {
		x, err := strconv.ParseFloat(value, 64)
		xs, numeric = append(xs, x), numeric && err == nil && math.Abs(x) < 1e18
	}
	const maxTicks = 12
	if numeric && len(values) > maxTicks {
		return xs, true
	}
	var ticks plot.ConstantTicks
	for i, value := range values {
		if !numeric {
			xs[i] = float64(i)
		}
		if i%((len(values)-1)/maxTicks+1) == 0 {
			ticks = append(ticks, plot.Tick{Value: xs[i], Label: chartLabel(value)})
		}
	}
	axis.Tick.Marker = ticks
	return xs, numeric
}

// withSweep returns what --json prints for a result: its own keys, and the value of the sweep if there is one.
func withSweep(r *job.Result) any {
	type swept struct {
		Sweep *job.Setting `json:"sweep,omitempty"`
	}
	switch s := (swept{r.Job.Sweep}); {
	case s.Sweep == nil:
		return r.Value()
	case r.Run != nil:
		return struct {
			swept
			*sim.Result
		}{s, r.Run}
	case r.Compare != nil:
		return struct {
			swept
			*match.ComparisonResult
		}{s, r.Compare}
	default:
		return struct {
			swept
			*match.TournamentResult
		}{s, r.Tournament}
	}
}
