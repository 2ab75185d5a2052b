package mazesolve

import (
	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/sat"
)

// A matchingTheory tells the SAT solver when its assignment leaves no matching of cells to numbers. It follows the
// assignment on the board that was encoded, which it keeps changed until release.
type matchingTheory struct {
	board    *mazelogic.Board
	matching *mazelogic.Matching
	encoding *encoding
	solver   *sat.Solver
	rays     []rayVariables // by ray; made at the first check
	marks    []int          // of the board, before each literal of the trail and after the last
	clause   []sat.Lit
}

// rayVariables are those of one ray: variable first+i says that it is longer than least+i.
type rayVariables struct {
	first       int32
	least, most uint8
}

// Most searches end within this many conflicts, and would only be slowed.
const conflictsBeforeMatching = 100

// newSolver returns a solver with what a board leaves open, and its theory.
func newSolver(b *mazelogic.Board, m *mazelogic.Matching) (*sat.Solver, *matchingTheory) {
	solver := new(sat.Solver)
	theory := &matchingTheory{board: b, matching: m, encoding: encode(b, solver), solver: solver}
	solver.Theory = theory
	return solver, theory
}

func (t *matchingTheory) Check(trail []sat.Lit, unchanged int) ([]sat.Lit, bool) {
	if t.solver.Conflicts() < conflictsBeforeMatching {
		return nil, true
	}
	b, arrows := t.board, t.encoding.arrows
	if t.rays == nil {
		t.start()
	}
	t.marks = t.marks[:min(len(t.marks), unchanged+1)]
	mark := t.marks[len(t.marks)-1]
	b.Undo(mark)
	for _, l := range trail[len(t.marks)-1:] {
		// The clauses propagate all that the board would, so it meets no contradiction.
		if l.Variable() < len(arrows) {
			x := arrows[l.Variable()].bound
			if l.Negated() {
				x = x.Not()
			}
			b.Impose(x)
		}
		t.marks = append(t.marks, b.Mark())
	}
	if t.matching.Complete(mark) {
		return nil, true
	}
	return t.explain(), false
}

func (t *matchingTheory) start() {
	t.rays, t.marks = make([]rayVariables, t.board.Size()*maze.Directions), []int{t.board.Mark()}
	for v, a := range t.encoding.arrows {
		if least, most := t.board.Bounds(a.bound.Ray); a.bound.Length == least+1 {
			t.rays[a.bound.Ray] = rayVariables{int32(v), uint8(least), uint8(most)}
		}
	}
}

// explain returns the clause that some ray of the crowded numbers gets out of the cells that they now share.
func (t *matchingTheory) explain() []sat.Lit {
	t.clause = t.clause[:0]
	for _, spot := range t.matching.Crowded() {
		for d, step := range t.board.Steps {
			r := mazelogic.RayOf(int(spot), maze.Direction(d))
			_, most := t.board.Bounds(r)
			for k, ray := most+1, t.rays[r]; k <= int(ray.most); k++ {
				if !t.matching.IsCrowded(int(spot) + k*step) {
					t.clause = append(t.clause, sat.Var(int(ray.first)+k-int(ray.least)-1))
					break
				}
			}
		}
	}
	return t.clause
}

// release puts the board back as it was encoded.
func (t *matchingTheory) release() {
	if t.marks != nil {
		t.board.Undo(t.marks[0])
		t.marks = t.marks[:1]
	}
}
