package main

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/results/internal/must"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
	"github.com/playout/playout/solver/caveodds"
)

const boundLayout = `No bot wins more than **%.1f%%** of solo games (± %.1f), unless it reads something into the rooms' numbers.

Take a start with a warning of a pit or the Wumpus, in a room of d = 3 or 4 tunnels. The d exits are alike to the player, and stay so
until it leaves the room or first smells the Wumpus. If it leaves before that smell, it falls into a pit at least one time in d.
At the smell it has three choices:

| choice | chance of dying in that round, or at the Wumpus's next move |
|---|---|
| walk | at least 1/d |
| wait | e, the chance that the Wumpus takes the tunnel to its room, which is at most 1/3 |
| shoot | (1 − 1/d) e, which is at most 1/d |

So no play is safer than to wait for the smell and then shoot. These starts are %.1f%% of %s deals, and that play is eaten at
its first shot in %.1f%% of all the deals. The bound counts every other game as won.

It is loose, since a player who misses and lives must face the Wumpus again. The stalker wins %.1f%% of those starts, and %.1f%% of
the others. If it won all the others it would have %.1f%%.`

// upperBound plays the first shot of each warned start, and the stalker's whole game.
func upperBound(deals uint64) string {
	settings := wumpus.Standard(wumpus.SP, 1)
	game := must.Get(wumpus.New(settings))
	player, outcomes := must.Get(must.Get(sim.NewArena(game, caveodds.Stalker(settings))).NewPlayer()), sim.NewOutcomes(1, 1)
	engine := game.NewEngine()
	var warned, eaten, wonWarned, wonOthers float64
	for deal := range deals {
		if err := player.Play(context.Background(), seed, deal, sim.InOrder(1), outcomes); err != nil {
			log.Fatal(err)
		}
		won := float64(outcomes[0].Seats[0].Score)
		var obs wumpus.Observation
		engine.Reset(seed, deal)
		if engine.Observe(0, &obs); len(obs.LegalMoves) > 4 || !obs.Pits && !obs.Wumpus {
			wonOthers += won
			continue
		}
		if warned, wonWarned = warned+1, wonWarned+won; eatenAtFirstShot(engine, &outcomes[0], game.Fates) {
			eaten++
		}
	}
	all := float64(deals)
	lost := eaten / all
	return fmt.Sprintf(boundLayout, 100*(1-lost), 196*math.Sqrt(lost*(1-lost)/all), 100*warned/all, textio.Grouped(deals), 100*lost,
		100*wonWarned/warned, 100*wonOthers/(all-warned), 100*(wonWarned+all-warned)/all)
}

func eatenAtFirstShot(engine sim.Engine[wumpus.Observation, wumpus.Action], out *sim.Outcome, fates []string) bool {
	var obs wumpus.Observation
	for engine.Acting() != 0 && !obs.Wumpus {
		action := wumpus.Wait()
		if engine.Observe(0, &obs); obs.Wumpus {
			action = wumpus.Shoot(obs.LegalMoves[obs.Room%len(obs.LegalMoves)])
		}
		engine.Apply([]wumpus.Action{action})
	}
	if engine.Acting() != 0 {
		return false
	}
	engine.Outcome(out)
	return fates[out.Seats[0].Fate] == "wumpus"
}
