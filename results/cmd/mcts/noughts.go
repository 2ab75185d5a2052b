package main

import (
	"slices"

	"github.com/playout/playout/board"
	"github.com/playout/playout/sim"
)

var lines = []board.Word{0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124}

// noughts is noughts and crosses. An observation is each seat's cells, and an action a cell.
type noughts struct {
	sim.NothingHidden
	cells [2]board.Word
	moves int
	lost  bool // by the seat on turn
}

func newNoughts() *sim.Game[[2]board.Word, int] {
	return &sim.Game[[2]board.Word, int]{
		Info:      sim.Info{Name: "noughts", Seats: 2, MaxScore: 1, Endings: []string{"over"}},
		NewEngine: func() sim.Engine[[2]board.Word, int] { return new(noughts) },
	}
}

func (n *noughts) Reset(_, _ uint64) { *n = noughts{} }

func (n *noughts) Acting() sim.Seats {
	if n.lost || n.moves == 9 {
		return 0
	}
	return 1 << (n.moves % 2)
}

func (n *noughts) Observe(_ int, obs *[2]board.Word) { *obs = n.cells }

func (n *noughts) Legal(_ int, list []int) []int {
	for free := board.FirstN(9) &^ (n.cells[0] | n.cells[1]); free != 0; free = free.Rest() {
		list = append(list, free.First())
	}
	return list
}

func (n *noughts) Apply(actions []int) {
	seat, cell := n.moves%2, board.Bit(actions[n.moves%2])
	if n.lost = cell&board.FirstN(9)&^(n.cells[0]|n.cells[1]) == 0; n.lost {
		return
	}
	n.cells[seat] |= cell
	n.moves++
	n.lost = slices.ContainsFunc(lines, func(line board.Word) bool { return n.cells[seat]&line == line })
}

func (n *noughts) Forfeit(int) { n.lost = true }

func (n *noughts) Outcome(out *sim.Outcome) {
	out.Length, out.Ending = n.moves, 0
	if clear(out.Seats); n.lost {
		out.Seats[1-n.moves%2] = sim.SeatOutcome{Score: 1, Won: true}
	}
}

func (n *noughts) Clone() sim.Engine[[2]board.Word, int] { return new(*n) }
