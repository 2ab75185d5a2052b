// Command coverage prints results/coverage.md: how often each kind of 95% interval holds the truth.
package main

import (
	"fmt"

	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/testkit/toygame"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/doom"
	"github.com/playout/playout/sim/wumpus"
)

const introduction = `# Coverage of the intervals

Made by ` + "`make results-coverage`" + `. Every figure comes from fixed seeds, so it is the same on any machine.

Each 95%% interval should hold the truth at least 93%% of the time, or else its result should say ` + "`few_games`" + `.
[The manual](../docs/run.md#intervals) gives the intervals and the rule for that flag.

Each game is played once on a large population of deals, whose means are then the truth. A row is %s trials, each of
which draws its deals from the population with replacement, and goes through the code of the command. A cell is the share
of trials in which the interval held the truth, for the worst of the row's seats, bots, roles or pairs. In brackets is the
share in which it held or the result said ` + "`few_games`" + `. A cell near 95%% has a standard error of half a point, and the worst
of many tends to read low.
`

const trials = 2000

// An experiment is a command on one game, at several sizes.
type experiment struct {
	title      string
	do         command
	arena      sim.Arena
	population int
	sizes      []size
}

func deals(counts ...uint64) (sizes []size) {
	for _, count := range counts {
		sizes = append(sizes, size{deals: count})
	}
	return sizes
}

func experiments() []experiment {
	toVerdict := size{}
	return []experiment{
		{"Rare wins: run, winning 1 game in 200", run, coin(0.005), 200_000, deals(20, 35, 110, 205, 1000, 10_000)},
		{"Split points: run wumpus, PVP, 4 seats", run, wumpusTable(wumpus.PVP, 4, 4), 50_000,
			append(deals(10, 30, 100, 300, 3000), size{precision: 0.03})},
		{"Roles: run wumpus, AU, 4 seats", run, wumpusTable(wumpus.AU, 4, 4), 50_000, deals(60, 300, 3000)},
		{"Pools: run, with a role on 1 deal in 10", run, rareRole(1), 100_000,
			[]size{{deals: 1000, pool: 10}, {deals: 1000, pool: 100}, {deals: 3000, pool: 500}, {deals: 3000, pool: 2000}}},
		{"Heavy tails: run doom, deadly_corridor, random", run, doomArena(doom.DeadlyCorridor, "random"), 200_000,
			append(deals(30, 100, 300, 1000, 3000, 20_000), size{precision: 10})},
		{"Rare timeouts: run doom, predict_position, lead", run, doomArena(doom.PredictPosition, "lead"), 50_000, deals(30, 60, 120, 300, 3000)},
		{"Heavy tails: run, with a lognormal score", run, lognormal(1), 200_000, deals(30, 100, 1000, 20_000)},
		{"Crowded table: tournament wumpus, PVP, 12 bots", tournament, wumpusTable(wumpus.PVP, 12, 12), 10_000, deals(10, 60, 300, 1000)},
		{"Roles: tournament wumpus, AU, 4 bots", tournament, wumpusTable(wumpus.AU, 4, 4), 20_000, deals(30, 300)},
		{"Rare wins: tournament of 3, winning 1 game in 200", tournament, coin(0.005, 0.005, 0.005), 200_000, deals(35, 205, 2000)},
		{"Pools: tournament of 2, with a role on 1 deal in 10", tournament, rareRole(2), 100_000,
			[]size{{deals: 1000, pool: 100}, {deals: 1000, pool: 500}}},
		{"Heavy tails: tournament of 2, with a lognormal score", tournament, lognormal(2), 200_000, deals(30, 300, 5000)},
		{"Ratings: tournament of 5 in a duel, 30 Elo apart", tournament, upsets(0, 30, 60, 90, 120), 100_000, deals(30, 300)},
		{"Ratings: tournament of 2 in a duel, 900 Elo apart", tournament, upsets(0, 900), 200_000, deals(30, 100, 300, 1000)},
		{"Ratings: tournament of 4 in a duel, in tiers 800 Elo apart", tournament, upsets(0, 30, 800, 1600), 100_000, deals(30, 100, 500)},
		{"Split points: compare wumpus, PVP, cautious and random", compare, wumpusTable(wumpus.PVP, 2, 2), 50_000,
			append(deals(30, 1000), toVerdict)},
		{"Early stops: compare, winning 50% and 40%", compare, coin(0.5, 0.4), 200_000, []size{toVerdict}},
		{"Early stops: compare, in a duel 40 Elo apart", compare, toygame.Duel(40, 0), 200_000, []size{toVerdict}},
		{"Early stops: compare, in a duel 8 Elo apart", compare, toygame.Duel(8, 0), 200_000, []size{toVerdict}},
		{"Early stops: compare, by a skewed length", compare, toygame.Race(3, 5), 200_000, append(deals(30, 1000), toVerdict)},
		{"Heavy tails: compare, with a lognormal score", compare, lognormal(2), 200_000, deals(30, 300, 5000)},
	}
}

func main() {
	fmt.Printf(introduction, textio.Grouped(trials))
	for _, e := range experiments() {
		fmt.Printf("\n## %s\n\nThe population has %s deals.\n\n%s\n", e.title, textio.Grouped(uint64(e.population)), e.table().Markdown())
	}
}

// measure returns the coverage at each size.
func (e experiment) measure(trials int) (rows []coverage) {
	p := newPopulation(e.arena, e.population)
	truth := e.do(p, wholePopulation, uint64(e.population), 0)
	for _, s := range e.sizes {
		rows = append(rows, measure(e.do, p, truth, s, trials))
	}
	return rows
}

func (e experiment) table() tabular.Table {
	percent := func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
	var table tabular.Table
	for i, c := range e.measure(trials) {
		table.Header = []string{"deals", "flagged"}
		cells := []any{e.sizes[i], percent(c.flagged)}
		for _, kind := range kinds {
			if covered, found := c.covered[kind]; found {
				cell := percent(covered)
				if c.flagged > 0 {
					cell += " (" + percent(c.coveredOrFlagged[kind]) + ")"
				}
				table.Header, cells = append(table.Header, kind), append(cells, cell)
			}
		}
		table.Add(cells...)
	}
	return table
}

func (s size) String() string {
	switch {
	case s.precision > 0:
		return fmt.Sprint("to a precision of ", s.precision)
	case s.deals == 0:
		return "to a verdict"
	case s.pool > 0:
		return textio.Grouped(s.deals) + " in a pool of " + textio.Grouped(s.pool)
	}
	return textio.Grouped(s.deals)
}
