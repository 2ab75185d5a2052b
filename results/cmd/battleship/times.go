package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

// timePositions times the solver on every position of some games.
func timePositions(page *strings.Builder, games int) error {
	rules := battleship.Standard()
	game, err := battleship.New(battleship.Settings{Rules: rules})
	if err != nil {
		return err
	}
	solver, err := shipodds.NewSolver(rules)
	if err != nil {
		return err
	}
	engine, shooter := game.NewEngine().(*battleship.Engine), shipodds.Exact(rules)()
	micros := make([][]float64, len(rules.Fleet)+1) // by ships afloat, with all positions in element 0
	for number := range games {
		engine.Reset(1, uint64(number))
		shooter.Reset(nil)
		scale := bench.ReferenceNanos / bench.PCGNanos()
		for engine.Acting() != 0 {
			shots, least := engine.Fired(0), math.Inf(1)
			// A long solve is the likeliest to be interrupted, so it gets more tries.
			for try := 0; try < 3 || try < 20 && least > 5000; try++ {
				start := time.Now()
				if _, err := solver.Solve(shots); err != nil {
					return err
				}
				least = min(least, 1e6*time.Since(start).Seconds()*scale)
			}
			afloat := engine.Target(0).Afloat()
			micros[0], micros[afloat] = append(micros[0], least), append(micros[afloat], least)
			engine.Apply([]battleship.Action{{Shot: shooter.Aim()}})
			shooter.Learn(engine.Fired(0)[len(shots)])
		}
	}
	fmt.Fprintf(page, `
## Time to solve a position

The total and every cell, for each position in %s of `+"`exact`"+`. No answer is cached. Times are in microseconds on
the reference core. Each is the least of three tries, or of up to twenty where that is over 5 ms.

| ships afloat | positions | median | 99th percentile | worst |
|---|---|---|---|---|
`, textio.Counted(games, "game"))
	for afloat, times := range micros {
		slices.Sort(times)
		label := fmt.Sprint(afloat)
		if afloat == 0 {
			label = "any"
		}
		n := len(times)
		fmt.Fprintf(page, "| %s | %s | %.1f | %.1f | %.1f |\n", label, textio.Grouped(uint64(n)), times[n/2], times[n*99/100], times[n-1])
	}
	return nil
}
