// Package landscape has made-up bots whose chance of a win is a known function of their parameters, to judge searches by.
package landscape

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/internal/tune"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// A Landscape is such a bot. Its parameters are real, from 0 to 1.
type Landscape struct {
	Name, Summary string
	Params        int
	Active        int // the first parameters, which change its play
	Start         float64
	Chance        func(x []float64) float64
	Top           float64 // the highest chance
}

// Info is that of the game which they all play.
var Info = &sim.Info{Name: "landscape", Seats: 1, MaxScore: 1}

func square(x float64) float64 { return x * x }

func bump(x, at, width float64) float64 { return math.Exp(-square((x - at) / width)) }

// stairs falls from 1 by a step for each cell between x and the best one.
func stairs(x float64, cells, best int, step float64) float64 {
	return max(1-step*math.Abs(min(math.Floor(x*float64(cells)), float64(cells-1))-float64(best)), 0)
}

func within(x, low, high float64) float64 {
	if x >= low && x < high {
		return 1
	}
	return 0
}

// bowl gives each parameter its own best value.
func bowl(x []float64) (depth float64) {
	for i, position := range x {
		depth += square(position-0.15-0.7*math.Mod(0.618*float64(i), 1)) / float64(len(x))
	}
	return depth
}

// The landscapes.
var (
	Steps = Landscape{"steps", "three thresholds, each with a flight of steps", 5, 3, 0.2, func(x []float64) float64 {
		return 0.45 + 0.06*stairs(x[0], 8, 5, 0.25) + 0.04*stairs(x[1], 5, 3, 0.5) + 0.03*stairs(x[2], 6, 0, 0.6)
	}, 0.58}
	Faint = Landscape{"faint", "the same steps, at a third of their height", 5, 3, 0.2, func(x []float64) float64 {
		return 0.5 + (Steps.Chance(x)-Steps.Top)/3
	}, 0.5}
	Plateau = Landscape{"plateau", "flat, but for a narrow window in each of two parameters", 5, 2, 0.5, func(x []float64) float64 {
		return 0.5 + 0.06*within(x[0], 0.12, 0.27) + 0.04*within(x[1], 0.7, 0.9)
	}, 0.6}
	Ridge = Landscape{"ridge", "smooth, with two parameters that must move together", 5, 2, 0.25, func(x []float64) float64 {
		return 0.4 + 0.2*bump(x[0]-x[1], 0.1, 0.25)*bump(x[0]+x[1], 1.4, 1.2)
	}, 0.6}
	Cliffs = Landscape{"cliffs", "a good start, and most of the range far worse", 5, 3, 0.1, func(x []float64) float64 {
		return (0.72 + 0.05*stairs(x[0], 16, 4, 0.3) + 0.03*bump(x[1], 0.35, 0.2)) * (1 - 0.6*within(x[0], 0.45, 2)) * (1 - 0.7*max(x[2]-0.3, 0))
	}, 0.8}
	Bowl = Landscape{"bowl", "smooth, with twenty parameters that all matter", 20, 20, 0.5, func(x []float64) float64 {
		return max(0.7-3*bowl(x), 0)
	}, 0.7}
	Sparse = Landscape{"sparse", "smooth, with ten parameters that matter among a hundred", 100, 10, 0.5, func(x []float64) float64 {
		return max(0.7-3*bowl(x[:10]), 0)
	}, 0.7}
	Needles = Landscape{"needles", "the three thresholds of steps, among thirty parameters", 30, 3, 0.2, Steps.Chance, Steps.Top}
	Flat    = Landscape{"flat", "the parameters change the play, but not the chance", 5, 5, 0.5, func([]float64) float64 { return 0.5 }, 0.5}
)

// Search tunes the bot, and returns the true gain of the values found, as a share of the most there is.
func (l Landscape) Search(method string, games, seed uint64) (result *tune.Result, recovered float64, err error) {
	options := tune.Options{Method: method, Games: games, Seed: seed}
	if options.Params, err = tune.ParseParams(nil, l.Declared()); err != nil {
		return nil, 0, err
	}
	if result, err = tune.Run(context.Background(), Info, options, l.Player(seed)); err != nil {
		return nil, 0, err
	}
	return result, l.Gain(result) / l.MostGain(), nil
}

// MostGain returns the gain of the best values there are.
func (l Landscape) MostGain() float64 { return l.Top - l.startChance() }

// Declared returns the parameters.
func (l Landscape) Declared() (params []sim.Param) {
	for i := range l.Params {
		params = append(params, sim.Param{Name: fmt.Sprint("x", i), Value: l.Start, Default: l.Start, Max: 1})
	}
	return params
}

// Gain returns the true gain of a search's best values.
func (l Landscape) Gain(result *tune.Result) float64 {
	var x []float64
	for _, p := range result.Params {
		x = append(x, p.Best.(float64))
	}
	return l.Chance(x) - l.startChance()
}

func (l Landscape) startChance() float64 {
	x := make([]float64, l.Params)
	for i := range x {
		x[i] = l.Start
	}
	return l.Chance(x)
}

// Player plays rounds. As in a real game, candidates share a deal's luck only until a decision parts them: each deal
// has thresholds for three of the active parameters, and those on different sides of one have independent luck.
func (l Landscape) Player(seed uint64) tune.Player {
	return func(_ context.Context, round *trial.Round) (*trial.Tally, error) {
		tally, first := round.NewTally(), round.First
		if !round.Check {
			first += trial.MaxGames
		}
		for candidate, values := range round.Candidates {
			x := make([]float64, len(values))
			for i, value := range values {
				x[i], _ = strconv.ParseFloat(value, 64)
			}
			chance := l.Chance(x)
			for deal := range round.Deals {
				if l.luck(rng.KeyOf(seed, first+deal).Deal(), x) < chance {
					tally.Sums[candidate*round.Blocks+int(deal%uint64(round.Blocks))]++
				}
			}
		}
		tally.Count = round.Size()
		return tally, nil
	}
}

func (l Landscape) luck(deal rng.Stream, x []float64) float64 {
	hash := deal.Uint64()
	for range 3 {
		hash = rng.Fold(hash, uint64(2*x[deal.Below(l.Active)]+deal.Float64()))
	}
	return float64(hash>>11) / (1 << 53)
}
