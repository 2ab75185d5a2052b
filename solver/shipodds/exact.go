package shipodds

import (
	"slices"

	"github.com/playout/playout/sim/battleship"
)

// Exact returns a maker of shooters that fire at the likeliest cell, with ties to the lowest. While no hit is open and
// a ship of size 2 is afloat, a cell gains 0.1 for being in some smallest set of shots that is sure to find that ship.
// Where a count would take more than some 30 ms, they go by samples. In a volley, each shot is the best one if the
// earlier ones miss, other than those that are likely to hit.
//
// The rules must be valid. The shooters share a tree of known positions of at most 96 MiB, and can learn any shot, not
// only those that they chose.
func Exact(rules battleship.Rules) func() battleship.Shooter {
	return sharingTree(rules, treeNodes, func(c *evidence) chooser { return newGreedy(c).choose })
}

// What a bot may spend on one shot.
const (
	shotBudget  = 30_000_000
	shotSamples = 1000
)

type greedy struct {
	*evidence
	counter *counter
	sampler sampler
	cover   cover
	counts  []uint64
	actual  struct { // what assumeNames has set aside
		claims    []claim
		afloat    []int
		sunkShips int
	}
}

func newGreedy(c *evidence) *greedy {
	return &greedy{evidence: c, counter: newCounter(c), sampler: sampler{evidence: c}, counts: make([]uint64, c.rules.Cells())}
}

// open returns the number of hits on ships that are not known to have sunk.
func (c *evidence) open() int { return c.hitCount - sum(c.fleet) + sum(c.afloat) }

// budget is less where most counts would fail anyway, under the rules whose play is not fixed to shotBudget.
func (g *greedy) budget() int64 {
	if g.counter.thorough && g.rules.NoTouch {
		return shotBudget / 4
	}
	return shotBudget
}

// weigh fills counts, exactly or in proportion.
func (g *greedy) weigh() (total uint64) {
	total, ok := g.counter.count(g.counts, g.budget())
	if ok {
		return total
	}
	const scale = 1 << 40
	t := g.sampler.sample(shotSamples)
	clear(g.counts)
	for i, weight := range t.cells {
		if weight > 0 {
			g.counts[i] = uint64(weight / t.sum * scale)
		}
	}
	return scale
}

func (g *greedy) choose() (battleship.Cell, float64) {
	if len(g.claims) > 0 && g.assumeNames() {
		defer g.restore()
	}
	return g.likeliest()
}

func (g *greedy) likeliest() (best battleship.Cell, chance float64) {
	total := g.weigh()
	bonus := total / 10
	if g.open() == 0 && len(g.claims) == 0 && slices.Contains(g.afloat, 2) {
		g.cover.update(g.evidence)
	} else {
		bonus = 0
	}
	best, most := battleship.NoCell, uint64(0)
	for y := range g.rules.Height {
		for cells := g.unshot(y); cells != 0; cells &= cells - 1 {
			x := lowest(cells)
			score := g.counts[y*g.rules.Width+x]
			if score > 0 && g.cover.never[y]>>x&1 == 0 {
				score += bonus
			}
			if score > most || best == battleship.NoCell {
				best, most, chance = battleship.At(x, y), score, float64(g.counts[y*g.rules.Width+x])/float64(max(total, 1))
			}
		}
	}
	return best, chance
}
