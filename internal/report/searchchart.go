package report

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/playout/playout/internal/tune"
)

func dots(c color.Color, radius vg.Length, points ...plotter.XY) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: c, Radius: radius, Shape: draw.CircleGlyph{}}}
}

func addLine(p *plot.Plot, name string, c color.Color, points ...plotter.XY) {
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: c, Width: 1.5}}
	if p.Add(line); name != "" {
		p.Legend.Add(name, line)
	}
}

func effectChart(measure string, params []tune.ParamResult) chart {
	if params[0].Effect == 0 {
		return nil
	}
	return func() (string, error) {
		p := newPlot("effect on the mean "+measure, "")
		var names []string
		for i, param := range params {
			p.Add(box(0, param.Effect, float64(-i)-0.35, float64(-i)+0.35, colours[0]))
			names = append(names, param.Name)
		}
		return svgOf(p, nameRows(p, names))
	}
}

func courseChart(r *tune.Result) chart {
	return func() (string, error) {
		p, trials, end := newPlot("games", r.Measure), dots(faint(colours[0]), 2), float64(r.Games)
		for _, trial := range r.Trials {
			trials.XYs = append(trials.XYs, plotter.XY{X: float64(trial.Games), Y: trial.Mean})
		}
		p.Add(trials)
		addLine(p, "start", colours[1], plotter.XY{Y: r.StartMean}, plotter.XY{X: end, Y: r.StartMean})
		addLine(p, "best", colours[2], plotter.XY{Y: r.Mean}, plotter.XY{X: end, Y: r.Mean})
		return svgOf(p, 240)
	}
}

// showValues makes an axis of positions show a parameter's values.
func showValues(axis *plot.Axis, param *tune.Param) {
	const maxTicks = 9
	var ticks plot.ConstantTicks
	add := func(value string) {
		ticks = append(ticks, plot.Tick{Value: param.Position(value), Label: chartLabel(value)})
	}
	switch {
	case param.Kind == tune.Choice:
		for i := 0; i < len(param.Choices); i += len(param.Choices)/maxTicks + 1 {
			add(param.Choices[i])
		}
	case param.Log && param.High/param.Low >= 10:
		stride := math.Ceil(math.Log10(param.High/param.Low) / maxTicks)
		for power := math.Ceil(math.Log10(param.Low) - 1e-9); power <= math.Log10(param.High)+1e-9; power += stride {
			add(strconv.FormatFloat(math.Pow10(int(power)), 'g', -1, 64))
		}
	default:
		for _, tick := range roundTicks(param.Low, param.High) {
			if param.Kind == tune.Real {
				add(tick.Label)
			} else if whole := math.Round(tick.Value); math.Abs(whole-tick.Value) < 1e-6 {
				add(strconv.FormatFloat(whole, 'f', 0, 64))
			}
		}
	}
	axis.Tick.Marker, axis.Min, axis.Max = ticks, 0, 1
}

// curveChart has one scale for all parameters, so that one which does not matter looks flat.
func curveChart(r *tune.Result, index int) chart {
	return func() (string, error) {
		param := &r.Params[index]
		p := newPlot(chartLabel(param.Name), "change in "+r.Measure)
		var curve plotter.XYs
		for _, point := range param.Curve {
			curve = append(curve, plotter.XY{X: point[0], Y: point[1]})
		}
		if param.Param.Kind == tune.Choice {
			p.Add(dots(colours[0], 3, curve...))
		} else {
			addLine(p, "model", colours[0], curve...)
		}
		for _, other := range r.Params {
			for _, point := range other.Curve {
				p.Y.Min, p.Y.Max = min(p.Y.Min, point[1]), max(p.Y.Max, point[1])
			}
		}
		for i, value := range []string{param.Param.Start, param.BestValue} {
			x := param.Param.Position(value)
			addLine(p, []string{"start", "best"}[i], colours[1+i], plotter.XY{X: x, Y: p.Y.Min}, plotter.XY{X: x, Y: p.Y.Max})
		}
		showValues(&p.X, &param.Param)
		return svgOf(p, 140)
	}
}

func triedChart(r *tune.Result, index int) chart {
	return func() (string, error) {
		param := &r.Params[index]
		p, trials := newPlot("games", chartLabel(param.Name)), dots(faint(colours[0]), 2)
		for _, trial := range r.Trials {
			trials.XYs = append(trials.XYs, plotter.XY{X: float64(trial.Games), Y: trial.Positions[index]})
		}
		p.Add(trials)
		for i, value := range []string{param.Param.Start, param.BestValue} {
			y := param.Param.Position(value)
			addLine(p, []string{"start", "best"}[i], colours[1+i], plotter.XY{Y: y}, plotter.XY{X: float64(r.Games), Y: y})
		}
		showValues(&p.Y, &param.Param)
		return svgOf(p, 140)
	}
}
