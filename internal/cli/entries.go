package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/checkpoint"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/match"
)

// flagText returns the value of a flag that the command may lack.
func flagText(cmd *cobra.Command, name string) string {
	if flag := cmd.Flags().Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}

func (f *GameFlags) note(format string, args ...any) {
	fmt.Fprintln(f.cmd.ErrOrStderr(), textio.Printable(strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", " ")))
}

// holdsEntries tells whether a name stands for the bots in a folder. A built-in bot goes before a folder of its name.
func (f *GameFlags) holdsEntries(name string) bool {
	for _, bot := range f.Game.Bots {
		if strings.EqualFold(bot.Name, name) {
			return false
		}
	}
	return textio.IsFolder(name)
}

// entries replaces each folder by the bots in it and each sweep by its combinations, and notes what it passes over.
func (f *GameFlags) entries(names []string) (bots []string, err error) {
	for _, name := range names {
		if !f.holdsEntries(name) {
			combinations, err := botref.Combinations(name, match.MaxBots)
			if err != nil {
				return nil, err
			}
			bots = append(bots, combinations...)
			continue
		}
		found, passedOver, err := botref.Entries(name)
		if err != nil {
			return nil, err
		}
		for _, sentence := range passedOver {
			f.note("%s", sentence)
		}
		if found == nil {
			return nil, fmt.Errorf("the folder %s has no file that ends in one of %s", name, strings.Join(botref.Extensions, " "))
		}
		bots = append(bots, found...)
	}
	return bots, nil
}

// enter settles who is in the contest.
func (c *contest) enter(names []string) (err error) {
	flags := c.flags
	if c.bots, err = flags.entries(names); err != nil {
		return err
	}
	if c.unasked = len(names) == 0; c.unasked {
		for _, bot := range flags.Game.Bots {
			if !bot.OnRequest {
				c.bots = append(c.bots, bot.Name)
			}
		}
	}
	c.resumed = checkpoint.Jobs(flagText(flags.cmd, "checkpoint"))
	if slices.ContainsFunc(names, flags.holdsEntries) {
		c.keepResumedEntries(names)
		if flagText(flags.cmd, "confine") == "false" {
			flags.note("These entries run with all your rights. If others wrote them, add --confine.")
		}
	}
	if c.gauntlet != "" {
		c.enterGauntlet()
	}
	if len(c.bots) < 2 && (!c.unasked || c.bots == nil) || len(c.bots) > match.MaxBots {
		return fmt.Errorf("a tournament takes 2 to %d bots, not %d", match.MaxBots, len(c.bots))
	}
	return nil
}

// keepResumedEntries lets a checkpoint resume that is from when a folder entered only its .py and .rb files.
func (c *contest) keepResumedEntries(named []string) {
	if len(c.resumed) == 0 {
		return
	}
	c.bots = slices.DeleteFunc(c.bots, func(bot string) bool {
		had := func(j job.Job) bool {
			return slices.Contains(slices.Concat(j.Spec.Bots, j.Declined), string([]rune(bot)))
		}
		isLate := c.resumed[0].HashFormat == 0 && !slices.ContainsFunc(c.resumed, had) || slices.Contains(c.resumed[0].PassedOver, bot)
		if !isLate || slices.Contains(named, bot) {
			return false
		}
		c.passedOver = append(c.passedOver, bot)
		c.flags.note("Skipped %s: the checkpoint was begun without it.", bot)
		return true
	})
}

// enterGauntlet finds the bot of --gauntlet among the others, however its path is written, or else adds it.
func (c *contest) enterGauntlet() {
	if c.flags.holdsEntries(c.gauntlet) && !strings.ContainsAny(c.gauntlet, `/\`) {
		c.gauntlet = "." + string(filepath.Separator) + c.gauntlet
	}
	wanted, _ := botref.Parse(c.gauntlet)
	at := slices.IndexFunc(c.bots, func(bot string) bool {
		ref, _ := botref.Parse(bot)
		if ref.Kind == botref.Compiled && ref.Files() == nil {
			return strings.EqualFold(bot, c.gauntlet)
		}
		isProgram := ref.Kind == botref.Command && len(ref.Files()) == 1 && textio.SamePath(ref.Files()[0], c.gauntlet)
		return bot == c.gauntlet || isProgram ||
			ref.Kind == botref.File && ref.ParamText() == wanted.ParamText() && textio.SamePath(ref.Name, wanted.Name)
	})
	if at < 0 {
		c.bots = append(c.bots, c.gauntlet)
	} else {
		c.gauntlet = c.bots[at]
	}
}

func credits(bots []string) map[string]botref.Credit {
	all := map[string]botref.Credit{}
	for _, bot := range bots {
		if ref, _ := botref.Parse(bot); ref.Credit() != (botref.Credit{}) {
			all[bot] = ref.Credit()
		}
	}
	return all
}
