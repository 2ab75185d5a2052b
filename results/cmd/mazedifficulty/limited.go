package main

import (
	"math/bits"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
)

// limitedSolvers each tell whether they solve a maze without pre-filled arrows. Only the first shares code with the rating.
var limitedSolvers = []struct {
	name, about string
	solves      func(maze.Grid, *rng.Stream) bool
}{
	{"guesser", "propagates, guesses in a cell with the fewest choices, and never goes back", guess},
	{"backtracker", "fills the cells in reading order, makes no deduction, and gives up after 10,000 steps", backtrack},
	{"local search", "moves one arrow of a number at a time to mend overlaps and gaps, and gives up after 100,000 tries", walk},
}

func guess(puzzle maze.Grid, random *rng.Stream) bool {
	var b mazelogic.Board
	for ok := b.Load(puzzle); ok && b.Propagate(); {
		chosen, fewest := 0, maze.Directions+1
		for spot := range b.Size() {
			if choices := bits.OnesCount8(uint8(b.Reach(spot))); choices > 1 && choices < fewest {
				chosen, fewest = spot, choices
			}
		}
		if chosen == 0 {
			return true
		}
		reach := b.Reach(chosen)
		for range random.Below(fewest) {
			reach &= reach - 1
		}
		ok = b.Give(chosen, reach.First())
	}
	return false
}

// A ray lists the cells that it could cover, as indices of Grid.Cells.
type ray struct {
	number, length int
	cells          []int
}

// raysOf returns eight rays for each number in turn.
func raysOf(puzzle maze.Grid) (rays []ray) {
	for i, cell := range puzzle.Cells {
		for d := maze.Up; d < maze.Directions && cell.IsNumber(); d++ {
			r := ray{number: i}
			rows, columns := d.Step()
			for y, x := i/puzzle.Width+rows, i%puzzle.Width+columns; uint(y) < uint(puzzle.Height) && uint(x) < uint(puzzle.Width) && !puzzle.At(y, x).IsNumber(); y, x = y+rows, x+columns {
				r.cells = append(r.cells, y*puzzle.Width+x)
			}
			rays = append(rays, r)
		}
	}
	return rays
}

func backtrack(puzzle maze.Grid, _ *rng.Stream) bool {
	rays, steps := raysOf(puzzle), 10_000
	covered, used, through := make([]bool, len(puzzle.Cells)), make([]int, len(puzzle.Cells)), make([][]*ray, len(puzzle.Cells))
	for i := range rays {
		for _, cell := range rays[i].cells {
			through[cell] = append(through[cell], &rays[i])
		}
	}
	var fill func(cell int) bool
	fill = func(cell int) bool {
		if cell == len(covered) {
			return true
		} else if covered[cell] || puzzle.Cells[cell].IsNumber() {
			return fill(cell + 1)
		}
		steps--
		for _, r := range through[cell] {
			old := r.length
			for !covered[cell] && !covered[r.cells[r.length]] && used[r.number] < puzzle.Cells[r.number].Value() {
				covered[r.cells[r.length]], r.length, used[r.number] = true, r.length+1, used[r.number]+1
			}
			if covered[cell] && steps > 0 && fill(cell+1) {
				return true
			}
			for ; r.length > old; r.length-- {
				covered[r.cells[r.length-1]], used[r.number] = false, used[r.number]-1
			}
		}
		return false
	}
	return fill(0)
}

func walk(puzzle maze.Grid, random *rng.Stream) bool {
	const tries, uphillOdds = 100_000, 100
	rays, covers := raysOf(puzzle), make([]int, len(puzzle.Cells))
	_, bare := puzzle.Totals()
	grow := func(r *ray) {
		if covers[r.cells[r.length]]++; covers[r.cells[r.length]] == 1 {
			bare--
		}
		r.length++
	}
	for first := 0; first < len(rays); first += maze.Directions {
		for left := puzzle.Cells[rays[first].number].Value(); left > 0; {
			if r := &rays[first+random.Below(maze.Directions)]; r.length < len(r.cells) {
				grow(r)
				left--
			}
		}
	}
	for try := 0; try < tries && bare > 0; try++ {
		i := random.Below(len(rays))
		from, to := &rays[i], &rays[i-i%maze.Directions+random.Below(maze.Directions)]
		if from == to || from.length == 0 || to.length == len(to.cells) {
			continue
		}
		last := from.cells[from.length-1]
		if covers[last] == 1 && covers[to.cells[to.length]] > 0 && random.Below(uphillOdds) > 0 {
			continue
		}
		if covers[last]--; covers[last] == 0 {
			bare++
		}
		from.length--
		grow(to)
	}
	return bare == 0
}
