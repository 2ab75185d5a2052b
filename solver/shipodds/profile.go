package shipodds

import (
	"math/bits"
	"slices"

	"github.com/playout/playout/internal/shipline"
)

// A profileCounter counts many ships that may not touch, by dynamic programming on a broken profile.
//
//  1. It takes the cells in order. The first free cell is either left empty, which a hit cannot be, or starts a ship,
//     which takes its own cells and those around it. Each fleet, without labels, is one path of such choices.
//  2. What can follow depends only on the cells still free and the ships still to place. So paths with the same free
//     cells share a node, which holds a number for each subfleet that may be left.
//  3. A pass forward counts the paths into each node, and a pass backward those out of it. A placement is in as many
//     fleets as the product of the two, summed over its edges.
//  4. Labels multiply every count by the orders of the ships of each size.
//
// The margins between ships keep the profiles few, which they are not where ships may touch.
type profileCounter struct {
	subfleets subfleets
	moves     []profileMove
	firstMove [maxProfileCells + 1]int // by cell
	layers    [maxProfileCells + 1]map[cellSet]int32
	waiting   [maxProfileCells + 1][]waitingNode
	nodes     []profileNode
	order     []int32 // the nodes, by their first free cell
	edges     []profileEdge
	paths     []uint64
	end       int32 // the node with no free cell, or -1
}

const (
	maxProfileCells = 128
	minProfileShips = 5 // fewer are counted sooner one by one
	maxProfileBytes = 256 << 20
	edgeCost        = 70
)

// A cellSet has a bit for each cell, line by line.
type cellSet struct{ low, high uint64 }

func (s cellSet) less(t cellSet) cellSet { return cellSet{s.low &^ t.low, s.high &^ t.high} }
func (s cellSet) with(cell int) cellSet {
	if cell < 64 {
		return cellSet{s.low | 1<<cell, s.high}
	}
	return cellSet{s.low, s.high | 1<<(cell-64)}
}

// first returns maxProfileCells for the empty set.
func (s cellSet) first() int {
	if s.low != 0 {
		return bits.TrailingZeros64(s.low)
	}
	return 64 + bits.TrailingZeros64(s.high)
}

// A profileMove lays a ship from a cell, or leaves the cell empty.
type profileMove struct {
	placement     // of size 0 to leave the cell
	class         int
	cells, denied cellSet
	fleets        uint64
}

type waitingNode struct {
	free cellSet
	node int32
}

type profileNode struct {
	paths, firstEdge int32
	edges            uint8
	left             uint8 // the subfleet that holds every one that may be left here
}

type profileEdge struct {
	to   int32
	move int32
}

// suitsProfile reports whether a profileCounter can take the ships afloat, and is likely to be the quicker way.
func (c *counter) suitsProfile() bool {
	sizes := c.unclaimed()
	return c.margin == 1 && c.rules.Cells() <= maxProfileCells && len(sizes)-min(len(c.unnamedSinks), len(c.claims)) >= minProfileShips &&
		countSubfleets(sizes) <= maxSubfleets
}

func (p *profileCounter) count(c *counter, free *lines, sizes []int, weight int64) int64 {
	p.subfleets.use(sizes)
	if !p.connect(c, p.listMoves(c, free)) {
		return 0
	}
	p.forward()
	unlabelled, ok := p.backward()
	labellings := 1.0
	for ship := range sizes {
		labellings *= float64(alike(sizes, ship))
	}
	if c.magnitude += float64(float64(unlabelled) * labellings * float64(max(weight, 1))); !ok || labellings > 1<<53 {
		c.budget = -1
	}
	for _, move := range p.moves {
		if move.size > 0 {
			c.creditShip(move.placement, int64(move.fleets)*int64(labellings)*weight)
		}
	}
	return int64(unlabelled) * int64(labellings)
}

// listMoves returns the free cells. It runs along the shorter lines, which have fewer profiles.
func (p *profileCounter) listMoves(c *counter, free *lines) (all cellSet) {
	along := inRow
	if c.rules.Width > c.rules.Height {
		along = inColumn
	}
	count, length := c.lineCount[along], c.lineCount[1-along]
	cellsOf := func(line, offset, lines, offsets, margin int) (set cellSet) {
		for y := max(line-margin, 0); y < min(line+lines+margin, count); y++ {
			for x := max(offset-margin, 0); x < min(offset+offsets+margin, length); x++ {
				set = set.with(y*length + x)
			}
		}
		return set
	}
	p.moves = p.moves[:0]
	for cell := range maxProfileCells + 1 {
		line, offset := cell/length, cell%length
		if p.firstMove[cell] = len(p.moves); line >= count || free[along][line]>>offset&1 == 0 {
			continue
		}
		if all = all.with(cell); c.hits[along][line]>>offset&1 == 0 {
			p.moves = append(p.moves, profileMove{class: len(p.subfleets.sizes), denied: cellSet{}.with(cell)})
		}
		for class, size := range p.subfleets.sizes {
			shapes := [2][2]int{{1, size}, {size, 1}}
			for i, b := range []placement{{along, line, offset, size}, {1 - along, offset, line, size}}[:directions(size)] {
				hit := shipline.StartsIn(c.hits[b.direction][b.line], size)>>b.start&1 != 0
				if free.holds(b) && !c.hits.touches(b) && (c.rules.Silent || !hit) {
					cells, denied := cellsOf(line, offset, shapes[i][0], shapes[i][1], 0), cellsOf(line, offset, shapes[i][0], shapes[i][1], 1)
					p.moves = append(p.moves, profileMove{placement: b, class: class, cells: cells, denied: denied})
				}
			}
		}
	}
	return all
}

