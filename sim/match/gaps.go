package match

import (
	"cmp"
	"slices"

	"github.com/playout/playout/internal/measure"
)

// maxGaps is how many deals a comparison keeps on which A was furthest above B, and as many on which it was furthest below.
const maxGaps = 3

// A gap is A's sum of the measure over one deal, minus B's.
type gap struct {
	Deal       uint64 `json:"deal"`
	Difference int64  `json:"difference"`
}

// compareGaps puts the widest first, and of equals the earliest, so that the order of merging does not show.
func compareGaps(a, b gap) int {
	return cmp.Or(cmp.Compare(max(b.Difference, -b.Difference), max(a.Difference, -a.Difference)), cmp.Compare(a.Deal, b.Deal))
}

func (t *Tally) addGap(g gap) {
	list := &t.Above
	if g.Difference < 0 {
		list = &t.Below
	}
	if g.Difference == 0 || len(*list) >= maxGaps && compareGaps(g, (*list)[maxGaps-1]) > 0 {
		return
	}
	at, _ := slices.BinarySearchFunc(*list, g, compareGaps)
	*list = slices.Insert((*list)[:min(len(*list), maxGaps-1)], min(at, maxGaps-1), g)
}

// A DifferingDeal is a deal on which the two bots of a comparison are far apart.
type DifferingDeal struct {
	Deal       uint64  `json:"deal"`
	Better     Verdict `json:"better"`     // "a" or "b"
	Difference float64 `json:"difference"` // A's mean measure on that deal, minus B's
}

func (c *Comparison) differingDeals(t *Tally) (deals []DifferingDeal) {
	for _, g := range slices.Concat(t.Above, t.Below) {
		better := AIsBetter
		if (g.Difference < 0) != (measure.Sign(c.info) < 0) {
			better = BIsBetter
		}
		deals = append(deals, DifferingDeal{g.Deal, better, float64(g.Difference) / float64(c.dealUnit(0))})
	}
	slices.SortStableFunc(deals, func(a, b DifferingDeal) int { return cmp.Compare(a.Better, b.Better) })
	return deals
}
