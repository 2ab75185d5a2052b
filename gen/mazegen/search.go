package mazegen

import (
	"context"
	"math"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
)

// A search changes a layout, one move at a time, until its maze has the wanted grade. It holds working memory only:
// what it makes depends on nothing but its random stream.
type search struct {
	random           rng.Stream
	goal             int // how many numbers to aim for
	layout, saved    *layout
	board, kept      *mazelogic.Board // of layout and of saved
	puzzle, solution maze.Grid
	prover           mazelogic.Prover
	focus, nextFocus []int // spots where a move is worth trying
}

func newSearch(width, height int) *search {
	s := &search{
		board: new(mazelogic.Board), kept: new(mazelogic.Board),
		puzzle: maze.NewGrid(width, height), solution: maze.NewGrid(width, height),
	}
	s.layout, s.saved = newLayout(width, height, &s.random), newLayout(width, height, &s.random)
	return s
}

// start makes a random layout. It reports false if it could not.
func (s *search) start() bool {
	const (
		minPercent, maxPercent = 14, 24 // of the cells, for numbers
		fewNumbers             = 7      // a small grid may have this many, or it would soon run out of mazes
	)
	cells := len(s.puzzle.Cells)
	s.goal = s.random.Between(max(1, cells*minPercent/100), max(cells*maxPercent/100, min(cells/3, fewNumbers)))
	return s.layout.scatter(s.goal)
}

// propagate solves the layout's maze as far as propagation goes, and returns the count of open cells.
func (s *search) propagate() int {
	s.board.Load(s.layout.write(s.puzzle))
	s.board.Propagate() // no contradiction: the layout is a solution
	return s.board.Open()
}

// keep makes the layout the one that later moves start from.
func (s *search) keep() {
	s.saved.copyFrom(s.layout)
	s.board, s.kept = s.kept, s.board
}

// ease changes the layout until propagation solves its maze, which then has one solution. It descends on the count
// of open cells, with moves at the numbers that are closest to giving way.
func (s *search) ease(ctx context.Context) bool {
	const (
		movesPerCell   = 5
		movesPerUphill = 5 // each run of this many fruitless moves allows a step back by one more cell
	)
	open, fruitless := math.MaxInt32, 0
	for move, sound := 0, true; move < movesPerCell*len(s.puzzle.Cells) && ctx.Err() == nil; move++ {
		now := math.MaxInt
		if sound {
			now = s.propagate()
		}
		if now == 0 {
			return true
		}
		if now <= open+fruitless/movesPerUphill {
			if now != open {
				open, fruitless = now, 0
			}
			s.keep()
			s.focusOnOpenNumbers()
		} else {
			s.layout.copyFrom(s.saved)
		}
		fruitless++
		sound = s.easingMove() && s.layout.isSparse()
	}
	return false
}

func (s *search) focusOnOpenNumbers() {
	s.focus = s.focus[:0]
	for _, spot := range s.kept.Numbers {
		if spare, _ := s.kept.Slack(int(spot)); spare > 0 {
			s.focus = append(s.focus, int(spot))
		}
	}
}

func (s *search) easingMove() bool {
	switch s.random.Below(6) {
	case 0:
		return s.layout.mutate(s.openCellOf(rng.Pick(&s.random, s.focus)), s.goal)
	case 1, 2:
		return s.starve(s.tightest(func(spare, _ int) int { return spare }))
	default:
		return s.saturate(s.tightest(func(_, excess int) int { return excess }))
	}
}

// tightest returns the one with the least slack among a few open numbers.
func (s *search) tightest(slack func(spare, excess int) int) (best int) {
	const sample = 3
	least := math.MaxInt
	for range sample {
		spot := rng.Pick(&s.random, s.focus)
		if n := slack(s.kept.Slack(spot)); n < least {
			best, least = spot, n
		}
	}
	return best
}

// openCellOf returns an open cell that an open number can reach.
func (s *search) openCellOf(spot int) int {
	for {
		d := s.layout.direction()
		if least, most := s.kept.Bounds(mazelogic.RayOf(spot, d)); least < most {
			return spot + s.random.Between(least+1, most)*s.layout.Steps[d]
		}
	}
}

// saturate gives a number every open cell that it can reach, so that its total may force all of its rays.
func (s *search) saturate(spot int) bool {
	for d := range maze.Direction(maze.Directions) {
		if least, most := s.kept.Bounds(mazelogic.RayOf(spot, d)); least < most {
			s.layout.claim(spot+most*s.layout.Steps[d], d)
		}
	}
	return s.layout.cover(nobody)
}

// starve hands a number's open cells to others, so that the cells it is known to have may use up its total.
func (s *search) starve(spot int) bool {
	l := s.layout
	for d := range maze.Direction(maze.Directions) {
		least, _ := s.kept.Bounds(mazelogic.RayOf(spot, d))
		if first := spot + (least+1)*l.Steps[d]; l.tiles[first] == tile(d) {
			l.cut(first)
		}
	}
	return l.cover(spot)
}
