// Package towerplan finds the best score of a Ruby Warrior floor, and holds the veteran bot.
//
// The planner sees the whole floor. It searches turn by turn, keeping one state for each key unless a later one is
// healthier, and dropping every state whose score is bounded by that of a plan already found. Early passes keep only
// the most promising states of each turn; a pass that had to drop none of the others is a proof.
package towerplan

import (
	"context"

	"github.com/playout/playout/sim/warrior"
)

// DefaultBudget is the number of states that Solve may hold at once, in up to about 450 MB.
const DefaultBudget = 3_000_000

// A Plan is the result of a search.
type Plan struct {
	// Passed tells whether a way up the stairs was found. Without one, Score is 0 and there are no Actions.
	Passed  bool             `json:"passed"`
	Score   int              `json:"score"`
	Actions []warrior.Action `json:"actions"`
	// Optimal is true only if it is proved that no play scores more or, unless Passed, that no play passes.
	Optimal bool `json:"optimal"`
}

// Solve returns the best plan that it finds while holding at most budget states; 0 means DefaultBudget. The result
// depends on the floor and the budget alone, unless ctx ends the search early.
func Solve(ctx context.Context, floor *warrior.Floor, budget int) Plan {
	if budget <= 0 {
		budget = DefaultBudget
	}
	s := newSearch(floor, budget)
	s.best = Pass(floor)
	if s.best.Optimal {
		return s.best
	}
	if plan := veteransPlan(floor); plan.Passed && (plan.Score > s.best.Score || !s.best.Passed) {
		s.best = plan
	}
	s.judge = newBounds(floor).judge
	for width := 32; ; width *= 8 {
		end := s.run(ctx, width)
		if end != narrowed || width > budget {
			s.best.Optimal = end == exhausted
			return s.best
		}
	}
}

// veteransPlan gives the search a score to beat from the start.
func veteransPlan(floor *warrior.Floor) (plan Plan) {
	bot, state := &veteran{params: DefaultVeteran()}, floor.Start()
	for obs := floor.Observe(&state); state.Ending() == warrior.Playing; {
		action := bot.Act(&obs)
		floor.Step(&state, action)
		plan.Actions = append(plan.Actions, action)
	}
	plan.Passed, plan.Score = state.Ending() == warrior.Passed, floor.Score(&state).Total
	return plan
}

// Pass looks briefly for any way up the stairs, whatever its score. If it finds none, Optimal tells whether none exists.
func Pass(floor *warrior.Floor) Plan {
	const budget, widest = 50_000, 512
	s := newSearch(floor, budget)
	s.anyPlan = true
	s.judge = func(state *warrior.State) (int, int) {
		return 0, state.Health() - 3*floor.Position(state).Distance(s.level.Stairs) + state.Points() - s.enemyHealth(state)
	}
	end := narrowed
	for width := 2; end == narrowed && width <= widest; width *= 4 {
		end = s.run(context.Background(), width)
	}
	s.best.Optimal = end == exhausted
	return s.best
}
