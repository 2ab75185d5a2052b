package towergen_test

import (
	"context"
	"fmt"
	"hash/fnv"
	"log"
	"reflect"
	"testing"

	"github.com/playout/playout/gen/towergen"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/solver/towerplan"
)

func ExampleLevel() {
	level, err := towergen.Level(context.Background(), towergen.Options{Style: towergen.Dark, Difficulty: 5, Seed: 1}, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(level.Width, "by", level.Height, "with", len(level.Units), "units")
	// Output: 6 by 4 with 6 units
}

func TestEveryFloorIsPassableAndTheSeedFixesIt(t *testing.T) {
	const count = 40
	hash := fnv.New64a()
	for style := range towergen.Dark + 1 {
		var enemyHealth [towergen.MaxDifficulty + 1]int
		for difficulty := 1; difficulty <= towergen.MaxDifficulty; difficulty++ {
			options := towergen.Options{Style: style, Difficulty: difficulty, Seed: 3}
			tower, err := towergen.Tower(t.Context(), options, count)
			if err != nil || len(tower.Levels) != count || tower.Write(hash) != nil {
				t.Fatal(options, err)
			}
			if alone, _ := towergen.Level(t.Context(), options, count-1); !reflect.DeepEqual(alone, tower.Levels[count-1]) {
				t.Errorf("%s: the last floor differs when it is made alone", tower.Name)
			}
			for i, level := range tower.Levels {
				floor, _ := warrior.NewFloor(level)
				state := floor.Start()
				for _, action := range towerplan.Pass(floor).Actions {
					floor.Step(&state, action)
				}
				if state.Ending() != warrior.Passed || level.Dark != (style == towergen.Dark) {
					t.Errorf("%s, floor %d: %v", tower.Name, i, state.Ending())
				}
				for _, u := range level.Units {
					enemyHealth[difficulty] += u.Kind.MaxHealth()
				}
			}
		}
		if enemyHealth[1] >= enemyHealth[5] || enemyHealth[5] >= enemyHealth[9] {
			t.Errorf("%v: the enemies' health does not grow with the difficulty: %v", style, enemyHealth)
		}
	}
	// The floors of a seed may change only with warrior.RulesVersion.
	if got := fmt.Sprintf("%016x", hash.Sum64()); got != "a5f8230a75fe4f93" {
		t.Errorf("the floors hash to %s", got)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for options, count := range map[towergen.Options]int{
		{Difficulty: 0}: 1, {Difficulty: 10}: 1, {Style: 3, Difficulty: 1}: 1, {Difficulty: 1}: 0, {Difficulty: 2}: warrior.MaxLevels + 1,
	} {
		if _, err := towergen.Tower(t.Context(), options, count); err == nil {
			t.Errorf("%d floors of %+v were made", count, options)
		}
	}
}
