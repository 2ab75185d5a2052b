package sat

// A Theory knows consequences of the clauses that clause learning would be slow to find, such as a counting argument.
type Theory interface {
	// Check is called whenever the clauses force nothing more. It gets the true literals in the order of their
	// assignment, of which the first few are unchanged since its last call. To reject them it returns false, with a
	// clause that holds in every model and whose literals are all false now. Neither side keeps the other's slice.
	Check(trail []Lit, unchanged int) (clause []Lit, ok bool)
}

// consultTheory returns a false clause, or nil. It goes back to the level at which that clause became false.
func (s *Solver) consultTheory() []Lit {
	clause, ok := s.Theory.Check(s.trail, s.checked)
	if s.checked = len(s.trail); ok {
		return nil
	}
	level := 0
	for _, l := range clause {
		level = max(level, s.levelOf(l))
	}
	s.backtrack(level)
	if clause == nil {
		return []Lit{}
	}
	return clause
}
