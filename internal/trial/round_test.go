package trial

import "testing"

func TestASearchNeverMeetsTheDealsOfItsCheck(t *testing.T) {
	for _, pool := range []uint64{8, 9, 101} {
		seen := map[uint64]bool{}
		for deal := range uint64(300) {
			game, run := (&Round{First: 3}).game(deal, pool)
			if last, _ := (&Round{First: 3}).game(deal+run-1, pool); game%pool < CheckDeals(pool) || seen[game] || last != game+run-1 {
				t.Fatalf("in a pool of %d, deal %d is game %d, in a run of %d", pool, deal, game, run)
			}
			seen[game] = true
		}
	}
}
