package battleship

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/playout/playout/sim"
)

func soloRun(shooter func(Rules) Shooter, games uint64) *sim.Result {
	entrant := NewEntrant("bot", func() Shooter { return shooter(Standard()) }, nil)
	arena := must(sim.NewArena(must(New(Settings{Rules: Standard()})), entrant))
	return must(sim.Run(context.Background(), sim.Job{Arena: arena, Seed: 1, Games: games}, 0))
}

// The means are those of an independent program, with a standard error of 0.01; that of random is exact.
func TestMeanShots(t *testing.T) {
	games := uint64(100_000)
	if testing.Short() {
		games /= 20
	}
	for name, c := range map[string]struct {
		shooter func(Rules) Shooter
		mean    float64
	}{"random": {Random, 17 * 101 / 18.0}, "hunt": {Hunt, 66.13}, "parity": {Parity, 61.26}, "density": {Density, 44.33}} {
		result := soloRun(c.shooter, games)
		if math.Abs(result.MeanLength-c.mean) > 4*math.Hypot(result.SDLength/math.Sqrt(float64(games)), 0.01) {
			t.Errorf("%s needs %.3f shots, want %.3f", name, result.MeanLength, c.mean)
		}
	}
}

func TestDensityKeepsBothReadingsOfASink(t *testing.T) {
	rules := Standard()
	shooter := Density(rules)
	shooter.Reset(nil)
	// The patrol boat is a1-b1 or b1-c1. Water under c1 and beside it leaves only a ship down from a1.
	for _, shot := range must(rules.ParseShots("a1 hit, c1 hit, b1 sunk patrolboat, c2 miss, d1 miss")) {
		shooter.Learn(shot)
	}
	if got := shooter.Aim(); got != At(0, 1) {
		t.Errorf("aims at %v, want a2", got)
	}
}

func Example() {
	rules := Standard()
	fleet, _ := ParseAction("a1-e1+a2-d2+a3-c3+a4-c4+j9-j10")
	var waters Waters
	waters.Place(&rules, fleet.Fleet)
	for _, cell := range []Cell{At(4, 4), At(9, 8), At(9, 8), At(9, 9)} {
		fmt.Println(rules.Describe(waters.Fire(cell)))
	}
	// Output:
	// e5 miss
	// j9 hit
	// j9 wasted
	// j10 sunk patrolboat
}
