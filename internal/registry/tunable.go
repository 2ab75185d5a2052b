package registry

import (
	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/sim"
)

// A Tunable is an arena whose first entrant can take other parameters between games.
type Tunable interface {
	sim.Arena
	NewTunablePlayer() (TunablePlayer, error)
}

// A TunablePlayer keeps its engines, and the processes of all its bots, from one set of parameters to the next.
type TunablePlayer interface {
	sim.Player
	// Assign sets some parameters for the games that follow. The others are as in the bot's text.
	Assign(values []botref.Assignment) error
}
