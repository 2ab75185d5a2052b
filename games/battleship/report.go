package battleshipgame

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/playout/playout/games/battleship/internal/ansible"
	"github.com/playout/playout/games/battleship/internal/view"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/sim/battleship"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Report hits, damage, sinks and spysub bonuses from the Ansible role's YAML",
		Long: "Report hits, damage, sinks and spysub bonuses from the Ansible role's YAML.\n\n" +
			"Each FILE is a variables file or a playbook. Later files replace the variables of earlier ones, and -e replaces all.",
		Example: "  playout battleship report game.yml\n" +
			`  playout battleship report defaults/main.yml -e '{"shots": ["a1", "h3", "i3"]}' --new 2`,
	}
	newest, flags := 1, cmd.Flags()
	flags.SortFlags = false
	extra := extraVarsFlag(cmd)
	cmdkit.IntVar(flags, &newest, "new", "how many of the last shots are new; only their sinks draw a bonus")
	seed := freshSeedFlag(cmd, "the seed of the spysub codes")
	asJSON := flags.Bool("json", false, "print JSON")
	board := boardFlags(flags)
	_ = flags.MarkHidden("fleet") // the file gives the fleet
	cmd.RunE = func(_ *cobra.Command, files []string) error {
		rules, err := board(battleship.Standard())
		if err != nil {
			return cmdkit.Usage(err)
		}
		if len(files)+len(*extra) == 0 {
			return cmdkit.Usagef("name the FILE that holds your ships and the shots at them")
		}
		if flags.Changed("fleet") {
			return cmdkit.Usagef("--fleet does not go with report: the file's ships are the fleet")
		}
		var vars ansible.Vars
		for _, file := range files {
			if err := vars.ReadFile(file); err != nil {
				return cmdkit.Usage(err)
			}
		}
		for _, text := range *extra {
			if err := vars.Extra(text); err != nil {
				return cmdkit.Usage(err)
			}
		}
		state, err := vars.State(rules)
		if err != nil {
			return cmdkit.Usage(err)
		}
		out, damage := cmd.OutOrStdout(), state.Report(newest, seed())
		if *asJSON {
			return cmdkit.PrintJSON(out, damage)
		}
		_, err = fmt.Fprint(out, view.Report(state, damage, cmdkit.UseColour(out)))
		return err
	}
	return cmd
}
