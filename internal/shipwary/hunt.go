package shipwary

import "math"

// A hunt describes the search for the loose ships of one kind.
type hunt struct {
	kind    int
	matters float32   // the chance that one is loose, at most 1
	chance  []float32 // by cell: the expected number that cover it
	traits  []traits

	perChance, perDensity float32 // 1 over the highest of each
	cells                 []huntCell
	// A lattice is every size-th diagonal, rising or falling, and so meets each placement once.
	lattices []lattice
	expected float32 // roughly, the shots that it takes to find one ship along the best lattice
}

type huntCell struct {
	// Over the placements through the cell, the low byte counts those of which it is the densest cell. The rest is its
	// scarcity: the sum of 1 over their highest density, in units of scarcityUnit.
	leads    uint32
	density  uint8
	lattices [2]uint8
}

const scarcityUnit = 1 << 24

type lattice struct {
	// Of the cells that some placement covers: their number, and from bit 32 up the sum of their squared densities.
	sums         uint64
	quick, short float32 // 1 for the best lattice, by the expected and by the most shots, and less for others
}

func newHunt(t *table, kind int) hunt {
	size := t.sizes[kind]
	h := hunt{kind: kind, chance: make([]float32, t.rules.Cells()), cells: make([]huntCell, t.rules.Cells()), lattices: make([]lattice, 2*size)}
	for cell := range h.cells {
		x, y := cell%t.rules.Width, cell/t.rules.Width
		h.cells[cell].lattices = [2]uint8{uint8((x + y) % size), uint8(size + (x+t.rules.Height-y)%size)}
	}
	return h
}

// weigh fills in matters and chance.
func (h *hunt) weigh(b *belief) {
	const negligible = 1e-4
	loose, ships, chance := &b.loose[h.kind], 0.0, h.chance
	expected := b.looseShips[h.kind*len(b.styles):][:len(b.styles)]
	for _, n := range expected {
		ships += n
	}
	if h.matters = float32(min(ships, 1)); len(loose.list) == 0 {
		h.matters = 0
	}
	if h.matters == 0 {
		return
	}
	clear(chance)
	for style, n := range expected {
		if n > negligible*ships {
			scale, weights := n/loose.total[style], loose.weight[style*len(chance):][:len(chance)]
			for _, cell := range b.unshot {
				chance[cell] += float32(scale * weights[cell])
			}
		}
	}
}

var scarcities = func() (table [256]uint32) {
	for density := 1; density < len(table); density++ {
		table[density] = scarcityUnit / uint32(density) &^ 0xff
	}
	return table
}()

// study fills in the rest, for a hunt that matters.
func (h *hunt) study(b *belief) {
	loose, cells := &b.loose[h.kind], h.cells
	clear(h.lattices)
	var densest uint8
	var likeliest uint32 // floats that are not negative compare as their bits do, which needs no branch
	for _, cell := range b.unshot {
		c, density := &cells[cell], loose.traits[cell].count(anywhere)
		c.density, c.leads = density, 0
		densest, likeliest = max(densest, density), max(likeliest, math.Float32bits(h.chance[cell])&^(1<<31))
		sums := uint64(density)*uint64(density)<<32 + (uint64(density)+255)>>8
		h.lattices[c.lattices[0]].sums += sums
		h.lattices[c.lattices[1]].sums += sums
	}
	h.traits, h.perDensity, h.perChance = loose.traits, 1/float32(densest), 1/max(math.Float32frombits(likeliest), 1e-30)
	h.rankLattices(len(loose.list))

	lead := func(c *huntCell, top uint8) { c.leads += scarcities[top] + (uint32(top-c.density)-1)>>31 }
	switch size := b.sizes[h.kind]; size { // the two sizes that take most of the time have their loops written out
	case 2:
		for _, p := range loose.list {
			x, y := &cells[p.first], &cells[p.first+p.step]
			top := uint8(max(uint32(x.density), uint32(y.density)))
			lead(x, top)
			lead(y, top)
		}
	case 3:
		for _, p := range loose.list {
			x, y, z := &cells[p.first], &cells[p.first+p.step], &cells[p.first+2*p.step]
			top := uint8(max(uint32(x.density), uint32(y.density), uint32(z.density)))
			lead(x, top)
			lead(y, top)
			lead(z, top)
		}
	default:
		for _, p := range loose.list {
			var top uint32
			for i := range uint16(size) {
				top = max(top, uint32(cells[p.first+i*p.step].density))
			}
			for i := range uint16(size) {
				lead(&cells[p.first+i*p.step], uint8(top))
			}
		}
	}
}

// rankLattices takes a search to last half as many shots as a lattice has cells, counting those by Kish's effective size.
func (h *hunt) rankLattices(placements int) {
	expected := func(l *lattice) float32 { return float32(placements*placements) / float32(2*int(l.sums>>32)) }
	fewest := int32(math.MaxInt32)
	h.expected = math.MaxFloat32
	for i := range h.lattices {
		h.expected, fewest = min(h.expected, expected(&h.lattices[i])), min(fewest, int32(h.lattices[i].sums))
	}
	for i := range h.lattices {
		l := &h.lattices[i]
		l.quick, l.short = 1/(1+float32(8*(expected(l)-h.expected))), 1/float32(1+int32(l.sums)-fewest)
	}
}

// larger is max for floats that are not negative, without its care for NaN.
func larger(a, b float32) float32 {
	return math.Float32frombits(max(math.Float32bits(a), math.Float32bits(b)))
}

// The features of a shot for one hunt. Densities are relative to the highest.
const (
	huntChance = iota
	huntDensity
	huntDensitySquared
	huntScarcity
	huntLeads
	huntQuickLattice
	huntShortLattice
	huntFlatOnRim
	huntInCorner
	huntEndOnRim
	huntBesideRim
	huntBesideHit
	huntInPocket
	huntNearHits
	huntFeatures
)

// describe says how well a shot serves the hunt, given the chance that it misses the struck ships.
func (h *hunt) describe(f *[huntFeatures]float32, cell int, clear, nearHits float32) {
	c, sums, scale := &h.cells[cell], h.traits[cell], clear*h.matters
	unit, density := scale*h.perDensity, float32(sums.count(anywhere))
	if density == 0 {
		*f = [huntFeatures]float32{}
		return
	}
	rising, falling := &h.lattices[c.lattices[0]], &h.lattices[c.lattices[1]]
	f[huntChance] = scale * h.chance[cell] * h.perChance
	f[huntDensity] = unit * density
	f[huntDensitySquared] = unit * density * density * h.perDensity
	f[huntScarcity] = scale * float32(c.leads>>8) * (256.0 / scarcityUnit)
	f[huntLeads] = unit * float32(uint8(c.leads))
	f[huntQuickLattice] = scale * larger(rising.quick, falling.quick)
	f[huntShortLattice] = scale * larger(rising.short, falling.short)
	f[huntFlatOnRim] = unit * float32(sums.count(flatOnRim))
	f[huntInCorner] = unit * float32(sums.count(inCorner))
	f[huntEndOnRim] = unit * float32(sums.count(endOnRim))
	f[huntBesideRim] = unit * float32(sums.count(besideRim))
	f[huntBesideHit] = unit * float32(sums.count(besideHit))
	f[huntInPocket] = unit * float32(sums.count(inPocket))
	f[huntNearHits] = unit * density * nearHits
}
