// Command match prints results/compare.md: how often comparisons are wrong, and how many games pairing saves.
package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/internal/testkit/toygame"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/results/internal/must"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
	"github.com/playout/playout/stats"
)

const page = `# Comparisons, measured

Made by ` + "`make results-match`" + `. Every figure comes from fixed seeds, so it is the same on any machine.

## False verdicts

Each row is %d comparisons with the default error rates of 5%%, in a game of pure chance where the truth is known
(` + "`internal/testkit/toygame`" + `). Between equal bots, naming a winner is false. Between bots a margin apart, anything but the
right winner is false. The last column counts the reported 95%% intervals that miss the true difference.

%s

## What pairing saves

Each pair of bots is compared twice: as ` + "`compare`" + ` does it, and with a deal of its own for every game. The games to a
verdict are the mean over %d seeds. The saving is the squared ratio of the two intervals' widths after %s games: how
many times as many games the same precision takes without pairing.

%s
`

const (
	trials       = 1000
	seeds        = 30
	gamesForGain = 20_000
)

func main() {
	fmt.Printf(page, trials, falseVerdicts().Markdown(), seeds, textio.Grouped(gamesForGain), pairing().Markdown())
}

func compare(arena sim.Arena, options match.CompareOptions) *match.ComparisonResult {
	return must.Get(match.Compare(context.Background(), arena, options, 1))
}

func falseVerdicts() tabular.Table {
	table := tabular.Table{Header: []string{"game", "truth", "margin", "mean games", "false verdicts", "intervals that miss"}}
	for _, c := range []struct {
		name, truth        string
		game               *toygame.Game
		margin, difference float64
	}{
		{"win or lose", "both win 40%", toygame.Coin(0.4, 0.4), 0.02, 0},
		{"win or lose", "42% against 40%", toygame.Coin(0.42, 0.4), 0.02, 0.02},
		{"rare wins", "both win 1%", toygame.Coin(0.01, 0.01), 0.01, 0},
		{"rare wins", "1% against never", toygame.Coin(0.01, 0), 0.01, 0.01},
		{"skewed length", "equal", toygame.Race(5, 5), 0.5, 0},
		{"skewed length", "0.5 shorter", toygame.Race(4.5, 5), 0.5, -0.5},
		{"duel", "equal", toygame.Duel(0, 0), 10, 0},
		{"duel", "10 Elo ahead", toygame.Duel(10, 0), 10, 2*stats.ScoreOfElo(10) - 1},
	} {
		right := match.AIsBetter
		if c.difference == 0 {
			right = match.Equal
		}
		var games uint64
		var wrong, missed float64
		for seed := range uint64(trials) {
			result := compare(c.game, match.CompareOptions{Seed: seed, Test: match.Test{Margin: c.margin}})
			if games += result.Games; result.Verdict != right {
				wrong++
			}
			if !result.CI95.Contains(c.difference) {
				missed++
			}
		}
		percent := func(count float64) string { return fmt.Sprintf("%.1f%%", 100*count/trials) }
		table.Add(c.name, c.truth, c.margin, textio.Grouped(games/trials), percent(wrong), percent(missed))
	}
	return table
}

func pairing() tabular.Table {
	table := tabular.Table{Header: []string{"game", "A", "B", "games to a verdict, paired", "not paired", "saving"}}
	for _, c := range []struct {
		game  string
		seats int
		a, b  string
	}{
		{"wumpus --mode SP", 1, "cautious", "random"},
		{"wumpus --mode SP", 1, "hunter", "cautious"},
		{"wumpus --mode SP --pits 1", 1, "cautious", "random"},
		{"wumpus --mode PVP --pits 1", 2, "cautious", "random"},
		{"battleship --mode solo", 1, "parity", "hunt"},
		{"battleship --mode duel", 2, "parity", "hunt"},
		{"wumpus --mode SP", 1, "cautious", "cautious"},
	} {
		paired := open(c.game, c.seats, c.a, c.b)
		var games [2]uint64
		var widths [2]float64
		for i, arena := range []sim.Arena{paired, unpaired{paired}} {
			for seed := range uint64(seeds) {
				games[i] += compare(arena, match.CompareOptions{Seed: seed}).Games
			}
			widths[i] = compare(arena, match.CompareOptions{Games: gamesForGain, Precision: 1e-9}).CI95.HalfWidth()
		}
		ratio := widths[1] / widths[0]
		saving := fmt.Sprintf("%.2f", ratio*ratio)
		if c.a == c.b {
			saving = "no noise is left"
		}
		table.Add(c.game, c.a, c.b, textio.Grouped(games[0]/seeds), textio.Grouped(games[1]/seeds), saving)
	}
	return table
}

func open(command string, seats int, bots ...string) sim.Arena {
	words := strings.Fields(command)
	game := must.Get(builtin.Games().Find(words[0]))
	spec := must.Get(game.Spec(context.Background(), words[1:], bots...))
	spec.Seats = seats
	return must.Get(game.Open(context.Background(), spec))
}

// unpaired gives each seating deals of its own.
type unpaired struct{ sim.Arena }

func (a unpaired) NewPlayer() (sim.Player, error) {
	player, err := a.Arena.NewPlayer()
	return unpairedPlayer{player}, err
}

type unpairedPlayer struct{ sim.Player }

func (p unpairedPlayer) Play(ctx context.Context, seed, first uint64, seating []int, out []sim.Outcome) error {
	return p.Player.Play(ctx, rng.Fold(seed, uint64(seating[0])), first, seating, out)
}
