package report

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
	"github.com/playout/playout/stats"
)

// A chart draws itself as one svg element. It is nil where there is nothing to draw.
type chart = func() (string, error)

const chartWidth, rowHeight = 640, 17

// colours are Okabe and Ito's, which people with colour blindness can tell apart.
var colours = []color.NRGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
	{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x33, 0x33, 0x33, 0xff},
}

func newPlot(x, y string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = x, y
	for _, face := range []*font.Font{
		&p.X.Label.TextStyle.Font, &p.Y.Label.TextStyle.Font, &p.X.Tick.Label.Font, &p.Y.Tick.Label.Font, &p.Legend.TextStyle.Font,
	} {
		face.Variant, face.Size = "Sans", 10
	}
	p.X.Tick.Marker, p.Y.Tick.Marker, p.Legend.Padding = plot.TickerFunc(roundTicks), plot.TickerFunc(roundTicks), 4
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{0xd8}, color.Gray{0xd8}
	p.Add(grid)
	return p
}

// svgOf draws the legend beside the plot, where it hides nothing.
func svgOf(p *plot.Plot, height int) (string, error) {
	canvas := vgsvg.New(chartWidth, vg.Length(height))
	area, legend := draw.Crop(draw.New(canvas), 2, -8, 2, -4), p.Legend
	if box := legend.Rectangle(area); box.Size().X > 0 {
		width := box.Size().X
		legend.Top, legend.Left = true, true
		legend.Draw(draw.Crop(area, area.Size().X-width, 0, 0, 0))
		area, p.Legend = draw.Crop(area, 0, -width-12, 0, 0), plot.NewLegend()
	}
	p.Draw(area)
	var file strings.Builder
	_, err := canvas.WriteTo(&file)
	_, element, _ := strings.Cut(file.String(), "<svg")
	// The charts are measured in Liberation Sans, which has the widths of Arial.
	return "<svg" + strings.ReplaceAll(element, "Liberation Sans", "Liberation Sans,Arial,sans-serif"), err
}

// chartLabel keeps the end of a long name, where file names differ. A browser may draw it in a wider font than the
// plot measures with, which also lacks the glyphs of many scripts, so the label is padded by what that may need.
func chartLabel(name string) string {
	const maxWidth, wideGlyph, widerFont = 190, 13, 1.18 // the first two in points
	face := font.DefaultCache.Lookup(font.Font{Typeface: "Liberation", Variant: "Sans"}, 10)
	letters := []rune(strings.ReplaceAll(textio.Printable(name), "\n", " "))
	var label string
	var width, measured vg.Length
	for _, letter := range slices.Backward(letters) {
		own := face.Width(string(letter))
		drawn := own * widerFont
		if letter >= 0x530 { // beyond Latin, Greek and Cyrillic
			drawn = max(drawn, wideGlyph)
		}
		if width+drawn > maxWidth {
			label = "…" + label
			break
		}
		label, width, measured = string(letter)+label, width+drawn, measured+own
	}
	return label + strings.Repeat("\u00a0", int(math.Ceil(float64((width-measured)/face.Width(" ")))))
}

// nameRows labels the rows of a plot, in which row i is at height -i.
func nameRows(p *plot.Plot, names []string) (height int) {
	var ticks plot.ConstantTicks
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(-i), Label: chartLabel(name)})
	}
	p.Y.Tick.Marker, p.Y.Min, p.Y.Max = ticks, 0.5-float64(len(names)), 0.5
	return 50 + rowHeight*len(names)
}

func box(left, right, bottom, top float64, fill color.Color) *plotter.Polygon {
	return &plotter.Polygon{XYs: []plotter.XYs{{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}}}, Color: fill}
}

func faint(c color.NRGBA) color.NRGBA { return color.NRGBA{c.R, c.G, c.B, 0x40} }

func isFinite(e match.Estimate) bool { return !math.IsInf(e.CI95.HalfWidth(), 0) }

func intervalChart(measure string, names []string, estimates []match.Estimate) chart {
	return func() (string, error) {
		p := newPlot(measure+", with its 95% interval", "")
		dots := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: colours[0], Radius: 2.5, Shape: draw.CircleGlyph{}}}
		for i, e := range estimates {
			if isFinite(e) {
				p.Add(box(e.CI95.Low, e.CI95.High, float64(-i)-0.3, float64(-i)+0.3, faint(colours[0])))
			}
			dots.XYs = append(dots.XYs, plotter.XY{X: e.Mean, Y: float64(-i)})
		}
		p.Add(dots)
		return svgOf(p, nameRows(p, names))
	}
}

