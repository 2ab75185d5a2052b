package sat

import (
	"slices"
	"testing"

	"github.com/playout/playout/rng"
)

// hiddenClauses is a theory that gives up one of its clauses when that is false. It keeps its own copy of the trail.
type hiddenClauses struct {
	Formula
	trail []Lit
}

func (h *hiddenClauses) Check(trail []Lit, unchanged int) ([]Lit, bool) {
	h.trail = append(h.trail[:unchanged], trail[unchanged:]...)
	for clause := range h.clauses() {
		if !slices.ContainsFunc(clause, func(l Lit) bool { return !slices.Contains(h.trail, l.Not()) }) {
			return clause, false
		}
	}
	return nil, true
}

func TestATheoryCountsAsItsClauses(t *testing.T) {
	const variables = 10
	random, seen := rng.New(1), map[Result]int{}
	for range 300 {
		var (
			all    Formula
			theory hiddenClauses
		)
		solver := Solver{Theory: &theory}
		solver.Prefer(Var(variables - 1))
		for range 3 {
			for range 12 {
				clause := randomLiterals(&random, variables, random.Between(2, 4))
				all.Add(clause...)
				rng.Pick(&random, []Adder{&solver, &theory}).Add(clause...)
			}
			seen[agrees(t, &solver, all, randomLiterals(&random, variables, 2), func(f *Formula) Result { return bruteForce(f, variables) })]++
		}
	}
	if seen[Satisfiable] < 100 || seen[Unsatisfiable] < 100 {
		t.Errorf("lopsided cases: %v", seen)
	}
}
