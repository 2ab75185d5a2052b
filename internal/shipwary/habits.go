package shipwary

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// Learn returns the prior for an opponent who laid these legal fleets, of which there is at least one, oldest first.
//
// To the styles of a stranger it adds one for the opponent's habits, and one for each fleet that may come again. How far
// each is trusted follows from how well it foretells the fleets themselves.
func Learn(rules battleship.Rules, past [][]battleship.Placement) *Prior {
	t := newTable(rules)
	fleets := make([][]int32, len(past))
	for i, fleet := range past {
		for _, p := range fleet {
			fleets[i] = append(fleets[i], t.number(p))
		}
		slices.Sort(fleets[i])
	}
	habits := t.habits(fleets)
	habit := style{weight: func(number int) float64 { return habits[number] }}
	repeats, rest := t.repeats(fleets, habits)
	const minDoubt = 0.05
	doubt := max(1/float64(len(past)+1), minDoubt)
	habit.share = rest * (1 - doubt)
	return newPrior(t, t.contact(fleets, habit), slices.Concat(t.commonStyles(rest*doubt), []style{habit}, repeats))
}

// An aspect is a way in which placements can be alike: they are if they have keys in common.
type aspect func(t *table, number int32) (keys []int)

var aspects = []aspect{
	func(*table, int32) []int { return []int{0} }, // none, which gives a uniform fleet
	func(_ *table, number int32) []int { return []int{int(number)} },
	func(t *table, number int32) []int { return []int{shipFeature(&t.placements[number])} },
	func(t *table, number int32) []int {
		p := &t.placements[number]
		return []int{2*p.zone() + p.direction()}
	},
	func(t *table, number int32) (cells []int) {
		p := &t.placements[number]
		for cell := p.first; cell < p.end; cell += p.step {
			cells = append(cells, cell)
		}
		return cells
	},
}

func (p *placement) direction() int {
	if p.Down {
		return 1
	}
	return 0
}

// A census counts the keys of one aspect in the past fleets, and in one uniform fleet.
type census struct {
	keys           [][]int // by placement
	seen, expected map[int]float64
	fleets         float64
}

func (t *table) census(of aspect, fleets [][]int32) *census {
	c := &census{seen: map[int]float64{}, expected: map[int]float64{}}
	for number, p := range t.placements {
		first, end := t.span(p.kind)
		c.keys = append(c.keys, of(t, int32(number)))
		for _, key := range c.keys[number] {
			c.expected[key] += float64(t.ships[p.kind]) / float64(end-first)
		}
	}
	for _, fleet := range fleets {
		c.add(fleet, 1)
	}
	return c
}

func (c *census) add(fleet []int32, times float64) {
	c.fleets += times
	for _, number := range fleet {
		for _, key := range c.keys[number] {
			c.seen[key] += times
		}
	}
}

// liking is how many times more often than by chance the fleets had ships like this one.
func (c *census) liking(number int32) (mean float64) {
	if c.fleets == 0 {
		return 1
	}
	for _, key := range c.keys[number] {
		mean += c.seen[key] / float64(c.fleets*c.expected[key])
	}
	return mean / float64(len(c.keys[number]))
}

// habits weighs each placement by a mixture of its likings. The mixture is fitted by expectation maximisation, with each
// fleet foretold from the others (deleted interpolation).
func (t *table) habits(fleets [][]int32) (weights []float64) {
	censuses, foretold := make([]*census, len(aspects)), make([][]float64, len(aspects))
	for i, of := range aspects {
		c := t.census(of, fleets)
		for _, fleet := range fleets {
			c.add(fleet, -1)
			for _, number := range fleet {
				foretold[i] = append(foretold[i], c.liking(number))
			}
			c.add(fleet, 1)
		}
		censuses[i] = c
	}
	const rounds = 60
	shares := slices.Repeat([]float64{1}, len(aspects))
	for range rounds {
		next := slices.Repeat([]float64{0.5}, len(aspects)) // no aspect is ever given up
		for ship := range foretold[0] {
			total := 0.0
			for i, share := range shares {
				total += float64(share * foretold[i][ship])
			}
			for i, share := range shares {
				next[i] += share * foretold[i][ship] / total
			}
		}
		shares = next
	}
	weights = make([]float64, len(t.placements))
	for number := range weights {
		for i, c := range censuses {
			weights[number] += float64(shares[i] / sum(shares) * c.liking(int32(number)))
		}
	}
	return weights
}

// repeats returns a style for each fleet that may be laid again, perhaps with a ship moved, and the share that is left.
// Together they get about the share of the past fleets that were repeats. Where fleets are too many for a style each,
// the commonest and latest have one, and the others count as habits only.
func (t *table) repeats(fleets [][]int32, habits []float64) (styles []style, rest float64) {
	const maxStyles, minShare, maxShare, moved = 200, 1e-5, 0.9, 0.1
	type distinct struct {
		ships []int32
		times int
	}
	var all []*distinct
	byShips := map[string]*distinct{}
	for _, fleet := range slices.Backward(fleets) {
		key := fmt.Sprint(fleet)
		if byShips[key] == nil {
			byShips[key] = &distinct{ships: fleet}
			all = append(all, byShips[key])
		}
		byShips[key].times++
	}
	slices.SortStableFunc(all, func(a, b *distinct) int { return cmp.Compare(b.times, a.times) })
	n := float64(len(fleets))
	each, rest := min((n-float64(len(all))+1)/(n+1), maxShare)/n, 1.0
	for _, d := range all[:min(len(all), maxStyles)] {
		share := float64(each * float64(d.times))
		if share < minShare {
			break
		}
		rest -= share
		styles = append(styles, style{share, func(number int) float64 {
			weight := float64(moved * habits[number])
			if kind := t.placements[number].kind; slices.Contains(d.ships, int32(number)) {
				first, end := t.span(kind)
				weight += (1 - moved) * float64(end-first) / float64(t.ships[kind])
			}
			return weight
		}})
	}
	return styles, rest
}

// contact compares how often ships touched with how often they would have by habit alone.
func (t *table) contact(fleets [][]int32, habit style) float64 {
	const least, most = 0.02, 4
	s := newSampler(newBelief(newPrior(t, 1, []style{habit})))
	random, total, touching := rng.New(0), 0.0, 0.0
	for range s.samples() / 20 {
		weight := s.draw(&random, 0)
		total, touching = total+weight, touching+float64(weight*t.touchingPairs(s.fleet))
	}
	if total == 0 {
		return 1
	}
	seen := 0.0
	for _, fleet := range fleets {
		seen += t.touchingPairs(fleet)
	}
	return min(max((seen+1)/(float64(touching/total*float64(len(fleets)))+1), least), most)
}

func (t *table) touchingPairs(fleet []int32) (pairs float64) {
	for i, a := range fleet {
		for _, b := range fleet[:i] {
			if t.placements[a].box.distance(t.placements[b].box) == 0 {
				pairs++
			}
		}
	}
	return pairs
}
