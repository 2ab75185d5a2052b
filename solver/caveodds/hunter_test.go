package caveodds

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

func play(settings wumpus.Settings, games uint64, workers int, others ...wumpus.Entrant) (*sim.Result, error) {
	game, err := wumpus.New(settings)
	if err != nil {
		return nil, err
	}
	arena, err := sim.NewArena(game, append([]wumpus.Entrant{Hunter(settings)}, others...)...)
	if err != nil {
		return nil, err
	}
	return sim.Run(context.Background(), sim.Job{Arena: arena, Seed: 77, Games: games}, workers)
}

func TestHunterWinsFourSoloGamesInFive(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 100,000 games")
	}
	result, err := play(wumpus.Standard(wumpus.SP, 1), 100_000, 0)
	if err != nil || result.Seats[0].WinCI95.Low < 0.8 {
		t.Errorf("%+v, %v", result.Seats[0].Estimate, err)
	}
}

func TestHunterLeadsEveryTable(t *testing.T) {
	for _, mode := range []wumpus.Mode{wumpus.PVE, wumpus.PVP, wumpus.AU} {
		result, err := play(wumpus.Standard(mode, 4), 2000, 0, wumpus.Cautious(), wumpus.Random(), wumpus.Idle())
		if err != nil {
			t.Fatal(err)
		}
		for _, rival := range result.Seats[1:] {
			if hunter := result.Seats[0]; hunter.CI95.Low < rival.CI95.High {
				t.Errorf("%s: hunter has %v, %s has %v", mode, hunter.CI95, rival.Bot, rival.CI95)
			}
		}
	}
}

func TestHunterPlaysAnySettingsAndForgetsEachGame(t *testing.T) {
	random := rng.New(1)
	for range 150 {
		mode := rng.Pick(&random, []wumpus.Mode{wumpus.SP, wumpus.SP, wumpus.PVE, wumpus.PVP, wumpus.AU})
		players, _ := mode.Players()
		s := wumpus.Standard(mode, players)
		s.Bats, s.Pits, s.Arrows, s.RoundCap = random.Below(9), random.Below(9), random.Below(4), random.Between(1, 200)
		s.Rooms = max(4, s.Bats+s.Pits+players+2+random.Below(10)*random.Below(16))
		others := []wumpus.Entrant{wumpus.Random(), Hunter(s)}[:players-1]
		alone, err := play(s, 30, 1, others...)
		if err != nil {
			t.Fatalf("%+v: %v", s, err)
		}
		if spread, _ := play(s, 30, 7, others...); spread.Digest != alone.Digest {
			t.Fatalf("%+v: the games depend on which came before", s)
		}
	}
}

func TestPitOdds(t *testing.T) {
	c, pits := newChart(24), newHazard(24, 2)
	see := func(room int, sensed bool, exits ...int) {
		c.visit(room, exits)
		pits.sense(room, c.around[room], sensed)
		pits.weigh(&c)
	}
	see(0, false, 1, 2, 3)
	see(1, true, 0, 4, 5)
	// With a prior of 2 in 20, one of two suspects has 0.1 / (1 - 0.9^2).
	if got := pits.chance(4); math.Abs(got-0.1/0.19) > 1e-12 || pits.chance(2) != 0 {
		t.Errorf("the chances are %v and %v", got, pits.chance(2))
	}
	see(2, false, 0, 5, 6)
	see(3, true, 0, 4, 7)
	if pits.chance(4) != 1 || math.Abs(pits.chance(7)-1.0/17) > 1e-12 {
		t.Errorf("the proved pit has %v, and the room beside it %v", pits.chance(4), pits.chance(7))
	}
}

func ExampleHunter() {
	result, _ := play(wumpus.Standard(wumpus.SP, 1), 5000, 0)
	fmt.Printf("%s wins about %.1f of its games\n", result.Seats[0].Bot, result.Seats[0].WinRate)
	// Output: hunter wins about 0.8 of its games
}
