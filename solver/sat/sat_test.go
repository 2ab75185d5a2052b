package sat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/rng"
)

func ExampleSolver() {
	rain, wet := Var(0), Var(1)
	var solver Solver
	solver.Add(rain.Not(), wet)
	solver.Assume(rain)
	result, _ := solver.Solve(context.Background())
	fmt.Println(result, solver.Value(wet))
	// Output: satisfiable true
}

func randomLiterals(random *rng.Stream, variables, count int) (literals []Lit) {
	for range count {
		literals = append(literals, Lit(random.Below(2*variables)))
	}
	return literals
}

func bruteForce(f *Formula, variables int) Result {
	m := make(model, variables)
	for bits := range 1 << variables {
		for v := range m {
			m[v] = bits>>v&1 == 1
		}
		if f.holdsIn(m) {
			return Satisfiable
		}
	}
	return Unsatisfiable
}

// agrees solves under assumptions, checks any model, and compares the result with that of judge on the same formula.
func agrees(t *testing.T, s Interface, f Formula, assumptions []Lit, judge func(*Formula) Result) Result {
	t.Helper()
	for _, l := range assumptions {
		f.Add(l)
	}
	s.Assume(assumptions...)
	got, err := s.Solve(t.Context())
	if want := judge(&f); err != nil || got != want {
		t.Fatalf("%s, %v; want %s", got, err, want)
	}
	for clause := range f.clauses() {
		if got == Satisfiable && !slices.ContainsFunc(clause, s.Value) {
			t.Fatalf("the model breaks the clause %v", clause)
		}
	}
	return got
}

func TestIncrementalAgainstBruteForce(t *testing.T) {
	random, seen := rng.New(1), map[Result]int{}
	for range 1500 {
		var s Solver
		var f Formula
		variables := random.Between(1, 9)
		for range 5 {
			for range variables {
				clause := randomLiterals(&random, variables, rng.Pick(&random, []int{1, 2, 2, 3, 3, 3, 3, 3, 3, 4, 5}))
				s.Add(clause...)
				f.Add(clause...)
			}
			seen[agrees(t, &s, f, randomLiterals(&random, variables, random.Below(4)), func(f *Formula) Result { return bruteForce(f, variables) })]++
		}
	}
	if min(seen[Satisfiable], seen[Unsatisfiable]) < 1000 {
		t.Errorf("lopsided cases: %v", seen)
	}
}

