package main

import (
	"fmt"
	"image/color"
	"io"
	"os/exec"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/textio"
)

var targets = map[kind]string{{12, false}: "1,500", {20, true}: "2,000 for both", {20, false}: "100,000", {30, false}: "100,000"}

func printExtremes(w io.Writer, points []point) {
	version, _ := exec.Command("cadical", "--version").Output()
	fmt.Fprintf(w, `
## Extreme mazes

The first %d attempts of `+"`maze gen --difficulty extreme --seed 1`"+`. *Hardness* is the conflicts of CaDiCaL (%s) on the formula
that `+"`--dimacs`"+` writes: those to find the solution, plus those to refute the formula once that is blocked. It is stopped at
%s, which a + marks. The generator never runs CaDiCaL. *Own solver* is the conflicts of `+"`maze solve`"+`, as each maze's median
over its eight symmetries; 0 means that matching settles the maze before any search. An attempt that finds no maze is left out.

![Median hardness against effort](maze-hardness.svg)

| mazes | effort | median hardness | target | hardness of each | own solver, median | own solver, each |
|---|---:|---:|---:|---|---:|---|
`, mazesPerPoint, strings.TrimSpace(string(version)), textio.Grouped(maxHardness))
	for _, p := range points {
		target := ""
		if p.Effort == mazegen.DefaultEffort {
			target = targets[p.Kind]
		}
		fmt.Fprintf(w, "| %s | %d | %s | %s | %s | %s | %s |\n", p.Kind, p.Effort,
			counts(median(p.Hardness)), target, counts(p.Hardness...), counts(median(p.Own)), counts(p.Own...))
	}
}

func counts(values ...int64) string {
	var texts []string
	for _, value := range values {
		text := textio.Grouped(uint64(value))
		if value == maxHardness {
			text += "+"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "; ")
}

// inks are from the palette of Okabe and Ito, which colour-blind readers can tell apart.
var inks = []color.RGBA{{230, 159, 0, 255}, {204, 121, 167, 255}, {0, 114, 178, 255}, {0, 158, 115, 255}}

func drawHardness(file string, points []point) error {
	chart := plot.New()
	chart.Title.Text = fmt.Sprintf("Each extreme maze, and the median (stopped at %s)", textio.Grouped(maxHardness))
	chart.X.Label.Text, chart.Y.Label.Text = "--effort", "conflicts"
	chart.X.Scale, chart.Y.Scale = plot.LogScale{}, plot.LogScale{}
	chart.X.Tick.Marker, chart.Y.Tick.Marker = ticks(efforts...), ticks(10, 100, 1000, 10_000, 100_000)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{230}, color.Gray{230}
	chart.Add(grid)
	for i, k := range kinds {
		own := slices.DeleteFunc(slices.Clone(points), func(p point) bool { return p.Kind != k })
		if err := addSeries(chart, k.String()+": CaDiCaL", inks[i], own, false); err != nil {
			return err
		}
		if k.ResistMatching {
			if err := addSeries(chart, k.String()+": maze solve", inks[i], own, true); err != nil {
				return err
			}
		}
	}
	chart.X.Min, chart.X.Max, chart.Y.Min, chart.Y.Max, chart.Legend.Padding = 0.9, 23, 10, 1.3*maxHardness, 3
	chart.Legend.Left, chart.Legend.XOffs = true, 2*vg.Inch
	picture, err := chart.WriterTo(8*vg.Inch, 5*vg.Inch, "svg")
	if err != nil {
		return err
	}
	return textio.WriteFile(file, func(w io.Writer) error {
		_, err := picture.WriteTo(w)
		return err
	})
}

func addSeries(chart *plot.Plot, name string, ink color.Color, points []point, ownSolver bool) error {
	var medians, all plotter.XYs
	for _, p := range points {
		values := p.Hardness
		if ownSolver {
			values = p.Own
		}
		medians = append(medians, plotter.XY{X: float64(p.Effort), Y: float64(max(1, median(values)))})
		for _, value := range values {
			all = append(all, plotter.XY{X: float64(p.Effort), Y: float64(max(1, value))})
		}
	}
	line, err := plotter.NewLine(medians)
	if err != nil {
		return err
	}
	dots, err := plotter.NewScatter(all)
	if err != nil {
		return err
	}
	line.Color, line.Width, dots.Color, dots.Radius, dots.Shape = ink, vg.Points(1.5), ink, vg.Points(2), draw.CircleGlyph{}
	if ownSolver {
		line.Dashes, dots.Shape = []vg.Length{4, 4}, draw.RingGlyph{}
	}
	chart.Add(line, dots)
	chart.Legend.Add(name, line, dots)
	return nil
}

func ticks(values ...int) (ticks plot.ConstantTicks) {
	for _, value := range values {
		ticks = append(ticks, plot.Tick{Value: float64(value), Label: textio.Grouped(uint64(value))})
	}
	return ticks
}
