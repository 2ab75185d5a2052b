package sat

import (
	"context"
	"math"
	"slices"
)

// A Solver is the package's own solver. The zero Solver is ready. Its work depends on nothing but the calls made, so
// it finds the same models on every machine.
type Solver struct {
	// Budget is the most conflicts that the Solver may meet, over all calls of Solve. Zero means no limit.
	Budget int64
	// Theory, if set, may reject an assignment that the clauses allow.
	Theory Theory

	store
	order       order
	values      []truth // by literal
	causes      []cause // by variable
	phases      []Lit   // by variable: the literal to try when deciding it
	trail       []Lit   // the true literals, in the order of their assignment
	levelStarts []int   // where each decision level starts in trail
	propagated  int     // how much of trail has had its consequences drawn
	checked     int     // how much of trail is as Theory last saw it
	assumptions []Lit
	model       model
	refuted     bool // the clauses alone have no model
	conflicts   int64
	reductions  int64
	analysis    analysis
}

type truth int8

const (
	isFalse truth = iota - 1
	isOpen
	isTrue
)

// A cause records why and when a variable was assigned.
type cause struct {
	reason ref
	level  int32
}

// Conflicts returns how many conflicts the Solver has met.
func (s *Solver) Conflicts() int64 { return s.conflicts }

// Add requires that at least one of the literals be true.
func (s *Solver) Add(clause ...Lit) {
	kept := s.analysis.learnt[:0]
	for _, l := range clause {
		s.mention(l)
		switch s.values[l] {
		case isTrue:
			return
		case isOpen:
			kept = append(kept, l)
		}
	}
	slices.Sort(kept)
	kept = slices.Compact(kept)
	s.analysis.learnt = kept
	for i := 1; i < len(kept); i++ {
		if kept[i] == kept[i-1].Not() {
			return
		}
	}
	switch len(kept) {
	case 0:
		s.refuted = true
	case 1:
		s.assign(kept[0], noReason)
	default:
		s.attach(kept, 0)
	}
}

// Assume makes literals true for the next call of Solve alone.
func (s *Solver) Assume(literals ...Lit) {
	for _, l := range literals {
		s.mention(l)
	}
	s.assumptions = append(s.assumptions, literals...)
}

// Prefer makes the search try a literal early, and before its opposite. It changes which model is found first, never
// whether there is one.
func (s *Solver) Prefer(l Lit) {
	s.mention(l)
	s.phases[l.Variable()] = l
	s.order.bump(l.Variable())
}

// Value reads the model that the last Solve found.
func (s *Solver) Value(l Lit) bool { return s.model.value(l) }

// mention makes room for the variables up to that of l.
func (s *Solver) mention(l Lit) {
	for int(l) >= len(s.values) {
		if len(s.causes) == cap(s.causes) {
			s.reserve(max(len(s.causes), 128))
		}
		s.phases = append(s.phases, Var(len(s.causes)).Not())
		s.causes = append(s.causes, cause{})
		s.values = append(s.values, isOpen, isOpen)
		s.watches = append(s.watches, nil, nil)
		s.analysis.marks = append(s.analysis.marks, unmarked)
		s.order.grow()
	}
}

// reserve makes room for more variables. Doubling copies far less than append, which grows a long slice by a quarter.
func (s *Solver) reserve(more int) {
	s.phases, s.causes = slices.Grow(s.phases, more), slices.Grow(s.causes, more)
	s.values, s.watches = slices.Grow(s.values, 2*more), slices.Grow(s.watches, 2*more)
	o := &s.order
	o.heap, o.places, o.activity = slices.Grow(o.heap, more), slices.Grow(o.places, more), slices.Grow(o.activity, more)
	s.arena, s.trail = slices.Grow(s.arena, 8*more), slices.Grow(s.trail, more)
}

// Solve searches for a model of the clauses in which the assumptions hold.
func (s *Solver) Solve(ctx context.Context) (Result, error) {
	defer func() { s.assumptions = s.assumptions[:0] }()
	limit := s.Budget
	if limit <= 0 {
		limit = math.MaxInt64
	}
	for restarts := int64(1); !s.refuted; restarts++ {
		if err := ctx.Err(); err != nil || s.conflicts >= limit {
			return Unknown, err
		}
		result := s.search(ctx, min(limit, s.conflicts+restartUnit*luby(restarts)))
		s.backtrack(0)
		if result != Unknown {
			return result, nil
		}
		if len(s.learnts) > firstReduction+reductionGrowth*int(s.reductions) {
			s.reduce()
		}
	}
	return Unsatisfiable, nil
}

