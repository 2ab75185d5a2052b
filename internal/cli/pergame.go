package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/registry"
)

// gameGroup returns a command whose subcommands are games. Its help would otherwise list no flag, and no game of the user's own.
func gameGroup(use, short string) *cobra.Command {
	group := cmdkit.Group(use, short, "game")
	group.Long = short + ".\n\nGAME is one of the games below, or your own: a .py file or exec:COMMAND.\n" +
		"The flags depend on the game, so name one before --help to see them."
	return group
}

// perGame returns a command with a subcommand for each game, so that each has its own flags and help.
// build adds the command's own flags and its RunE.
func perGame(games registry.Games, name, short string, build func(cmd *cobra.Command, flags *GameFlags)) *cobra.Command {
	group := gameGroup(name+" GAME", short)
	for _, game := range games.Playable() {
		long := fmt.Sprintf("%s.\n\n%s.\n\nBuilt-in bots:", short, game.Summary)
		for _, bot := range game.Bots {
			long += "\n  " + botLine(bot)
		}
		cmd := &cobra.Command{Use: game.Name, Short: game.Summary, Long: long, Args: cobra.NoArgs}
		cmd.Flags().SortFlags = false
		build(cmd, addGameFlags(cmd, game))
		group.AddCommand(cmd)
	}
	return group
}

// reword changes the help of one of the flags that all job commands share.
func reword(cmd *cobra.Command, name, usage string, defaultValue ...any) {
	flag := cmd.Flags().Lookup(name)
	if flag.Usage = usage; defaultValue != nil {
		flag.DefValue = fmt.Sprint(defaultValue...)
	}
}

// checkFlags refuses a game's flag that has the name of a shared one, which would hide it.
func checkFlags(game *registry.Game) (err error) {
	if game.Flags == nil || game.Stable {
		return nil
	}
	own := pflag.NewFlagSet("", 0)
	game.Flags(own)
	bare := registry.Games{{Name: game.Name, Open: game.Open, Flags: func(*pflag.FlagSet) registry.ReadSetup { return nil }}}
	for _, group := range append(localJobCommands(bare), replayCommand(bare), serveCommand(bare), localTuneCommand(bare)) {
		group.Commands()[0].Flags().VisitAll(func(shared *pflag.Flag) {
			if own.Lookup(shared.Name) != nil {
				err = fmt.Errorf("%s cannot have a flag --%s, since '%s' has one: rename the setting", game.Name, shared.Name, group.Name())
			}
		})
	}
	return err
}
