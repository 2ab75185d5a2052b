package sat

// analysis is the working memory for learning from a conflict.
type analysis struct {
	learnt      []Lit
	marks       []mark // by variable
	marked      []Lit  // to be unmarked afterwards
	levelStamps []int64
	pair        [2]Lit // a conflict in a binary clause
}

type mark uint8

const (
	unmarked mark = iota
	implied       // in the learnt clause, or false whenever all of that is
	needed        // known not to be implied
)

const maxMinimizeDepth = 100

// learn derives a clause from a conflict, jumps back to where that clause forces a literal, and assigns it.
func (s *Solver) learn(conflict []Lit) {
	a := &s.analysis
	s.resolve(conflict)
	glue := s.stampLevels()
	s.minimize()
	for _, l := range a.marked {
		a.marks[l.Variable()] = unmarked
	}
	s.order.decay()

	clause := a.learnt
	if len(clause) == 1 {
		s.backtrack(0)
		s.assign(clause[0], noReason)
		return
	}
	for i := 2; i < len(clause); i++ {
		if s.levelOf(clause[i]) > s.levelOf(clause[1]) {
			clause[1], clause[i] = clause[i], clause[1]
		}
	}
	s.backtrack(s.levelOf(clause[1]))
	s.assign(clause[0], s.attach(clause, glue))
}

func (s *Solver) levelOf(l Lit) int { return int(s.causes[l.Variable()].level) }

// antecedents returns the false literals that forced a variable. It may use one as their storage.
func (s *Solver) antecedents(l Lit, one *[1]Lit) []Lit {
	reason := s.causes[l.Variable()].reason
	if reason.isBinary() {
		one[0] = reason.falsified()
		return one[:]
	}
	return s.literals(reason)[1:]
}

// resolve replaces the conflict's literals of the current level by their reasons until one is left: the first unique
// implication point, whose negation leads the learnt clause.
func (s *Solver) resolve(conflict []Lit) {
	a := &s.analysis
	a.learnt, a.marked = append(a.learnt[:0], 0), a.marked[:0]
	var one [1]Lit
	pending, at := 0, len(s.trail)
	for literals := conflict; ; literals = s.antecedents(s.trail[at], &one) {
		for _, l := range literals {
			if a.marks[l.Variable()] != unmarked || s.levelOf(l) == 0 {
				continue
			}
			a.marks[l.Variable()] = implied
			a.marked = append(a.marked, l)
			s.order.bump(l.Variable())
			if s.levelOf(l) == s.level() {
				pending++
			} else {
				a.learnt = append(a.learnt, l)
			}
		}
		for at--; a.marks[s.trail[at].Variable()] == unmarked; {
			at--
		}
		if pending--; pending == 0 {
			a.learnt[0] = s.trail[at].Not()
			return
		}
	}
}

// stampLevels marks the decision levels of the learnt clause, and counts them.
func (s *Solver) stampLevels() (glue int) {
	a := &s.analysis
	for len(a.levelStamps) <= s.level() {
		a.levelStamps = append(a.levelStamps, -1)
	}
	for _, l := range a.learnt {
		if stamp := &a.levelStamps[s.levelOf(l)]; *stamp != s.conflicts {
			*stamp = s.conflicts
			glue++
		}
	}
	return glue
}

// minimize drops each literal of the learnt clause whose falsehood follows from that of the others.
func (s *Solver) minimize() {
	a := &s.analysis
	kept := a.learnt[:1]
	for _, l := range a.learnt[1:] {
		if !s.follows(l, 0) {
			kept = append(kept, l)
		}
	}
	a.learnt = kept
}

func (s *Solver) follows(l Lit, depth int) bool {
	a := &s.analysis
	if s.causes[l.Variable()].reason == noReason || depth > maxMinimizeDepth {
		return false
	}
	var one [1]Lit
	for _, earlier := range s.antecedents(l, &one) {
		v, level := earlier.Variable(), s.levelOf(earlier)
		if level > 0 && a.marks[v] == unmarked {
			// A literal of a level that the clause lacks leads back to that level's decision.
			a.marks[v] = needed
			a.marked = append(a.marked, earlier)
			if a.levelStamps[level] == s.conflicts && s.follows(earlier, depth+1) {
				a.marks[v] = implied
			}
		}
		if a.marks[v] == needed {
			return false
		}
	}
	return true
}
