// Package builtin lists Playout's own games, for tests and measurements.
package builtin

import (
	mazegame "github.com/playout/playout/games/maze"

	doomgame "github.com/playout/playout/games/doom"

	warriorgame "github.com/playout/playout/games/warrior"

	battleshipgame "github.com/playout/playout/games/battleship"

	"github.com/playout/playout/catalog"
	wumpusgame "github.com/playout/playout/games/wumpus"
	"github.com/playout/playout/internal/registry"
)

// Catalog returns the games of the playout command.
func Catalog() catalog.Catalog {
	return catalog.Catalog{battleshipgame.Game, doomgame.Game, mazegame.Game, warriorgame.Game, wumpusgame.Game}
}

// Games returns their entries.
func Games() (games registry.Games) {
	for _, game := range Catalog() {
		games = append(games, game.Entry())
	}
	return games
}
