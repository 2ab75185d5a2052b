// Command tune compares the methods of playout tune, and writes tune.md.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"

	"gonum.org/v1/gonum/stat"

	wumpusgame "github.com/playout/playout/games/wumpus"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/testkit/landscape"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/internal/tune"
	"github.com/playout/playout/results/internal/must"
)

const layout = `# The methods of tune

Made by ` + "`make results-tune`" + `, with seeds from 1. [The manual](../docs/tune.md) describes the methods. Each figure is the mean share of a
gain that a search recovers, with its standard error. The games include the check. The target is 80%% in 40,000 games, for a bot with
five parameters of which two or three matter.

## Made-up bots

Their chance of a win is a known function, so the share is of the most that there is, which no number of games could beat. Two
candidates share a deal's luck only until a threshold parts them. The methods were developed on these, with other seeds.

%s

%s

## Built-in bots

WumpusWars' hunter, alone, from poor values of its four parameters, with 40,000 games. The share is of the gain that one search of
4,000,000 games by the default method found. The values of each run are measured on %s further deals, and the other two on all of those.

%s

## Parameters that do nothing

Five parameters change which games are won, but not how many. The target is to claim a gain in at most 5%% of runs.

%s
`

const (
	budget     = 40_000
	runs       = 20
	dealsOfRun = 10_000
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: tune OUT.md")
	}
	shares, key := madeUp()
	page := fmt.Sprintf(layout, shares, key, textio.Grouped(dealsOfRun), builtIn(), falseClaims())
	must.Do(textio.WriteBytes(os.Args[1], []byte(page)))
}

func percent(shares []float64) string {
	mean, sd := stat.MeanStdDev(shares, nil)
	return fmt.Sprintf("%.0f%% ± %.0f", 100*mean, 100*sd/math.Sqrt(float64(len(shares))))
}

func madeUp() (results, key string) {
	table := tabular.Table{Header: append([]string{"bot", "games", "runs"}, tune.Methods...)}
	legend := tabular.Table{Header: []string{"bot", "parameters", "that matter", "gain to find", "shape"}}
	for _, l := range []landscape.Landscape{
		landscape.Steps, landscape.Plateau, landscape.Ridge, landscape.Cliffs, landscape.Faint, landscape.Needles, landscape.Bowl, landscape.Sparse,
	} {
		games, n := uint64(budget), uint64(runs)
		if l.Active > 3 {
			games, n = 5*budget, 3
		}
		row := []any{l.Name, textio.Grouped(games), n}
		for _, method := range tune.Methods {
			var shares []float64
			for seed := range n {
				_, share, err := l.Search(method, games, seed+1)
				shares = append(shares, must.Get(share, err))
			}
			row = append(row, percent(shares))
		}
		table.Add(row...)
		legend.Add(l.Name, l.Params, l.Active, fmt.Sprintf("%.3f", l.MostGain()), l.Summary)
	}
	return table.Markdown(), legend.Markdown()
}

func builtIn() string {
	table := tabular.Table{Header: append([]string{"start", "gain to find", "runs"}, tune.Methods...)}
	const bot = "hunter@pit_risk=0.6,bat_risk=0.8,return_rounds=60"
	ctx, game := context.Background(), wumpusgame.Game.Entry()
	h := hunter{must.Get(game.OpenTunable(ctx, must.Get(game.Spec(ctx, nil, bot))))}

	var start []string
	for _, p := range h.params() {
		start = append(start, p.Start)
	}
	best, before, gain := h.search(tune.Methods[0], 100*budget, runs+1), make([]float64, runs), 0.0
	for run := range before {
		before[run] = h.score(start, run)
		gain += (h.score(best, run) - before[run]) / runs
	}
	row := []any{bot, fmt.Sprintf("%.3f", gain), runs}
	for _, method := range tune.Methods {
		var shares []float64
		for run := range runs {
			shares = append(shares, (h.score(h.search(method, budget, uint64(run+1)), run)-before[run])/gain)
		}
		row = append(row, percent(shares))
	}
	table.Add(row...)
	return table.Markdown()
}

type hunter struct{ registry.Tunable }

func (h hunter) params() []tune.Param { return must.Get(tune.ParseParams(nil, h.Roster()[0].Params())) }

func (h hunter) search(method string, games, seed uint64) (values []string) {
	executor := tune.Local(h, seed, 0)
	options := tune.Options{Params: h.params(), Method: method, Games: games, Seed: seed}
	for _, p := range must.Get(tune.Run(context.Background(), h.Info(), options, tune.Direct(executor))).Params {
		values = append(values, p.BestValue)
	}
	return must.Get(values, executor.Close())
}

// score has a seed that no search has.
func (h hunter) score(values []string, run int) float64 {
	round := &trial.Round{Candidates: [][]string{values}, First: uint64(run) * dealsOfRun, Deals: dealsOfRun, Blocks: 1}
	for _, p := range h.params() {
		round.Names = append(round.Names, p.Name)
	}
	executor := tune.Local(h, 0, 0)
	tally := must.Get(tune.Direct(executor)(context.Background(), round))
	return must.Get(float64(tally.Sums[0])/trial.Unit(h.Info())/dealsOfRun, executor.Close())
}

func falseClaims() string {
	const games, runs = 2000, 500
	table := tabular.Table{Header: []string{"method", "games", "runs", "claims a gain"}}
	for _, method := range tune.Methods {
		claims := 0
		for seed := range uint64(runs) {
			result, _, err := landscape.Flat.Search(method, games, seed+1)
			if must.Get(result, err).Verdict == tune.Better {
				claims++
			}
		}
		table.Add(method, textio.Grouped(games), textio.Grouped(runs), fmt.Sprintf("%.1f%%", 100*float64(claims)/runs))
	}
	return table.Markdown()
}
