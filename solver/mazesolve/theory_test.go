package mazesolve

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/sat"
)

// A watchedTheory counts its clauses, and those that would lose a solution.
type watchedTheory struct {
	*matchingTheory
	solution       maze.Grid
	clauses, wrong int
}

func (w *watchedTheory) Check(trail []sat.Lit, unchanged int) ([]sat.Lit, bool) {
	clause, ok := w.matchingTheory.Check(trail, unchanged)
	if !ok {
		w.clauses++
		if !slices.ContainsFunc(clause, func(l sat.Lit) bool {
			a := w.encoding.arrows[l.Variable()]
			return (w.solution.Cells[a.index] == a.cell) != l.Negated()
		}) {
			w.wrong++
		}
	}
	return clause, ok
}

func TestMatchingInsideTheSearchSettlesAPigeonholeMaze(t *testing.T) {
	text, _ := os.ReadFile(filepath.Join(testenv.Root(t), "examples", "maze", "extreme.txt"))
	puzzle, err := maze.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	const budget = 10_000
	if plain, _ := Solve(t.Context(), puzzle, Options{Budget: budget, NoMatching: true}); plain.Status != Unknown {
		t.Fatalf("%s after %d conflicts without matching", plain.Status, plain.Conflicts)
	}
	result, _ := Solve(t.Context(), puzzle, Options{})
	var (
		board    mazelogic.Board
		matching mazelogic.Matching
	)
	board.Load(puzzle)
	board.Propagate()
	matching.Start(&board, nil)
	matching.Complete(board.Mark())
	solver, theory := newSolver(&board, &matching)
	watched := &watchedTheory{matchingTheory: theory, solution: result.Solution}
	solver.Theory, solver.Budget = watched, budget
	first, _ := solver.Solve(t.Context())
	theory.encoding.forbid(result.Solution)
	if second, _ := solver.Solve(t.Context()); first != sat.Satisfiable || second != sat.Unsatisfiable || watched.wrong > 0 || watched.clauses < 20 {
		t.Errorf("%s and then %s, with %d wrong clauses of %d", first, second, watched.wrong, watched.clauses)
	}
}
