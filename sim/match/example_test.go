package match_test

import (
	"context"
	"fmt"
	"log"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
	"github.com/playout/playout/sim/wumpus"
)

func wumpusArena(mode wumpus.Mode, seats int, bots ...wumpus.Entrant) sim.Arena {
	game, err := wumpus.New(wumpus.Standard(mode, seats))
	if err != nil {
		log.Fatal(err)
	}
	arena, err := sim.NewArena(game, bots...)
	if err != nil {
		log.Fatal(err)
	}
	return arena
}

func ExampleCompare() {
	arena := wumpusArena(wumpus.SP, 1, wumpus.Cautious(), wumpus.Random())
	result, err := match.Compare(context.Background(), arena, match.CompareOptions{Seed: 1}, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("verdict %s after %d games, by %.2f\n", result.Verdict, result.Games, result.Difference)
	// Output: verdict a after 256 games, by 0.20
}

func ExampleRank() {
	arena := wumpusArena(wumpus.PVE, 2, wumpus.Idle(), wumpus.Random(), wumpus.Cautious())
	result, err := match.Rank(context.Background(), arena, match.TournamentOptions{Seed: 1, Games: 3000}, 0)
	if err != nil {
		log.Fatal(err)
	}
	for _, standing := range result.Standings {
		fmt.Println(standing.Rank, standing.Bot)
	}
	// Output:
	// 1 cautious
	// 2 random
	// 3 idle
}
