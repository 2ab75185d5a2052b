package mazelogic

import "github.com/playout/playout/sim/maze"

// A Matching gives each cell of a board to a number that can reach it, and each number as many cells as its value. It
// ignores that rays are unbroken, so every solution is a matching, and what no matching does no solution does.
//
// Undo never spoils a matching, since it only widens rays. The zero Matching is ready for Start.
type Matching struct {
	board   *Board
	owner   []int32 // by spot: the number that has the cell, or nobody
	wanting []int32 // a number for each cell that it lacks
	visits  []visit // by spot, for numbers
	stamp   uint32
	queue   []int32
	components
}

const nobody = 0 // a spot in the wall

// A visit records how the search for a free cell came to a number: from one that would take a cell of it.
type visit struct {
	stamp      uint32
	from, cell int32
}

// Start begins a matching on a board whose numbers add up. With a solution, that is the matching. Without one it is
// empty until Complete.
func (m *Matching) Start(b *Board, solution *maze.Grid) {
	if m.board = b; len(m.owner) != b.Size() {
		m.owner, m.visits = make([]int32, b.Size()), make([]visit, b.Size())
	}
	m.wanting = m.wanting[:0]
	if solution != nil {
		for i, spot := range b.spots {
			if cell := solution.Cells[i]; cell.IsArrow() {
				d := cell.Direction() & 7
				m.owner[spot] = spot - int32(int(b.distance[spot][d])*b.Steps[d])
			}
		}
		return
	}
	clear(m.owner)
	for _, spot := range b.Numbers {
		n := &b.numbers[spot]
		for d, step := range &b.Steps {
			for k := 1; k <= int(n.least[d]); k++ {
				m.owner[int(spot)+k*step] = spot
			}
		}
		for range n.spare {
			m.wanting = append(m.wanting, spot)
		}
	}
}

// Complete takes from each number the cells that its rays have lost since a Mark, and finds it others. It reports
// false if there is no matching; Crowded then tells why.
func (m *Matching) Complete(mark int) bool {
	b := m.board
	for _, old := range b.trail[mark:] {
		spot, d := old.ray.Spot(), old.ray.Direction()
		for k := int(b.numbers[spot].most[d]) + 1; k <= int(old.most); k++ {
			if cell := spot + k*b.Steps[d]; m.owner[cell] == int32(spot) {
				m.owner[cell], m.wanting = nobody, append(m.wanting, int32(spot))
			}
		}
	}
	for ; len(m.wanting) > 0; m.wanting = m.wanting[:len(m.wanting)-1] {
		if !m.augment(m.wanting[len(m.wanting)-1]) {
			return false
		}
	}
	return true
}

// Crowded returns, after Complete has failed, numbers that add up to more than all the cells that they can reach.
func (m *Matching) Crowded() []int32 { return m.queue }

// IsCrowded tells whether a cell is one of those that the Crowded numbers can reach.
func (m *Matching) IsCrowded(spot int) bool {
	return m.owner[spot] != nobody && m.visits[m.owner[spot]].stamp == m.stamp
}

// augment gives a number one more cell, by a shortest path of numbers that each take a cell from the next.
func (m *Matching) augment(start int32) bool {
	if m.stamp++; m.stamp == 0 {
		clear(m.visits)
		m.stamp++
	}
	b, owner, visits := m.board, m.owner, m.visits
	m.queue, visits[start] = append(m.queue[:0], start), visit{stamp: m.stamp}
	for next := 0; next < len(m.queue); next++ {
		number := m.queue[next]
		for d, most := range b.numbers[number].most {
			for cell, step := number, int32(b.Steps[d]); most > 0; most-- {
				cell += step
				if holder := owner[cell]; holder == nobody {
					for ; number != nobody; number, cell = visits[number].from, visits[number].cell {
						owner[cell] = number
					}
					return true
				} else if visits[holder].stamp != m.stamp {
					visits[holder], m.queue = visit{m.stamp, number, cell}, append(m.queue, holder)
				}
			}
		}
	}
	return false
}

// Deduce cuts each ray at the first cell that its number gets in no matching, propagates, and repeats until nothing
// changes. The matching must be complete. Deduce reports false if the maze has no solution.
func (m *Matching) Deduce() bool {
	for b := m.board; b.open > 0; {
		mark := b.Mark()
		m.FindGroups()
		if !m.Cut(nil) || !b.Propagate() || !m.Complete(mark) {
			return false
		} else if b.Mark() == mark {
			break
		}
	}
	return true
}