func TestAgainstCadical(t *testing.T) {
	program := testenv.Program(t, "cadical")
	cadical := func(f *Formula) Result {
		c := NewCommand(program, "-q")
		c.formula = *f
		result, err := c.Solve(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	random, seen, most := rng.New(2), map[Result]int{}, 190
	if testing.Short() {
		most = 100
	}
	for variables := 20; variables <= most; variables += 5 {
		var s Solver
		var f Formula
		for range variables * 42 / 10 { // where half of all formulas have a model
			clause := randomLiterals(&random, variables, 3)
			s.Add(clause...)
			f.Add(clause...)
		}
		agrees(t, &s, f, randomLiterals(&random, variables, 3), cadical)
		seen[agrees(t, &s, f, nil, cadical)]++
	}
	if seen[Satisfiable] == 0 || seen[Unsatisfiable] == 0 {
		t.Errorf("lopsided cases: %v", seen)
	}
}

// pigeons seats one more pigeon than there are holes, unless the literal that it returns excuses the last.
func pigeons(s Adder, holes int) (excuse Lit) {
	excuse = Var((holes + 1) * holes)
	for pigeon := range holes + 1 {
		var somewhere []Lit
		for hole := range holes {
			somewhere = append(somewhere, Var(pigeon*holes+hole))
			for other := range pigeon {
				s.Add(Var(pigeon*holes+hole).Not(), Var(other*holes+hole).Not())
			}
		}
		if pigeon == holes {
			somewhere = append(somewhere, excuse)
		}
		s.Add(somewhere...)
	}
	return excuse
}

func TestBudgetThenResumeThroughClauseDeletion(t *testing.T) {
	s := Solver{Budget: 50}
	var f Formula
	excuse := pigeons(&s, 7)
	pigeons(&f, 7)
	always := func(r Result) func(*Formula) Result { return func(*Formula) Result { return r } }
	if agrees(t, &s, f, []Lit{excuse.Not()}, always(Unknown)); s.Conflicts() != 50 {
		t.Errorf("%d conflicts on a budget of 50", s.Conflicts())
	}
	s.Budget = 0
	if agrees(t, &s, f, []Lit{excuse.Not()}, always(Unsatisfiable)); s.reductions == 0 {
		t.Error("no clause was deleted")
	}
	agrees(t, &s, f, nil, always(Satisfiable))
}

// endsAfter is a context that ends once it has been asked often enough.
type endsAfter struct {
	context.Context
	looks int
}

func (c *endsAfter) Err() error {
	if c.looks--; c.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellation(t *testing.T) {
	var s Solver
	s.Add(pigeons(&s, 14).Not())
	if result, err := s.Solve(&endsAfter{t.Context(), 3}); result != Unknown || !errors.Is(err, context.Canceled) || s.Conflicts() == 0 {
		t.Errorf("%s, %v after %d conflicts", result, err, s.Conflicts())
	}
}

func TestSolversAtOnceDoTheSameWork(t *testing.T) {
	var solvers [4]Solver
	var running sync.WaitGroup
	for i := range solvers {
		running.Go(func() {
			solvers[i].Add(pigeons(&solvers[i], 6).Not())
			_, _ = solvers[i].Solve(t.Context())
		})
	}
	running.Wait()
	for i := range solvers {
		if !solvers[i].refuted || solvers[i].Conflicts() != solvers[0].Conflicts() {
			t.Errorf("solver %d: %d conflicts, against %d", i, solvers[i].Conflicts(), solvers[0].Conflicts())
		}
	}
}

func TestEmptyFormulaAndEmptyClause(t *testing.T) {
	var s Solver
	before, _ := s.Solve(t.Context())
	s.Add()
	if after, _ := s.Solve(t.Context()); before != Satisfiable || after != Unsatisfiable {
		t.Errorf("%s, then %s", before, after)
	}
}

func TestDIMACS(t *testing.T) {
	var f Formula
	f.Add(Var(0), Var(2).Not())
	f.Add()
	var text strings.Builder
	if err := f.WriteDIMACS(&text); err != nil || text.String() != "p cnf 3 2\n1 -3 0\n0\n" {
		t.Errorf("%q, %v", text.String(), err)
	}
}

func TestCommandChecksItsProgram(t *testing.T) {
	shell := testenv.Program(t, "sh")
	for script, want := range map[string]string{
		"echo s SATISFIABLE; echo v 1; echo v -2 0; exit 10": "satisfiable",
		"echo s SATISFIABLE; echo v 1 -2 0":                  "satisfiable",
		"echo s UNSATISFIABLE; exit 20":                      "unsatisfiable",
		"echo s UNKNOWN":                                     "unknown",
		"echo s SATISFIABLE; echo v 1 2 0; exit 10":          "do not satisfy",
		"echo s SATISFIABLE; exit 10":                        "missing",
		"echo s SATISFIABLE; echo v one":                     `"one"`,
		"echo s INDETERMINATE; exit 15":                      "unknown",
		"echo s UNSATISFIABLE; exit 1":                       "exit status 1",
		"echo s UNSATISFIABLE; exit 10":                      "means satisfiable",
		"echo SATISFIABLE; exit 10":                          `another form than the SAT competitions' s and v lines, with a bare "SATISFIABLE"`,
		"echo unsat; exit 1":                                 "another form",
		"echo hello":                                         "no line",
		"echo out of memory >&2; exit 3":                     "out of memory",
	} {
		c := NewCommand(shell, "-c", script)
		c.Add(Var(0))
		c.Assume(Var(1).Not())
		result, err := c.Solve(t.Context())
		if err == nil && result.String() != want || err != nil && (want == "unknown" || !strings.Contains(errors.Unwrap(err).Error(), want)) {
			t.Errorf("%s: %s, %v; want %q", script, result, err, want)
		}
	}
}

func FuzzParseAnswer(f *testing.F) {
	f.Add([]byte("c hi\ns SATISFIABLE\nv 1 -2\nv 99 0\n"))
	f.Fuzz(func(t *testing.T, output []byte) {
		if result, m, err := parseAnswer(output, 3); err == nil && len(m) != 3 || err != nil && result != Unknown {
			t.Errorf("%s, %v, %v", result, m, err)
		}
	})
}
