package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/extern/wasm/source"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
)

// settingsOnly hides the flags that do not shape a game's flat view, and returns a function that reads the view.
func settingsOnly(cmd *cobra.Command, flags *GameFlags) func() (source.RecordsFunc, error) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		flag.Hidden = flag.Hidden || flag.Name != "seats" && flags.own.Lookup(flag.Name) == nil
	})
	return func() (source.RecordsFunc, error) {
		setup, err := flags.Setup()
		if err != nil {
			return nil, err
		}
		seats := cmp.Or(flags.Seats, len(flags.Bots), len(setup.DefaultBots), setup.MinSeats)
		records, err := flags.Game.Records(cmd.Context(), flags.spec(setup, seats, nil))
		return records.Roomy, cmdkit.Usage(err)
	}
}

func botBuildCommand(games registry.Games) *cobra.Command {
	return perGame(games, "build", "Build a bot in C, Rust or Go into a .wasm file", func(cmd *cobra.Command, flags *GameFlags) {
		readRecords := settingsOnly(cmd, flags)
		cmd.Flags().Lookup("confine").Hidden = false
		reword(cmd, "confine", "let the compiler read only SOURCE and its own files")
		cmd.Use, cmd.Args = cmd.Name()+" SOURCE [FILE]", cobra.RangeArgs(1, 2)
		cmd.Long = "Build a bot in C, Rust or Go into a .wasm file, which plays where no compiler is installed.\n\n" +
			"FILE is named after SOURCE by default. The game's flags and --seats set the sizes of the bot's arrays."
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			language := source.LanguageOf(args[0])
			file := append(args, strings.TrimSuffix(args[0], filepath.Ext(args[0]))+".wasm")[1]
			if language == nil || !strings.EqualFold(filepath.Ext(file), ".wasm") {
				return cmdkit.Usagef("name a .c, .rs or .go file and, if you like, a .wasm file, as in '%s mybot.c'", cmd.CommandPath())
			}
			records, err := readRecords()
			if err != nil {
				return err
			}
			builder := source.Builder{CacheDir: source.DefaultCacheDir()}
			if flags.Limits.Confine {
				builder = builder.ConfinedTo(cmd.Context(), botref.Ref{Kind: botref.File, Name: args[0]})
			}
			module, err := builder.Module(cmd.Context(), args[0], records)
			if err != nil {
				return cmdkit.Usagef("bot %s: %w", args[0], err)
			}
			if err = textio.WriteBytes(file, module); err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.\n", textio.Printable(file))
			}
			return err
		}
	})
}

func botHeaderCommand(games registry.Games) *cobra.Command {
	languages := slices.DeleteFunc(slices.Clone(starterLanguages), func(l language) bool { return source.LanguageOf(l.extension) == nil })
	return perGame(games, "header", "Print the declarations that a bot in C, Rust or Go is built with", func(cmd *cobra.Command, flags *GameFlags) {
		readRecords := settingsOnly(cmd, flags)
		cmd.Long = "Print the declarations that a bot in C, Rust or Go is built with, for an editor or a build of your own.\n\n" +
			"The game's flags and --seats set the sizes of its arrays."
		cmd.Example = fmt.Sprintf("  playout bot header %s > playout.h", cmd.Name())
		language := addLanguageFlag(cmd, languages, "the `LANGUAGE`: %s (default c)")
		full := cmd.Flags().Bool("full", false, "add the fields of the full view, where the game offers one")
		cmd.RunE = func(cmd *cobra.Command, _ []string) error {
			records, err := readRecords()
			if err == nil {
				_, err = cmd.OutOrStdout().Write(source.LanguageOf(cmp.Or(language.extension, ".c")).Header(records(*full)))
			}
			return err
		}
	})
}
