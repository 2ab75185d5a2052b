// Package plainmaze states the rules of Arrow Maze as plainly as it can, on rows of strings. It shares no code with
// the verifier or the solvers.
package plainmaze

import (
	"slices"
	"strconv"
)

// A Grid is rows of cells: "X", a number or an arrow.
type Grid [][]string

// Rules are the rules with the named bug planted in them, or with none.
type Rules struct{ Bug string }

type way struct {
	arrow         string
	rows, columns int
}

var ways = []way{{"↑", -1, 0}, {"↓", 1, 0}, {"←", 0, -1}, {"→", 0, 1}, {"↖", -1, -1}, {"↗", -1, 1}, {"↘", 1, 1}, {"↙", 1, -1}}

func (g Grid) at(row, column int) string {
	if row < 0 || row >= len(g) || column < 0 || column >= len(g[row]) {
		return ""
	}
	return g[row][column]
}

func (g Grid) any(holds func(row, column int) bool) bool {
	for row := range g {
		for column := range g[row] {
			if holds(row, column) {
				return true
			}
		}
	}
	return false
}

func isNumber(cell string) bool { return cell != "" && cell[0] >= '0' && cell[0] <= '9' }

func wayOf(cell string) int {
	return slices.IndexFunc(ways, func(w way) bool { return w.arrow == cell })
}

// owner walks back from an arrow to the number whose ray it is on.
func (r Rules) owner(g Grid, row, column int) (at [2]int, ok bool) {
	w := ways[wayOf(g[row][column])]
	for g.at(row, column) == w.arrow || r.Bug == "rays run through other arrows" && wayOf(g.at(row, column)) >= 0 {
		row, column = row-w.rows, column-w.columns
	}
	return [2]int{row, column}, isNumber(g.at(row, column))
}

// Judge returns the reason code of an answer of the right shape.
func (r Rules) Judge(maze, answer Grid) string {
	lengths := map[[2]int]int{}
	checks := []struct {
		code  string
		fails func(row, column int) bool
	}{
		{"clue_changed", func(i, j int) bool { return isNumber(maze[i][j]) && answer[i][j] != maze[i][j] }},
		{"blank_left", func(i, j int) bool { return answer[i][j] == "X" }},
		{"not_an_arrow", func(i, j int) bool { return !isNumber(maze[i][j]) && wayOf(answer[i][j]) < 0 }},
		{"given_arrow_changed", func(i, j int) bool {
			return wayOf(maze[i][j]) >= 0 && answer[i][j] != maze[i][j] && r.Bug != "pre-filled arrows may change"
		}},
		{"arrow_uncovered", func(i, j int) bool {
			if isNumber(maze[i][j]) {
				return false
			}
			at, ok := r.owner(answer, i, j)
			lengths[at]++
			return !ok
		}},
		{"count_mismatch", func(i, j int) bool {
			n, err := strconv.Atoi(maze[i][j])
			length := lengths[[2]int{i, j}]
			return err == nil && length != n && (length > n || r.Bug != "rays may fall short")
		}},
	}
	for _, check := range checks {
		if answer.any(check.fails) {
			return check.code
		}
	}
	return "ok"
}

// Count counts a maze's solutions, up to a limit, by trying every way to share each number among its rays.
func (r Rules) Count(maze Grid, limit int) int {
	c := counter{Rules: r, maze: maze, limit: limit}
	for row := range maze {
		c.answer = append(c.answer, slices.Repeat([]string{"X"}, len(maze[row])))
		for column, cell := range maze[row] {
			if isNumber(cell) {
				c.answer[row][column] = cell
				c.numbers = append(c.numbers, [2]int{row, column})
			}
		}
	}
	c.nextNumber(0)
	return c.found
}

type counter struct {
	Rules
	maze, answer Grid
	numbers      [][2]int
	found, limit int
}

func (c *counter) nextNumber(number int) {
	if number < len(c.numbers) {
		n, _ := strconv.Atoi(c.maze[c.numbers[number][0]][c.numbers[number][1]])
		c.share(number, 0, n)
	} else if !c.answer.any(func(i, j int) bool { return c.answer[i][j] == "X" }) && c.Judge(c.maze, c.answer) == "ok" {
		c.found++
	}
}

// share tries each length for one ray, with left arrows still to be placed by its number.
func (c *counter) share(number, ray, left int) {
	switch {
	case c.found == c.limit:
	case left == 0:
		c.nextNumber(number + 1)
	case ray < len(ways):
		c.extend(number, ray, left, c.numbers[number][0], c.numbers[number][1])
	}
}

// extend ends a ray at a cell, and then tries it one cell longer.
func (c *counter) extend(number, ray, left, row, column int) {
	c.share(number, ray+1, left)
	w := ways[ray]
	crosses := wayOf(c.answer.at(row+w.rows, column)) >= 4 && wayOf(c.answer.at(row, column+w.columns)) >= 4
	row, column = row+w.rows, column+w.columns
	if left > 0 && c.answer.at(row, column) == "X" && (!crosses || c.Bug != "diagonal rays cannot cross") {
		c.answer[row][column] = w.arrow
		c.extend(number, ray, left-1, row, column)
		c.answer[row][column] = "X"
	}
}
