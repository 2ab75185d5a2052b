// Command mcts measures the search bot. It writes mcts.md, on its strength, or mcts-speed.md.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"strings"

	"github.com/playout/playout/examples/connect4/rules"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/results/internal/must"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/solver/mcts"
)

const layout = `# The strength of mcts

Made by ` + "`make results-mcts`" + `, with seed 1 and the default of %d simulations. [The manual](../docs/search.md) has the method.

## Against random

The targets are to lose under 2%% of games of noughts and crosses, and to win 95%% of Connect Four.

%s

## Battleships

Mean shots to sink the standard fleet, with the standard error. The fleets that it samples agree with its hits, but a game that is
played out at random says little about one shot, so the search is far behind the bots that count placements.

%s

## Ruby Warrior

Mean scores over %d games on each level. The search has the full view, and ` + "`veteran`" + ` only its senses. A warrior scores
nothing unless he reaches the stairs, so the search is blind wherever random play never does.

%s
`

func main() {
	pages := map[string]func() string{"strength": strength, "speed": speed}
	if len(os.Args) != 3 || pages[os.Args[1]] == nil {
		log.Fatal("usage: mcts strength|speed OUT.md")
	}
	if err := textio.WriteBytes(os.Args[2], []byte(pages[os.Args[1]]())); err != nil {
		log.Fatal(err)
	}
}

func strength() string {
	const climbs = 5
	duels := tabular.Table{Header: []string{"game", "mcts moves", "games", "won", "drawn", "lost"}}
	for seat, turn := range []string{"first", "second"} {
		add := func(game string, games uint64, won, lost float64) {
			duels.Add(game, turn, textio.Grouped(games), percent(won), percent(1-won-lost), percent(lost))
		}
		won, lost := againstRandom(newNoughts(), seat, 3000)
		add("noughts and crosses", 3000, won, lost)
		won, lost = againstRandom(rules.New(), seat, 1000)
		add("Connect Four", 1000, won, lost)
	}
	ships := tabular.Table{Header: []string{"bot", "games", "shots"}}
	for _, bot := range []string{"random", "mcts", "hunt", "density"} {
		games := uint64(10_000)
		if bot == "mcts" {
			games = 20
		}
		result := play("battleship", "", bot, games)
		ships.Add(bot, textio.Grouped(games), fmt.Sprintf("%.1f ± %.1f", result.MeanLength, result.SDLength/math.Sqrt(float64(games))))
	}
	towers := tabular.Table{Header: []string{"tower", "bot", "1", "2", "3", "4", "5", "6", "7", "8", "9"}}
	for _, tower := range []string{"beginner", "intermediate"} {
		for _, bot := range []string{"random", "mcts", "veteran"} {
			cells := []any{tower, bot}
			for level := range 9 {
				result := play("warrior", fmt.Sprint("--tower ", tower, " --level ", level+1), bot, climbs)
				cells = append(cells, fmt.Sprintf("%.0f", result.Seats[0].MeanScore))
			}
			towers.Add(cells...)
		}
	}
	return fmt.Sprintf(layout, mcts.Default().Simulations, duels.Markdown(), ships.Markdown(), climbs, towers.Markdown())
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*math.Abs(share)) }

// againstRandom returns the shares of games that the search wins and loses in a seat.
func againstRandom[O, A any](game *sim.Game[O, A], seat int, games uint64) (won, lost float64) {
	table := make([]sim.Entrant[O, A], 2)
	table[seat], table[1-seat] = must.Get(mcts.New(game, mcts.Default())), must.Get(mcts.Random(game))
	result := run(must.Get(sim.NewArena(game, table...)), games)
	return result.Seats[seat].WinRate, result.Seats[1-seat].WinRate
}

func play(name, flags, bot string, games uint64) *sim.Result {
	ctx, game := context.Background(), must.Get(builtin.Games().Find(name))
	return run(must.Get(game.Open(ctx, must.Get(game.Spec(ctx, strings.Fields(flags), bot)))), games)
}

func run(arena sim.Arena, games uint64) *sim.Result {
	return must.Get(sim.Run(context.Background(), sim.Job{Arena: arena, Seed: 1, Games: games}, 0))
}
