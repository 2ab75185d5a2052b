package fuzz

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/solver/towerplan"
)

func init() {
	register(
		Property("warrior/planner", checkPlanner).WithTrials(300),
		Property("warrior/veteran", checkVeteran).WithTrials(2000),
		Property("warrior/tower-file", checkTowerFile).WithTrials(2000),
	)
}

const maxBruteStates = 20_000

// checkPlanner compares the planner with a search that tries every action and knows no bound.
func checkPlanner(random *rng.Stream, size int) error {
	level := warriorLevel(random, random.Below(3) == 0, 3+size/40, 2+size/30)
	floor, err := warrior.NewFloor(level)
	if err != nil {
		return err
	}
	plan, state := towerplan.Solve(context.Background(), floor, 10*maxBruteStates), floor.Start()
	for _, action := range plan.Actions {
		floor.Step(&state, action)
	}
	if plan.Passed != (state.Ending() == warrior.Passed) || plan.Score != floor.Score(&state).Total {
		return fmt.Errorf("the plan %+v ends: %v, %+v, on\n%s", plan, state.Ending(), floor.Score(&state), towerText(level))
	}
	best, finished := bestByBruteForce(floor)
	beaten := best > plan.Score || best >= 0 && !plan.Passed
	if plan.Optimal && beaten || finished && (!plan.Optimal || plan.Passed && best != plan.Score) {
		return fmt.Errorf("the plan is %+v, but brute force scores %d, on\n%s", plan, best, towerText(level))
	}
	return nil
}

// bestByBruteForce returns the best total, or -1 if no play passes. It gives up on a floor with very many states.
func bestByBruteForce(floor *warrior.Floor) (best int, finished bool) {
	type position struct {
		at             warrior.Point
		facing         warrior.Facing
		health, points int
		present, bound uint16
		units          [warrior.MaxUnits]int8
	}
	best = -1
	actions := append(floor.Level().Abilities.Actions(), warrior.Action{})
	seen, queue := map[position]bool{}, []warrior.State{floor.Start()}
	for ; len(queue) > 0 && len(seen) < maxBruteStates; queue = queue[1:] {
		for _, action := range actions {
			s := queue[0]
			if floor.Step(&s, action); s.Ending() == warrior.Passed {
				best = max(best, floor.Score(&s).Total)
			}
			p := position{at: floor.Position(&s), facing: s.Facing(), health: s.Health(), points: s.Points(), present: s.Present(), bound: s.Bound()}
			for i := range p.units {
				p.units[i] = int8(max(s.UnitHealth(i), 0))
			}
			if s.Ending() == warrior.Playing && !seen[p] {
				seen[p], queue = true, append(queue, s)
			}
		}
	}
	return best, len(queue) == 0
}

// checkVeteran plays any floor with any abilities. One floor must leave no trace in the play of the next.
func checkVeteran(random *rng.Stream, size int) error {
	used := towerplan.Veteran().New()
	for range 2 {
		level := warriorLevel(random, random.Below(2) == 0, max(2, size*size*warrior.MaxSide/(MaxSize*MaxSize)), warrior.MaxUnits*size/MaxSize)
		floor, err := warrior.NewFloor(level)
		if err != nil {
			return err
		}
		fresh := towerplan.Veteran().New()
		used.Reset(0, *random)
		fresh.Reset(0, *random)
		for state := floor.Start(); state.Ending() == warrior.Playing; {
			obs := floor.Observe(&state)
			action := used.Act(&obs)
			if other := fresh.Act(&obs); other != action {
				return fmt.Errorf("in turn %d a used veteran plays %v and a new one %v, on\n%s", obs.Turn(), action, other, towerText(level))
			}
			floor.Step(&state, action)
		}
	}
	return nil
}

func checkTowerFile(random *rng.Stream, size int) error {
	level := warriorLevel(random, random.Below(2) == 0, max(2, warrior.MaxSide*size/MaxSize), warrior.MaxUnits)
	tower, err := warrior.ReadTower(strings.NewReader(towerText(level)))
	if err != nil {
		return fmt.Errorf("%w, in\n%s", err, towerText(level))
	}
	if !reflect.DeepEqual(tower.Levels, []warrior.Level{level}) {
		return fmt.Errorf("%+v is read back as %+v", level, tower.Levels)
	}
	return nil
}
