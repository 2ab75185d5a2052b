package mazetrace

import (
	"errors"
	"fmt"
	"slices"

	"github.com/playout/playout/sim/maze"
)

// A Proof is what a sound and complete trace shows.
type Proof struct {
	Solution maze.Grid // the zero Grid if the maze has none
	Unique   bool      // there is a solution, and no step was a guess
}

// ErrIncomplete is the error for sound steps that neither fill the grid nor show that it cannot be filled.
var ErrIncomplete = errors.New("the steps are sound, but leave cells open")

// Check replays a trace by the rules of the maze alone. The error names the first step that does not follow from
// those before it. Texts are not read.
func Check(puzzle maze.Grid, steps []Step) (Proof, error) {
	if err := puzzle.Validate(); err != nil {
		return Proof{}, err
	}
	c := newChecker(puzzle)
	refuted, err := c.replay(steps)
	if refuted && c.guessed {
		err = errors.New("a contradiction after a guess proves nothing")
	}
	if err != nil || refuted {
		return Proof{}, err
	}
	solution := puzzle.Clone()
	for _, r := range c.all {
		for _, p := range r.cells[:r.least] {
			solution.Cells[c.index(p)] = maze.Arrow(r.direction)
		}
	}
	if !maze.Check(puzzle, solution).Correct() {
		return Proof{}, ErrIncomplete
	}
	return Proof{solution, !c.guessed}, nil
}

type ray struct {
	number      Place
	direction   maze.Direction
	cells       []Place // all that it could ever cover
	least, most int
}

// distance returns the length at which the ray covers a place on its line.
func (r *ray) distance(p Place) int { return slices.Index(r.cells, p) + 1 }

type checker struct {
	puzzle   maze.Grid
	all      []*ray
	from, to map[Place][]*ray // the rays of each number, and those that could ever cover each cell
	undo     []oldRange
	guessed  bool
}

type oldRange struct {
	ray         *ray
	least, most int
}

func newChecker(puzzle maze.Grid) *checker {
	c := &checker{puzzle: puzzle, from: map[Place][]*ray{}, to: map[Place][]*ray{}}
	for i, cell := range puzzle.Cells {
		for d := maze.Up; d < maze.Directions && cell.IsNumber(); d++ {
			r := &ray{number: Place{i/puzzle.Width + 1, i%puzzle.Width + 1}, direction: d}
			for p := r.number.next(d); c.isCell(p) && r.most < cell.Value(); p = p.next(d) {
				r.cells, r.most, c.to[p] = append(r.cells, p), r.most+1, append(c.to[p], r)
			}
			c.all, c.from[r.number] = append(c.all, r), append(c.from[r.number], r)
		}
	}
	return c
}

func (p Place) next(d maze.Direction) Place {
	rows, columns := d.Step()
	return Place{p.Row + rows, p.Column + columns}
}

func (c *checker) index(p Place) int    { return (p.Row-1)*c.puzzle.Width + p.Column - 1 }
func (c *checker) at(p Place) maze.Cell { return c.puzzle.Cells[c.index(p)] }

// isCell tells whether a place is in the grid and holds no number.
func (c *checker) isCell(p Place) bool {
	return p.Row >= 1 && p.Row <= c.puzzle.Height && p.Column >= 1 && p.Column <= c.puzzle.Width && !c.at(p).IsNumber()
}

// rayOf returns the ray that a well-formed bound speaks of, or nil.
func (c *checker) rayOf(b Bound) *ray {
	for _, r := range c.from[b.Place] {
		if r.direction.String() == b.Arrow && b.Length >= 0 && (b.Limit == AtMost || b.Limit == AtLeast && b.Length <= len(r.cells)) {
			return r
		}
	}
	return nil
}

// narrow applies a bound, and returns the cells that it fills.
func (c *checker) narrow(r *ray, b Bound) (filled []Cell) {
	c.undo = append(c.undo, oldRange{r, r.least, r.most})
	if b.Limit == AtMost {
		r.most = min(r.most, b.Length)
	}
	for ; b.Limit == AtLeast && r.least < b.Length; r.least++ {
		if p := r.cells[r.least]; c.at(p) == maze.Empty {
			filled = append(filled, Cell{p, b.Arrow})
		}
	}
	return filled
}

// replay checks and applies steps, and tells whether they end in a contradiction.
func (c *checker) replay(steps []Step) (refuted bool, err error) {
	for i, step := range steps {
		if refuted {
			return false, fmt.Errorf("step %d comes after a contradiction", i+1)
		}
		if err := c.apply(step); err != nil {
			return false, fmt.Errorf("step %d (%s): %w", i+1, step.Rule, err)
		}
		refuted = len(step.Bounds) == 0
	}
	return refuted, nil
}

func (c *checker) apply(step Step) error {
	for i, supposed := range step.Cases {
		if err := c.refute(supposed); err != nil {
			return fmt.Errorf("case %d: %w", i+1, err)
		}
	}
	if len(step.Bounds) == 0 && !c.contradicts(step) {
		return errors.New("there is no such contradiction")
	}
	var filled []Cell
	for _, b := range step.Bounds {
		r := c.rayOf(b)
		if r == nil || !c.follows(step, r, b) {
			return fmt.Errorf("it does not follow that the %s ray at row %d, column %d has at %s %d", b.Arrow, b.Row, b.Column, b.Limit, b.Length)
		}
		filled = append(filled, c.narrow(r, b)...)
	}
	if !slices.Equal(filled, step.Cells) {
		return fmt.Errorf("it fills the cells %v, not %v", filled, step.Cells)
	}
	return nil
}

