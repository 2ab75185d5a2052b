// Command warrior writes Ruby Warrior's page of results to the file that is named.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/playout/playout/gen/towergen"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/solver/towerplan"
)

const (
	seed   = 1
	floors = 10_000
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: warrior FILE")
	}
	err := textio.WriteFile(os.Args[1], func(w io.Writer) error {
		fmt.Fprint(w, "# Ruby Warrior: best scores and the veteran\n\nMade by `make results-warrior`. No figure depends on the machine.\n")
		if err := releasedLevels(w); err != nil {
			return err
		}
		return unseenFloors(w)
	})
	if err != nil {
		log.Fatal(err)
	}
}

func play(bot warrior.Entrant, floors ...*warrior.Floor) (sim.SeatResult, error) {
	game, err := warrior.NewGame(floors...)
	if err != nil {
		return sim.SeatResult{}, err
	}
	arena, err := sim.NewArena(game, bot)
	if err != nil {
		return sim.SeatResult{}, err
	}
	result, err := sim.Run(context.Background(), sim.Job{Arena: arena, Seed: seed, Games: uint64(len(floors))}, 0)
	if err != nil {
		return sim.SeatResult{}, err
	}
	return result.Seats[0], nil
}

func releasedLevels(w io.Writer) error {
	fmt.Fprint(w, `
## The released levels

Each best score is proved by `+"`playout warrior solve`"+`. The ace score is the gem's threshold for grade S.

| tower | level | ace score | best, normal | veteran, normal | best, epic | veteran, epic |
|---|--:|--:|--:|--:|--:|--:|
`)
	for _, tower := range []*warrior.Tower{warrior.Beginner(), warrior.Intermediate()} {
		for i, level := range tower.Levels {
			ace := "none"
			if level.AceScore > 0 {
				ace = fmt.Sprint(level.AceScore)
			}
			fmt.Fprintf(w, "| %s | %d | %s |", tower.Name, i+1, ace)
			for _, kit := range []warrior.Kit{warrior.Normal, warrior.Epic} {
				floor, err := tower.Floor(i+1, kit)
				if err != nil {
					return err
				}
				plan := towerplan.Solve(context.Background(), floor, 0)
				if !plan.Optimal {
					return fmt.Errorf("the best score of %s %d is not proved", tower.Name, i+1)
				}
				veteran, err := play(towerplan.Veteran(), floor)
				if err != nil {
					return err
				}
				fmt.Fprintf(w, " %d | %.0f |", plan.Score, veteran.MeanScore)
			}
			fmt.Fprintln(w)
		}
	}
	return nil
}

func unseenFloors(w io.Writer) error {
	fmt.Fprintf(w, `
## Unseen floors

The share of floors passed, with its 95%% interval, in one game on each of %s generated floors. A row is
`+"`playout run warrior --tower TOWER --level DIFFICULTY --pool %[2]d --games %[2]d --bot BOT`"+`.

| tower | difficulty | veteran passes | its mean score | random passes |
|---|--:|--:|--:|--:|
`, textio.Grouped(floors), floors)
	for style := range towergen.Dark + 1 {
		for difficulty := 1; difficulty <= towergen.MaxDifficulty; difficulty += 2 {
			tower, err := towergen.Tower(context.Background(), towergen.Options{Style: style, Difficulty: difficulty, Seed: seed}, floors)
			pool := make([]*warrior.Floor, floors)
			for i := 0; err == nil && i < floors; i++ {
				pool[i], err = tower.Floor(i+1, warrior.Normal)
			}
			var seats [2]sim.SeatResult
			for i, bot := range []warrior.Entrant{towerplan.Veteran(), warrior.Random()} {
				if err == nil {
					seats[i], err = play(bot, pool...)
				}
			}
			if err != nil {
				return err
			}
			fmt.Fprintf(w, "| %v | %d | %s | %.1f | %s |\n", style, difficulty, passRate(seats[0]), seats[0].MeanScore, passRate(seats[1]))
		}
	}
	return nil
}

func passRate(seat sim.SeatResult) string {
	return fmt.Sprintf("%.2f%% (%.2f to %.2f)", 100*seat.WinRate, 100*seat.WinCI95.Low, 100*seat.WinCI95.High)
}
