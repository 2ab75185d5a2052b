package trial_test

import (
	"slices"
	"testing"

	wumpusgame "github.com/playout/playout/games/wumpus"
	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The plain way opens each candidate as a bot of its own, and plays one game at a time.
func TestARoundEqualsPlainGames(t *testing.T) {
	game := wumpusgame.Game.Entry()
	spec := must(game.Spec(t.Context(), []string{"--mode", "PVE"}, "hunter@bat_risk=0.5", "hunter", "random"))
	round := &trial.Round{Names: []string{"pit_risk"}, Candidates: [][]string{{"0"}, {"0.3"}, {"1"}}, First: 5, Deals: 50, Blocks: 7}
	arena := must(game.OpenTunable(t.Context(), spec))

	var want []int64
	for _, values := range round.Candidates {
		spec.Bots[0] = "hunter@bat_risk=0.5,pit_risk=" + values[0]
		player, sums, out := must(must(game.Open(t.Context(), spec)).NewPlayer()), make([]int64, 7), sim.NewOutcomes(1, 3)
		for deal := range uint64(50) {
			for seat, seating := range [][]int{{0, 1, 2}, {2, 0, 1}, {1, 2, 0}} {
				must(0, player.Play(t.Context(), 9, trial.MaxGames+5+deal, seating, out))
				sums[deal%7] += out[0].Seats[seat].Score
			}
		}
		want = append(want, sums...)
	}
	if slices.Equal(want[:7], want[14:]) {
		t.Fatal("the parameter does nothing")
	}
	for _, workers := range []int{1, 3} {
		runner := sim.NewRunner(&trial.Task{Arena: arena, Seed: 9, Round: round}, workers)
		if got := must(runner.Range(t.Context(), 0, round.Size())); !slices.Equal(got.Sums, want) || got.Count != 150 {
			t.Errorf("%d workers give %+v, want %v", workers, got, want)
		}
		must(0, runner.Close())
	}
}
