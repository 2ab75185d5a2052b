package warriorgame

import (
	"github.com/spf13/cobra"

	"github.com/playout/playout/gen/towergen"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/warrior"
)

func genCommand() *cobra.Command {
	settings, seed := towerSettings{Level: 5, Pool: 10}, uint64(cmdkit.DefaultSeed)
	cmd := &cobra.Command{
		Use:   "gen",
		Short: "Make new floors, each shown passable by the planner",
		Long: "Make new floors, each shown passable by the planner, and write them as a tower file.\n\n" +
			"They are the floors that 'run warrior --pool' plays with the same tower, level and seed.",
		Example: "  playout warrior gen --tower dark --difficulty 7 --count 1000 --out floors.tower\n" +
			"  playout run warrior --floors floors.tower",
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&settings.Tower, "tower", "dark", "the `TOWER` whose rules and style to use: beginner, intermediate or dark")
	cmdkit.IntVar(flags, &settings.Level, "difficulty", "the difficulty, from 1 to 9")
	cmdkit.IntVar(flags, &settings.Level, "level", "the same as --difficulty")
	cmd.MarkFlagsMutuallyExclusive("difficulty", "level")
	cmdkit.IntVar(flags, &settings.Pool, "count", "how many floors to make")
	cmdkit.IntVar(flags, &seed, "seed", "the seed; the same seed gives the same floors")
	flags.StringVar(&settings.Abilities, "abilities", "normal", "the warrior's `KIT`: normal or epic (the tower's), or all (that the rules have)")
	cmdkit.IntVar(flags, &settings.RescuePoints, "rescue-points", "what a rescue earns (default 20)")
	out := flags.String("out", "-", "write to this `FILE`")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if _, err := towergen.ParseStyle(settings.Tower); err != nil {
			return cmdkit.Usagef("--tower: %w", err)
		}
		if settings.Pool < 1 || settings.Pool > warrior.MaxLevels {
			return cmdkit.Usagef("--count is %d: it must be from 1 to %d", settings.Pool, warrior.MaxLevels)
		}
		if flags.Changed("rescue-points") && settings.RescuePoints == 0 {
			return cmdkit.Usagef("--rescue-points is 0: it must be from 1 to %d", warrior.MaxPoints)
		}
		if err := textio.CheckWritable(*out); err != nil {
			return err
		}
		tower, err := settings.openTower(cmd.Context(), seed)
		if err != nil {
			return cmdkit.Usage(err)
		}
		for i := range tower.Levels {
			floor, err := settings.floor(tower, i+1)
			if err != nil {
				return cmdkit.Usage(err)
			}
			tower.Levels[i] = floor.Level()
		}
		return textio.WriteFile(*out, tower.Write)
	}
	return cmd
}
