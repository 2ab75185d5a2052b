// Connect4 is a game with no bots of its own. It lists its legal actions and hides nothing, so it gets random and mcts.
//
//	go run ./examples/connect4 run connect4 --bot mcts --bot random --games 200
package main

import (
	"context"
	"os"

	"github.com/playout/playout"
	"github.com/playout/playout/bench"
	"github.com/playout/playout/catalog"
	"github.com/playout/playout/examples/connect4/rules"
	"github.com/playout/playout/sim"
)

func main() {
	game := &catalog.Definition[struct{}, rules.Board, int]{
		Name: "connect4", Summary: "Connect Four: drop discs, and be first to line up four", Rules: 1,
		Build: func(context.Context, *struct{}, int, uint64) (*sim.Game[rules.Board, int], error) {
			return rules.New(), nil
		},
	}
	app := playout.App{Name: "connect4", Games: catalog.Catalog{game}, Workloads: []bench.Workload{rules.Search(10_000)}}
	os.Exit(app.Main())
}
