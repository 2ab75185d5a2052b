package warriorgame

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/playout/playout/games/warrior/internal/climb"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/warrior"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Make a player's folder, with player.rb, a README and a profile",
		Long: "Make a player's folder, with player.rb, a README and a profile.\n\n" +
			"The default FOLDER is rubywarrior/NAME-TOWER, as in the gem. A player.rb that is already there is kept.",
		Example: "  playout warrior init\n  playout warrior init --name Ada --tower intermediate",
		Args:    cobra.MaximumNArgs(1),
	}
	profile, flags := climb.Profile{Level: 1}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&profile.Name, "name", "Warrior", "the warrior's `NAME`")
	flags.StringVar(&profile.Tower, "tower", "beginner", "the `TOWER`: beginner, intermediate, dark, or a tower file")
	cmdkit.IntVar(flags, &profile.Level, "level", "the level to start on")
	cmdkit.IntVar(flags, &profile.RescuePoints, "rescue-points", "what a rescue earns (default 20)")
	below := flags.StringP("directory", "d", ".", "make the rubywarrior folder in this `DIR`")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if flags.Changed("rescue-points") && profile.RescuePoints == 0 {
			return cmdkit.Usagef("--rescue-points is 0: it must be from 1 to %d", warrior.MaxPoints)
		}
		if profile.Tower == "-" {
			return cmdkit.Usagef("--tower is read again for every play, so it cannot be standard input: name a file")
		}
		dir := climb.DefaultDir(*below, profile)
		if len(args) > 0 && flags.Changed("directory") {
			return cmdkit.Usagef("give either FOLDER or --directory, not both")
		} else if len(args) > 0 {
			dir = args[0]
		}
		folder, err := climb.Create(dir, profile)
		if err != nil {
			return cmdkit.Usage(err)
		}
		if err := folder.Furnish(); err != nil {
			return err
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), textio.Printable(fmt.Sprintf(
			"%s stands on level %d of the %s tower.\nRead %s\nEdit %s\nThen: "+program.Name+" warrior play -d %s\n",
			profile.Warrior(), profile.Level, folder.TowerName(), folder.Readme(), folder.Player(), textio.ShellWord(dir))))
		return err
	}
	return cmd
}
