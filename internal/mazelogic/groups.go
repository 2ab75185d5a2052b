package mazelogic

import (
	"math/bits"

	"github.com/playout/playout/sim/maze"
)

// A Group is a strongly connected component of the graph in which a number points to those whose cells it can reach.
// Cells can change hands only round a cycle, so a number never gets a cell of another group (Régin, 1994).
type Group struct {
	Numbers []int32
	Cells   int  // the open cells that its numbers hold
	Options int  // pairs of one of its numbers and one of those cells that it can reach
	Entered bool // a ray of another group can reach one of its cells
	Leaves  bool // one of its rays can reach a cell of another group
}

// Tight tells whether a count of this group alone cuts some ray: either its numbers need every cell that they can
// reach, or the cells that only they can reach use them up.
func (g *Group) Tight() bool { return g.Entered != g.Leaves }

// Cycles returns how many independent cycles its numbers and cells form.
func (g *Group) Cycles() int { return g.Options - g.Cells - len(g.Numbers) + 1 }

// components is the working memory of Tarjan's algorithm.
type components struct {
	groups    []Group
	crossings []crossing
	vertices  []vertex // by spot
	stack     []int32
	members   []int32
	count     int32
}

type vertex struct {
	order   int32 // of its visit, from 1
	group   int32 // from 1; 0 while it is on the stack
	options int32
	leaves  bool
}

// A crossing is a ray that, at some length, reaches a cell of another group.
type crossing struct {
	ray        Ray
	length, to int32
}

// FindGroups divides the numbers that have open rays into groups. The matching must be complete, and Propagate must
// have run to its end. The groups hold until the next call.
func (m *Matching) FindGroups() []Group {
	b := m.board
	if len(m.vertices) != b.Size() {
		m.vertices, m.members = make([]vertex, b.Size()), make([]int32, 0, b.Size())
	}
	m.groups, m.crossings, m.members, m.count = m.groups[:0], m.crossings[:0], m.members[:0], 0
	for _, spot := range b.Numbers {
		m.vertices[spot] = vertex{}
	}
	for _, spot := range b.Numbers {
		if m.vertices[spot].order == 0 && b.numbers[spot].spare > 0 {
			m.connect(spot)
		}
	}
	return m.groups
}

// connect visits a number, and returns the earliest visit on the stack that it leads to.
func (m *Matching) connect(spot int32) (low int32) {
	b, vertices, height := m.board, m.vertices, len(m.stack)
	n, v := &b.numbers[spot], &vertices[spot]
	m.count++
	low, v.order, m.stack = m.count, m.count, append(m.stack, spot)
	for wide := above(n.play(), 0); wide != 0; wide &= wide - 1 {
		d := maze.Direction(bits.TrailingZeros64(wide)/8) & 7
		step := int32(b.Steps[d])
		for k, most := int32(n.least[d])+1, int32(n.most[d]); k <= most; k++ {
			holder := m.owner[spot+k*step]
			w := &vertices[holder]
			reached := w.order
			if reached == 0 {
				reached = m.connect(holder)
			}
			if w.group == 0 {
				low = min(low, reached)
				v.options++
			} else {
				v.leaves, m.groups[w.group-1].Entered = true, true
				m.crossings = append(m.crossings, crossing{RayOf(int(spot), d), k, w.group - 1})
			}
		}
	}
	if low == v.order {
		m.members = append(m.members, m.stack[height:]...)
		g := Group{Numbers: m.members[len(m.members)-len(m.stack)+height:]}
		for _, member := range g.Numbers {
			w := &vertices[member]
			w.group = int32(len(m.groups) + 1)
			g.Cells, g.Options, g.Leaves = g.Cells+int(b.numbers[member].spare), g.Options+int(w.options), g.Leaves || w.leaves
		}
		m.groups, m.stack = append(m.groups, g), m.stack[:height]
	}
	return low
}

// Cut stops rays before the cells of other groups, as FindGroups saw them: all rays, or those from one group into
// another for which a function holds. It reports false on a contradiction.
func (m *Matching) Cut(chosen func(from, to *Group) bool) bool {
	b := m.board
	for _, c := range m.crossings {
		if _, most := b.Bounds(c.ray); int(c.length) > most ||
			chosen != nil && !chosen(&m.groups[m.vertices[c.ray.Spot()].group-1], &m.groups[c.to]) {
			continue
		}
		if b.note(Matched, c.ray, int(c.length)-1); !b.shorten(c.ray, int(c.length)-1) {
			return false
		}
	}
	return true
}
