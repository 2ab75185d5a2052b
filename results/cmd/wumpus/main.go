// Wumpus writes results/wumpus.md: the engine beside the reference rates, the strong bots' scores, and a bound on them.
package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"log"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/results/internal/must"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
	"github.com/playout/playout/solver/caveodds"
)

const seed = 2026

const layout = `# WumpusWars

Made by ` + "`make results-wumpus`" + `: standard settings, rules %d, seed %d. Rates of play are in [speed.md](speed.md).

## The hunter

Mean scores with their 95%% intervals. Neither bot was tuned on this seed.

%s

## The stalker

The targets are 83%% alone, 1.2 times the hunter's score at this table in PVP, and no less than the hunter's in PVE and AU.

%s

Its design and first values came from trying one change at a time, on other seeds. Then ` + "`playout tune`" + ` searched its six solo
parameters in 600,000 games. It found a gain of 0.0021 ± 0.0009 on fresh deals, and those values are the defaults. A search of its
five parameters for PVP, in 200,000 games at this table, showed no gain, so they are as they were. The two for PVE were not searched.

## An upper bound

%s

## Agreement with the reference rates

The reference figures come from two independent engines, one in Go and one in Python. Each row is played here with as many
games as they used. z is the difference over its standard error; up to about 3 is chance among this many figures.

%s
`

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: wumpus RATES.csv OUT.md")
	}
	rows := must.Get(csv.NewReader(bytes.NewReader(must.Get(os.ReadFile(os.Args[1])))).ReadAll())
	page := fmt.Sprintf(layout, wumpus.RulesVersion, seed,
		strength([]string{"hunter", "cautious", "random", "idle"}, 1_000_000, 100_000, 100_000, 100_000).Markdown(),
		strength([]string{"stalker", "hunter", "idle", "cautious"}, 500_000, 20_000, 100_000, 10_000).Markdown(),
		upperBound(200_000), agreement(rows[1:]).Markdown())
	if err := textio.WriteBytes(os.Args[2], []byte(page)); err != nil {
		log.Fatal(err)
	}
}

func play(mode wumpus.Mode, names []string, games uint64) *sim.Result {
	settings := wumpus.Standard(mode, len(names))
	known := map[string]wumpus.Entrant{
		"idle": wumpus.Idle(), "random": wumpus.Random(), "cautious": wumpus.Cautious(), "hunter": caveodds.Hunter(settings),
		"stalker": caveodds.Stalker(settings),
	}
	var bots []wumpus.Entrant
	for _, name := range names {
		bots = append(bots, known[name])
	}
	arena := must.Get(sim.NewArena(must.Get(wumpus.New(settings)), bots...))
	return must.Get(sim.Run(context.Background(), sim.Job{Arena: arena, Seed: seed, Games: games}, 0))
}

// strength plays so many games in each mode.
func strength(bots []string, counts ...uint64) tabular.Table {
	table := tabular.Table{Header: append([]string{"mode", "games"}, bots...)}
	for m, mode := range []wumpus.Mode{wumpus.SP, wumpus.PVE, wumpus.PVP, wumpus.AU} {
		seated, games := bots, counts[m]
		if mode == wumpus.SP {
			seated = bots[:1]
		}
		cells := []any{mode, textio.Grouped(games), "", "", "", ""}
		for i, seat := range play(mode, seated, games).Seats {
			cells[2+i] = fmt.Sprintf("%.4f ± %.4f", seat.MeanScore, seat.CI95.HalfWidth())
		}
		table.Add(cells...)
	}
	return table
}

func agreement(rows [][]string) tabular.Table {
	table := tabular.Table{Header: []string{"mode", "games", "figure", "reference", "Playout", "z"}}
	for _, row := range rows {
		games := must.Get(textio.ParseCount(row[2]))
		result := play(wumpus.Mode(row[0]), strings.Fields(row[1]), games)
		add := func(figure, reference string, got, sd float64) {
			z := 0.0
			if difference := got - must.Get(strconv.ParseFloat(reference, 64)); difference != 0 {
				z = difference / (sd * math.Sqrt(2/float64(games)))
			}
			table.Add(row[0], textio.Grouped(games), figure, reference, fmt.Sprintf("%.5f", got), fmt.Sprintf("%+.1f", z))
		}
		add("rounds", row[3], result.MeanLength, result.SDLength)
		for i, reference := range strings.Fields(row[4]) {
			seat := result.Seats[i]
			add(fmt.Sprintf("score of seat %d, %s", i, seat.Bot), reference, seat.MeanScore, seat.SDScore)
		}
	}
	return table
}
