package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
)

const defaultBotFile = "mybot.py"

func botNewCommand(games registry.Games) *cobra.Command {
	group := gameGroup("new GAME [FILE]", "Write a working bot to start from")
	for _, game := range games.Playable() {
		cmd := &cobra.Command{
			Use:   game.Name + " [FILE]",
			Short: game.Summary,
			Long: "Write a working bot to start from.\n\nFILE is mybot with the language's extension by default, " +
				"or - for standard output. A file that exists is left alone.",
			Args: cobra.MaximumNArgs(1),
		}
		language := addLanguageFlag(cmd, starterLanguages, "the bot's `LANGUAGE`: %s (default that of FILE, or else python)")
		cmd.RunE = func(cmd *cobra.Command, args []string) error { return botNew(cmd, game, append(args, "")[0], language) }
		group.AddCommand(cmd)
	}
	return group
}

// A language is a value of --lang.
type language struct{ name, extension string }

var starterLanguages = []language{{"python", ".py"}, {"numpy", ".py"}, {"ruby", ".rb"}, {"c", ".c"}, {"rust", ".rs"}, {"go", ".go"}}

// addLanguageFlag returns the language chosen, which is empty if the flag is not given.
func addLanguageFlag(cmd *cobra.Command, languages []language, usage string) *language {
	var chosen language
	var names []string
	for _, l := range languages {
		names = append(names, l.name)
	}
	cmd.Flags().Func("lang", fmt.Sprintf(usage, strings.Join(names, ", ")), func(name string) error {
		i, err := textio.Choose("language", name, names)
		if err == nil {
			chosen = languages[i]
		}
		return err
	})
	_ = cmd.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	return &chosen
}

func botNew(cmd *cobra.Command, game *registry.Game, file string, language *language) error {
	named := file
	if file == "" || file == "-" {
		named = "mybot" + cmp.Or(language.extension, ".py")
		file = cmp.Or(file, named)
	}
	if language.name != "" && !strings.EqualFold(filepath.Ext(named), language.extension) {
		return cmdkit.Usagef("%s: the name of a bot in %s must end in %s", file, language.name, language.extension)
	}
	if _, err := os.Lstat(file); err == nil && file != "-" {
		return cmdkit.Usagef("%s exists already: name another file, as in '%s other%s'", file, cmd.CommandPath(), filepath.Ext(named))
	}
	starter := func(ctx context.Context) ([]byte, error) { return game.Starter(ctx, named) }
	if language.name == "numpy" {
		starter = game.NumpyStarter
	}
	source, err := starter(cmd.Context())
	if err != nil {
		return cmdkit.Usage(err)
	}
	if err := textio.WriteBytes(file, source); err != nil || file == "-" {
		return err
	}
	rivals := ""
	if spec, err := game.Spec(cmd.Context(), nil); err == nil && len(spec.Bots) > 1 {
		rivals = " --bot " + strings.Join(spec.Bots[1:], " --bot ")
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), textio.Printable(fmt.Sprintf("Wrote %s. Next:\n"+
		"  %[4]s bot check %[2]s --bot %[3]s\n  %[4]s run %[2]s --bot %[3]s%[5]s --games 1000\n",
		file, textio.ShellWord(game.Name), textio.ShellWord(file), program.Name, rivals)))
	return err
}
