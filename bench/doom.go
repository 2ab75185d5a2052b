package bench

import (
	"context"
	"hash/crc32"
	"math"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/doom"
)

func init() {
	for _, w := range []struct {
		scenario               doom.Scenario
		episodes               uint64
		target                 float64
		digest, digestOfFrames string
	}{
		{doom.Basic, 60_000, 15e6, "ba0382f91c02ddb1", "2ebbb1c1e6a09738"},
		{doom.DeadlyCorridor, 16_000, 4e6, "5643fc5eabe21a2b", "7da498ee5e236c98"},
		{doom.DefendTheCenter, 10_000, 4e6, "e3269d7ccd8d9d56", "a378cff19d7b3213"},
		{doom.DefendTheLine, 4000, 4e6, "72e70910e7e472bf", "a6d7331d7f1e15e2"},
		{doom.HealthGathering, 20_000, 15e6, "9503084a2945c3e1", "e0871ac5ad3a936a"},
		{doom.MyWayHome, 4000, 15e6, "791eba471f841833", "3476a6538dbc5676"},
		{doom.PredictPosition, 100_000, 4e6, "8058bb071a42cbba", "4eb9dd71dffcb512"},
		{doom.TakeCover, 10_000, 4e6, "5a7e9cc5871423aa", "4f5c560173aaea40"},
	} {
		name := "doom/" + w.scenario.String()
		register(Workload{
			Name: name + "/random", Unit: "tics", Size: w.episodes, Digest: w.digest, Target: w.target, Parallel: true,
			Prepare: doomEpisodes(w.scenario, "random"),
		}, Workload{
			Name: name + "/frames", Unit: "tics", Size: 30_000, Digest: w.digestOfFrames, Target: 60e3,
			Prepare: doomObservations(w.scenario, doom.SenseFrame),
		})
	}
	register(Workload{
		Name: "doom/defend_the_line/objects", Unit: "tics", Size: 1_000_000, Digest: "d7f40e326eb2fcff",
		Prepare: doomObservations(doom.DefendTheLine, doom.SenseObjects),
	}, Workload{
		Name: "doom/my_way_home/rays", Unit: "tics", Size: 400_000, Digest: "3b9bec1a2ed9196e",
		Prepare: doomObservations(doom.MyWayHome, doom.SenseRays),
	}, Workload{
		Name: "doom/defend_the_center/aim", Unit: "tics", Size: 1500, Digest: "5f49e22bd943bef3", Parallel: true,
		Prepare: doomEpisodes(doom.DefendTheCenter, "aim"),
	},
		doomGoBot(doom.Basic, 15_000, "601be8497be50b04", 20e6),
		doomGoBot(doom.HealthGathering, 5000, "fe47eed0aba20a40", 7.5e6),
	)
}

// doomGoBot plays a user's bot, which is given the objects in view in every tic.
func doomGoBot(scenario doom.Scenario, episodes uint64, digest string, target float64) Workload {
	return Workload{
		Name: "doom/" + scenario.String() + "/go-bot", Unit: "tics", Size: episodes, Digest: digest, Target: target, Parallel: true,
		Prepare: Steps(func() (sim.Arena, error) {
			settings := doom.Defaults(scenario, doom.Current)
			game, err := doom.NewGame(settings)
			if err != nil {
				return nil, err
			}
			return sim.NewArena(game, userBot(func() doom.Bot { return &randomButtons{buttons: settings.Buttons} }))
		}),
	}
}

func doomEpisodes(scenario doom.Scenario, bot string) func() (Run, error) {
	return Steps(func() (sim.Arena, error) {
		settings := doom.Defaults(scenario, doom.Current)
		game, err := doom.NewGame(settings)
		if err != nil {
			return nil, err
		}
		entrant, err := doom.NewEntrant(bot, settings)
		if err != nil {
			return nil, err
		}
		return sim.NewArena(game, entrant)
	})
}

// doomObservations plays the random bot and makes an observation in every tic, which the runner would spare that bot.
func doomObservations(scenario doom.Scenario, sense doom.Sense) func() (Run, error) {
	return func() (Run, error) {
		settings := doom.Defaults(scenario, doom.Current)
		settings.Sense = sense
		env, err := doom.New(settings)
		if err != nil {
			return nil, err
		}
		entrant, err := doom.NewEntrant("random", settings)
		if err != nil {
			return nil, err
		}
		bot := entrant.New()
		return func(ctx context.Context, tics uint64, _ int) (Work, error) {
			var obs doom.Observation
			var digest, played uint64
			for game := uint64(0); played < tics && ctx.Err() == nil; game++ {
				env.Reset(1, game)
				bot.Reset(0, rng.KeyOf(1, game).Seat(0))
				for ; played < tics && env.Ending() == doom.Running; played++ {
					env.Observe(0, &obs)
					// Hashing a frame costs about as much as drawing it, so the digest takes a sample.
					if played%61 == 0 {
						digest = foldObservation(digest, &obs)
					}
					env.Step(bot.Act(&obs))
				}
			}
			return Work{float64(played), sim.Digest(digest)}, ctx.Err()
		}, nil
	}
}

func foldObservation(digest uint64, obs *doom.Observation) uint64 {
	for _, object := range obs.Objects {
		digest = rng.Fold(rng.Fold(digest, math.Float64bits(object.Distance)), math.Float64bits(object.Bearing))
	}
	for _, ray := range obs.Rays {
		digest = rng.Fold(digest, math.Float64bits(ray.Distance)+uint64(ray.Kind))
	}
	if f := obs.Frame; f != nil {
		for _, plane := range [][]byte{f.RGB, f.Depth, f.Labels} {
			digest = rng.Fold(digest, uint64(crc32.ChecksumIEEE(plane)))
		}
	}
	return rng.Fold(digest, uint64(obs.Health))
}
