package main

import (
	"context"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/examples/connect4/rules"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/results/internal/must"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/solver/mcts"
)

//go:embed openspiel.py
var openSpiel string

const speedLayout = `# The speed of mcts

Made by ` + "`make results-mcts-speed`" + `. Simulations a CPU-second of the reference core, on the empty Connect Four board; the target is
300,000. Each simulation is played out at random to the end. The plain version is the textbook's search in Go, with a tree of
pointers and a board of cells. OpenSpiel's is its C++ bot, without the solver; it is measured if python3 can import pyspiel.

%s
`

func speed() string {
	table := tabular.Table{Header: []string{"simulations a move", "mcts", "allocations a simulation", "plain", "allocations", "OpenSpiel"}}
	hasOpenSpiel := exec.Command("python3", "-c", "import pyspiel").Run() == nil
	for _, simulations := range []int{mcts.Default().Simulations, 10_000, 200_000} {
		cells := []any{textio.Grouped(uint64(simulations))}
		for _, workload := range []bench.Workload{rules.Search(simulations), plainWorkload(simulations)} {
			m := must.Get(bench.Measure(context.Background(), workload, bench.Options{Samples: 3}))
			cells = append(cells, rounded(m.ReferenceRate), fmt.Sprintf("%.2f", m.AllocationsPerUnit))
		}
		theirs := "not installed"
		if hasOpenSpiel {
			command := exec.Command("python3", "-c", openSpiel, strconv.Itoa(simulations))
			command.Stderr = os.Stderr
			theirs = rounded(must.Get(strconv.ParseFloat(string(must.Get(command.Output())), 64)) * bench.PCGNanos() / bench.ReferenceNanos)
		}
		table.Add(append(cells, theirs)...)
	}
	return fmt.Sprintf(speedLayout, table.Markdown())
}

func rounded(rate float64) string { return textio.Grouped(uint64(rate/1000+0.5) * 1000) }

func plainWorkload(simulations int) bench.Workload {
	return bench.Workload{Name: "connect4/plain", Unit: "simulations", Size: 200_000, Prepare: func() (bench.Run, error) {
		return func(_ context.Context, size uint64, _ int) (work bench.Work, _ error) {
			for random := rand.New(rand.NewPCG(1, 1)); work.Units < float64(size); work.Units += float64(simulations) {
				work.Digest = sim.Digest(rng.Fold(uint64(work.Digest), uint64(plainSearch(plainBoard{}, simulations, random))))
			}
			return work, nil
		}, nil
	}}
}