func endingChart(endings []sim.Share) chart {
	return func() (string, error) {
		p := newPlot("share of the games, %", "")
		var names []string
		for i, ending := range endings {
			p.Add(box(0, 100*ending.Rate, float64(-i)-0.35, float64(-i)+0.35, colours[0]))
			names = append(names, ending.Name)
		}
		return svgOf(p, nameRows(p, names))
	}
}

// lengthChart leaves out the longest 1% of the games.
func lengthChart(unit string, q sim.Quantiles, histogram stats.Histogram) chart {
	if q.Min == q.P99 {
		return nil
	}
	return func() (string, error) {
		const maxBars = 100
		width, games := (q.P99-q.Min)/maxBars+1, float64(histogram.Count())
		shares := make([]float64, (q.P99-q.Min)/width+1)
		for _, bucket := range histogram.Buckets() {
			if bar := (bucket.Value - q.Min) / width; bar < len(shares) {
				shares[bar] += 100 * float64(bucket.Count) / games
			}
		}
		p := newPlot(unit+", up to the 99th percentile", "share of the games, %")
		for bar, share := range shares {
			left := float64(q.Min+bar*width) - 0.5
			p.Add(box(left+0.05*float64(width), left+0.95*float64(width), 0, share, colours[0]))
		}
		return svgOf(p, 190)
	}
}

// convergenceChart shows the estimates that are highest at the end, as many as there are colours. A lone estimate
// without a name is a difference, and gets a line at 0.
func convergenceChart(measure string, names []string, points []job.Point) chart {
	points = slices.DeleteFunc(points, func(p job.Point) bool {
		return len(p.Estimates) != len(names) || !isFinite(p.Estimates[0])
	})
	if len(points) < 2 {
		return nil
	}
	return func() (string, error) {
		p, last := newPlot("games", measure), points[len(points)-1]
		p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(countTicks)
		order := sim.InOrder(len(names))
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(last.Estimates[b].Mean, last.Estimates[a].Mean) })
		for i, series := range order[:min(len(order), len(colours))] {
			line, band := &plotter.Line{LineStyle: draw.LineStyle{Color: colours[i], Width: 1.5}}, plotter.XYs{}
			for _, point := range points {
				x, e := float64(point.Games), point.Estimates[series]
				line.XYs = append(line.XYs, plotter.XY{X: x, Y: e.Mean})
				band = append(slices.Insert(band, 0, plotter.XY{X: x, Y: e.CI95.Low}), plotter.XY{X: x, Y: e.CI95.High})
			}
			p.Add(&plotter.Polygon{XYs: []plotter.XYs{band}, Color: faint(colours[i])}, line)
			if names[series] == "" {
				p.Add(&plotter.Line{XYs: plotter.XYs{{X: line.XYs[0].X}, {X: float64(last.Games)}}, LineStyle: plotter.DefaultLineStyle})
			} else {
				p.Legend.Add(chartLabel(names[series]), line)
			}
		}
		return svgOf(p, 240)
	}
}

// roundTicks marks a handful of multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const most = 8
	decade := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	step := 10 * decade
	for _, finer := range []float64{5 * decade, 2 * decade} {
		if (high-low)/finer <= most {
			step = finer
		}
	}
	places := max(-int(math.Floor(math.Log10(step*1.01))), 0)
	for i := range most + 1 {
		if value := (math.Ceil(low/step)+float64(i))*step + 0; value <= high {
			ticks = append(ticks, plot.Tick{Value: value, Label: fmt.Sprintf("%.*f", places, value)})
		}
	}
	return ticks
}

// countTicks marks 1, 2 and 5 in each decade, or only 1 over a wide range.
func countTicks(low, high float64) (ticks []plot.Tick) {
	for decade := 1.0; decade <= high; decade *= 10 {
		for _, value := range []float64{decade, 2 * decade, 5 * decade} {
			tick := plot.Tick{Value: value}
			if value == decade || high/low < 1000 {
				thousands := int(math.Log10(value*1.01)) / 3
				tick.Label = fmt.Sprint(value/math.Pow(1000, float64(thousands)), []string{"", "k", "M", "G", "T", "P", "E"}[min(thousands, 6)])
			}
			if value >= low && value <= high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}
