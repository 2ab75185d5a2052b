package shipwary

import (
	"math"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// A chain draws the trainer's fleets by Gibbs sampling, with chances that go as exp(score). It also knows each ship's
// chances given the true places of all the others, which tells how lucky a shot was.
type chain struct {
	*table
	own    []float64               // by placement
	pairs  []float32               // by two placements; 0 for a clash
	closed [enclosures + 1]float64 // by the closed edges of a smallest ship
	shared []uint8                 // by two placements: the edges that they have in common
	ships  []int32
	fleet  []battleship.Placement

	given  [][]float64 // by ship, then placement of its kind: the weight, or 0 once the shots have ruled it out
	totals []float64
}

func newChain(t *table, scores *Scores, start []battleship.Placement) *chain {
	n := len(t.placements)
	c := &chain{table: t, own: make([]float64, n), pairs: make([]float32, n*n), shared: make([]uint8, n*n), fleet: start, totals: make([]float64, len(start))}
	var factors Scores
	for f, score := range scores {
		factors[f] = math.Exp(score)
	}
	for edges := range c.closed {
		c.closed[edges] = math.Exp(sum(scores[firstEnclosure:][:edges]))
	}
	for i := range t.placements {
		p := &t.placements[i]
		c.own[i] = factors[shipFeature(p)]
		for j := range i {
			if q := &t.placements[j]; !t.clash(p, q) {
				f := t.pairFeatures(p, q)
				c.pairs[i*n+j] = float32(factors[f[0]] * factors[f[1]] * factors[f[2]])
				c.shared[i*n+j] = uint8(p.box.shared(q.box))
				c.pairs[j*n+i], c.shared[j*n+i] = c.pairs[i*n+j], c.shared[i*n+j]
			}
		}
	}
	for _, p := range start {
		number := t.number(p)
		first, end := t.span(t.placements[number].kind)
		c.ships, c.given = append(c.ships, number), append(c.given, make([]float64, end-first))
	}
	return c
}

func (c *chain) first(ship int) int { return c.firstOf[c.placements[c.ships[ship]].kind] }

func (c *chain) condition(ship int) {
	weights, first := c.given[ship], c.first(ship)
	copy(weights, c.own[first:])
	for other, number := range c.ships {
		if other != ship {
			for i, factor := range c.pairs[int(number)*len(c.own)+first:][:len(weights)] {
				weights[i] *= float64(factor)
			}
		}
	}
	for smallest, number := range c.ships {
		if c.placements[number].kind > 0 {
			continue
		}
		if smallest == ship {
			for i := range weights {
				weights[i] *= c.closed[min(c.closedEdges(first+i, ship), enclosures)]
			}
			continue
		}
		others := c.closedEdges(int(number), ship)
		for i, edges := range c.shared[int(number)*len(c.own)+first:][:len(weights)] {
			weights[i] *= c.closed[min(others+int(edges), enclosures)]
		}
	}
	c.totals[ship] = sum(weights)
}

// closedEdges counts the edges of a placement that the rim closes, or any ship but one.
func (c *chain) closedEdges(number, except int) int {
	edges := c.placements[number].walls
	for ship, other := range c.ships {
		if ship != except {
			edges += int(c.shared[int(other)*len(c.own)+number])
		}
	}
	return edges
}

// next moves every ship once, and readies the chain for a game.
func (c *chain) next(random *rng.Stream) []battleship.Placement {
	for ship := range c.ships {
		c.condition(ship)
		c.ships[ship] = int32(c.first(ship) + pick(random, c.given[ship], c.totals[ship]))
		c.fleet[ship] = c.placements[c.ships[ship]].Placement
	}
	for ship := range c.ships {
		c.condition(ship)
	}
	return c.fleet
}

// surprise returns whether a ship is on a cell, less the chance of that, so that its mean is exactly 0. It must be told
// every shot while the ship is afloat.
func (c *chain) surprise(ship, cell int) float64 {
	weights, first := c.given[ship], c.first(ship)
	before, over := c.totals[ship], 0.0
	if !c.covered(cell, c.ships[ship:ship+1]) {
		for _, number := range c.through[cell] {
			if i := int(number) - first; i >= 0 && i < len(weights) {
				over, weights[i] = over+weights[i], 0
			}
		}
		c.totals[ship] -= over
		return -over / before
	}
	for i, weight := range weights {
		if weight > 0 && !c.covered(cell, []int32{int32(first + i)}) {
			weights[i] = 0
		}
	}
	c.totals[ship] = sum(weights)
	return 1 - c.totals[ship]/before
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

// pick draws an index in proportion to weights, whose total is above 0.
func pick(random *rng.Stream, weights []float64, total float64) (chosen int) {
	left := float64(random.Float64() * total)
	for i := 0; i < len(weights) && left >= 0; i++ {
		if weights[i] > 0 {
			chosen, left = i, left-weights[i]
		}
	}
	return chosen
}