const (
	restartUnit     = 400  // conflicts between restarts, times the Luby sequence
	firstReduction  = 2000 // learnt clauses kept before the first deletion
	reductionGrowth = 300
	cancelInterval  = 256 // conflicts between looks at the context
)

// luby returns term i, from 1, of the sequence 1 1 2 1 1 2 4 1 1 2 1 1 2 4 8 ...
func luby(i int64) int64 {
	for size := int64(1); ; size = 2*size + 1 {
		if i == size {
			return (size + 1) / 2
		} else if i < size {
			return luby(i - size/2)
		}
	}
}

// search runs until it has a result, or until the count of conflicts reaches stop.
func (s *Solver) search(ctx context.Context, stop int64) Result {
	for {
		conflict := s.propagate()
		if conflict == nil && s.Theory != nil {
			conflict = s.consultTheory()
		}
		if conflict != nil {
			if s.level() == 0 {
				s.refuted = true
				return Unsatisfiable
			}
			s.learn(conflict)
			if s.conflicts++; s.conflicts >= stop || s.conflicts%cancelInterval == 0 && ctx.Err() != nil {
				return Unknown
			}
			continue
		}
		next, result := s.nextDecision()
		if result != Unknown {
			return result
		}
		s.levelStarts = append(s.levelStarts, len(s.trail))
		if s.values[next] == isOpen {
			s.assign(next, noReason)
		}
	}
}

// nextDecision returns the next assumption, or else the most active open variable in its saved phase.
func (s *Solver) nextDecision() (Lit, Result) {
	if s.level() < len(s.assumptions) {
		if l := s.assumptions[s.level()]; s.values[l] != isFalse {
			return l, Unknown
		}
		return 0, Unsatisfiable
	}
	for len(s.trail) < len(s.causes) {
		if l := s.phases[s.order.pop()]; s.values[l] == isOpen {
			return l, Unknown
		}
	}
	s.model = s.model[:0]
	for v := range s.causes {
		s.model = append(s.model, s.values[Var(v)] == isTrue)
	}
	return 0, Satisfiable
}

func (s *Solver) level() int { return len(s.levelStarts) }

func (s *Solver) assign(l Lit, reason ref) {
	s.values[l], s.values[l.Not()] = isTrue, isFalse
	s.causes[l.Variable()] = cause{reason, int32(s.level())}
	s.trail = append(s.trail, l)
}

// backtrack undoes every assignment above a level, and saves its phase.
func (s *Solver) backtrack(level int) {
	if s.level() <= level {
		return
	}
	start := s.levelStarts[level]
	for _, l := range s.trail[start:] {
		s.values[l], s.values[l.Not()] = isOpen, isOpen
		s.phases[l.Variable()] = l
		s.order.push(l.Variable())
	}
	s.trail, s.levelStarts, s.propagated = s.trail[:start], s.levelStarts[:level], start
	s.checked = min(s.checked, start)
}

// propagate assigns what the clauses force, and returns the literals of a clause that became false, or nil.
func (s *Solver) propagate() []Lit {
	values := s.values
	for s.propagated < len(s.trail) {
		falsified := s.trail[s.propagated].Not()
		s.propagated++
		watches, kept := s.watches[falsified], 0
	nextWatch:
		for i, w := range watches {
			if values[w.blocker] != isTrue && !w.clause.isBinary() {
				clause := s.literals(w.clause)
				w.blocker = clause[0] ^ clause[1] ^ falsified // the other watched literal
				if values[w.blocker] != isTrue {
					clause[0] = w.blocker
					for k := 2; k < len(clause); k++ {
						if l := clause[k]; values[l] != isFalse {
							clause[1], clause[k] = l, falsified
							s.watch(l, w)
							continue nextWatch
						}
					}
					clause[1] = falsified
				}
			}
			watches[kept] = w
			kept++
			switch values[w.blocker] {
			case isOpen:
				s.assign(w.blocker, w.clause)
			case isFalse:
				s.watches[falsified] = append(watches[:kept], watches[i+1:]...)
				if w.clause.isBinary() {
					s.analysis.pair = [2]Lit{w.blocker, falsified}
					return s.analysis.pair[:]
				}
				return s.literals(w.clause)
			}
		}
		if kept < len(watches) {
			s.watches[falsified] = watches[:kept]
		}
	}
	return nil
}
