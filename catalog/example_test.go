package catalog_test

import (
	"fmt"

	"github.com/playout/playout/catalog"
	wumpusgame "github.com/playout/playout/games/wumpus"
	"github.com/playout/playout/sim/wumpus"
)

// The user names this bot as "walker" or "walker@careful=false".
func ExampleDefinition_WithBots() {
	game := wumpusgame.Game.WithBots(catalog.Bot[wumpus.Settings, wumpus.Observation, wumpus.Action]{
		Name: "walker",
		New: func(_ wumpus.Settings, options *catalog.Options) (wumpus.Entrant, error) {
			if catalog.Param(options, "careful", true) {
				return wumpus.Entrant{New: wumpus.Cautious().New}, nil
			}
			return wumpus.Entrant{New: wumpus.Random().New}, nil
		},
	})
	fmt.Println(game.Bots[len(game.Bots)-1].Name, len(game.Bots)-len(wumpusgame.Game.Bots))
	// Output: walker 1
}
