package bench

import (
	"context"

	warriorgame "github.com/playout/playout/games/warrior"

	_ "embed"
	"fmt"
	"strings"

	"github.com/playout/playout/gen/towergen"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/solver/towerplan"
)

//go:embed warrior_player.rb
var rubyPlayer []byte

func init() {
	const turnTarget = 20e6
	random, veteran := always(warrior.Random()), always(towerplan.Veteran())
	register(
		warriorTurns("beginner-9/script", 300_000, "f584eef430f88b36", turnTarget, topFloor(warrior.Beginner), bestPlan),
		warriorTurns("intermediate-9/script", 300_000, "d025c345c37a8743", turnTarget, topFloor(warrior.Intermediate), bestPlan),
		warriorTurns("beginner-9/random", 1_000_000, "b13407f6e0b42323", turnTarget, topFloor(warrior.Beginner), random),
		warriorTurns("beginner-9/go-bot", 1_000_000, "b13407f6e0b42323", turnTarget, topFloor(warrior.Beginner), userWarrior),
		warriorTurns("intermediate-9/random", 2_000_000, "45c9d3dc34668d1c", turnTarget, topFloor(warrior.Intermediate), random),
		warriorTurns("beginner-9/veteran", 150_000, "392a8b57777006f9", turnTarget, topFloor(warrior.Beginner), veteran),
		warriorTurns("intermediate-9/veteran", 75_000, "4af4d617ec11963a", turnTarget, topFloor(warrior.Intermediate), veteran),
		warriorTurns("dark/veteran", 30_000, "cbbc9daeac72ab87", 0, darkFloors, veteran),
		Workload{
			Name: "warrior/beginner-9/ruby", Unit: "turns", Size: 1500, Digest: "f62f9aeff523aec4", Target: 20_000, Parallel: true,
			Prepare: func() (Run, error) {
				return playFile(warriorgame.Game, []string{"--level", "9"}, "player.rb", rubyPlayer, Steps), nil
			},
		},
		Workload{
			Name: "warrior/solve/best-scores", Unit: "levels", Size: 4 * 36, Digest: "2321dd4c1d2b69f4", Target: 36 / 2,
			Prepare: func() (Run, error) { return solveReleasedLevels, nil },
		},
		Workload{
			Name: "warrior/gen/dark", Unit: "floors", Size: 10_000, Digest: "85f20c76c8104555",
			Prepare: func() (Run, error) { return generateDarkFloors, nil },
		},
	)
}

var darkOptions = towergen.Options{Style: towergen.Dark, Difficulty: 5, Seed: 1}

func topFloor(tower func() *warrior.Tower) func() ([]warrior.Level, error) {
	return func() ([]warrior.Level, error) { return tower().Levels[8:], nil }
}

func darkFloors() ([]warrior.Level, error) {
	tower, err := towergen.Tower(context.Background(), darkOptions, 1000)
	if err != nil {
		return nil, err
	}
	return tower.Levels, nil
}

func warriorGame(source func() ([]warrior.Level, error)) (*warrior.Game, *warrior.Floor, error) {
	levels, err := source()
	floors := make([]*warrior.Floor, len(levels))
	for i := 0; err == nil && i < len(levels); i++ {
		floors[i], err = warrior.NewFloor(levels[i])
	}
	if err != nil {
		return nil, nil, err
	}
	game, err := warrior.NewGame(floors...)
	return game, floors[0], err
}

// A warriorBot makes the entrant for a game and its first floor.
type warriorBot func(*warrior.Game, *warrior.Floor) (warrior.Entrant, error)

func always(bot warrior.Entrant) warriorBot {
	return func(*warrior.Game, *warrior.Floor) (warrior.Entrant, error) { return bot, nil }
}

// bestPlan plays a whole level and spends no time on thinking, so it shows what the engine itself costs.
func bestPlan(game *warrior.Game, floor *warrior.Floor) (warrior.Entrant, error) {
	var items []string
	for _, action := range towerplan.Solve(context.Background(), floor, 0).Actions {
		items = append(items, action.String())
	}
	return sim.Script(game, strings.Join(items, ","))
}

func warriorTurns(name string, games uint64, digest string, target float64, levels func() ([]warrior.Level, error), bot warriorBot) Workload {
	return Workload{
		Name: "warrior/" + name, Unit: "turns", Size: games, Digest: digest, Target: target, Parallel: true,
		Prepare: Steps(func() (sim.Arena, error) {
			game, floor, err := warriorGame(levels)
			if err != nil {
				return nil, err
			}
			entrant, err := bot(game, floor)
			if err != nil {
				return nil, err
			}
			return sim.NewArena(game, entrant)
		}),
	}
}

// solveReleasedLevels goes round the 18 levels, each with its normal and its epic abilities.
func solveReleasedLevels(ctx context.Context, size uint64, _ int) (Work, error) {
	towers, digest := []*warrior.Tower{warrior.Beginner(), warrior.Intermediate()}, uint64(0)
	for i := range size {
		tower, level := towers[i/18%2], int(i/2%9)+1
		floor, err := tower.Floor(level, warrior.Kit(i%2))
		if err != nil {
			return Work{}, err
		}
		plan := towerplan.Solve(ctx, floor, 0)
		if err := ctx.Err(); err != nil {
			return Work{}, err
		}
		if !plan.Optimal {
			return Work{}, fmt.Errorf("the best score of %s %d was not proved", tower.Name, level)
		}
		digest = rng.Fold(digest, uint64(plan.Score))
	}
	return Work{float64(size), sim.Digest(digest)}, nil
}

func generateDarkFloors(ctx context.Context, size uint64, _ int) (Work, error) {
	var digest uint64
	for number := range int(size) {
		level, err := towergen.Level(ctx, darkOptions, number)
		if err != nil {
			return Work{}, err
		}
		for _, u := range append(level.Units, warrior.Unit{At: level.Start}, warrior.Unit{At: level.Stairs}) {
			digest = rng.Fold(digest, uint64(u.At.X<<16|u.At.Y<<8|int(u.Kind)))
		}
	}
	return Work{float64(size), sim.Digest(digest)}, nil
}
