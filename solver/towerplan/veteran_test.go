package towerplan_test

import (
	"testing"

	"github.com/playout/playout/gen/towergen"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/solver/towerplan"
)

func play(bot sim.Bot[warrior.Observation, warrior.Action], floor *warrior.Floor) warrior.State {
	bot.Reset(0, rng.New(1))
	state := floor.Start()
	for state.Ending() == warrior.Playing {
		obs := floor.Observe(&state)
		floor.Step(&state, bot.Act(&obs))
	}
	return state
}

func mustFloor(tb testing.TB, tower *warrior.Tower, level int, kit warrior.Kit) *warrior.Floor {
	tb.Helper()
	floor, err := tower.Floor(level, kit)
	if err != nil {
		tb.Fatal(err)
	}
	return floor
}

func TestVeteranPassesEveryReleasedLevel(t *testing.T) {
	bot := towerplan.Veteran().New()
	for _, tower := range []*warrior.Tower{warrior.Beginner(), warrior.Intermediate()} {
		for level := 1; level <= len(tower.Levels); level++ {
			for _, kit := range []warrior.Kit{warrior.Normal, warrior.Epic, warrior.All} {
				floor := mustFloor(t, tower, level, kit)
				if state := play(bot, floor); state.Ending() != warrior.Passed {
					t.Errorf("%s %d, %v: %v in turn %d", tower.Name, level, kit, state.Ending(), state.Turn())
				}
			}
		}
	}
}

func TestVeteranSurvivesMostUnseenFloorsAndForgetsThem(t *testing.T) {
	const count = 300
	bot := towerplan.Veteran().New()
	for _, style := range []towergen.Style{towergen.Beginner, towergen.Intermediate, towergen.Dark} {
		for _, difficulty := range []int{1, 5, 9} {
			tower, err := towergen.Tower(t.Context(), towergen.Options{Style: style, Difficulty: difficulty, Seed: 7}, count)
			if err != nil {
				t.Fatal(err)
			}
			endings := map[warrior.Ending]int{}
			for level := 1; level <= count; level++ {
				floor := mustFloor(t, tower, level, warrior.Normal)
				state := play(bot, floor)
				if endings[state.Ending()]++; state != play(towerplan.Veteran().New(), floor) {
					t.Fatalf("%s, floor %d: a used bot plays differently from a new one", tower.Name, level)
				}
			}
			if t.Log(tower.Name, endings); endings[warrior.Passed] < count*85/100 {
				t.Errorf("%s: %v", tower.Name, endings)
			}
		}
	}
}
