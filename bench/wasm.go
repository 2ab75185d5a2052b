package bench

import (
	"context"

	"github.com/playout/playout/catalog"
	battleshipgame "github.com/playout/playout/games/battleship"
	doomgame "github.com/playout/playout/games/doom"
	warriorgame "github.com/playout/playout/games/warrior"
	wumpusgame "github.com/playout/playout/games/wumpus"
	"github.com/playout/playout/sim"
)

func init() {
	// Both cautious bots play the games of the built-in one.
	const cautiousGames, cautiousDigest = 50_000, "cfe6695286d9219f"
	register(
		Workload{
			Name: "wumpus/sp/wasm-c", Unit: "games", Size: cautiousGames, Digest: cautiousDigest, Target: 300_000, Parallel: true,
			Prepare: Games(wasmArena(wumpusgame.Game, "cautious.c")),
		},
		Workload{
			Name: "wumpus/sp/wasm-go", Unit: "games", Size: cautiousGames, Digest: cautiousDigest, Target: 200_000, Parallel: true,
			Prepare: Games(wasmArena(wumpusgame.Game, "cautious.go")),
		},
		Workload{
			Name: "battleship/solo/wasm-c", Unit: "games", Size: 3000, Digest: "4e826e0aa41520eb", Parallel: true,
			Prepare: Games(wasmArena(battleshipgame.Game, "starter.c")),
		},
		Workload{
			Name: "warrior/beginner-4/wasm-c", Unit: "turns", Size: 30_000, Digest: "ec93dae4af9aedd5", Parallel: true,
			Prepare: Steps(wasmArena(warriorgame.Game, "starter.c", "--level", "4")),
		},
		Workload{
			Name: "doom/defend_the_center/wasm-c", Unit: "tics", Size: 1000, Digest: "bcf04bd234f72093", Parallel: true,
			Prepare: Steps(wasmArena(doomgame.Game, "starter.c", "--scenario", "defend_the_center")),
		},
	)
}

// wasmArena builds an example bot, or else the game's starter. That is not timed, since a user's builds are cached.
func wasmArena(game catalog.Game, name string, flags ...string) func() (sim.Arena, error) {
	return func() (sim.Arena, error) {
		ctx, entry := context.Background(), game.Entry()
		source, err := exampleBot(name)
		if err != nil {
			if source, err = entry.Starter(ctx, name); err != nil {
				return nil, err
			}
		}
		return withFile(name, source, func(file string) (sim.Arena, error) {
			spec, err := entry.Spec(ctx, flags, file)
			if err != nil {
				return nil, err
			}
			return entry.Open(ctx, spec)
		})
	}
}
