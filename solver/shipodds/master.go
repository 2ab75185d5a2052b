package shipodds

import (
	_ "embed"
	"encoding/json"
	"sync"

	"github.com/playout/playout/sim/battleship"
)

// Master returns a maker of the strongest shooters. The likeliest cell is not the best one, because a game lasts until
// the hardest ship is found. So they score each cell on its odds and on how it serves the hunt for the smallest ships,
// with weights learned by playing the standard game. Where ships may not touch, or sinks are silent, they play as Exact.
//
// What Exact says of rules, the tree and learning holds here too.
func Master(rules battleship.Rules) func() battleship.Shooter {
	return sharingTree(rules, treeNodes, func(c *chart) func() battleship.Cell { return newMaster(c, learned()).choose })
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
	looseSmallestChance
	thirdDensity
	inSomeCover
	inEveryCover
	coverDensity
	firstSurvey
	secondSurvey = firstSurvey + surveyFeatures
	featureCount = secondSurvey + surveyFeatures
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
	surveys    []*survey // one for each size afloat, smallest first
	bySize     [room]*survey
	chance     field
	candidates []candidate
}

func newMaster(c *chart, p *policy) *master {
	m := &master{greedy: newGreedy(c), policy: p, belief: belief{chart: c, frames: make([]frame, len(c.fleet)+1)}}
	for _, size := range c.fleet {
		m.bySize[size] = new(survey)
	}
	return m
}

func (m *master) choose() battleship.Cell {
	if !m.consider() {
		return m.greedy.choose()
	}
	weights := &m.policy[m.situation()]
	best, most := 0, float32(0)
	for i := range m.candidates {
		if score := weights.dot(&m.candidates[i].features); i == 0 || score > most {
			best, most = i, score
		}
	}
	return m.candidates[best].cell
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
	if m.rules.Silent || m.rules.NoTouch || m.absurd || len(m.afloat) == 0 || m.open() < 0 {
		return false
	}
	for direction, n := range m.lineCount {
		for line := range n {
			m.unshot[direction][line] = m.water[direction][line] &^ m.hits[direction][line]
		}
	}
	m.surveys = m.surveys[:0]
	for ship := len(m.afloat) - 1; ship >= 0; ship-- {
		if size := m.afloat[ship]; ship == 0 || m.afloat[ship-1] != size {
			s := m.bySize[size]
			s.measure(size, &m.unshot, m.lineCount)
			m.surveys, m.belief.placements[size] = append(m.surveys, s), float64(s.placements)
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
	var perPlacement [room]float32
	for i, s := range m.surveys {
		perPlacement[i] = float32(m.belief.loose[s.size] / float64(max(s.placements, 1)))
	}
	const mostCounted = 3 // with more ships afloat a count is slow, and the belief is close enough
	var total uint64
	if n := len(m.afloat); n > 1 && n <= mostCounted {
		if counted, ok := m.counter.count(m.counts, shotBudget); ok {
			total = counted
		}
	}
	m.candidates = m.candidates[:0]
	var highest float32
	for y, cells := range m.unshot[inRow][:m.rules.Height] {
		for ; cells != 0; cells &= cells - 1 {
			cell, loose := battleship.At(lowest(cells), y), float32(0)
			for i, s := range m.surveys {
				loose += float32(perPlacement[i] * float32(s.density[cell]))
			}
			struck := m.belief.struck[cell]
			m.chance[cell] = struck + float32((1-struck)*loose)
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
	studied := m.surveys[:min(len(m.surveys), 2)]
	for _, s := range studied {
		s.study(&m.unshot, m.lineCount)
	}
	smallest := m.surveys[0]
	if smallest.size == 2 {
		m.cover.update(m.chart)
	}
	following := m.open() > 0
	for i := range m.candidates {
		cell, f := m.candidates[i].cell, &m.candidates[i].features
		struck := m.belief.struck[cell]
		f[struckChance], f[struckSquared] = struck, struck*struck
		f[smallestChance], f[sinkChance] = m.belief.smallest[cell], m.belief.sinks[cell]
		// A shot serves a hunt only if it misses the ships already hit, and if the hunted ship is not one of them.
		matters := func(s *survey) float32 {
			if following {
				return (1 - struck) * float32(min(m.belief.loose[s.size], 1))
			}
			return 1
		}
		for rank, s := range studied {
			s.describe(f[firstSurvey+rank*surveyFeatures:], cell, matters(s))
		}
		scale := matters(smallest)
		f[looseSmallestChance] = scale * float32(smallest.density[cell]) / float32(max(smallest.placements, 1))
		if len(m.surveys) > 2 {
			third := m.surveys[2]
			f[thirdDensity] = matters(third) * float32(third.density[cell]) / float32(third.most)
		}
		if smallest.size == 2 && !holds(&m.cover.never, cell) {
			f[inSomeCover], f[coverDensity] = scale, f[firstSurvey]
			if holds(&m.cover.always, cell) {
				f[inEveryCover] = scale
			}
		}
	}
}
