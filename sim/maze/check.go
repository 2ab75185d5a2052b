package maze

import "fmt"

// A Code is the outcome of checking an answer: OK, or the first check that it fails.
type Code uint8

// The codes, in the order of the checks.
const (
	OK                Code = iota
	NoAnswer               // the response offers no complete grid
	Shape                  // the answer's size is not the maze's
	ClueChanged            // a number is changed or gone
	BlankLeft              // an empty cell is still empty
	NotAnArrow             // a cell holds something other than one of the eight arrows
	GivenArrowChanged      // a pre-filled arrow is changed
	ArrowUncovered         // an arrow lies on no ray
	CountMismatch          // the rays of a number have the wrong total length
)

var codeNames = [...]string{
	"ok", "no_answer", "shape", "clue_changed", "blank_left", "not_an_arrow", "given_arrow_changed",
	"arrow_uncovered", "count_mismatch",
}

// String returns the code as reports write it, such as "arrow_uncovered".
func (c Code) String() string { return codeNames[c] }

// A Verdict says whether an answer is right, and if not, why.
type Verdict struct {
	Code        Code
	Reason      string // one sentence
	Row, Column int    // the first cell at fault, counted from 1; 0 where no single cell is
	// Credit is 1 for a solution and 0 for no answer, or for one without the maze's shape and numbers. For the rest it
	// rises with the numbers whose rays are complete, up to 0.95, and stays low for guesses.
	Credit float64
}

// Correct tells whether the answer solves the maze.
func (v Verdict) Correct() bool { return v.Code == OK }

// Check runs the seven checks of the rules on an answer to a valid maze. Any solution is correct.
func Check(puzzle, answer Grid) Verdict {
	if answer.Width != puzzle.Width || answer.Height != puzzle.Height || len(answer.Cells) != len(puzzle.Cells) {
		return Verdict{Code: Shape, Reason: fmt.Sprintf("The answer is %d by %d (rows by columns), but the maze is %d by %d.",
			answer.Height, answer.Width, puzzle.Height, puzzle.Width)}
	}
	if code, at := checkCells(puzzle, answer); code != OK {
		return faultAt(code, at, puzzle, answer)
	}
	if code, at := checkRays(answer); code != OK {
		return faultAt(code, at, puzzle, answer)
	}
	return Verdict{Reason: "The answer solves the maze.", Credit: 1}
}

// checkCells makes the four checks that look at one cell, and returns the first cell that fails the earliest check.
func checkCells(puzzle, answer Grid) (code Code, at int) {
	for i, given := range puzzle.Cells {
		var fault Code
		switch got := answer.Cells[i]; {
		case given == Empty && got.IsArrow(), given != Empty && got == given:
			continue
		case given.IsNumber():
			return ClueChanged, i
		case got == Empty:
			fault = BlankLeft
		case !got.IsArrow():
			fault = NotAnArrow
		default:
			fault = GivenArrowChanged
		}
		if code == OK || fault < code {
			code, at = fault, i
		}
	}
	return code, at
}

// checkRays checks coverage, then totals, in a grid of arrows and numbers.
func checkRays(answer Grid) (code Code, at int) {
	covered, arrows := 0, len(answer.Cells)
	for i, cell := range answer.Cells {
		if cell.IsNumber() {
			length := raysLength(answer, i)
			covered += length
			arrows--
			if length != cell.Value() && code == OK {
				code, at = CountMismatch, i
			}
		}
	}
	if covered < arrows {
		return ArrowUncovered, firstUncovered(answer)
	}
	return code, at
}

// room counts the cells between one and the edge, in each direction.
func (g Grid) room(index int) [Directions]int {
	up := int(uint32(index) / uint32(g.Width))
	left := index - up*g.Width
	down, right := g.Height-1-up, g.Width-1-left
	return [Directions]int{up, min(up, right), right, min(down, right), down, min(down, left), left, min(up, left)}
}

// step is how an index of Cells changes along a direction.
func (g Grid) step(direction int) int { return rowSteps[direction]*g.Width + colSteps[direction] }

// raysLength is the sum of RayLength over the directions, with the edges worked out once.
func raysLength(g Grid, index int) (total int) {
	rooms := g.room(index)
	for d := range rooms {
		step := g.step(d)
		for at, room := index+step, rooms[d]; room > 0 && g.Cells[at] == Arrow(Direction(d)); at, room = at+step, room-1 {
			total++
		}
	}
	return total
}

func firstUncovered(g Grid) int {
	for row, i := 0, 0; row < g.Height; row++ {
		for column := 0; column < g.Width; column, i = column+1, i+1 {
			if g.Cells[i].IsArrow() && g.source(row, column) < 0 {
				return i
			}
		}
	}
	return -1
}

// source returns the index of the number on whose ray an arrow lies, or -1.
func (g Grid) source(row, column int) int {
	arrow := g.At(row, column)
	rows, columns := arrow.Direction().Step()
	for {
		row, column = row-rows, column-columns
		if uint(row) >= uint(g.Height) || uint(column) >= uint(g.Width) {
			return -1
		} else if cell := g.At(row, column); cell.IsNumber() {
			return row*g.Width + column
		} else if cell != arrow {
			return -1
		}
	}
}

func faultAt(code Code, at int, puzzle, answer Grid) Verdict {
	place, given, got := puzzle.Place(at), puzzle.Cells[at].String(), answer.Cells[at].String()
	if answer.Cells[at] == foreign {
		got = "an unknown symbol"
	}
	var reason string
	switch code {
	case ClueChanged:
		reason = "The number " + given + " at " + place + " was changed to " + got + "."
	case BlankLeft:
		reason = "The cell at " + place + " is still empty."
	case NotAnArrow:
		reason = "The cell at " + place + " holds " + got + ", which is not one of the eight arrows."
	case GivenArrowChanged:
		reason = "The pre-filled " + given + " at " + place + " was changed to " + got + "."
	case ArrowUncovered:
		reason = "The " + got + " at " + place + " lies on no ray."
	default:
		reason = fmt.Sprintf("The rays of the %s at %s have a total length of %d.", given, place, raysLength(answer, at))
	}
	verdict := Verdict{Code: code, Reason: reason, Row: at/puzzle.Width + 1, Column: at%puzzle.Width + 1}
	if code != ClueChanged {
		verdict.Credit = credit(puzzle, answer)
	}
	return verdict
}
