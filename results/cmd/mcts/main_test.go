package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/playout/playout/examples/connect4/rules"
	"github.com/playout/playout/results/internal/must"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/solver/mcts"
)

func TestTheDefaultBudgetMeetsItsTargets(t *testing.T) {
	for seat := range 2 {
		if _, lost := againstRandom(newNoughts(), seat, 400); lost >= 0.02 {
			t.Errorf("in seat %d it loses %v of noughts and crosses", seat, lost)
		}
		if won, _ := againstRandom(rules.New(), seat, 100); won < 0.95 {
			t.Errorf("in seat %d it wins %v of Connect Four", seat, won)
		}
	}
}

func TestTheBitBoardAgreesWithThePlainOne(t *testing.T) {
	random, engine, out := rng.New(1), rules.New().NewEngine(), &sim.NewOutcomes(1, 2)[0]
	for game := range uint64(3000) {
		var plain plainBoard
		for engine.Reset(1, game); engine.Acting() != 0; {
			seat := engine.Acting().First()
			legal := engine.(sim.Lister[int]).Legal(seat, nil)
			if !slices.Equal(legal, plain.legal()) || seat != plain.moves%2 {
				t.Fatalf("game %d: seat %d may play %v on %v", game, seat, legal, plain)
			}
			column := rng.Pick(&random, legal)
			engine.Apply([]int{column, column})
			plain.drop(column)
		}
		if engine.Outcome(out); plain.legal() != nil || int(out.Seats[0].Score+2*out.Seats[1].Score) != plain.winner {
			t.Fatalf("game %d ends with %v on %v", game, out, plain)
		}
	}
}

type plainBot struct{ random *rand.Rand }

func (b *plainBot) Reset(_ int, random rng.Stream) { b.random = rand.New(&random) }

func (b *plainBot) Act(obs *rules.Board) int {
	var board plainBoard
	for _, row := range obs {
		board.moves += len(slices.DeleteFunc(row[:], func(disc int8) bool { return disc == 0 }))
	}
	for y, row := range obs {
		for x, disc := range row {
			if disc != 0 {
				board.cells[x][5-y] = 1 + (board.moves+int(disc)-1)%2
			}
		}
	}
	return plainSearch(board, 200, b.random)
}

// Speed would mean nothing if a simulation were worth less.
func TestItIsAsStrongAsThePlainSearch(t *testing.T) {
	game, params := rules.New(), mcts.Default()
	params.Simulations = 200
	ours := must.Get(mcts.New(game, params))
	plain := sim.Entrant[rules.Board, int]{Name: "plain", New: func() sim.Bot[rules.Board, int] { return new(plainBot) }}
	first, second := run(must.Get(sim.NewArena(game, ours, plain)), 150).Seats, run(must.Get(sim.NewArena(game, plain, ours)), 150).Seats
	// The standard error is 0.06.
	if lead := (first[0].WinRate - first[1].WinRate + second[1].WinRate - second[0].WinRate) / 2; lead < -0.15 {
		t.Errorf("it trails by %v", -lead)
	} else {
		t.Log("it leads by", lead)
	}
}
