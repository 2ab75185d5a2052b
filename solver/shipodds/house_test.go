package shipodds

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
)

// The totals are by brute force.
func TestAnswersOfHouseRulesNeedNoFlag(t *testing.T) {
	for _, c := range []struct {
		fleet, shots string
		want         uint64
	}{{"3,2,2", "a1 hit, b1 sunk", 306}, {"long:3,short:2", "b1 hit long", 51}} {
		rules := rulesOf(4, 4, c.fleet)
		if odds := solve(t, rules, must(rules.ParseShots(c.shots))); !odds.Exact || odds.Total != c.want {
			t.Errorf("%s: %d fleets, want %d", c.shots, odds.Total, c.want)
		}
	}
}

func TestTheRussianFleetIsCountedExactly(t *testing.T) {
	const unlabelled, labellings = 1_855_545_978_831_780, 2 * 6 * 24
	rules := must(battleship.Preset("russian"))
	odds := solve(t, rules, nil)
	if !odds.Exact || odds.Total != unlabelled*labellings || odds.Cells[1] != odds.Cells[10] || odds.Cells[0] != odds.Cells[99] {
		t.Errorf("exact %v, total %d, cells %v", odds.Exact, odds.Total, odds.Cells)
	}
	shots := must(rules.ParseShots("a1 sunk, c1 sunk, e1 sunk, g1 sunk, e5 miss, i1 sunk, j10 miss"))
	if wrong := solve(t, rules, shots).Contradiction; wrong == nil || wrong.Shot != 5 {
		t.Errorf("a fifth ship of size 1 gave %+v", wrong)
	}
}

// someShots fires at a random fleet, half of the time at its ships.
func someShots(random *rng.Stream, rules *battleship.Rules, count int) (shots []battleship.Shot) {
	var waters battleship.Waters
	fleet := make([]battleship.Placement, len(rules.Fleet))
	must(battleship.Uniform(*rules))(random, fleet)
	waters.Place(rules, fleet)
	for range count {
		cell := rules.CellAt(random.Below(rules.Cells()))
		if p := rng.Pick(random, fleet); random.Below(2) == 0 {
			cell = p.Cell(random.Below(int(p.Size)))
		}
		shots = append(shots, waters.Fire(cell))
	}
	return shots
}

func TestProfilesAgreeWithOneByOne(t *testing.T) {
	random := rng.New(1)
	for i := range 150 {
		fleet := fmt.Sprint(random.Between(1, 5))
		for range random.Between(0, 4) {
			fleet += fmt.Sprint(",", random.Between(1, 3))
		}
		rules := rulesOf(random.Between(6, 11), random.Between(6, 11), fleet)
		if i%10 == 0 { // crowded, with many ships alike
			rules = rulesOf(6, random.Between(5, 6), "3,2,2,1,1,1,1")
		}
		rules.NoTouch, rules.NameHits = true, random.Below(4) == 0
		_ = rules.SetAnnounces(rng.Pick(&random, []string{"name", "size", "sunk", "none"}))
		c, shots := newCounter(newEvidence(&rules)), someShots(&random, &rules, random.Below(8)+len(rules.Fleet)/5*6)
		c.replay(shots)
		plain, credit := c.searchWithin(1, math.MaxInt64), c.credit
		c.byProfile = true
		if total := c.searchWithin(1, math.MaxInt64); total != plain || total == 0 || !slices.Equal(cellsOf(c, credit), cellsOf(c, c.credit)) {
			t.Fatalf("%+v after %v: %d fleets, but %d one by one", rules, shots, total, plain)
		}
	}
}

func cellsOf(c *counter, credit [2][maxLines][maxLines]int64) []uint64 {
	cells := make([]uint64, c.rules.Cells())
	c.credit, credit = credit, c.credit
	c.fill(cells)
	c.credit = credit
	return cells
}

func TestSamplesAgreeWithCountsUnderHouseRules(t *testing.T) {
	rules, random := rulesOf(7, 7, "4,3,3,2,2"), rng.New(2)
	for i := range 12 {
		rules.NameHits, rules.Announce = i%3 == 0, []battleship.Announcement{"", battleship.AnnounceSize, battleship.AnnounceSunk}[i%3]
		shots := someShots(&random, &rules, 12+2*i)
		exact := solve(t, rules, shots)
		e := solve(t, rules, shots, func(s *Solver) { s.Budget, s.Samples = 0, 20_000 }).Estimate
		if math.Abs(e.Total-float64(exact.Total)) > 4*e.TotalError+1e-6*e.Total || e.TotalError > e.Total/10 {
			t.Errorf("%v: estimate %.0f ± %.0f of %d", shots, e.Total, e.TotalError, exact.Total)
		}
	}
}

// A shooter that mistook a rule's answers would fall back toward hunting's 61 shots or worse.
func TestCountingShootersPlayWellUnderEachRule(t *testing.T) {
	for _, c := range []struct {
		change func(*battleship.Rules)
		most   float64
	}{
		{func(r *battleship.Rules) { r.Announce = battleship.AnnounceSize }, 48},
		{func(r *battleship.Rules) { r.Announce = battleship.AnnounceSunk }, 49},
		{func(r *battleship.Rules) { r.NameHits = true }, 48},
		{func(r *battleship.Rules) { r.Salvo = true }, 55},
	} {
		rules := battleship.Standard()
		c.change(&rules)
		game := must(battleship.New(battleship.Settings{Rules: rules}))
		for games, maker := range map[uint64]func() battleship.Shooter{
			60: Master(rules), 1000: func() battleship.Shooter { return battleship.Density(rules) },
		} {
			arena := must(sim.NewArena(game, battleship.NewEntrant("bot", maker, nil)))
			if mean := must(sim.Run(t.Context(), sim.Job{Arena: arena, Seed: 1, Games: games}, 1)).MeanLength; mean > c.most {
				t.Errorf("%s: %.1f shots over %d games", game.Variant, mean, games)
			}
		}
	}
}
