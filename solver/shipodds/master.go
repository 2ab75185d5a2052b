package shipodds

import (
	_ "embed"
	"encoding/json"
	"sync"

	"github.com/playout/playout/sim/battleship"
)

// Master returns a maker of the strongest shooters. The likeliest cell is not the best one, because a game lasts until
// the hardest ship is found. So they score each cell on its odds and on how it serves the hunt for the smallest ships,
// with weights learned by playing the standard game. Where ships may not touch, or sinks are silent, they play as Exact,
// and so they do while a named hit is open or a sunk ship's size is in doubt.
//
// What Exact says of rules, the tree and learning holds here too.
func Master(rules battleship.Rules) func() battleship.Shooter {
	return sharingTree(rules, treeNodes, func(c *evidence) chooser { return newMaster(c, learned()).choose })
}

// The features of a shot.
const (
	relativeChance = iota // of a hit, against the likeliest cell
	plainChance
	exactCorrection // what counting adds to the belief's chance
	struckSquared
	struckChance
	smallestChance
	sinkChance
	unhitSmallestChance
	thirdDensity
	inSomeCover
	inEveryCover
	coverDensity
	firstStats
	secondStats  = firstStats + statFeatures
	featureCount = secondStats + statFeatures
)

type features [featureCount]float32

// A policy has weights for each situation: hunting or following up hits, by the smallest ship afloat (up to 2, 3, or
// more), and by the ships afloat (1, 2, 3, or more). A weight is the shots saved by one unit of its feature.
type policy [situations]features

const situations = 2 * 3 * 4

//go:embed master.json
var learnedJSON []byte

var learned = sync.OnceValue(func() *policy {
	var p policy
	if err := json.Unmarshal(learnedJSON, &p); err != nil {
		panic("shipodds: master.json: " + err.Error())
	}
	return &p
})

type candidate struct {
	cell     battleship.Cell
	chance   float32
	features features
}

type master struct {
	*greedy
	policy *policy

	belief     belief
	unshot     lines
	stats      []*shipStats // one for each size afloat, smallest first
	bySize     [maxLines]*shipStats
	chance     field
	candidates []candidate
}

func newMaster(c *evidence, p *policy) *master {
	m := &master{greedy: newGreedy(c), policy: p, belief: belief{evidence: c, frames: make([]frame, len(c.fleet)+1)}}
	for _, size := range c.fleet {
		m.bySize[size] = new(shipStats)
	}
	return m
}

func (m *master) choose() (battleship.Cell, float64) {
	if len(m.claims) > 0 && m.assumeNames() {
		defer m.restore()
	}
	if !m.consider() {
		return m.likeliest()
	}
	weights := &m.policy[m.situation()]
	best, most := 0, float32(0)
	for i := range m.candidates {
		if score := weights.dot(&m.candidates[i].features); i == 0 || score > most {
			best, most = i, score
		}
	}
	return m.candidates[best].cell, float64(m.candidates[best].chance)
}

// dot converts each product, which forbids fused multiply-add: every processor must choose the same cell.
func (f *features) dot(g *features) float32 {
	var even, odd float32
	for i := 0; i < featureCount; i += 2 {
		even += float32(f[i] * g[i])
		odd += float32(f[i+1] * g[i+1])
	}
	return even + odd
}

func (m *master) situation() int {
	smallest := min(max(m.afloat[len(m.afloat)-1], 2), 4) - 2
	return (min(m.open(), 1)*3+smallest)*4 + min(len(m.afloat), 4) - 1
}

// consider lists the shots worth weighing. It reports false for a position that the policy does not cover.
func (m *master) consider() bool {
	if m.rules.Silent || m.rules.NoTouch || m.contradictory || len(m.claims) > 0 || len(m.afloat) == 0 || m.open() < 0 {
		return false
	}
	for direction, n := range m.lineCount {
		for line := range n {
			m.unshot[direction][line] = m.notMissed[direction][line] &^ m.hits[direction][line] &^ m.aimed[direction][line]
		}
	}
	m.stats = m.stats[:0]
	for ship := len(m.afloat) - 1; ship >= 0; ship-- {
		if size := m.afloat[ship]; ship == 0 || m.afloat[ship-1] != size {
			s := m.bySize[size]
			s.measure(size, &m.unshot, m.lineCount)
			m.stats, m.belief.placements[size] = append(m.stats, s), float64(s.placements)
		}
	}
	if !m.belief.update() {
		return false
	}
	if m.shortlist(); len(m.candidates) > 1 {
		m.describe()
	}
	return len(m.candidates) > 0
}

