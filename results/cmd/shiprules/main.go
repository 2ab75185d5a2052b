// Command shiprules measures the Battleships bots under house rules, and writes battleship-rules.md in a folder.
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
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

var bots = []string{"parity", "density", "master"}

// rows give the flags, and the games for each bot.
var rows = []struct {
	flags string
	games [3]uint64
}{
	{"--announce size", [3]uint64{50_000, 50_000, 10_000}},
	{"--announce sunk", [3]uint64{50_000, 50_000, 3000}},
	{"--rules hasbro", [3]uint64{50_000, 50_000, 10_000}},
	{"--rules salvo", [3]uint64{50_000, 50_000, 5000}},
	{"--rules russian", [3]uint64{10_000, 10_000, 300}},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: shiprules FOLDER")
	}
	var page strings.Builder
	page.WriteString("# Battleships under house rules\n\nMade by `make results-battleship-rules`. Each entry is the mean shots of " +
		"`playout run battleship FLAGS --bot BOT` with seed 1,\nits standard error and the games played. A salvo has five shots, " +
		"and the last one counts whole. The standard game is in\n[battleship.md](battleship.md).\n\n" +
		"| flags | `" + strings.Join(bots, "` | `") + "` |\n|---|---|---|---|\n")
	for _, row := range rows {
		fmt.Fprintf(&page, "| `%s` |", row.flags)
		for i, bot := range bots {
			result, err := play(strings.Fields(row.flags), bot, row.games[i])
			if err != nil {
				log.Fatal(err)
			}
			fmt.Fprintf(&page, " %.2f ± %.2f (%s) |", result.MeanLength, result.SDLength/math.Sqrt(float64(result.Games)), textio.Grouped(result.Games))
		}
		page.WriteString("\n")
	}
	if err := textio.WriteBytes(filepath.Join(os.Args[1], "battleship-rules.md"), []byte(page.String())); err != nil {
		log.Fatal(err)
	}
}

func play(flags []string, bot string, games uint64) (*sim.Result, error) {
	ctx, game := context.Background(), battleshipgame.Game.Entry()
	spec, err := game.Spec(ctx, flags, bot)
	if err != nil {
		return nil, err
	}
	arena, err := game.Open(ctx, spec)
	if err != nil {
		return nil, err
	}
	return sim.Run(ctx, sim.Job{Arena: arena, Seed: 1, Games: games}, 0)
}