// connect finds the nodes and their edges, and reports whether the budget lasts for the count.
func (p *profileCounter) connect(c *counter, all cellSet) bool {
	p.nodes, p.order, p.edges = p.nodes[:0], p.order[:0], p.edges[:0]
	p.end = -1
	p.reach(all, p.subfleets.whole())
	paths := 0
	for cell := range p.waiting {
		for _, w := range p.waiting[cell] {
			if c.budget < 0 {
				break
			}
			left, first := p.nodes[w.node].left, len(p.edges)
			for i := p.firstMove[cell]; cell < maxProfileCells && i < p.firstMove[cell+1]; i++ {
				move := &p.moves[i]
				if rest, ok := p.subfleets.without(left, move.class); ok && move.cells.less(w.free) == (cellSet{}) {
					p.edges = append(p.edges, profileEdge{p.reach(w.free.less(move.denied), rest), int32(i)})
				}
			}
			edges, numbers := len(p.edges)-first, p.subfleets.within[left]
			p.nodes[w.node] = profileNode{int32(paths), int32(first), uint8(edges), left}
			p.order, paths = append(p.order, w.node), paths+numbers
			if c.budget -= int64(edges*(edgeCost+numbers) + 2*numbers); 8*(paths+len(p.edges))+64*len(p.nodes) > maxProfileBytes {
				c.budget = -1
			}
		}
		p.waiting[cell] = p.waiting[cell][:0]
		clear(p.layers[cell])
	}
	if c.budget < 0 {
		return false
	}
	p.paths = slices.Grow(p.paths[:0], paths)[:paths]
	return true
}

// reach returns the node for a set of free cells, at which these ships may be left.
func (p *profileCounter) reach(free cellSet, left uint8) int32 {
	cell := free.first()
	node, known := p.layers[cell][free]
	if known {
		p.nodes[node].left = p.subfleets.union(p.nodes[node].left, left)
		return node
	}
	if p.layers[cell] == nil {
		p.layers[cell] = map[cellSet]int32{}
	}
	if node = int32(len(p.nodes)); cell == maxProfileCells {
		p.end = node
	}
	p.nodes, p.layers[cell][free] = append(p.nodes, profileNode{left: left}), node
	p.waiting[cell] = append(p.waiting[cell], waitingNode{free, node})
	return node
}

func (p *profileCounter) pathsOf(n *profileNode) []uint64 {
	return p.paths[n.paths:][:p.subfleets.within[n.left]]
}

// forward may wrap around. That does no harm, since the products that it goes into are no larger than the total.
func (p *profileCounter) forward() {
	clear(p.paths)
	start := p.pathsOf(&p.nodes[0])
	start[len(start)-1] = 1
	for _, node := range p.order {
		from := &p.nodes[node]
		into := p.pathsOf(from)
		for _, e := range p.edges[from.firstEdge:][:from.edges] {
			to := &p.nodes[e.to]
			next := p.pathsOf(to)
			for _, step := range p.subfleets.steps(from.left, to.left, p.moves[e.move].class) {
				next[step.to] += into[step.from]
			}
		}
	}
}

// backward replaces the paths into each node by those out of it. It is not ok if they could have overflowed.
func (p *profileCounter) backward() (total uint64, ok bool) {
	var out [maxSubfleets]uint64
	var highBits uint64
	for _, node := range slices.Backward(p.order) {
		from := &p.nodes[node]
		into := p.pathsOf(from)
		for _, e := range p.edges[from.firstEdge:][:from.edges] {
			to, move := &p.nodes[e.to], &p.moves[e.move]
			next, fleets := p.pathsOf(to), uint64(0)
			for _, step := range p.subfleets.steps(from.left, to.left, move.class) {
				out[step.from] += next[step.to]
				fleets += into[step.from] * next[step.to]
			}
			move.fleets += fleets
		}
		if node == p.end {
			out[0] = 1
		}
		for i := range into {
			into[i], out[uint8(i)], highBits = out[uint8(i)], 0, highBits|out[uint8(i)]
		}
	}
	start := p.pathsOf(&p.nodes[0])
	return start[len(start)-1], highBits < 1<<59 // a node has fewer than 32 edges
}
