package playout_test

import (
	"os"

	"github.com/playout/playout"
	"github.com/playout/playout/catalog"
	wumpusgame "github.com/playout/playout/games/wumpus"
	"github.com/playout/playout/sim/wumpus"
)

// The main function of a command that has WumpusWars with one more bot.
func ExampleApp_Main() {
	mine := wumpus.Entrant{Name: "mine", New: wumpus.Cautious().New}
	os.Exit(playout.App{Name: "mybot", Games: catalog.Catalog{wumpusgame.Game.With(mine)}}.Main())
}
