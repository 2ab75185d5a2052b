package main

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A plainBoard is Connect Four as one would first write it.
type plainBoard struct {
	cells  [7][6]int // by column, from the bottom: 0, or the player 1 or 2
	moves  int
	winner int
}

func (b *plainBoard) legal() (columns []int) {
	for column := range b.cells {
		if b.winner == 0 && b.cells[column][5] == 0 {
			columns = append(columns, column)
		}
	}
	return columns
}

func (b *plainBoard) drop(column int) {
	player, row := 1+b.moves%2, slices.Index(b.cells[column][:], 0)
	b.cells[column][row] = player
	b.moves++
	run := func(dx, dy int) (n int) {
		for x, y := column+dx, row+dy; x >= 0 && x < 7 && y >= 0 && y < 6 && b.cells[x][y] == player; x, y = x+dx, y+dy {
			n++
		}
		return n
	}
	for _, d := range [][2]int{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
		if run(d[0], d[1])+run(-d[0], -d[1]) >= 3 {
			b.winner = player
		}
	}
}

type plainNode struct {
	column, player int // the move that led here
	wins, visits   float64
	untried        []int
	children       []*plainNode
	parent         *plainNode
}

// plainSearch is the textbook's UCT, for this one game.
func plainSearch(start plainBoard, simulations int, random *rand.Rand) (column int) {
	root := &plainNode{untried: start.legal()}
	for range simulations {
		b, node := start, root
		for len(node.untried) == 0 && len(node.children) > 0 {
			node = node.best(func(child *plainNode) float64 {
				return child.wins/child.visits + math.Sqrt(math.Log(child.parent.visits)/child.visits)
			})
			b.drop(node.column)
		}
		if len(node.untried) > 0 {
			at := random.IntN(len(node.untried))
			child := &plainNode{column: node.untried[at], player: 1 + b.moves%2, parent: node}
			b.drop(child.column)
			node.untried, node.children, child.untried = slices.Delete(node.untried, at, at+1), append(node.children, child), b.legal()
			node = child
		}
		for columns := b.legal(); len(columns) > 0; columns = b.legal() {
			b.drop(columns[random.IntN(len(columns))])
		}
		for ; node != nil; node = node.parent {
			if node.visits++; b.winner == 0 {
				node.wins += 0.5
			} else if b.winner == node.player {
				node.wins++
			}
		}
	}
	return root.best(func(child *plainNode) float64 { return child.visits }).column
}

func (n *plainNode) best(value func(*plainNode) float64) (best *plainNode) {
	highest := math.Inf(-1)
	for _, child := range n.children {
		if v := value(child); v > highest {
			best, highest = child, v
		}
	}
	return best
}
