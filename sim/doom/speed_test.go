package doom

import (
	"testing"

	"github.com/playout/playout/rng"
)

func BenchmarkTic(b *testing.B) {
	for _, sense := range []string{"blind", "objects", "rays", "frame"} {
		for _, scenario := range Scenarios() {
			b.Run(sense+"/"+scenario.String(), func(b *testing.B) {
				e := newEnv(b, scenario, func(s *Settings) { _ = s.Sense.UnmarshalText([]byte(sense)) })
				var obs Observation
				random, game := rng.New(1), uint64(0)
				for played := 0; played < b.N; game++ {
					for e.Reset(1, game); e.ending == Running; {
						held := rng.Pick(&random, e.rules.settings.Buttons)
						if sense == "blind" {
							e.hold(held, randomHold)
							continue
						}
						for tic := 0; tic < randomHold && e.ending == Running; tic++ {
							e.Observe(0, &obs)
							e.Step(held)
						}
					}
					played += e.Tics()
				}
			})
		}
	}
}
