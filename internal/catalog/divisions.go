package catalog

import "github.com/playout/playout/sim/wumpus"

// Divisions returns the flag, if any, for each of whose values the game's challenge holds a tournament of its own.
func Divisions(game Game) (flag string, values []string) {
	if game.About().Name == "wumpus" {
		return "mode", []string{string(wumpus.SP), string(wumpus.PVE), string(wumpus.PVP), string(wumpus.AU)}
	}
	return "", nil
}
