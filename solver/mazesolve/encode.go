package mazesolve

import (
	"bufio"
	"fmt"
	"io"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/sat"
)

// An encoding states what a board leaves open as clauses.
//
// A variable says that a cell holds an arrow, which is also to say that a ray is at least so long: the variables of
// a ray are its length in unary. Each cell has exactly one arrow, and the rays of a number are summed in a tree of
// unary adders (the totalizer of Bailleux and Boufkhad, 2003).
type encoding struct {
	to        sat.Adder
	arrows    []arrow // by variable; the adders' variables follow
	variables int
	clause    []sat.Lit
}

// An arrow is what a variable stands for.
type arrow struct {
	index int // in Grid.Cells
	cell  maze.Cell
	bound mazelogic.Bound
}

// A count is a number in unary: literal i says that it is more than i.
type count []sat.Lit

func encode(b *mazelogic.Board, to sat.Adder) *encoding {
	e := &encoding{to: to, arrows: make([]arrow, 0, 4*b.Open())}
	byCell, room := make([][]sat.Lit, b.Width*b.Height), make([]sat.Lit, b.Width*b.Height*maze.Directions)
	for i := range byCell {
		byCell[i] = room[i*maze.Directions:][:0:maze.Directions]
	}
	rays := make([][]count, len(b.Numbers))
	for i, spot := range b.Numbers {
		for d := range maze.Direction(maze.Directions) {
			r := mazelogic.RayOf(int(spot), d)
			least, most := b.Bounds(r)
			if least == most {
				continue
			}
			ray := e.newCount(most - least)
			for k, l := range ray {
				index := b.Index(int(spot) + (least+k+1)*b.Steps[d])
				e.arrows = append(e.arrows, arrow{index, maze.Arrow(d), mazelogic.Bound{Ray: r, Length: least + k + 1, AtLeast: true}})
				byCell[index] = append(byCell[index], l)
			}
			rays[i] = append(rays[i], ray)
		}
	}
	for _, choices := range byCell {
		e.exactlyOne(choices)
	}
	for i, spot := range b.Numbers {
		spare, excess := b.Slack(int(spot))
		e.sum(rays[i], spare, excess)
	}
	return e
}

func (e *encoding) add(clause ...sat.Lit) {
	e.clause = append(e.clause[:0], clause...) // so that the arguments need not escape
	e.to.Add(e.clause...)
}

func (e *encoding) newCount(size int) count {
	c := make(count, size)
	for i := range c {
		c[i] = sat.Var(e.variables)
		e.variables++
		if i > 0 {
			e.add(c[i].Not(), c[i-1])
		}
	}
	return c
}

func (e *encoding) exactlyOne(choices []sat.Lit) {
	if len(choices) > 0 {
		e.add(choices...)
	}
	for i, a := range choices {
		for _, b := range choices[:i] {
			e.add(a.Not(), b.Not())
		}
	}
}

// A part is the total length of some rays of a number: least, plus a count.
type part struct {
	least int
	count count
}

func (p part) most() int { return p.least + len(p.count) }

// sum requires that the rays add up to total, which is excess less than they could.
func (e *encoding) sum(rays []count, total, excess int) {
	if total < 0 || excess < 0 {
		e.add()
	} else if len(rays) > 0 {
		half := len(rays) / 2
		e.link(e.adder(rays[:half], total, excess), e.adder(rays[half:], total, excess), part{least: total})
	}
}

// adder returns the sum of some rays, with variables only for the values that let the number reach its total.
func (e *encoding) adder(rays []count, total, excess int) part {
	if len(rays) == 0 {
		return part{}
	} else if len(rays) == 1 {
		return part{count: rays[0]}
	}
	room := 0
	for _, ray := range rays {
		room += len(ray)
	}
	a, b := e.adder(rays[:len(rays)/2], total, excess), e.adder(rays[len(rays)/2:], total, excess)
	least := max(0, room-excess)
	sum := part{least, e.newCount(min(room, total) - least)}
	e.link(a, b, sum)
	return sum
}

