package mazegen

import (
	"cmp"
	"context"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/solver/mazesolve"
)

// A climb makes an extreme maze. It anneals for a short round, has a solver judge the result, and goes on from there
// or goes back. The annealer alone overrates mazes that have a weak spot, and the solver alone is slow and noisy.
type climb struct {
	annealer
	plan
	effort int64
}

// A plan holds the settings of a climb. They were found by experiment, and any change gives other mazes.
type plan struct {
	warmPercent        int64 // of the work, for annealing from hot to cool before the first round
	conflictsPerEffort int64 // the budget of each search
	searches           int   // that a maze must pass to become the best so far
	doublingScore      int   // what twice the conflicts are worth
	sinking            int   // of the bar, after each round that fails
}

const bit = mazelogic.Bit

var (
	// A pigeonhole maze has a large set of numbers that need all of their cells. Numbers with slack keep a SAT solver
	// from getting round that set by local reasoning.
	pigeonholeRecipe = recipe{pigeonhole: true, slackWeight: 6, cycleScore: 2 * bit, hot: 7 * bit, cool: 3 * bit / 2}
	pigeonholePlan   = plan{warmPercent: 55, conflictsPerEffort: 250, searches: 2, doublingScore: 100 * bit, sinking: 3 * bit}

	// The other kind is as open as it can be without a second solution, and resists matching too.
	openRecipe = recipe{slackWeight: 1, cool: bit}
	openPlan   = plan{conflictsPerEffort: 2000, searches: 5, doublingScore: 7 * bit, sinking: bit / 3}
)

// A stage is a layout with one solution that a climb has passed through.
type stage struct {
	layout   *layout
	standing standing
	merit    int
}

func (c *climb) record(s *stage, merit int) {
	s.layout.copyFrom(c.saved)
	s.standing, s.merit = c.standing, merit
}

func (c *climb) goBack(s *stage) {
	c.saved.copyFrom(s.layout)
	c.standing = s.standing
}

// extreme leaves in the layout the best maze that the job's effort finds, with one solution and a need for search, or
// reports false.
func (s *search) extreme(ctx context.Context, job Job) bool {
	const minPigeonholeSide = 17 // in a narrower maze they are the easier kind
	c := climb{annealer{search: s, recipe: openRecipe}, openPlan, int64(cmp.Or(job.Effort, DefaultEffort))}
	if !job.ResistMatching && min(job.Width, job.Height) >= minPigeonholeSide {
		c.recipe, c.plan = pigeonholeRecipe, pigeonholePlan
	}
	if !c.start(ctx) {
		return false
	}
	budget := c.effort * workPerEffort(job.Width*job.Height)
	for warming := budget / 100 * c.warmPercent; c.work < warming && ctx.Err() == nil; {
		c.step(c.hot + int(int64(c.cool-c.hot)*(c.work>>10)/(1+warming>>10)))
	}
	base, best := stage{layout: newLayout(job.Width, job.Height, nil)}, stage{layout: newLayout(job.Width, job.Height, nil)}
	c.record(&base, 0)
	for stride := 1; c.work < budget && ctx.Err() == nil; {
		c.round(stride)
		merit, unique := c.judge(ctx, base.merit, best.merit)
		if unique && merit >= base.merit {
			stride++
			if c.record(&base, merit); merit > best.merit {
				c.record(&best, merit)
			}
			continue
		}
		if !unique {
			stride = max(1, stride*2/3)
		}
		// The bar sinks, so that no lucky measurement holds the climb.
		base.merit = max(0, base.merit-c.sinking)
		c.goBack(&base)
	}
	s.layout.copyFrom(best.layout)
	return best.merit > 0
}

// workPerEffort is a second's work for mazes from 12x12 to 30x30. Smaller ones have less to gain, and each move in a
// larger one costs more.
func workPerEffort(cells int) int64 {
	const second, small, large = 1e9, 12 * 12, 30 * 30
	if cells < small {
		return second * int64(cells*cells) / (small * small)
	}
	return second * int64(max(cells, large)) / large
}

// round anneals. Where each kept move may bring a second solution, it stops after a stride of them.
func (c *climb) round(stride int) {
	const maxMoves = 700
	for move, kept := 0, 0; move < maxMoves && (c.pigeonhole || kept < stride); move++ {
		if c.step(c.cool) {
			kept++
		}
	}
}

// judge returns the merit of the saved layout: what probing leaves open, and the fewest conflicts of some searches.
// It is 0 if probing solves the maze. Once the merit is sure to be under the bar, judge stops, and does not ask
// whether the maze has one solution.
func (c *climb) judge(ctx context.Context, bar, best int) (merit int, unique bool) {
	if c.probe(ctx); c.board.Open() == 0 {
		return 0, true
	}
	open, score, fewest := int64(c.board.Open()), c.openness(), c.effort*c.conflictsPerEffort
	if c.pigeonhole {
		score += c.bottleneck() * c.cycleScore
	}
	for search := 0; ; search++ {
		merit = score + c.doublingScore*mazelogic.Log2(uint64(1+fewest))/bit
		if merit < bar || search == c.searches || search >= 2 && merit <= best {
			return merit, true
		}
		// Each orientation gives the solver another order of variables, so that the maze is not fitted to one. A
		// search that starts from the solution finds a second soonest, and one that does not finds other weak spots.
		turn := mazelogic.Symmetry(c.random.Below(int(mazelogic.Symmetries)))
		options := mazesolve.Options{Budget: max(1, fewest), NoMatching: c.pigeonhole}
		if search == 0 {
			options.Known = new(turn.Apply(c.solution))
		}
		result, _ := mazesolve.Solve(ctx, turn.Apply(c.puzzle), options) // the caller sees the context end
		c.work += open*(9000+85*result.Conflicts) + 3500*result.Conflicts
		if search == 0 && !c.pigeonhole && result.Status != mazesolve.Unique {
			return 0, false
		}
		fewest = min(fewest, result.Conflicts)
	}
}
