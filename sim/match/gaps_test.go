package match_test

import (
	"cmp"
	"reflect"
	"slices"
	"testing"

	"github.com/playout/playout/internal/testkit/toygame"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
)

func TestTheDifferingDealsAreTheWidestToEachSide(t *testing.T) {
	const deals = 2000
	race := toygame.Race(3, 4)
	player, _ := race.NewPlayer()
	a, b := sim.NewOutcomes(deals, 1), sim.NewOutcomes(deals, 1)
	_, _ = player.Play(t.Context(), 5, 0, []int{0}, a), player.Play(t.Context(), 5, 0, []int{1}, b)
	var want []match.DifferingDeal
	for _, side := range []match.Verdict{match.AIsBetter, match.BIsBetter} {
		var all []match.DifferingDeal
		for deal := range uint64(deals) {
			all = append(all, match.DifferingDeal{Deal: deal, Better: side, Difference: float64(a[deal].Length - b[deal].Length)})
		}
		slices.SortStableFunc(all, func(x, y match.DifferingDeal) int {
			if side == match.BIsBetter {
				x, y = y, x
			}
			return cmp.Compare(x.Difference, y.Difference) // shorter is better
		})
		want = append(want, all[:3]...)
	}
	for _, workers := range []int{1, 5} {
		result, err := match.Compare(t.Context(), race, match.CompareOptions{Seed: 5, Games: 2 * deals, Precision: 1e-9}, workers)
		if err != nil || !reflect.DeepEqual(result.DifferingDeals, want) {
			t.Errorf("%d workers give %v, %v; want %v", workers, result.DifferingDeals, err, want)
		}
	}
}
