package shipwary

import (
	"slices"

	"github.com/playout/playout/sim/battleship"
)

// A belief is what the answers so far say about the fleet, under a prior. Every house rule comes down to which single
// placements an answer rules out. A ship is settled once it is sunk and its place is certain. Any other ship is struck
// if it lies on a hit, and loose if not.
type belief struct {
	*Prior

	marks    []mark // by placement
	unshot   []int  // cells, in reading order
	waiting  []int  // the cells of a volley that are not answered yet
	open     []int  // the hits on ships that are not settled, sinks first
	settled  []int32
	left     []int     // by kind: the ships that are not settled
	evidence []float64 // by style: its share, times the weights of the settled ships
	hitsOn   []int     // by ship: the hits that named it
	loose    []looseShip

	posterior
}

const nobody = -1

// A mark is what is known of one placement.
type mark struct {
	entry    uint16 // where it is in the list of loose placements, while it is loose
	hits     uint8
	ship     int8  // the one that its hits named, or nobody
	named    uint8 // those hits
	ruledOut bool
	struck   bool  // it lies on a hit, or on a pending shot
	pending  bool  // it lies on a shot whose answer is still to come
	touching bool  // a hit is next to it, if only at a corner
	beside   uint8 // the hits that share an edge with it
}

func (m *mark) isLoose() bool { return !m.ruledOut && !m.struck }

// A looseShip sums the loose placements of one kind. The sums are kept up to date, since a game takes each placement out
// only once.
type looseShip struct {
	list   []looseEntry // in no order
	traits []traits     // by cell
	total  []float64    // by style: the weight of them all
	weight []float64    // by style, then cell: the weight of those that cover the cell
}

type looseEntry struct{ first, step, number uint16 }

func newBelief(prior *Prior) *belief {
	cells, styles := prior.rules.Cells(), len(prior.styles)
	b := &belief{
		Prior: prior, marks: make([]mark, len(prior.placements)), left: slices.Clone(prior.ships),
		hitsOn: make([]int, len(prior.rules.Fleet)), loose: make([]looseShip, len(prior.sizes)),
	}
	for kind := range b.loose {
		b.loose[kind] = looseShip{traits: make([]traits, cells), total: make([]float64, styles), weight: make([]float64, styles*cells)}
	}
	for _, s := range prior.styles {
		b.evidence = append(b.evidence, s.share)
	}
	for number := range prior.placements {
		p := &prior.placements[number]
		list := &b.loose[p.kind].list
		b.marks[number] = mark{entry: uint16(len(*list)), ship: nobody}
		*list = append(*list, looseEntry{uint16(p.first), uint16(p.step), uint16(number)})
		b.addTraits(p, p.traitsWith(0))
		b.addWeight(int32(number), 1)
	}
	for cell := range cells {
		b.unshot = append(b.unshot, cell)
	}
	b.prepare(prior)
	return b
}

// restore makes b a copy of another belief with the same prior.
func (b *belief) restore(from *belief) {
	b.unshot, b.open = append(b.unshot[:0], from.unshot...), append(b.open[:0], from.open...)
	b.settled = append(b.settled[:0], from.settled...)
	copy(b.marks, from.marks)
	copy(b.left, from.left)
	copy(b.evidence, from.evidence)
	b.waiting, b.fewest = append(b.waiting[:0], from.waiting...), from.fewest
	copy(b.hitsOn, from.hitsOn)
	for kind := range b.loose {
		own, other := &b.loose[kind], &from.loose[kind]
		own.list = append(own.list[:0], other.list...)
		copy(own.traits, other.traits)
		copy(own.total, other.total)
		copy(own.weight, other.weight)
	}
}

func (b *belief) addTraits(p *placement, amount traits) {
	sums := b.loose[p.kind].traits
	for cell := p.first; cell < p.end; cell += p.step {
		sums[cell] += amount
	}
}

func (b *belief) addWeight(number int32, factor float64) {
	p := &b.placements[number]
	ship := &b.loose[p.kind]
	sums, cells := ship.weight, len(ship.traits)
	for style, weight := range b.weightsOf(number) {
		weight = float64(weight * factor)
		ship.total[style] += weight
		for cell := p.first; cell < p.end; cell += p.step {
			sums[cell] += weight
		}
		sums = sums[cells:]
	}
}

// factor is what the prior's liking for contact makes of a placement's weights.
func (b *belief) factor(m *mark) float64 {
	if m.touching {
		return b.contact
	}
	return 1
}

// unloose takes a placement out of the sums, before it is ruled out or struck.
func (b *belief) unloose(number int32) {
	m, p := &b.marks[number], &b.placements[number]
	if !m.isLoose() || b.left[p.kind] == 0 {
		return
	}
	list := b.loose[p.kind].list
	last := list[len(list)-1]
	list[m.entry], b.marks[last.number].entry = last, m.entry
	b.loose[p.kind].list = list[:len(list)-1]
	b.addTraits(p, -p.traitsWith(m.beside))
	b.addWeight(number, -b.factor(m))
}

