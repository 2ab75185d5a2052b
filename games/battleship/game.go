// Package battleshipgame is the front end of Battleships: its flags, its bots, its Python adapter, and the commands odds,
// report and play.
package battleshipgame

import (
	"context"

	"github.com/playout/playout/catalog"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
)

// Game is Battleships.
var Game = &catalog.Definition[battleship.Settings, battleship.Observation, battleship.Action]{
	Name:    "battleship",
	Summary: "Battleships: sink a hidden fleet in the fewest shots, alone or in a duel",
	Rules:   battleship.RulesVersion,
	Version: catalog.Stable,
	Examples: []string{
		"--bot density",
		"--mode duel --bot density+edge --bot parity",
		"--mode duel --bot wary+cunning --bot master+edge",
		"--rules russian --mode duel",
	},
	Choices: map[string][]string{
		"mode": {"solo", "duel"}, "announce": {"name", "size", "sunk", "none"}, "rules": {"russian", "hasbro", "salvo"},
	},
	Flags:  runFlags,
	Public: withoutFleets,
	Seats: func(s battleship.Settings) (least, most int, defaultBots []string) {
		if s.Duel {
			return 2, 2, []string{"density", "parity"}
		}
		return 1, 1, []string{"density"}
	},
	Build: func(_ context.Context, s *battleship.Settings, _ int, _ uint64) (*sim.Game[battleship.Observation, battleship.Action], error) {
		return battleship.New(*s)
	},
	Bots:     bots(),
	Adapters: []catalog.Adapter{python},
	Starters: files,
	Command:  command,
}
