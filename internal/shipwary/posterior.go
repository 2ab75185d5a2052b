package shipwary

// A posterior explains the open hits, weighs each explanation under each style, and treats the loose ships as
// independent. It leaves out those that take two ships more than the simplest, which are many and weigh little.
// Its numbers are chances or expected counts once update has returned.
type posterior struct {
	styleChance []float64
	looseShips  []float64 // by kind, then style: the expected number of loose ships
	credit      []float64 // by placement: the chance that a struck ship lies there
	credited    []int32   // the placements whose credit is not 0
	fewest      int       // no explanation takes fewer ships

	chosen   []int32
	unplaced []int     // by kind
	homeless int       // the unplaced ships of kinds that have no loose placement
	perLoose []float64 // by kind, then style: 1 over the weight of the loose placements, or 1 if there are none
	// By depth of the search, then style: the weight of the chosen placements with all other ships loose, and that of the
	// explanations found which start with them.
	partial, found []float64
	simplest       int // the ships in the simplest of those
	steps          int
}

const (
	maxSteps = 8000 // placements tried in explaining the hits of one position
	// A shot that is still to be answered counts as a likely miss, so that the next one of the volley tries another way.
	pendingDiscount = 0.25
)

func (p *posterior) prepare(prior *Prior) {
	styles, kinds, depths := len(prior.styles), len(prior.sizes), len(prior.rules.Fleet)+1
	p.looseShips, p.perLoose = make([]float64, kinds*styles), make([]float64, kinds*styles)
	p.credit, p.unplaced = make([]float64, len(prior.placements)), make([]int, kinds)
	p.partial, p.found = make([]float64, depths*styles), make([]float64, depths*styles)
	p.styleChance = p.found[:styles]
}

func (p *posterior) forget() {
	for _, number := range p.credited {
		p.credit[number] = 0
	}
	p.credited = p.credited[:0]
	clear(p.styleChance)
	clear(p.looseShips)
}

func (p *posterior) addCredit(number int32, amount float64) {
	if p.credit[number] == 0 && amount > 0 {
		p.credited = append(p.credited, number)
	}
	p.credit[number] += amount
}

func (b *belief) update() {
	total := b.explainAll()
	if total == 0 || b.steps < 0 {
		b.forget()
		b.guess()
		return
	}
	scale, styles := 1/total, len(b.styles)
	for _, number := range b.credited {
		b.credit[number] *= scale
	}
	for style := range b.styleChance {
		b.styleChance[style] *= scale
	}
	for kind, ships := range b.left {
		for style, chance := range b.styleChance {
			const rounding = 1e-9
			loose := &b.looseShips[kind*styles+style] // so far, the weight of the struck ships
			if *loose = float64(float64(ships)*chance) - float64(*loose*scale); *loose < rounding {
				*loose = 0
			}
		}
	}
}

func (b *belief) explainAll() (total float64) {
	styles, ships := len(b.styles), 0
	weights := b.partial[:styles]
	copy(b.unplaced, b.left)
	copy(weights, b.evidence)
	b.homeless, b.steps = 0, maxSteps
	for kind, n := range b.left {
		loose := &b.loose[kind]
		if ships += n; len(loose.list) == 0 {
			b.homeless += n
		}
		for style, all := range loose.total {
			if len(loose.list) == 0 {
				all = 1
			}
			b.perLoose[kind*styles+style] = 1 / all
			for range n {
				weights[style] *= all
			}
		}
	}
	if b.forget(); len(b.open) == 0 {
		copy(b.styleChance, weights)
		return sum(weights)
	}
	for b.fewest = max(b.fewest, 1); b.fewest <= ships; b.fewest++ {
		b.forget()
		b.simplest = ships + 1
		if b.explain(b.open, len(b.open)); b.simplest <= b.fewest || b.steps < 0 {
			return sum(b.styleChance)
		}
	}
	b.fewest = 0
	return 0
}

