package shipodds

import "github.com/playout/playout/sim/battleship"

// A cover finds the smallest sets of shots that are sure to hit a ship of size 2. Its placements are the edges of a
// bipartite graph on the unshot cells, so these sets are minimum vertex covers, and a maximum matching reveals them
// (Dulmage and Mendelsohn, 1958). The matching is kept from shot to shot; the answer does not depend on which it is.
type cover struct {
	cells [maxLines]uint32 // by row
	mate  [maxLines * maxLines]battleship.Cell

	matched [maxLines]uint32
	never   [maxLines]uint32 // the cells in no smallest set
	always  [maxLines]uint32 // those in every one
}

const rowStep = maxLines // between a cell and the one below it

func holds(rows *[maxLines]uint32, c battleship.Cell) bool {
	return rows[c/rowStep%maxLines]>>(c%rowStep)&1 != 0
}
func flip(rows *[maxLines]uint32, c battleship.Cell) { rows[c/rowStep%maxLines] ^= 1 << (c % rowStep) }

func (v *cover) update(c *evidence) {
	height := c.rules.Height
	for y := range height {
		v.cells[y] = c.unshot(y)
	}
	for y := range height {
		for gone := v.matched[y] &^ v.cells[y]; gone != 0; gone = v.matched[y] &^ v.cells[y] {
			cell := battleship.At(lowest(gone), y)
			flip(&v.matched, cell)
			flip(&v.matched, v.mate[cell])
		}
	}
	for grown := true; grown; {
		grown, v.never, v.always = false, [maxLines]uint32{}, [maxLines]uint32{}
		for y := range height {
			for single := v.cells[y] &^ v.matched[y]; single != 0; single &= single - 1 {
				if cell := battleship.At(lowest(single), y); !holds(&v.matched, cell) && v.augment(cell) {
					flip(&v.matched, cell)
					grown = true
				}
			}
		}
	}
}

// augment seeks an alternating path from a cell to one without a mate. Once none exists, it marks the cells that it
// passes as never and always in turn.
func (v *cover) augment(cell battleship.Cell) bool {
	v.never[cell/rowStep%maxLines] |= 1 << (cell % rowStep)
	for _, next := range [...]battleship.Cell{cell - rowStep, cell - 1, cell + 1, cell + rowStep} {
		if !holds(&v.cells, next) || holds(&v.always, next) {
			continue
		}
		flip(&v.always, next)
		if !holds(&v.matched, next) {
			flip(&v.matched, next)
		} else if !v.augment(v.mate[next]) {
			continue
		}
		v.mate[cell], v.mate[next] = next, cell
		return true
	}
	return false
}
