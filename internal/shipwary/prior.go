package shipwary

import "github.com/playout/playout/sim/battleship"

// A Prior is a mixture of styles. Within a style each ship draws its placement on its own, and illegal fleets are
// dropped. In every style, each pair of ships that touch makes a fleet likelier by the factor contact.
// A Prior never changes, so workers share it.
type Prior struct {
	*table
	styles  []style
	weights []float64 // by placement, then style; in each style and kind their mean is 1
	contact float64
}

type style struct {
	share  float64
	weight func(number int) float64 // above 0, on any scale
}

func newPrior(t *table, contact float64, styles []style) *Prior {
	p := &Prior{table: t, styles: styles, contact: contact, weights: make([]float64, len(t.placements)*len(styles))}
	for i, s := range styles {
		for kind := range t.sizes {
			first, end := t.span(kind)
			sum := 0.0
			for number := first; number < end; number++ {
				sum += s.weight(number)
			}
			for number := first; number < end; number++ {
				p.weights[number*len(styles)+i] = s.weight(number) / sum * float64(end-first)
			}
		}
	}
	return p
}

func (p *Prior) weightsOf(number int32) []float64 {
	return p.weights[int(number)*len(p.styles):][:len(p.styles)]
}

// Stranger returns the prior for an opponent of whom nothing is known, under valid rules.
func Stranger(rules battleship.Rules) *Prior {
	t := newTable(rules)
	return newPrior(t, 1, t.commonStyles(1))
}

// commonStyles divides a share among a uniform fleet and two that keep to the rim, where a uniform shooter looks last. A
// ship may stray from the rim, or else four ships there would be the perfect cover for a fifth.
func (t *table) commonStyles(share float64) []style {
	byZone := func(weights [zones]float64) func(int) float64 {
		return func(number int) float64 { return weights[t.placements[number].zone()] }
	}
	return []style{
		{0.93 * share, byZone([zones]float64{1, 1, 1, 1, 1})},
		{0.03 * share, byZone([zones]float64{1, 1, 0.03, 0.03, 0.03})},
		{0.04 * share, byZone([zones]float64{1, 1, 1, 0.06, 0.06})},
	}
}
