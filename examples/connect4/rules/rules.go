// Package rules is Connect Four on bit boards.
package rules

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/playout/playout/sim"
)

// The cell in column c and row r, from the bottom, is bit 8c+r. The spare bits of each column keep lines from wrapping around.
const (
	columns, rows = 7, 6
	topRow        = 0x01010101010101 << (rows - 1)
)

const (
	fourInARow = iota
	fullBoard
	forfeit // or a disc in a column that is full, or is none
)

// A Board is an observation: the rows from the top, with 1 for the seat's own discs and 2 for its rival's. An action is a column, from 0.
type Board [rows][columns]int8

func (b Board) String() string {
	var text strings.Builder
	for _, row := range b {
		text.WriteByte('\n')
		for _, disc := range row {
			text.WriteString([]string{" .", " X", " O"}[disc])
		}
	}
	return "plays X on" + text.String()
}

// New returns the game.
func New() *sim.Game[Board, int] {
	return &sim.Game[Board, int]{
		Info: sim.Info{
			Name: "connect4", Seats: 2, MaxScore: 1, Measure: sim.DuelResult, LengthUnit: "moves", StepName: "move",
			Endings: []string{"four_in_a_row", "full_board", "forfeit"},
		},
		NewEngine:   func() sim.Engine[Board, int] { return new(engine) },
		ParseAction: strconv.Atoi,
	}
}

type engine struct {
	sim.NothingHidden
	mover, all uint64 // the discs of the seat on turn, and of both
	moves      int
	acting     sim.Seats
	ending     int
}

func (e *engine) Reset(_, _ uint64) { *e = engine{acting: 1} }

func (e *engine) Acting() sim.Seats { return e.acting }

func (e *engine) Observe(_ int, board *Board) { *board = e.board(e.mover) }

func (e *engine) board(own uint64) (board Board) {
	for discs := e.all; discs != 0; discs &= discs - 1 {
		cell := bits.TrailingZeros64(discs)
		board[rows-1-cell%8][cell/8] = 2 - int8(own>>cell&1)
	}
	return board
}

// Legal gives the game random, mcts and --openings.
func (e *engine) Legal(_ int, list []int) []int {
	if e.all&topRow == 0 {
		return append(list, 0, 1, 2, 3, 4, 5, 6)
	}
	for open := topRow &^ e.all; open != 0; open &= open - 1 {
		list = append(list, bits.TrailingZeros64(open)/8)
	}
	return list
}

func (e *engine) Apply(actions []int) {
	column := uint(actions[e.moves&1])
	if column >= columns || e.all>>(8*column+rows-1)&1 != 0 {
		e.Forfeit(0)
		return
	}
	disc := (e.all + 1<<(8*column)) &^ e.all // the carry runs up to the lowest free cell
	own := e.mover | disc
	e.all |= disc
	e.mover, e.acting = e.all^own, e.acting^3
	if e.moves++; fours(own, 1)|fours(own, 7)|fours(own, 8)|fours(own, 9) != 0 {
		e.acting, e.ending = 0, fourInARow
	} else if e.moves == rows*columns {
		e.acting, e.ending = 0, fullBoard
	}
}

// fours returns the cells that begin a line of four discs, each a step further on.
func fours(discs uint64, step uint) uint64 {
	pairs := discs & (discs >> step)
	return pairs & (pairs >> (2 * step))
}

func (e *engine) Forfeit(int) { e.acting, e.ending = 0, forfeit }

// Outcome gives the point to the seat that is not on turn: it has just made four, or its rival has forfeited.
func (e *engine) Outcome(out *sim.Outcome) {
	out.Length, out.Ending = e.moves, e.ending
	clear(out.Seats)
	if e.ending != fullBoard {
		out.Seats[1-e.moves&1] = sim.SeatOutcome{Score: 1, Won: true}
	}
}

func (e *engine) Clone() sim.Engine[Board, int] { return new(*e) }

// CopyTo spares a search the allocation of Clone.
func (e *engine) CopyTo(other sim.Engine[Board, int]) { *other.(*engine) = *e }

// Paint draws the board for replays, with seat 0 in red.
func (e *engine) Paint() string {
	red := e.mover
	if e.moves&1 == 1 {
		red ^= e.all
	}
	svg := `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 70 60"><rect width="70" height="60" rx="2" fill="#2456a6"/>`
	for y, row := range e.board(red) {
		for x, disc := range row {
			svg += fmt.Sprintf(`<circle cx="%d" cy="%d" r="4" fill="%s"/>`, 10*x+5, 10*y+5, []string{"#fff", "#d33", "#fc3"}[disc])
		}
	}
	return svg + "</svg>"
}
