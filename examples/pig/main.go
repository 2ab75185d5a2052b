// Pig is a complete dice game of a user's own, which gets running, comparing, benchmarking and fuzzing from Playout's
// public packages alone.
//
//	go run ./examples/pig
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/fuzz"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
)

func main() {
	ctx := context.Background()
	arena := must(newArena())

	result := must(sim.Run(ctx, sim.Job{Arena: arena, Seed: 1, Games: 100_000}, 0))
	first := result.Seats[0]
	fmt.Printf("run: %s wins %.3f (%.3f to %.3f) from the first seat\n", first.Bot, first.WinRate, first.WinCI95.Low, first.WinCI95.High)

	comparison := must(match.Compare(ctx, arena, match.CompareOptions{Seed: 1}, 0))
	fmt.Printf("compare: verdict %s after %d games\n", comparison.Verdict, comparison.Games)

	workload := bench.Workload{Name: "pig/hold", Unit: "games", Size: 20_000, Prepare: bench.Games(newArena)}
	speed := must(bench.Measure(ctx, workload, bench.Options{Samples: 3}))
	fmt.Printf("bench: %.0f games a CPU-second\n", speed.Rate)

	fmt.Printf("fuzz: %d cases pass\n", must(fuzz.Engine("pig/engine", subject).Run(ctx, fuzz.Options{Seed: 1})))
}

func newArena() (sim.Arena, error) {
	return sim.NewArena(newGame(100), holdAt(20).entrant(), holdAt(10).entrant())
}

// subject draws the settings of one fuzz case.
func subject(random *rng.Stream, size int) (fuzz.Subject[observation, action], error) {
	goal := random.Between(1, size)
	return fuzz.Subject[observation, action]{
		Game: newGame(goal), Settings: goal,
		Action: func(random *rng.Stream, _ int, _ *observation) action { return random.Below(4) > 0 },
	}, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
