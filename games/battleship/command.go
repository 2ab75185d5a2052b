package battleshipgame

import (
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
)

func command() *cobra.Command {
	return cmdkit.Group("battleship", "Work out Battleships odds, report damage, or play", "command",
		oddsCommand(), reportCommand(), playCommand())
}

// freshSeedFlag adds a --seed that is drawn anew unless it is given.
func freshSeedFlag(cmd *cobra.Command, usage string) (seed func() uint64) {
	var given uint64
	cmdkit.IntVar(cmd.Flags(), &given, "seed", usage+" (default a fresh one, which is printed)")
	return func() uint64 {
		if cmd.Flags().Changed("seed") {
			return given
		}
		return rand.Uint64N(1e9)
	}
}

func extraVarsFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArrayP("extra-vars", "e", nil, "extra `VARS` as Ansible takes them: key=value, JSON or @FILE")
}
