// Package shipodds counts the Battleships fleets that agree with a history of shots, and plays from those counts.
//
// Ships are labelled, so swapping two of one size gives another fleet. A fleet agrees with a history when a referee
// would have given the same answers in the same order; no reading of an ambiguous sink is ever preferred.
// Each answer counts for what it tells, so a history may mix named hits and sinks with a name, a size or neither.
package shipodds

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/playout/playout/sim/battleship"
)

// Odds say where the ships can be. Slices that go by cell are in reading order, as by battleship.Rules.Index.
type Odds struct {
	// Exact says that Total and Cells are the true counts. Otherwise they are zero, and Estimate is set.
	Exact bool
	Total uint64   // the fleets that agree with the history
	Cells []uint64 // how many of them cover each cell

	Chance        []float64 // that a ship covers each cell
	Estimate      *Estimate
	Contradiction *Contradiction // set when Total is exactly 0
	PastFleets    int            // how many fleets the prior behind Chance was learned from; 0 if every fleet is equally likely

	rules *battleship.Rules
	shot  lines
}

// An Estimate stands in for counts that are out of reach. Its errors are standard errors.
type Estimate struct {
	Total, TotalError float64
	ChanceError       []float64
	Samples           int
	// Effective is how many independent fleets the weighted samples are worth. Below about 100 the errors are not to be
	// trusted, and at 0 no fleet was found, though none was ruled out.
	Effective float64
}

// A Contradiction names the first shot that cannot be true. On a board too large to search, it is the first that could
// be proved so.
type Contradiction struct {
	Shot   int // an index into the history, or -1 if the fleet does not fit on the board at all
	Reason string
}

// Ranked returns the unshot cells that could hold a ship, likeliest first, with ties in reading order.
func (o *Odds) Ranked() []battleship.Cell {
	var cells []battleship.Cell
	for index, chance := range o.Chance {
		if cell := o.rules.CellAt(index); chance > 0 && !o.shot.has(cell) {
			cells = append(cells, cell)
		}
	}
	slices.SortStableFunc(cells, o.compare)
	return cells
}

// Best returns the unshot cells that tie for the highest chance.
func (o *Odds) Best() []battleship.Cell {
	cells := o.Ranked()
	return cells[:sort.Search(len(cells), func(i int) bool { return o.compare(cells[0], cells[i]) != 0 })]
}

func (o *Odds) compare(a, b battleship.Cell) int {
	i, j := o.rules.Index(a), o.rules.Index(b)
	return cmp.Or(cmp.Compare(o.Cells[j], o.Cells[i]), cmp.Compare(o.Chance[j], o.Chance[i]))
}

// A Solver answers positions under one set of rules, keeping its tables between them. One goroutine may use it at a time.
type Solver struct {
	// Budget is the most work to spend on an exact count, in units of roughly a nanosecond. It is counted, not timed, so
	// a position always gets the same answer.
	Budget int64
	// Samples is how many fleets to draw when the budget does not suffice; at least 2.
	Samples int

	counter *counter
}

// NewSolver returns a solver with a Budget of about two seconds and 200,000 Samples, or what is wrong with the rules.
func NewSolver(rules battleship.Rules) (*Solver, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	rules.Fleet = slices.Clone(rules.Fleet)
	c := newCounter(newEvidence(&rules))
	c.thorough = true
	return &Solver{Budget: 2_000_000_000, Samples: 200_000, counter: c}, nil
}

// Solve returns the odds after some shots. Wasted shots, and repeats with the same answer, tell nothing.
// The error is for a shot that the rules could not even express; a history that cannot be true is a Contradiction.
func (s *Solver) Solve(shots []battleship.Shot) (*Odds, error) {
	c := s.counter
	odds := &Odds{Cells: make([]uint64, c.rules.Cells()), Chance: make([]float64, c.rules.Cells()), rules: c.rules}
	for i, shot := range shots {
		switch {
		case shot.Result == battleship.Wasted:
			continue
		case shot.Result > battleship.Wasted || !c.rules.Contains(shot.Cell):
			return nil, fmt.Errorf("shot %d at %v is off the board or has an unknown result", i+1, shot.Cell)
		case shot.Result == battleship.Sunk && (c.rules.Silent || int(shot.Ship) >= len(c.rules.Fleet)):
			return nil, fmt.Errorf("shot %d at %v announces a sink that these rules do not have", i+1, shot.Cell)
		case shot.Naming != 0 && (shot.Naming > battleship.Nameless || !shot.Struck() || int(shot.Ship) >= len(c.rules.Fleet) ||
			(shot.Naming == battleship.NamedHit) != (shot.Result == battleship.Hit)):
			return nil, fmt.Errorf("shot %d at %v names a ship in a way that does not go with its result or the fleet", i+1, shot.Cell)
		}
		odds.shot.add(shot.Cell)
	}
	c.replay(shots)
	if odds.Total, odds.Exact = c.count(odds.Cells, s.Budget); !odds.Exact {
		odds.Total = 0
		clear(odds.Cells)
		estimate := (&sampler{evidence: c.evidence}).sample(max(s.Samples, 2)).estimate(odds.Chance)
		if odds.Exact = estimate.Total == 0 && c.impossible(s.Budget); !odds.Exact {
			odds.Estimate = estimate
			return odds, nil
		}
	}
	if odds.Total == 0 {
		odds.Contradiction = s.firstContradiction(shots)
		return odds, nil
	}
	for i, n := range odds.Cells {
		odds.Chance[i] = float64(n) / float64(odds.Total)
	}
	return odds, nil
}

// firstContradiction bisects an impossible history: once a start of it is impossible, so is every longer one.
func (s *Solver) firstContradiction(shots []battleship.Shot) *Contradiction {
	c := s.counter
	at := sort.Search(len(shots), func(n int) bool {
		c.replay(shots[:n])
		return c.impossible(s.Budget / 4)
	}) - 1
	if at < 0 {
		return &Contradiction{Shot: -1, Reason: "the fleet does not fit on the board"}
	}
	c.replay(shots[:at])
	shot, why := shots[at], "no fleet gives that answer after the shots before it"
	switch {
	case !c.notMissed.has(shot.Cell) || c.hits.has(shot.Cell):
		why = "that cell was shot before, with another answer"
	case (shot.Result == battleship.Sunk && shot.Naming == 0 || shot.Naming == battleship.NamedHit) && c.sunk>>shot.Ship&1 != 0:
		why = "that ship was already sunk"
	}
	return &Contradiction{Shot: at, Reason: fmt.Sprintf("shot %d (%s) cannot be true: %s", at+1, c.rules.Describe(shot), why)}
}
