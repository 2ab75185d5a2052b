// Package sat decides propositional formulas in conjunctive normal form.
//
// Solver is a compact conflict-driven clause-learning solver in the manner of MiniSat (Eén and Sörensson, 2003), with
// the clause quality measure of Glucose (Audemard and Simon, 2009). Command puts any DIMACS program behind the same
// Interface. There is no global state: each solver belongs to one goroutine, and any number may run at once.
package sat

import "context"

// A Lit is a variable or its negation: twice the variable, plus one if negated.
type Lit uint32

// Var returns the literal that says that a variable is true. Variables count from 0, and exist once mentioned.
func Var(variable int) Lit { return Lit(variable) << 1 }

// Not returns the opposite literal.
func (l Lit) Not() Lit { return l ^ 1 }

// Variable returns the variable that the literal speaks of.
func (l Lit) Variable() int { return int(l >> 1) }

// Negated tells whether the literal says that its variable is false.
func (l Lit) Negated() bool { return l&1 != 0 }

// DIMACS returns the literal as that format writes it: variables count from 1, with a minus sign for negation.
func (l Lit) DIMACS() int {
	if l.Negated() {
		return -l.Variable() - 1
	}
	return l.Variable() + 1
}

// A Result is the outcome of solving.
type Result uint8

// The results. Unknown means that solving stopped early.
const (
	Unknown Result = iota
	Satisfiable
	Unsatisfiable
)

func (r Result) String() string { return [...]string{"unknown", "satisfiable", "unsatisfiable"}[r] }

// An Adder takes clauses.
type Adder interface {
	// Add requires that at least one of the literals be true. It does not keep the slice.
	Add(clause ...Lit)
}

// Interface is an incremental solver: clauses may be added between calls of Solve.
type Interface interface {
	Adder
	// Assume makes literals true for the next call of Solve alone.
	Assume(literals ...Lit)
	// Solve gives Unknown with no error when a budget is spent, and with the context's error when that ends.
	Solve(ctx context.Context) (Result, error)
	// Value reads the model that the last Solve found.
	Value(l Lit) bool
}

// A model holds the value of each variable.
type model []bool

func (m model) value(l Lit) bool { return (l.Variable() < len(m) && m[l.Variable()]) != l.Negated() }
