package mazegen

import (
	"context"
	"math"
	"slices"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/rng"
)

// An annealer walks from layout to layout, towards mazes in which propagation leaves much open. It works in integers,
// and counts work where it might have read a clock, so that it takes the same walk on every machine.
type annealer struct {
	*search
	recipe
	window   []int // the spots where moves start
	matching mazelogic.Matching
	rings    ringFinder
	standing standing // of the saved layout
	work     int64    // in nanoseconds of the reference core, roughly
}

// A recipe says what an annealer aims for. Scores and temperatures are in mazelogic.Bit.
type recipe struct {
	pigeonhole  bool // keep to mazes that matching solves, and so proves to have one solution
	slackWeight int  // of the numbers' slack, against the cells' entropy
	cycleScore  int  // for each cycle of the bottleneck
	hot, cool   int
}

// A standing is how promising a maze looks before any search.
type standing struct {
	score  int // in mazelogic.Bit
	cycles int // of the largest tight group that the matching deduction cannot do without
}

// The work of each part, for each cell of the maze.
const (
	moveWork     = 10
	loadWork     = 22
	matchingWork = 60
	probingWork  = 2500
)

func (a *annealer) spend(workPerCell int) { a.work += int64(workPerCell * len(a.puzzle.Cells)) }

// start lays an easy maze, with numbers on a quarter of the cells. It reports false if it could not.
func (a *annealer) start(ctx context.Context) bool {
	const tries, maxWindow = 20, 30
	l := a.layout
	// Hardness comes from one dense knot, so a large maze gets it in a window.
	width, height := min(l.Width, maxWindow), min(l.Height, maxWindow)
	top, left := a.random.Between(0, l.Height-height), a.random.Between(0, l.Width-width)
	for row := top; row < top+height; row++ {
		a.window = append(a.window, l.spots[row*l.Width+left:][:width]...)
	}
	a.goal = max(1, len(l.spots)/4)
	for range tries {
		if l.scatter(a.goal) && a.ease(ctx) && l.looksRight() {
			a.keep()
			return true
		}
	}
	return false
}

// step tries one move from the saved layout at a temperature, by the rule of Metropolis, and tells whether it kept it.
// Without pigeonhole, the maze may then have several solutions.
func (a *annealer) step(temperature int) bool {
	const likelyGain = 10 // cycles; a move that would need more is not worth a matching
	l := a.layout
	l.copyFrom(a.saved)
	a.spend(moveWork)
	if !l.mutate(rng.Pick(&a.random, a.window), a.goal) || slices.Equal(l.tiles, a.saved.tiles) || a.rings.finds(l, a.saved) || !l.looksRight() {
		return false
	}
	luck := 32*mazelogic.Bit - mazelogic.Log2(a.random.Uint64()>>32|1)
	bar := a.standing.score - temperature*luck/mazelogic.Bit
	a.spend(loadWork)
	a.propagate()
	now := standing{score: a.openness()}
	if a.pigeonhole {
		if now.score+(a.standing.cycles+likelyGain)*a.cycleScore < bar {
			return false
		}
		now.cycles = a.bottleneck()
		if now.score += now.cycles * a.cycleScore; a.board.Open() > 0 {
			return false
		}
	}
	if now.score < bar {
		return false
	}
	a.standing = now
	a.keep()
	return true
}

var slackScores = func() (table [64]int) {
	for slack := range table {
		table[slack] = mazelogic.Log2(uint64(1 + slack))
	}
	return table
}()

// openness measures how far the board is from its next deduction: in the arrows that each cell may still hold, and in
// how far each number is from being used up or from needing all that it can reach.
func (a *annealer) openness() int {
	score := a.board.Entropy()
	for _, spot := range a.board.Numbers {
		spare, excess := a.board.Slack(int(spot))
		score += a.slackWeight * slackScores[min(spare, excess, len(slackScores)-1)]
	}
	return score
}

// bottleneck makes the matching deduction on the board with the smallest groups that will do, and returns the cycles
// in the largest that it needed. Clause learning must refute that group as a pigeonhole problem.
func (a *annealer) bottleneck() (cycles int) {
	a.spend(matchingWork)
	a.layout.writeSolution(a.solution)
	a.matching.Start(a.board, &a.solution)
	small := func(g *mazelogic.Group) bool { return g.Tight() && g.Cycles() <= cycles }
	for a.board.Open() > 0 {
		least := math.MaxInt
		for _, g := range a.matching.FindGroups() {
			if g.Tight() {
				least = min(least, g.Cycles())
			}
		}
		if least == math.MaxInt {
			break
		}
		cycles = max(cycles, least)
		a.matching.Cut(func(from, to *mazelogic.Group) bool { return small(from) || small(to) })
		a.board.Propagate()
	}
	return cycles
}

// probe puts the saved layout in puzzle and solution, and on the board as far as probing goes.
func (a *annealer) probe(ctx context.Context) {
	a.spend(probingWork)
	a.layout.copyFrom(a.saved)
	a.propagate()
	a.layout.writeSolution(a.solution)
	a.board.Probe(ctx, &a.solution)
}
