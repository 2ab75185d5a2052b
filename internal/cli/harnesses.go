package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/fuzz"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// isOurs reports whether one of Playout's own workloads or suites belongs to one of the games.
func isOurs(games registry.Games, path string) bool {
	return slices.ContainsFunc(games, func(g *registry.Game) bool { return g.Stable && strings.HasPrefix(path, g.Name+"/") })
}

// workloadsOf returns Playout's workloads for its own games, one for each bot that they leave out, and the app's.
func workloadsOf(games registry.Games, declared []bench.Workload) []bench.Workload {
	// Those of engines in other processes belong to no game, and come with any of Playout's.
	hasOurs := slices.ContainsFunc(games, func(g *registry.Game) bool { return g.Stable })
	workloads := slices.DeleteFunc(bench.Workloads(), func(w bench.Workload) bool {
		return !isOurs(games, w.Name) && (!hasOurs || !strings.HasPrefix(w.Name, "engine/"))
	})
	for _, game := range games.Playable() {
		covered := slices.ContainsFunc(workloads, func(w bench.Workload) bool { return isOurs(registry.Games{game}, w.Name) })
		for _, bot := range game.Bots {
			if !covered || !bot.Stable {
				workloads = append(workloads, botWorkload(game, bot))
			}
		}
	}
	return append(workloads, declared...)
}

// botWorkload plays the default settings with one bot in every seat.
func botWorkload(game *registry.Game, bot registry.Bot) bench.Workload {
	size := uint64(20_000)
	if bot.Name == "mcts" {
		size = 20
	}
	return bench.Workload{
		Name: strings.ToLower(game.Name + "/" + bot.Name), Unit: "games", Size: size, Parallel: true,
		Prepare: bench.Games(func() (sim.Arena, error) {
			spec, err := game.Spec(context.Background(), nil)
			if err != nil {
				return nil, err
			}
			spec.Bots = slices.Repeat([]string{bot.Name}, spec.Seats)
			return game.Open(context.Background(), spec)
		}),
	}
}

// suitesOf returns Playout's suites for its own games, the app's, and one for each game whose engine neither covers.
func suitesOf(games registry.Games, declared []fuzz.Suite) []fuzz.Suite {
	suites := slices.DeleteFunc(fuzz.Suites(), func(s fuzz.Suite) bool { return !isOurs(games, s.Name) })
	for _, game := range games.Playable() {
		name := strings.ToLower(game.Name) + "/engine"
		covered := slices.ContainsFunc(suites, func(s fuzz.Suite) bool { return isOurs(registry.Games{game}, s.Name) })
		if !covered && !slices.ContainsFunc(declared, func(s fuzz.Suite) bool { return s.Name == name }) {
			suites = append(suites, fuzz.Engine(name, func(random *rng.Stream, _ int) (fuzz.Subject[any, any], error) {
				return botSubject(game, random)
			}))
		}
	}
	return append(suites, declared...)
}

// botSubject drives a game's default settings with its bots. An action from another moment of a game stands in for an illegal one.
func botSubject(entry *registry.Game, random *rng.Stream) (subject fuzz.Subject[any, any], err error) {
	spec, err := entry.Spec(context.Background(), nil)
	if err != nil {
		return subject, err
	}
	if len(entry.Bots) == 0 {
		return subject, errors.New("it has no bot to choose its actions: add one to its definition")
	}
	for seat := range spec.Bots {
		spec.Bots[seat] = rng.Pick(random, entry.Bots).Name
	}
	game, entrants, err := entry.OpenUntyped(context.Background(), spec)
	if err != nil {
		return subject, err
	}
	played := sampleActions(game, entrants, random)
	if played == nil {
		return subject, errors.New("none of its bots chose an action")
	}
	return fuzz.Subject[any, any]{Game: game, Settings: spec.Settings, Action: func(random *rng.Stream, seat int, obs *any) (action any) {
		if action = rng.Pick(random, played); random.Below(4) == 0 {
			return action
		}
		// The choice must depend on the observation alone, so a new bot makes it. One that cannot join in midgame passes.
		defer func() { _ = recover() }()
		bot := rng.Pick(random, entrants).New()
		bot.Reset(seat, rng.New(random.Uint64()))
		return bot.Act(obs)
	}}, nil
}

// sampleActions returns the first actions of a game that the entrants play.
func sampleActions(game *sim.Game[any, any], entrants []sim.Entrant[any, any], random *rng.Stream) (played []any) {
	const enough = 100
	if entrants == nil {
		return nil
	}
	engine, bots, actions := game.NewEngine(), make([]sim.Bot[any, any], game.Seats), make([]any, game.Seats)
	engine.Reset(random.Uint64(), 0)
	for seat := range bots {
		bots[seat] = entrants[seat%len(entrants)].New()
		bots[seat].Reset(seat, rng.New(random.Uint64()))
	}
	for engine.Acting() != 0 && len(played) < enough {
		for acting := engine.Acting(); acting != 0; acting = acting.Rest() {
			var obs any
			engine.Observe(acting.First(), &obs)
			actions[acting.First()] = bots[acting.First()].Act(&obs)
			played = append(played, actions[acting.First()])
		}
		engine.Apply(actions)
	}
	return played
}
