package sat

import (
	"cmp"
	"slices"
)

// A ref names a clause: by its offset in the arena or, for a clause of two literals, which is stored nowhere else,
// by the literal whose falsehood makes it force the other.
type ref uint32

const (
	noReason  ref = 0
	binaryBit ref = 1 << 31
)

func binaryRef(falsified Lit) ref { return binaryBit | ref(falsified) }
func (r ref) isBinary() bool      { return r&binaryBit != 0 }
func (r ref) falsified() Lit      { return Lit(r &^ binaryBit) }

// A watch asks for a look at a clause when a literal becomes false, unless the blocker, another of its literals, is true.
type watch struct {
	clause  ref
	blocker Lit
}

// A store holds the clauses. Those of three or more literals lie in one arena, each as
//
//	glue, size, literal, literal, ...
//
// with its ref at the first literal. The first two literals are watched. Glue is the count of decision levels in a
// learnt clause when it was made: 0 for a given clause, and deleted for one that is to go.
type store struct {
	arena   []Lit
	watches [][]watch // by literal
	learnts []ref     // those that may be deleted
	spare   []watch   // room for new watch lists, which saves an allocation for each
}

const (
	headerSize = 2
	deleted    = ^Lit(0)
	keptGlue   = 2 // clauses this good are never deleted
)

func (s *store) literals(r ref) []Lit { return s.arena[r : r+ref(s.arena[r-1])] }
func (s *store) glue(r ref) *Lit      { return &s.arena[r-headerSize] }

func (s *store) watch(l Lit, w watch) {
	if len(s.watches[l]) == cap(s.watches[l]) {
		s.growWatches(l)
	}
	s.watches[l] = append(s.watches[l], w)
}

func (s *store) growWatches(l Lit) {
	size := max(4, 2*len(s.watches[l]))
	if len(s.spare) < size {
		s.spare = make([]watch, max(size, min(4*len(s.watches), 1<<14)))
	}
	s.watches[l], s.spare = append(s.spare[:0:size], s.watches[l]...), s.spare[size:]
}

// attach stores a clause of two or more literals, and returns the ref under which it forces its first.
func (s *store) attach(clause []Lit, glue int) ref {
	first, second := binaryRef(clause[0]), binaryRef(clause[1])
	if len(clause) > 2 {
		first = ref(len(s.arena) + headerSize)
		second = first
		s.arena = append(append(s.arena, Lit(glue), Lit(len(clause))), clause...)
		if glue > keptGlue {
			s.learnts = append(s.learnts, first)
		}
	}
	s.watch(clause[0], watch{first, clause[1]})
	s.watch(clause[1], watch{second, clause[0]})
	return second
}

// reduce deletes the worse half of the learnt clauses and packs the arena. It runs at level 0, where no reason is
// ever read again, so clauses are free to move.
func (s *Solver) reduce() {
	s.reductions++
	slices.SortFunc(s.learnts, func(a, b ref) int { return cmp.Or(cmp.Compare(*s.glue(a), *s.glue(b)), cmp.Compare(b, a)) })
	doomed := s.learnts[len(s.learnts)/2:]
	for _, r := range doomed {
		*s.glue(r) = deleted
	}
	// Clauses before the first deleted one stay where they are.
	start := slices.Min(doomed)
	moves := func(r ref) bool { return !r.isBinary() && r >= start }
	for l, watches := range s.watches {
		s.watches[l] = slices.DeleteFunc(watches, func(w watch) bool { return moves(w.clause) })
	}
	s.learnts = slices.DeleteFunc(s.learnts, moves)
	old := s.arena[start-headerSize:]
	s.arena = s.arena[:start-headerSize]
	for len(old) > 0 {
		glue, end := old[0], headerSize+old[1]
		if glue != deleted {
			s.analysis.learnt = append(s.analysis.learnt[:0], old[headerSize:end]...)
			s.attach(s.analysis.learnt, int(glue))
		}
		old = old[end:]
	}
}
