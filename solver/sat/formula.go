package sat

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
)

// A Formula is a list of clauses, kept to be written out. The zero Formula is empty.
type Formula struct {
	literals  []Lit
	ends      []int // where each clause ends in literals
	variables int
}

// Add appends a clause.
func (f *Formula) Add(clause ...Lit) {
	for _, l := range clause {
		f.variables = max(f.variables, l.Variable()+1)
	}
	f.literals = append(f.literals, clause...)
	f.ends = append(f.ends, len(f.literals))
}

func (f *Formula) clauses() iter.Seq[[]Lit] {
	return func(yield func([]Lit) bool) {
		start := 0
		for _, end := range f.ends {
			if !yield(f.literals[start:end]) {
				return
			}
			start = end
		}
	}
}

func (f *Formula) holdsIn(m model) bool {
	for clause := range f.clauses() {
		if !slices.ContainsFunc(clause, m.value) {
			return false
		}
	}
	return true
}

// WriteDIMACS writes the formula in the DIMACS CNF format.
func (f *Formula) WriteDIMACS(w io.Writer) error {
	out := bufio.NewWriter(w) // keeps the first error for Flush
	_, _ = fmt.Fprintf(out, "p cnf %d %d\n", f.variables, len(f.ends))
	for clause := range f.clauses() {
		line := out.AvailableBuffer()
		for _, l := range clause {
			line = append(strconv.AppendInt(line, int64(l.DIMACS()), 10), ' ')
		}
		_, _ = out.Write(append(line, '0', '\n'))
	}
	return out.Flush()
}
