package main

import (
	"fmt"
	"image/color"
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// inks are from the palette of Okabe and Ito, which colour-blind readers can tell apart.
var inks = []color.RGBA{{153, 153, 153, 255}, {230, 159, 0, 255}, {204, 121, 167, 255}, {86, 180, 233, 255}, {0, 158, 115, 255}, {0, 0, 0, 255}}

func drawShots(file string, results []*sim.Result) error {
	chart := plot.New()
	chart.Title.Text, chart.X.Label.Text, chart.Y.Label.Text = "Shots needed to sink a random fleet", "shots", "fleets sunk, %"
	chart.Legend.Top, chart.Legend.Left, chart.Legend.Padding = true, true, 4
	chart.X.Tick.Marker, chart.Y.Tick.Marker = everyTen(), everyTen()
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{230}, color.Gray{230}
	chart.Add(grid)
	for i, result := range results {
		points, sunk := plotter.XYs{}, uint64(0)
		for _, bucket := range result.Lengths.Buckets() {
			sunk += bucket.Count
			points = append(points, plotter.XY{X: float64(bucket.Value), Y: 100 * float64(sunk) / float64(result.Games)})
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return err
		}
		line.Color, line.Width = inks[i], vg.Points(1.3)
		if shooters[i].name == "exact" { // it lies on density's line
			line.Dashes = []vg.Length{4, 4}
		}
		chart.Add(line)
		chart.Legend.Add(fmt.Sprintf("%s, mean %.2f", shooters[i].name, result.MeanLength), line)
	}
	picture, err := chart.WriterTo(8*vg.Inch, 4.5*vg.Inch, "svg")
	if err != nil {
		return err
	}
	return textio.WriteFile(file, func(w io.Writer) error {
		_, err := picture.WriteTo(w)
		return err
	})
}

func everyTen() (ticks plot.ConstantTicks) {
	for value := 0; value <= 100; value += 10 {
		ticks = append(ticks, plot.Tick{Value: float64(value), Label: fmt.Sprint(value)})
	}
	return ticks
}