func (b *belief) ruleOut(numbers []int32) {
	for _, number := range numbers {
		b.unloose(number)
		b.marks[number].ruledOut = true
	}
}

// take reports whether a cell was still to be shot, or to be answered.
func (b *belief) take(cell int) bool {
	at, found := slices.BinarySearch(b.unshot, cell)
	if found {
		b.unshot = slices.Delete(b.unshot, at, at+1)
		return true
	}
	if at = slices.Index(b.waiting, cell); at < 0 {
		return false
	}
	b.waiting = slices.Delete(b.waiting, at, at+1)
	for _, number := range b.through[cell] {
		b.marks[number].pending = false
	}
	return true
}

// await notes a shot whose answer is still to come. Whatever that is, no loose ship will lie there.
func (b *belief) await(cell int) {
	b.take(cell)
	b.waiting = append(b.waiting, cell)
	for _, number := range b.through[cell] {
		b.unloose(number)
		b.marks[number].struck, b.marks[number].pending = true, true
	}
}

func (b *belief) learn(shot battleship.Shot) {
	if shot.Result == battleship.Wasted || !b.rules.Contains(shot.Cell) {
		return
	}
	switch cell := b.rules.Index(shot.Cell); {
	case !b.take(cell):
	case shot.Result == battleship.Miss:
		b.ruleOut(b.through[cell])
	default:
		b.strike(cell, shot)
		b.surround(cell)
		b.settle()
	}
}

func (b *belief) strike(cell int, shot battleship.Shot) {
	sunk, told := shot.Result == battleship.Sunk, tell(&b.rules, shot)
	if sunk {
		b.open = slices.Insert(b.open, 0, cell)
	} else {
		b.open = append(b.open, cell)
	}
	if told.ship != nobody {
		b.hitsOn[told.ship]++
	}
	for _, number := range b.through[cell] {
		b.unloose(number)
		m, size := &b.marks[number], b.placements[number].Size
		m.struck = true
		m.hits++
		if !b.rules.Silent && sunk != (m.hits == size) || told.size != 0 && told.size != int(size) {
			m.ruledOut = true
		}
		if told.ship != nobody {
			m.ruledOut = m.ruledOut || m.ship != nobody && int(m.ship) != told.ship
			m.ship, m.named = int8(told.ship), m.named+1
		}
	}
}

func (b *belief) surround(hit int) {
	if b.rules.NoTouch {
		b.ruleOut(b.beside[hit])
		b.ruleOut(b.diagonal[hit])
		return
	}
	for _, number := range b.beside[hit] {
		m, p := &b.marks[number], &b.placements[number]
		if m.isLoose() && b.left[p.kind] > 0 {
			b.addTraits(p, p.traitsWith(m.beside+1)-p.traitsWith(m.beside))
		}
		m.beside++
	}
	if b.contact == 1 {
		return
	}
	for _, numbers := range [...][]int32{b.beside[hit], b.diagonal[hit]} {
		for _, number := range numbers {
			m := &b.marks[number]
			if m.isLoose() && !m.touching {
				b.addWeight(number, b.contact-1)
			}
			m.touching = true
		}
	}
}

// possible reports whether an unsettled ship could lie on a placement, as far as single placements can tell.
func (b *belief) possible(number int32) bool {
	m := &b.marks[number]
	return !m.ruledOut && b.left[b.placements[number].kind] > 0 && (m.ship == nobody || int(m.named) == b.hitsOn[m.ship])
}

// settle retires each ship that is wholly hit and is the only way to cover some hit.
func (b *belief) settle() {
	for at := 0; at < len(b.open); at++ {
		only, ways := int32(0), 0
		for _, number := range b.through[b.open[at]] {
			if b.possible(number) {
				only, ways = number, ways+1
			}
		}
		p := &b.placements[only]
		if ways != 1 || b.marks[only].hits != p.Size {
			continue
		}
		for style, weight := range b.weightsOf(only) {
			b.evidence[style] *= weight
		}
		for cell := p.first; cell < p.end; cell += p.step {
			b.ruleOut(b.through[cell])
			b.open = slices.DeleteFunc(b.open, func(hit int) bool { return hit == cell })
		}
		b.settled = append(b.settled, only)
		b.left[p.kind]--
		b.fewest--
		at = -1
	}
}

// An answer is what a hit tells of its ship.
type answer struct {
	ship int // or nobody
	size int // or 0
}

func tell(rules *battleship.Rules, shot battleship.Shot) answer {
	switch {
	case shot.Naming == battleship.SizeOnly:
		return answer{nobody, rules.Fleet[shot.Ship].Size}
	case shot.Naming == battleship.NamedHit, shot.Naming == 0 && shot.Result == battleship.Sunk:
		return answer{int(shot.Ship), rules.Fleet[shot.Ship].Size}
	}
	return answer{nobody, 0}
}
