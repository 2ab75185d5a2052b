package shipwary

import (
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// The features of a layout. Each ship has one, and each pair of ships three. A ship of the smallest size has one more for
// each of its edges that the rim or another ship closes. They are the same for a layout turned or mirrored, and have a
// meaning on any board.
const (
	ranks      = 4 // the smallest size, the next two, and the rest
	rimSteps   = 4 // 0, 1, 2 or more cells from the rim
	gapSteps   = 4 // overlapping, adjacent, one cell apart, or more
	distances  = 4
	enclosures = 6

	pairZones      = 0                              // the zones of the two ships
	pairGaps       = pairZones + zones*zones        // whether they are parallel, and the gaps along and across the smaller
	pairDistances  = pairGaps + 2*gapSteps*gapSteps // in quarters of the board
	pairFeatures   = pairDistances + distances      // once for pairs with a smallest ship, and once for the others
	shipFeatures   = ranks * rimSteps * rimSteps    // the ship's rank, depth and gap
	firstEnclosure = shipFeatures + 2*pairFeatures
	layoutFeatures = firstEnclosure + enclosures
)

// Scores give a number to each feature of a layout. A layout's score is their sum: its cost in shots, or its log weight.
type Scores [layoutFeatures]float64

func shipFeature(p *placement) int {
	return (min(p.kind, ranks-1)*rimSteps+min(p.depth, rimSteps-1))*rimSteps + min(p.gap, rimSteps-1)
}

func (t *table) pairFeatures(a, b *placement) [3]int {
	if a.kind > b.kind {
		a, b = b, a
	}
	columns, rows := a.box.gaps(b.box)
	gaps := func(p *placement) int {
		along, across := min(max(columns+1, 0), gapSteps-1), min(max(rows+1, 0), gapSteps-1)
		if p.Down {
			along, across = across, along
		}
		return along*gapSteps + across
	}
	zone, gap := a.zone()*zones+b.zone(), gaps(a)
	if a.kind == b.kind {
		zone, gap = min(zone, b.zone()*zones+a.zone()), min(gap, gaps(b))
	}
	if a.Down == b.Down {
		gap += gapSteps * gapSteps
	}
	distance := min((max(columns, 0)+max(rows, 0))*2*distances/(t.rules.Width+t.rules.Height), distances-1)
	base := shipFeatures + min(a.kind, 1)*pairFeatures
	return [3]int{base + pairZones + zone, base + pairGaps + gap, base + pairDistances + distance}
}

func (s *Scores) pair(t *table, a, b *placement) float64 {
	f := t.pairFeatures(a, b)
	return s[f[0]] + s[f[1]] + s[f[2]]
}

// enclosure returns the closed edges of a ship among others, if it is of the smallest size. It may be one of them.
func enclosure(p *placement, ships []*placement) int {
	if p.kind > 0 {
		return 0
	}
	closed := p.walls
	for _, q := range ships {
		closed += p.box.shared(q.box)
	}
	return min(closed, enclosures)
}

func (s *Scores) enclosed(ships []*placement) (total float64) {
	for _, p := range ships {
		total += sum(s[firstEnclosure:][:enclosure(p, ships)])
	}
	return total
}

// Placer returns a placer for which a fleet's chance goes roughly as exp(score). It takes a uniform fleet through a fixed
// number of Metropolis steps, each of which offers one ship a new place.
func (s *Scores) Placer(rules battleship.Rules) (battleship.Placer, error) {
	deal, err := battleship.Uniform(rules)
	if err != nil {
		return nil, err
	}
	const stepsPerShip, fittedOthers = 80, 4
	t, scores := newTable(rules), *s
	// The scores were fitted with five ships. In a larger fleet the pairs must not drown out a ship's own score.
	pairScale := fittedOthers / float64(max(len(rules.Fleet)-1, fittedOthers))
	score := func(ships []*placement, ship int, p *placement) (pairs float64, legal bool) {
		for other, q := range ships {
			if other == ship {
				continue
			}
			if t.clash(p, q) {
				return 0, false
			}
			pairs += scores.pair(t, p, q)
		}
		held := ships[ship]
		ships[ship] = p
		enclosed := scores.enclosed(ships)
		ships[ship] = held
		return scores[shipFeature(p)] + float64(pairs*pairScale) + enclosed, true
	}
	return func(random *rng.Stream, fleet []battleship.Placement) {
		deal(random, fleet)
		var all [battleship.MaxShips]*placement
		ships := all[:len(fleet)]
		for ship, p := range fleet {
			ships[ship] = &t.placements[t.number(p)]
		}
		const rounds = 4
		for turn := range rounds * len(ships) {
			ship := turn % len(ships)
			first, end := t.span(ships[ship].kind)
			held, _ := score(ships, ship, ships[ship])
			for range stepsPerShip / rounds {
				p := &t.placements[first+random.Below(end-first)]
				if offered, legal := score(ships, ship, p); legal && (offered >= held || float32(random.Float64()) < decay(float32(held-offered))) {
					ships[ship], held = p, offered
				}
			}
		}
		for ship, p := range ships {
			fleet[ship] = p.Placement
		}
	}, nil
}
