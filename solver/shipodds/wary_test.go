package shipodds

import (
	"fmt"
	"math"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
)

func ExamplePrior() {
	rules := battleship.Standard()
	last, _ := battleship.ParseAction("a1-e1+j2-j5+a8-a10+f10-h10+d5-d6")
	prior, _ := NewPrior(rules, [][]battleship.Placement{last.Fleet})
	solver, _ := NewSolver(rules)
	shots, _ := rules.ParseShots("c1 hit, j4 hit, a9 hit")
	uniform, _ := solver.Solve(shots)
	d5 := rules.Index(battleship.At(3, 4))
	fmt.Printf("%.1f, and %.1f under the prior\n", uniform.Chance[d5], prior.Weigh(uniform, shots).Chance[d5])
	// Output: 0.1, and 0.9 under the prior
}

func laid(place battleship.Placer, count int) [][]battleship.Placement {
	random, fleets := rng.New(1), make([][]battleship.Placement, count)
	for i := range fleets {
		fleets[i] = make([]battleship.Placement, len(battleship.Standard().Fleet))
		place(&random, fleets[i])
	}
	return fleets
}

func solo(t *testing.T, shooter func() battleship.Shooter, settings battleship.Settings, games uint64, workers int) *sim.Result {
	t.Helper()
	arena := must(sim.NewArena(must(battleship.New(settings)), battleship.NewEntrant("bot", shooter, nil)))
	return must(sim.Run(t.Context(), sim.Job{Arena: arena, Seed: 1, Games: games}, workers))
}

func TestWaryAndCunningKeepTheirPlay(t *testing.T) {
	salvo := battleship.Standard()
	salvo.Salvo, salvo.NameHits = true, true
	for digest, rules := range map[string]battleship.Rules{"869af47429f51e74": battleship.Standard(), "682232bb3fb48125": salvo} {
		for workers := 1; workers <= 2; workers++ {
			settings := battleship.Settings{Rules: rules, Fleets: laid(must(Cunning(rules)), 40)}
			if got := solo(t, Wary(rules), settings, 40, workers).Digest.String(); got != digest {
				t.Errorf("%v has the digest %s on %d workers, want %s", settings, got, workers, digest)
			}
		}
	}
}

// The results page measures these more closely.
func TestStrengthOfWaryAndCunning(t *testing.T) {
	const games = 1000
	rules := battleship.Standard()
	cunning := laid(must(Cunning(rules)), games)
	for name, c := range map[string]struct {
		shooter   func() battleship.Shooter
		fleets    [][]battleship.Placement
		low, high float64
	}{
		"wary, uniform":   {Wary(rules), nil, 0, 45},
		"wary, edge":      {Wary(rules), laid(must(battleship.Edge(rules)), games), 0, 41},
		"wary, cunning":   {Wary(rules), cunning, 47.5, 49.5},
		"master, cunning": {Master(rules), cunning, 53, 100},
	} {
		result := solo(t, c.shooter, battleship.Settings{Rules: rules, Fleets: c.fleets}, games, 1)
		if slack := 2 * result.SDLength / math.Sqrt(games); result.MeanLength < c.low-slack || result.MeanLength > c.high+slack {
			t.Errorf("%s: %.2f shots, not from %v to %v", name, result.MeanLength, c.low, c.high)
		}
	}
}

func TestWeighKeepsWhatIsCertain(t *testing.T) {
	rules := battleship.Rules{Width: 4, Height: 1, Fleet: []battleship.Ship{{Name: "tug", Size: 2}}}
	prior := must(NewPrior(rules, [][]battleship.Placement{{{Size: 2}}}))
	for text, weighed := range map[string]bool{"b1 hit": true, "b1 miss": false, "b1 miss, c1 miss": false} {
		shots := must(rules.ParseShots(text))
		uniform := solve(t, rules, shots)
		odds := prior.Weigh(uniform, shots)
		if !uniform.Exact || uniform.PastFleets != 0 || odds.Exact == weighed || (odds.PastFleets == 1) != weighed {
			t.Errorf("%s: %+v became %+v", text, uniform, odds)
		}
		if weighed && (odds.Chance[0] < 0.7 || odds.Chance[1] != 1 || odds.Chance[3] != 0 || odds.Estimate.Total != 2) {
			t.Errorf("%s: the chances are %v", text, odds.Chance)
		}
	}
	for _, past := range [][][]battleship.Placement{nil, {{{Size: 3}}}} {
		if _, err := NewPrior(rules, past); err == nil {
			t.Errorf("%v makes a prior", past)
		}
	}
}
