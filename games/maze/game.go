// Package mazegame is the front end of Arrow Maze: the commands that generate and solve mazes, and verify answers.
package mazegame

import (
	"github.com/spf13/cobra"

	"github.com/playout/playout/catalog"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/registry"
)

// Game is Arrow Maze. It is a puzzle, which bots do not play.
var Game catalog.Game = puzzle{}

type puzzle struct{}

func (puzzle) Entry() *registry.Game {
	return &registry.Game{Name: "maze", Stable: true, Command: command, Generator: generator{}}
}

func command() *cobra.Command {
	return cmdkit.Group("maze", "Generate and solve Arrow Mazes, and verify answers to them", "command",
		genCommand(), solveCommand(), verifyCommand(), datasetCommand(), hintCommand())
}
