package mazelogic

import (
	"math/bits"

	"github.com/playout/playout/sim/maze"
)

// A Prover shows that a maze has no second solution, by backtracking with a matching at each node. It learns nothing
// and so needs no formula, which makes it the fastest way where some hundred cases settle the matter. The zero Prover
// is ready.
type Prover struct {
	board    *Board
	solution *maze.Grid
	matching Matching
	failures []int32 // by spot: how often a case failed there
	weights  []int32 // by spot, for choose
	left     int     // of the budget
}

// Prove reports whether a solution is proved to be the only one within a budget of cases, and how many it tried.
// Propagate must have run to its end. The board is left as it was.
func (p *Prover) Prove(b *Board, solution *maze.Grid, budget int) (cases int, unique bool) {
	if len(p.failures) != b.Size() {
		p.failures, p.weights = make([]int32, b.Size()), make([]int32, b.Size())
	}
	clear(p.failures)
	p.board, p.solution, p.left = b, solution, budget
	defer b.Undo(b.Mark())
	p.matching.Start(b, solution)
	for p.matching.Deduce(); b.open > 0; p.matching.Deduce() {
		known, mark := p.known(p.choose()), b.Mark()
		if p.mayHold(known.Not()) {
			return budget - p.left, false
		}
		b.Impose(known) // no contradiction: the solution agrees
		b.Propagate()
		p.matching.Complete(mark)
	}
	return budget - p.left, true
}

// mayHold tells whether some solution has a bound, or the budget has run out. It leaves the board as it was.
func (p *Prover) mayHold(x Bound) bool {
	b := p.board
	if p.left--; p.left < 0 {
		return true
	}
	mark := b.Mark()
	defer b.Undo(mark)
	if !b.Impose(x) || !b.Propagate() {
		p.failures[b.failure.Spot]++
		return false
	}
	if !p.matching.Complete(mark) || !p.matching.Deduce() {
		p.failures[x.Ray.Spot()]++
		return false
	}
	if b.open == 0 {
		return true
	}
	next := p.known(p.choose())
	return p.mayHold(next) || p.mayHold(next.Not())
}

// choose returns the open cell to branch on: one that few rays can reach, and only by growing far, from numbers that
// have little slack and have often failed. The weights were found by experiment.
func (p *Prover) choose() (best int) {
	b, most := p.board, -1
	for _, spot := range b.Numbers {
		if n := &b.numbers[spot]; n.spare > 0 {
			p.weights[spot] = 16 * (16 + p.failures[spot]) / (1 + min(n.spare, n.excess))
		}
	}
	for _, spot := range b.spots {
		reach := b.reach[spot]
		if !reach.Several() {
			continue
		}
		score := 0
		for rest := reach; rest != 0; rest &= rest - 1 {
			r, length := b.RayTo(int(spot), rest.First())
			score += int(p.weights[r.Spot()]) * (length - int(b.numbers[r.Spot()].least[r.Direction()]))
		}
		if score *= overSquare[bits.OnesCount8(uint8(reach))]; score > most {
			best, most = int(spot), score
		}
	}
	return best
}

var overSquare = [...]int{0, 0, 36, 16, 9, 6, 4, 3, 2} // 144 over the square of the index

// known returns a bound that narrows an open cell, and that the solution has if the cell can still have its arrow.
func (p *Prover) known(spot int) Bound {
	b := p.board
	d := p.solution.Cells[b.Index(spot)].Direction()
	if !b.reach[spot].Has(d) {
		d = b.reach[spot].First()
	}
	r, length := b.RayTo(spot, d)
	return Bound{r, length, true}
}