func (c *checker) refute(supposed Case) error {
	r, mark, guessed := c.rayOf(supposed.Suppose), len(c.undo), c.guessed
	if r == nil {
		return errors.New("it supposes a bound on no ray")
	}
	c.guessed = false
	c.narrow(r, supposed.Suppose)
	refuted, err := c.replay(supposed.Steps)
	if err == nil && (!refuted || c.guessed) {
		err = errors.New("it is not taken to a contradiction without a guess")
	}
	for _, old := range slices.Backward(c.undo[mark:]) {
		old.ray.least, old.ray.most = old.least, old.most
	}
	c.undo, c.guessed = c.undo[:mark], guessed
	return err
}

// follows tells whether a step's rule gives a bound.
func (c *checker) follows(step Step, r *ray, b Bound) bool {
	at, atLeast := step.place(), b.Limit == AtLeast
	least, most := c.sums(r.number)
	value := c.at(r.number).Value()
	switch step.Rule {
	case Given:
		return atLeast && b.Length > 0 && r.distance(at) == b.Length && c.at(at) == maze.Arrow(r.direction)
	case OnlyRay:
		return atLeast && b.Length > 0 && r.distance(at) == b.Length &&
			!slices.ContainsFunc(c.to[at], func(other *ray) bool { return other != r && other.most >= other.distance(at) })
	case Blocked:
		return !atLeast && r.distance(at) == b.Length+1 && b.Length < len(r.cells) &&
			slices.ContainsFunc(c.to[at], func(other *ray) bool { return other != r && other.least >= other.distance(at) })
	case Spent:
		return !atLeast && at == r.number && b.Length >= value-(least-r.least)
	case Shortfall:
		return atLeast && at == r.number && b.Length <= value-(most-r.most)
	case Matching:
		cells, total := c.reach(step.Numbers)
		return !atLeast && len(cells) <= total && !slices.Contains(step.Numbers, r.number) && b.Length < len(r.cells) && cells[r.cells[b.Length]]
	case Probe, Search:
		return !slices.ContainsFunc(c.lengthsLeft(r, step.Cases), func(length int) bool { return !b.admits(length) })
	case Guess:
		c.guessed = true
		return true
	}
	return false
}

// contradicts tells whether the contradiction that a step names is there.
func (c *checker) contradicts(step Step) bool {
	at := step.place()
	reaches := func(r *ray) bool { return r.most >= r.distance(at) }
	least, most := c.sums(at)
	switch {
	case step.Rule == Total:
		numbers, others := c.puzzle.Totals()
		return numbers != others
	case step.Rule == Search && len(step.Cases) > 0:
		return len(c.lengthsLeft(c.rayOf(step.Cases[0].Suppose), step.Cases)) == 0
	case step.Rule != Contradiction:
		return false
	case step.Cause == Unreachable:
		return c.isCell(at) && !slices.ContainsFunc(c.to[at], reaches)
	case step.Cause == StrayArrow:
		return c.isCell(at) && c.at(at).IsArrow() &&
			!slices.ContainsFunc(c.to[at], func(r *ray) bool { return reaches(r) && c.at(at) == maze.Arrow(r.direction) })
	case step.Cause == TooLong:
		return c.from[at] != nil && least > c.at(at).Value()
	case step.Cause == TooShort:
		return c.from[at] != nil && most < c.at(at).Value()
	}
	cells, total := c.reach(step.Numbers)
	return step.Cause == Crowded && len(cells) < total
}

func (s Step) place() Place {
	if s.At == nil {
		return Place{}
	}
	return *s.At
}

func (b Bound) admits(length int) bool {
	return b.Limit == AtLeast && length >= b.Length || b.Limit == AtMost && length <= b.Length
}

// lengthsLeft returns the lengths in a ray's range that no case rules out.
func (c *checker) lengthsLeft(r *ray, cases []Case) (left []int) {
	for length := r.least; length <= r.most; length++ {
		if !slices.ContainsFunc(cases, func(x Case) bool { return c.rayOf(x.Suppose) == r && x.Suppose.admits(length) }) {
			left = append(left, length)
		}
	}
	return left
}

func (c *checker) sums(number Place) (least, most int) {
	for _, r := range c.from[number] {
		least, most = least+r.least, most+r.most
	}
	return least, most
}

// reach returns the cells that some numbers can still cover, and the sum of those numbers, each counted once.
func (c *checker) reach(numbers []Place) (cells map[Place]bool, total int) {
	cells = map[Place]bool{}
	for i, number := range numbers {
		if c.from[number] != nil && !slices.Contains(numbers[:i], number) {
			total += c.at(number).Value()
		}
		for _, r := range c.from[number] {
			for _, p := range r.cells[:r.most] {
				cells[p] = true
			}
		}
	}
	return cells, total
}
