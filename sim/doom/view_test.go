package doom

import (
	"testing"

	"github.com/playout/playout/rng"
)

// Things pile up only around a player who cannot die, so no ordinary episode comes near the bounds.
func TestTheViewHasRoomForEveryThing(t *testing.T) {
	for _, scenario := range Scenarios() {
		for skill := 3; skill <= 5; skill++ {
			settings := Defaults(scenario, Current)
			settings.Skill, settings.Timeout = skill, [...]int{700, 0, 8000}[skill-3]
			e, err := New(settings)
			if err != nil {
				t.Fatal(err)
			}
			random, most := rng.New(1), 0
			for e.ending == Running {
				e.player.health = 1000
				e.Step(rng.Pick(&random, settings.Buttons))
				most = max(most, len(e.State().Things))
			}
			if most > e.rules.maxThings() || scenario == HealthGathering && most < e.rules.maxThings()-1 {
				t.Errorf("%v at skill %d has %d things, and room for %d", scenario, skill, most, e.rules.maxThings())
			}
		}
	}
}
