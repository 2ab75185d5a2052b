package warriorgame

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/solver/towerplan"
)

// A solved is one line of the solve command's JSON.
type solved struct {
	Tower     string `json:"tower"`
	Level     int    `json:"level"` // in a pool, one more than the number of the game
	Abilities string `json:"abilities"`
	towerplan.Plan
}

func solveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "solve",
		Short: "Find a level's highest possible score, and a plan that reaches it",
		Long: "Find a level's highest possible score, and a plan that reaches it.\n\n" +
			"The planner sees the whole floor, in the dark too. A score is called the best only if that is proved.",
		Example: "  playout warrior solve --tower intermediate --level 9\n" +
			"  playout warrior solve --all --abilities epic --json\n" +
			"  playout warrior solve --tower dark --game 7",
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	read := addFlags(flags)
	seed, game, budget := uint64(cmdkit.DefaultSeed), uint64(0), towerplan.DefaultBudget
	cmdkit.IntVar(flags, &seed, "seed", "the seed of unseen floors")
	cmdkit.IntVar(flags, &game, "game", "of unseen floors, solve the one that this game of a run meets (default 0)")
	all := flags.Bool("all", false, "solve every level of the tower or pool, as --floors does without --game")
	cmdkit.IntVar(flags, &budget, "budget", "the maximum number of states to hold for one floor, at up to 150 bytes each")
	asJSON := flags.Bool("json", false, "print a line of JSON for each floor")
	cmd.MarkFlagsMutuallyExclusive("all", "game")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		settings, err := read(cmd.ErrOrStderr())
		if err != nil {
			return cmdkit.Usage(err)
		}
		switch {
		case budget < 1:
			return cmdkit.Usagef("--budget is 0: it must be at least 1")
		case flags.Changed("game") && !settings.pooled():
			return cmdkit.Usagef("--game picks one of the floors of --pool, --floors or --tower dark: choose a tower's level with --level")
		case *all && flags.Changed("level") && !settings.pooled():
			return cmdkit.Usagef("give either --all or --level, not both")
		}
		tower, err := settings.openTower(cmd.Context(), seed)
		if err != nil {
			return cmdkit.Usage(err)
		}
		first, last := settings.Level, settings.Level
		if *all || flags.Changed("floors") && !flags.Changed("game") {
			first, last = 1, len(tower.Levels)
		} else if settings.pooled() {
			first = int(game%uint64(len(tower.Levels))) + 1
			last = first
		}
		for level := first; level <= last && err == nil && cmd.Context().Err() == nil; level++ {
			floor, unknown := settings.floor(tower, level)
			if unknown != nil {
				return cmdkit.Usage(unknown)
			}
			answer := solved{tower.Name, level, settings.Abilities, towerplan.Solve(cmd.Context(), floor, budget)}
			if *asJSON {
				err = cmdkit.PrintJSON(cmd.OutOrStdout(), answer)
			} else {
				err = answer.print(cmd.OutOrStdout(), floor, level > first)
			}
		}
		if err != nil {
			return err
		}
		return cmd.Context().Err()
	}
	return cmd
}

func (a *solved) print(w io.Writer, floor *warrior.Floor, follows bool) error {
	var out strings.Builder
	if follows {
		out.WriteByte('\n')
	}
	start := floor.Start()
	fmt.Fprintf(&out, "%s, level %d, %s abilities; the warrior faces %v\n%s",
		textio.Printable(a.Tower), a.Level, a.Abilities, start.Facing(), floor.Map(&start))
	level := floor.Level()
	for _, u := range level.Units {
		if u.At == level.Stairs {
			fmt.Fprintf(&out, "The stairs are under the %v at %v.\n", u.Kind, u.At)
		}
		if u.Bomb > 0 {
			fmt.Fprintf(&out, "The %v at %v blows up in turn %d.\n", u.Kind, u.At, u.Bomb)
		}
	}
	turns := textio.Counted(len(a.Actions), "turn")
	switch {
	case a.Passed && a.Optimal:
		fmt.Fprintf(&out, "Best score: %d in %s, proved optimal.\n", a.Score, turns)
	case a.Passed:
		fmt.Fprintf(&out, "Best score found: %d in %s. It is not proved optimal: a larger --budget searches further.\n", a.Score, turns)
	case a.Optimal:
		out.WriteString("No play passes this floor: that is proved.\n")
	default:
		out.WriteString("No way to pass was found, and none is ruled out: a larger --budget searches further.\n")
	}
	if a.Passed {
		fmt.Fprintf(&out, "Plan, as a --bot: %s\n", textio.ShellWord(scriptOf(a.Actions)))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// scriptOf writes actions as a script bot, with a count for each run of equal ones.
func scriptOf(actions []warrior.Action) string {
	var items []string
	for len(actions) > 0 {
		count := 1
		for count < len(actions) && actions[count] == actions[0] {
			count++
		}
		item := strings.TrimSuffix(actions[0].String(), ":forward")
		if count > 1 {
			item += fmt.Sprintf("*%d", count)
		}
		items, actions = append(items, item), actions[count:]
	}
	return "script:" + strings.Join(items, ",")
}
