package cli

import "github.com/spf13/cobra"

func init() {
	register(func() *cobra.Command {
		return Group("warrior", "Ruby Warrior: climb a tower with your player.rb, find best scores, make new floors", "command",
			warriorInitCommand(), warriorPlayCommand(), warriorSolveCommand(), warriorGenCommand())
	})
}