// shortlist keeps the cells whose chance is not far below the highest, or one cell that is sure to be a hit.
func (m *master) shortlist() {
	var perPlacement [maxLines]float32
	for i, s := range m.stats {
		perPlacement[i] = float32(m.belief.unhit[s.size] / float64(max(s.placements, 1)))
	}
	const maxCounted = 3 // with more ships afloat a count is slow, and the belief is close enough
	var total uint64
	if n := len(m.afloat); n > 1 && n <= maxCounted {
		if counted, ok := m.counter.count(m.counts, shotBudget); ok {
			total = counted
		}
	}
	m.candidates = m.candidates[:0]
	var highest float32
	for y, cells := range m.unshot[inRow][:m.rules.Height] {
		for ; cells != 0; cells &= cells - 1 {
			cell, unhit := battleship.At(lowest(cells), y), float32(0)
			for i, s := range m.stats {
				unhit += float32(perPlacement[i] * float32(s.density[cell]))
			}
			struck := m.belief.struck[cell]
			m.chance[cell] = struck + float32((1-struck)*unhit)
			highest = max(highest, m.chance[cell])
		}
	}
	const farBelow, sure = 0.35, 0.99999
	for y, cells := range m.unshot[inRow][:m.rules.Height] {
		for ; cells != 0; cells &= cells - 1 {
			cell := battleship.At(lowest(cells), y)
			believed := m.chance[cell]
			if believed <= farBelow*highest {
				continue
			}
			chance, certainty := believed, m.belief.struck[cell]
			if total > 0 {
				chance = float32(float64(m.counts[m.rules.Index(cell)]) / float64(total))
				certainty = chance
			}
			if certainty > sure {
				m.candidates = append(m.candidates[:0], candidate{cell: cell, chance: chance})
				return
			}
			if chance > 0 {
				m.candidates = append(m.candidates, candidate{cell, chance, features{
					relativeChance: chance / highest, plainChance: believed, exactCorrection: chance - believed,
				}})
			}
		}
	}
}

func (m *master) describe() {
	measured := m.stats[:min(len(m.stats), 2)]
	for _, s := range measured {
		s.measureSearch(&m.unshot, m.lineCount)
	}
	smallest := m.stats[0]
	if smallest.size == 2 {
		m.cover.update(m.evidence)
	}
	following := m.open() > 0
	for i := range m.candidates {
		cell, f := m.candidates[i].cell, &m.candidates[i].features
		struck := m.belief.struck[cell]
		f[struckChance], f[struckSquared] = struck, struck*struck
		f[smallestChance], f[sinkChance] = m.belief.smallest[cell], m.belief.sinks[cell]
		// A shot serves a hunt only if it misses the ships already hit, and if the hunted ship is not one of them.
		matters := func(s *shipStats) float32 {
			if following {
				return (1 - struck) * float32(min(m.belief.unhit[s.size], 1))
			}
			return 1
		}
		for rank, s := range measured {
			s.describe(f[firstStats+rank*statFeatures:], cell, matters(s))
		}
		scale := matters(smallest)
		f[unhitSmallestChance] = scale * float32(smallest.density[cell]) / float32(max(smallest.placements, 1))
		if len(m.stats) > 2 {
			third := m.stats[2]
			f[thirdDensity] = matters(third) * float32(third.density[cell]) / float32(third.most)
		}
		if smallest.size == 2 && !holds(&m.cover.never, cell) {
			f[inSomeCover], f[coverDensity] = scale, f[firstStats]
			if holds(&m.cover.always, cell) {
				f[inEveryCover] = scale
			}
		}
	}
}
