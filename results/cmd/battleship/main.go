// Command battleship measures the strength of the Battleships bots, and writes battleship.md and battleship.svg in a folder.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"strings"

	battleshipgame "github.com/playout/playout/games/battleship"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

type shooter struct {
	name      string
	games     uint64
	elsewhere string
}

var shooters = []shooter{
	{"random", 2_000_000, "95.389, exactly 17 x 101 / 18"},
	{"hunt", 2_000_000, "66.13 ± 0.01, by an independent program"},
	{"parity", 2_000_000, "61.26 ± 0.01, likewise"},
	{"density", 1_000_000, "44.33 ± 0.01, likewise"},
	{"exact", 100_000, "44.22 ± 0.03 with the colour rule and 44.47 ± 0.03 with no rule, likewise"},
	{"master", 400_000, "43.96 ± 0.13, the lowest published ([Broadside](https://github.com/AdminGodZ/Broadside))"},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: battleship FOLDER")
	}
	if err := write(os.Args[1], 1); err != nil {
		log.Fatal(err)
	}
}

// write plays one game in every divisor of those that the published figures need.
func write(folder string, divisor uint64) error {
	var page strings.Builder
	page.WriteString(`# Battleships: the strength of the bots

Made by ` + "`make results-battleship`" + `. No figure depends on the machine. Rates and solving times are in [speed.md](speed.md).

## Shots to sink a random fleet

Each row is ` + "`playout run battleship --bot BOT --games N`" + `, with the default seed, 1. No game of that seed was used to
train ` + "`master`" + `. Errors are standard errors.

| bot | games | mean shots | digest | for comparison |
|---|---|---|---|---|
`)
	var results []*sim.Result
	for _, s := range shooters {
		result, err := play(s.games/divisor, s.name)
		if err != nil {
			return err
		}
		results = append(results, result)
		fmt.Fprintf(&page, "| `%s` | %s | %.3f ± %.3f | `%v` | %s |\n", s.name, textio.Grouped(result.Games), result.MeanLength,
			result.SDLength/math.Sqrt(float64(result.Games)), result.Digest, s.elsewhere)
	}
	page.WriteString("\n![The share of fleets that each bot has sunk, by the number of shots](battleship.svg)\n")
	if err := duels(&page, 100_000/divisor); err != nil {
		return err
	}
	if err := drawShots(filepath.Join(folder, "battleship.svg"), results); err != nil {
		return err
	}
	return textio.WriteBytes(filepath.Join(folder, "battleship.md"), []byte(page.String()))
}

// play gives one bot a solo run, or two a duel.
func play(games uint64, bots ...string) (*sim.Result, error) {
	game, flags := battleshipgame.Game.Entry(), []string{"--mode", "solo"}
	if len(bots) == 2 {
		flags[1] = "duel"
	}
	spec, err := game.Spec(context.Background(), flags, bots...)
	if err != nil {
		return nil, err
	}
	arena, err := game.Open(context.Background(), spec)
	if err != nil {
		return nil, err
	}
	return sim.Run(context.Background(), sim.Job{Arena: arena, Seed: 1, Games: games}, 0)
}

func duels(page *strings.Builder, games uint64) error {
	fmt.Fprintf(page, `
## Placing a fleet

The win rate of `+"`density+PLACER`"+` against `+"`density`"+`, with its 95%% interval, over %s. The shooters assume a uniform
fleet, so this is the worth of a placer against an opponent who does not adapt.

| placer | win rate |
|---|---|
`, textio.Counted(games, "duel"))
	for _, placer := range []string{"uniform", "apart", "edge"} {
		result, err := play(games, "density+"+placer, "density")
		if err != nil {
			return err
		}
		point, span := tabular.EstimatedPercent(result.Seats[0].WinRate, result.Seats[0].WinCI95)
		fmt.Fprintf(page, "| `%s` | %s (%s) |\n", placer, point, span)
	}
	return nil
}
