package mazegen

import (
	"context"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

const (
	hardeningMoves = 3000
	proofBudget    = 20_000 // conflicts for a proof of uniqueness
	// A maze of which probing leaves fewer cells open than this has other solutions, nearly always.
	minOpenForSearch = 30
	// A medium maze leaves probing a fifth of its cells, or this many.
	enoughOpenForMedium = 60
)

// harden turns an easy layout into a medium or hard one. It climbs on the work that probing has to do, through mazes
// that probing solves and which therefore have one solution. A maze that defeats probing is hard if SAT finds no
// second solution.
func (s *search) harden(ctx context.Context, grade Grade) bool {
	score, keptOpen, fruitless := 0, 0, 0
	s.keep()
	s.focus = append(s.focus[:0], s.layout.spots...)
	for move := 0; move < hardeningMoves && ctx.Err() == nil; move++ {
		fruitless++
		s.layout.copyFrom(s.saved)
		if !s.layout.mutate(rng.Pick(&s.random, s.focus), s.goal) || !s.layout.looksRight() {
			continue
		}
		open := s.propagate()
		if 5*open < 4*keptOpen {
			continue // too far downhill to be worth probing
		}
		s.noteOpenCells()
		s.layout.writeSolution(s.solution)
		effort, _ := s.board.Probe(ctx, &s.solution)
		switch left := s.board.Open(); {
		case left > 0:
			if grade == Hard && left >= minOpenForSearch && s.measure(ctx).Status == mazesolve.Unique {
				return true
			}
		case grade == Medium && open > 0 && open >= min(len(s.puzzle.Cells)/5, enoughOpenForMedium):
			return true
		case open+effort >= score-score*fruitless/1000: // the bar sinks slowly, so that no peak holds the climb
			if open+effort != score {
				fruitless = 0
			}
			score, keptOpen = open+effort, open
			s.keep()
			if open >= minOpenForSearch {
				s.focus, s.nextFocus = s.nextFocus, s.focus
			}
		}
	}
	return false
}

func (s *search) noteOpenCells() {
	s.nextFocus = s.nextFocus[:0]
	for _, spot := range s.layout.spots {
		if s.board.Reach(spot).Several() {
			s.nextFocus = append(s.nextFocus, spot)
		}
	}
}

// measure solves s.puzzle, of which s.solution is a solution.
func (s *search) measure(ctx context.Context) mazesolve.Result {
	// The one possible error is the context's, which leaves the status unknown and which the caller checks.
	// Matching would change which proofs fit the budget, and so which mazes a seed gives.
	result, _ := mazesolve.Solve(ctx, s.puzzle, mazesolve.Options{Known: &s.solution, Budget: proofBudget, NoMatching: true})
	return result
}

// prefill shows some arrows of s.solution in s.puzzle. It passes over any that would lower the grade, and reports
// false if that leaves too few.
func (s *search) prefill(ctx context.Context, count int, grade Grade) bool {
	if count == 0 {
		return true
	}
	guarded := grade == Medium || grade == Hard
	if guarded {
		s.propagate()
		s.stalls(ctx, grade)
	}
	s.focus = append(s.focus[:0], s.layout.spots...)
	rng.Shuffle(&s.random, s.focus)
	for _, spot := range s.focus {
		if s.layout.tiles[spot] == source {
			continue
		}
		d := maze.Direction(s.layout.tiles[spot])
		if guarded && s.board.Reach(spot).Several() {
			mark := s.board.Mark()
			if s.board.Give(spot, d); !s.stalls(ctx, grade) {
				s.board.Undo(mark)
				continue
			}
		}
		s.puzzle.Cells[s.layout.Index(spot)] = maze.Arrow(d)
		if count--; count == 0 {
			return true
		}
	}
	return false
}

// stalls runs the methods that must not be enough for a grade, and tells whether cells are left open.
func (s *search) stalls(ctx context.Context, grade Grade) bool {
	if s.board.Propagate(); grade == Hard {
		s.board.Probe(ctx, &s.solution)
	}
	return s.board.Open() > 0
}
