package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/results/internal/must"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

// timePositions times the Battleships solver on every position of some games.
func timePositions(games int) tabular.Table {
	rules := battleship.Standard()
	game, solver := must.Get(battleship.New(battleship.Settings{Rules: rules})), must.Get(shipodds.NewSolver(rules))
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
				must.Get(solver.Solve(shots))
				least = min(least, 1e6*time.Since(start).Seconds()*scale)
			}
			afloat := engine.Target(0).Afloat()
			micros[0], micros[afloat] = append(micros[0], least), append(micros[afloat], least)
			engine.Apply([]battleship.Action{{Shot: shooter.Aim()}})
			shooter.Learn(engine.Fired(0)[len(shots)])
		}
	}
	table := tabular.Table{Header: []string{"ships afloat", "positions", "median", "99th percentile", "worst"}}
	for afloat, times := range micros {
		slices.Sort(times)
		label := fmt.Sprint(afloat)
		if afloat == 0 {
			label = "any"
		}
		n := len(times)
		at := func(rank int) string { return fmt.Sprintf("%.1f", times[rank]) }
		table.Add(label, textio.Grouped(uint64(n)), at(n/2), at(n*99/100), at(n-1))
	}
	return table
}
