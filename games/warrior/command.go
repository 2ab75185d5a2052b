package warriorgame

import (
	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
)

func command() *cobra.Command {
	return cmdkit.Group("warrior", "Ruby Warrior: climb a tower with your player.rb, find best scores, make new floors", "command",
		initCommand(), playCommand(), solveCommand(), genCommand())
}
