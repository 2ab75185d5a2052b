// Playout-cluster carries out playout's jobs across machines, on Temporal. Run "playout-cluster help" for its commands.
package main

import (
	"os"

	"github.com/playout/playout"
	"github.com/playout/playout/catalog"
	"github.com/playout/playout/cluster"
	battleshipgame "github.com/playout/playout/games/battleship"
	doomgame "github.com/playout/playout/games/doom"
	mazegame "github.com/playout/playout/games/maze"
	warriorgame "github.com/playout/playout/games/warrior"
	wumpusgame "github.com/playout/playout/games/wumpus"
)

func main() {
	games := catalog.Catalog{battleshipgame.Game, doomgame.Game, mazegame.Game, warriorgame.Game, wumpusgame.Game}
	os.Exit(cluster.Main(playout.App{Name: "playout-cluster", Games: games}))
}
