package bench

import (
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
	"github.com/playout/playout/solver/caveodds"
)

func init() {
	idle, random, cautious := wumpus.Idle(), wumpus.Random(), wumpus.Cautious()
	solo := wumpus.Standard(wumpus.SP, 1)
	large := solo
	large.Rooms, large.Bats, large.Pits = 1000, 100, 100
	register(
		wumpusGames("sp/random", 1_000_000, "33f3b9ffb72a2d89", 3e6, solo, random),
		wumpusGames("pvp/reference", 200_000, "9a37871a5beddad6", 550e3, wumpus.Standard(wumpus.PVP, 4), random, cautious, idle, random),
		wumpusGames("sp/cautious", 300_000, "f1316ad08a85d4fa", 0, solo, cautious),
		wumpusGames("sp/go-bot", 300_000, "f1316ad08a85d4fa", 650e3, solo, userWalker(true)),
		wumpusGames("pvp/go-bots", 200_000, "9a37871a5beddad6", 430e3, wumpus.Standard(wumpus.PVP, 4),
			userWalker(false), userWalker(true), userBot(func() wumpus.Bot { return caveIdler{} }), userWalker(false)),
		wumpusGames("sp/batched", 100_000, "5aa3ae4fbe679e21", 0, solo, batchedWalker()),
		wumpusGames("sp/hunter", 50_000, "9442ad20b4aeab2d", 100e3, solo, caveodds.Hunter(solo)),
		wumpusGames("sp/stalker", 20_000, "f94fb400861532f3", 30e3, solo, caveodds.Stalker(solo)),
		wumpusGames("sp/large-cave", 3000, "81fe39ac46a4df77", 0, large, random),
	)
}

func wumpusGames(name string, size uint64, digest string, target float64, settings wumpus.Settings, bots ...wumpus.Entrant) Workload {
	return Workload{
		Name: "wumpus/" + name, Unit: "games", Size: size, Digest: digest, Target: target, Parallel: true,
		Prepare: Games(func() (sim.Arena, error) {
			game, err := wumpus.New(settings)
			if err != nil {
				return nil, err
			}
			return sim.NewArena(game, bots...)
		}),
	}
}
