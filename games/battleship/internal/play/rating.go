package play

import (
	"context"
	"math"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

// A rater tells how hard a layout is to sink, by playing wary against it.
type rater struct {
	rules  battleship.Rules
	wary   battleship.Entrant
	random *sim.Result // against uniform fleets, once that is known
}

func newRater(rules battleship.Rules) *rater {
	return &rater{rules: rules, wary: battleship.NewEntrant("wary", shipodds.Wary(rules), nil)}
}

// play takes about a fifth of a second for each unit of effort: a game's work goes as its shots, times the cells, times
// the ships.
func (r *rater) play(ctx context.Context, effort int, fleets ...[]battleship.Placement) (*sim.Result, error) {
	game, err := battleship.New(battleship.Settings{Rules: r.rules, Fleets: fleets})
	if err != nil {
		return nil, err
	}
	arena, err := sim.NewArena(game, r.wary)
	if err != nil {
		return nil, err
	}
	games := min(max(30_000_000/(r.rules.Cells()*r.rules.Cells()*len(r.rules.Fleet)), 12), 1000)
	result, err := sim.Run(ctx, sim.Job{Arena: arena, Seed: 1, Games: uint64(effort * games)}, 1)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return result, err
}

func (r *rater) rate(ctx context.Context, c *Console, fleet []battleship.Placement) error {
	own, err := r.play(ctx, 1, fleet)
	if err == nil && r.random == nil {
		r.random, err = r.play(ctx, 3)
	}
	if err != nil {
		return err
	}
	standardError := func(result *sim.Result) float64 { return result.SDLength / math.Sqrt(float64(result.Games)) }
	verdict, margin := "about as hard as", 2*math.Hypot(standardError(own), standardError(r.random))
	if gain := own.MeanLength - r.random.MeanLength; gain > margin {
		verdict = "harder than"
	} else if gain < -margin {
		verdict = "easier than"
	}
	c.say("Rating: wary sinks it in %.1f ± %.1f shots, so it is %s a random fleet (%.1f ± %.1f).",
		own.MeanLength, standardError(own), verdict, r.random.MeanLength, standardError(r.random))
	return nil
}