// link requires that a + b = sum.
func (e *encoding) link(a, b, sum part) {
	clause := make([]sat.Lit, 0, 3)
	// The two helpers leave out a literal that is always false.
	atLeast := func(p part, n int) {
		if n <= p.most() {
			clause = append(clause, p.count[n-p.least-1])
		}
	}
	below := func(p part, n int) {
		if n > p.least {
			clause = append(clause, p.count[n-p.least-1].Not())
		}
	}
	for i := a.least; i <= a.most(); i++ {
		for j := b.least; j <= b.most(); j++ {
			// Past the ends of sum, one clause for each i says it all.
			if i+j > sum.least && (i+j <= sum.most()+1 || j == b.least) {
				clause = clause[:0]
				below(a, i)
				below(b, j)
				atLeast(sum, i+j)
				e.add(clause...)
			}
			if i+j < sum.most() && (i+j >= sum.least-1 || j == b.most()) {
				clause = clause[:0]
				atLeast(a, i+1)
				atLeast(b, j+1)
				below(sum, i+j+1)
				e.add(clause...)
			}
		}
	}
}

// decode writes a model's arrows into a grid.
func (e *encoding) decode(solver sat.Interface, g maze.Grid) {
	for v, a := range e.arrows {
		if solver.Value(sat.Var(v)) {
			g.Cells[a.index] = a.cell
		}
	}
}

// prefer makes a solver try the arrows of a solution first.
func (e *encoding) prefer(solver *sat.Solver, solution maze.Grid) {
	for v, a := range e.arrows {
		if solution.Cells[a.index] == a.cell {
			solver.Prefer(sat.Var(v))
		}
	}
}

// forbid rules one solution out. It is enough that some ray be shorter, since the totals are fixed.
func (e *encoding) forbid(solution maze.Grid) {
	var clause []sat.Lit
	for v, a := range e.arrows {
		if solution.Cells[a.index] == a.cell {
			clause = append(clause, sat.Var(v).Not())
		}
	}
	e.add(clause...)
}

func withoutArrows(puzzle maze.Grid) maze.Grid {
	bare := puzzle.Clone()
	for i, cell := range bare.Cells {
		if cell.IsArrow() {
			bare.Cells[i] = maze.Empty
		}
	}
	return bare
}

// encodeWhole states a whole maze, with no deduction made: pre-filled arrows are clauses of one literal.
func encodeWhole(puzzle maze.Grid, to sat.Adder) *encoding {
	var b mazelogic.Board
	if !b.Load(withoutArrows(puzzle)) {
		to.Add()
		return &encoding{to: to}
	}
	e := encode(&b, to)
	for v, a := range e.arrows {
		if given := puzzle.Cells[a.index]; given.IsArrow() && given != a.cell {
			e.add(sat.Var(v).Not())
		}
	}
	return e
}

// WriteDIMACS writes the whole maze as a formula with one model for each solution. It is the formula that Options.SAT
// is given. Comments name the variables that stand for arrows: "c arrow VARIABLE ROW COLUMN ARROW", counted from 1.
func WriteDIMACS(w io.Writer, puzzle maze.Grid) error {
	if err := puzzle.Validate(); err != nil {
		return err
	}
	var formula sat.Formula
	e := encodeWhole(puzzle, &formula)
	out := bufio.NewWriter(w) // keeps the first error for Flush
	_, _ = fmt.Fprintf(out, "c Arrow Maze, encoding 1, %d rows, %d columns\n", puzzle.Height, puzzle.Width)
	for v, a := range e.arrows {
		_, _ = fmt.Fprintf(out, "c arrow %d %d %d %s\n", v+1, a.index/puzzle.Width+1, a.index%puzzle.Width+1, a.cell)
	}
	if err := formula.WriteDIMACS(out); err != nil {
		return err
	}
	return out.Flush()
}
