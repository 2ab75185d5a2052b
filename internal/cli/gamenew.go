package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/outside"
	"github.com/playout/playout/internal/textio"
)

func gameNewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "new DIR",
		Short:   "Write a small working game with hidden information, a bot and a README",
		Long:    "Write a small working game with hidden information, a bot and a README.\n\nNo file that exists is overwritten.",
		Example: "  playout game new mygame\n  playout game new mygame --lang go",
		Args:    cobra.ExactArgs(1),
	}
	language := addLanguageFlag(cmd, []language{{"python", ".py"}, {"go", ".go"}}, "the game's `LANGUAGE`: %s (default python)")
	clone := cmd.Flags().String("clone", "", "for Go, the `FOLDER` of Playout's source (default the one that this program was built from, if it is known)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := args[0]
		files, next, err := outside.Starter(cmp.Or(language.name, "python"), *clone)
		if err != nil {
			return cmdkit.Usage(err)
		}
		names := slices.Sorted(maps.Keys(files))
		for _, name := range names {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return cmdkit.Usagef("%s exists already: name another folder", filepath.Join(dir, name))
			}
		}
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return cmdkit.Usage(err)
		}
		for _, name := range names {
			if err := textio.WriteBytes(filepath.Join(dir, name), files[name]); err != nil {
				return err
			}
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), textio.Printable(fmt.Sprintf("Wrote Liar's Dice in %s: %s. Next:\n  cd %s\n  %s\n",
			dir, strings.Join(names, ", "), textio.ShellWord(dir), strings.Join(next, "\n  "))))
		return err
	}
	return cmd
}
