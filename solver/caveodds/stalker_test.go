package caveodds

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

func playStalker(settings wumpus.Settings, stalker wumpus.Entrant, games uint64, workers int) *sim.Result {
	game, err := wumpus.New(settings)
	if err != nil {
		panic(err)
	}
	table := []wumpus.Entrant{stalker, Hunter(settings), wumpus.Idle(), wumpus.Cautious()}
	arena, err := sim.NewArena(game, table[:settings.Players]...)
	if err != nil {
		panic(err)
	}
	result, err := sim.Run(context.Background(), sim.Job{Arena: arena, Seed: 77, Games: games}, workers)
	if err != nil {
		panic(fmt.Sprintf("%+v: %v", settings, err))
	}
	return result
}

func TestStalkerBeatsHunter(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 70,000 games")
	}
	solo := wumpus.Standard(wumpus.SP, 1)
	if alone := playStalker(solo, Stalker(solo), 60_000, 0).Seats[0]; alone.WinCI95.Low < 0.825 {
		t.Errorf("alone it has %v", alone.WinCI95)
	}
	for _, mode := range []wumpus.Mode{wumpus.PVE, wumpus.PVP} {
		settings := wumpus.Standard(mode, 4)
		if seats := playStalker(settings, Stalker(settings), 5000, 0).Seats; seats[0].CI95.Low < seats[1].CI95.High {
			t.Errorf("%s: stalker has %v, hunter has %v", mode, seats[0].CI95, seats[1].CI95)
		}
	}
}

// A checkedStalker panics if its beliefs stop being chances, or if it chooses what the rules would ignore.
type checkedStalker struct{ *stalker }

func (c checkedStalker) Act(obs *wumpus.Observation) wumpus.Action {
	action := c.stalker.Act(obs)
	for _, b := range []*belief{&c.wumpus, &c.walker, &c.sitter} {
		if total := b.total(); !(total >= 0) || math.IsInf(total, 0) {
			panic(fmt.Sprint("a belief adds up to ", total))
		}
	}
	if action != wumpus.Wait() && (!slices.Contains(obs.LegalMoves, action.Room) || action.Shoot && obs.Arrows == 0) {
		panic(fmt.Sprint(action, " is illegal ", obs))
	}
	return action
}

func TestStalkerPlaysAnySettingsAndForgetsEachGame(t *testing.T) {
	random := rng.New(2)
	for range 200 {
		mode := rng.Pick(&random, []wumpus.Mode{wumpus.SP, wumpus.SP, wumpus.PVE, wumpus.PVP, wumpus.AU})
		players, _ := mode.Players()
		s := wumpus.Standard(mode, players)
		s.Bats, s.Pits, s.Arrows, s.RoundCap = random.Below(9), random.Below(9), random.Below(7), random.Between(1, 250)
		s.Rooms = max(4, s.Bats+s.Pits+players+2+random.Below(10)*random.Below(16))
		p := DefaultStalker()
		if random.Below(2) == 0 {
			p.Sure, p.RaceSure, p.Reserve, p.Margin = float64(random.Below(3))/2, random.Float64(), random.Below(3), random.Below(101)
		}
		checked := wumpus.Entrant{Name: "stalker", New: func() wumpus.Bot { return checkedStalker{p.Entrant(s).New().(*stalker)} }}
		if playStalker(s, checked, 20, 1).Digest != playStalker(s, checked, 20, 7).Digest {
			t.Fatalf("%+v: the games depend on which came before", s)
		}
	}
}

func TestAStepOfTheWalkKeepsTheTotal(t *testing.T) {
	s := Stalker(wumpus.Standard(wumpus.SP, 1)).New().(*stalker)
	s.Reset(0, rng.New(0))
	s.Act(&wumpus.Observation{Room: 9, LegalMoves: []int{3, 4, 5}, Wumpus: true, Arrows: 5})
	s.walk.step(&s.wumpus, &s.next)
	// From any exit, one of its tunnels leads into the stalker's room.
	if total, here := s.next.total(), s.next.in[0]; math.Abs(total-1) > 1e-12 || math.Abs(here-1/typicalExits) > 1e-12 {
		t.Errorf("the total is %v, and the room has %v", total, here)
	}
}

func ExampleStalker() {
	settings := wumpus.Standard(wumpus.SP, 1)
	result := playStalker(settings, Stalker(settings), 5000, 0)
	fmt.Println(result.Seats[0].WinRate > 0.81)
	// Output: true
}