// explain places a ship on the first hit that none covers yet, in every way. So many of the hits are uncovered.
func (b *belief) explain(hits []int, uncovered int) {
	styles, depth := len(b.styles), len(b.chosen)
	weights, found := b.partial[depth*styles:][:styles], b.found[depth*styles:][:styles]
	next, foundNext := b.partial[(depth+1)*styles:][:styles], b.found[(depth+1)*styles:][:styles]
	reach := (b.fewest - depth) * b.sizes[len(b.sizes)-1] // the most hits that the ships after this one can cover
	for b.covered(hits[0], b.chosen) {
		hits = hits[1:]
	}
	for _, number := range b.through[hits[0]] {
		p, m := &b.placements[number], &b.marks[number]
		rest := uncovered - int(m.hits)
		if rest > reach || b.unplaced[p.kind] == 0 || !b.possible(number) || !b.fits(p, b.chosen) {
			continue
		}
		if b.steps--; b.steps < 0 {
			return
		}
		factor, housed := b.factor(m)*float64(b.unplaced[p.kind]), 0
		if m.pending {
			factor *= pendingDiscount
		}
		if len(b.loose[p.kind].list) == 0 {
			housed = 1
		}
		perLoose := b.perLoose[p.kind*styles:][:styles]
		for style, weight := range b.weightsOf(number) {
			next[style] = weights[style] * weight * factor * perLoose[style]
		}
		amounts := next
		switch {
		case rest > 0 && depth+1 < len(b.rules.Fleet):
			amounts = foundNext
			clear(amounts)
			b.unplaced[p.kind], b.homeless, b.chosen = b.unplaced[p.kind]-1, b.homeless-housed, append(b.chosen, number)
			b.explain(hits[1:], rest)
			b.unplaced[p.kind], b.homeless, b.chosen = b.unplaced[p.kind]+1, b.homeless+housed, b.chosen[:depth]
		case rest > 0 || b.homeless > housed:
			continue
		default:
			b.simplest = min(b.simplest, depth+1)
		}
		total, struck := 0.0, b.looseShips[p.kind*styles:][:styles]
		for style, amount := range amounts {
			total, found[style], struck[style] = total+amount, found[style]+amount, struck[style]+amount
		}
		b.addCredit(number, total)
	}
}

func (t *table) covered(cell int, ships []int32) bool {
	for _, number := range ships {
		if p := &t.placements[number]; cell >= p.first && cell < p.end && (cell-p.first)%p.step == 0 {
			return true
		}
	}
	return false
}

func (t *table) fits(p *placement, ships []int32) bool {
	for _, number := range ships {
		if t.clash(p, &t.placements[number]) {
			return false
		}
	}
	return true
}

// guess stands in where the hits have too many explanations, or none. It explains each hit on its own, preferring
// placements that cover many, and goes by the first style alone.
func (b *belief) guess() {
	const perHit, maxHits = 4, 12 // in bits
	appeal := func(number int32) float64 {
		if !b.possible(number) {
			return 0
		}
		m := &b.marks[number]
		weight := float64(uint64(b.left[b.placements[number].kind]) << (perHit * min(m.hits, maxHits)))
		if m.pending {
			return float64(weight * pendingDiscount)
		}
		return weight
	}
	for _, hit := range b.open {
		total := 0.0
		for _, number := range b.through[hit] {
			total += appeal(number)
		}
		for _, number := range b.through[hit] {
			if weight := appeal(number); weight > 0 {
				b.addCredit(number, weight/total/float64(b.marks[number].hits))
			}
		}
	}
	styles := len(b.styles)
	for kind, ships := range b.left {
		b.looseShips[kind*styles] = float64(ships)
	}
	const minLoose = 0.1 // the guess must not call the search for a kind off
	for _, number := range b.credited {
		ships := &b.looseShips[b.placements[number].kind*styles]
		*ships = max(*ships-b.credit[number], minLoose)
	}
	b.styleChance[0] = 1
}
