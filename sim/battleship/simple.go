package battleship

import (
	"math/bits"
	"slices"

	"github.com/playout/playout/rng"
)

// A cellPool is cells to be drawn at random, without replacement.
type cellPool struct {
	all, cells []Cell
	left       int
}

func newCellPool(rules *Rules, keep func(Cell) bool) cellPool {
	var all []Cell
	for index := range rules.Cells() {
		if cell := rules.CellAt(index); keep(cell) {
			all = append(all, cell)
		}
	}
	return cellPool{all: all, cells: slices.Clone(all)}
}

func anyCell(Cell) bool { return true }

func (d *cellPool) refill() { d.left = copy(d.cells, d.all) }

// draw also stacks the cells drawn at the end of cells, with the first one last.
func (d *cellPool) draw(random *rng.Stream) Cell {
	i := random.Below(d.left)
	d.left--
	cell := d.cells[i]
	d.cells[i], d.cells[d.left] = d.cells[d.left], cell
	return cell
}

// Random returns a shooter that fires at the cells in uniformly random order.
func Random(rules Rules) Shooter {
	return &randomShooter{order: newCellPool(&rules, anyCell), salvo: rules.Salvo}
}

type randomShooter struct {
	order cellPool
	fired int
	salvo bool
}

func (s *randomShooter) Reset(random *rng.Stream) {
	s.fired = 0
	for s.order.refill(); s.order.left > 0; {
		s.order.draw(random)
	}
}

func (s *randomShooter) Aim() Cell {
	if s.salvo {
		s.fired++
		return s.order.cells[s.fired-1]
	}
	return s.order.cells[s.fired]
}

func (s *randomShooter) Learn(Shot) {
	if !s.salvo {
		s.fired++
	}
}

// countShots gives the length of a whole game without playing it.
//
//  1. It makes the draws that Reset would, which fix the order from the last shot backward.
//  2. So the first ship cell drawn is the last one shot, and ends the game. The cells still undrawn come before it.
func (s *randomShooter) countShots(random *rng.Stream, fleet []Placement) int {
	s.order.refill()
	for {
		cell := Placement{Start: s.order.draw(random), Size: 1}.box()
		for _, p := range fleet {
			if p.box().meets(cell) {
				return s.order.left + 1
			}
		}
	}
}

// Hunt returns a shooter that fires at every neighbour of every hit, lowest cell first, and otherwise at random.
// It ignores sinks.
func Hunt(rules Rules) Shooter { return newHunter(&rules, anyCell) }

// Parity returns a shooter like Hunt, whose random shots keep to one colour of the checkerboard while that lasts.
func Parity(rules Rules) Shooter {
	return newHunter(&rules, func(c Cell) bool { return (c.Col()+c.Row())%2 == 0 })
}

type huntShooter struct {
	pools     [2]cellPool // the second is for when the first runs out
	random    *rng.Stream
	board     grid
	untouched grid // neither shot nor pending
	pending   grid
	boxes     [MaxShips]box
	rows      uint32 // those that have a pending cell
}

func newHunter(rules *Rules, first func(Cell) bool) *huntShooter {
	second := func(c Cell) bool { return !first(c) }
	return &huntShooter{board: rules.board(), pools: [2]cellPool{newCellPool(rules, first), newCellPool(rules, second)}}
}

func (s *huntShooter) Reset(random *rng.Stream) {
	s.random, s.untouched, s.pending, s.rows = random, s.board, grid{}, 0
	s.pools[0].refill()
	s.pools[1].refill()
}

func (s *huntShooter) pool() *cellPool {
	if s.pools[0].left == 0 {
		return &s.pools[1]
	}
	return &s.pools[0]
}

func (s *huntShooter) Aim() Cell {
	if s.rows != 0 {
		var y uint
		var bit uint32
		y, bit, s.rows = s.pop(s.rows)
		return At(bits.TrailingZeros32(bit), int(y))
	}
	for {
		if cell := s.pool().draw(s.random); s.untouched.has(cell) {
			s.untouched.remove(cell)
			return cell
		}
	}
}

func (s *huntShooter) Learn(shot Shot) {
	if y, bit := uint(shot.Cell.Row()), uint32(1)<<shot.Cell.Col(); shot.Struck() {
		s.rows |= s.push(y-1, bit) | s.push(y, bit<<1|bit>>1) | s.push(y+1, bit)
	}
}

// nonZero returns 1 or 0 without a branch, for a row of a board.
func nonZero(row uint32) uint32 { return -row >> 31 }

// push makes cells of a row pending, and returns the row's bit if any was untouched. Row -1 wraps to one that no board has.
func (s *huntShooter) push(y uint, cells uint32) (row uint32) {
	y %= rowStep
	cells &= s.untouched[y]
	s.untouched[y] ^= cells
	s.pending[y] |= cells
	return nonZero(cells) << y
}

func (s *huntShooter) pop(rows uint32) (y uint, bit, rowsLeft uint32) {
	y = uint(bits.TrailingZeros32(rows)) % rowStep
	cells := s.pending[y]
	rest := cells & (cells - 1)
	s.pending[y] = rest
	return y, cells ^ rest, rows&(rows-1) | nonZero(rest)<<y
}

// countShots gives the length of a whole game without a referee, which a shooter that ignores sinks does not need.
//
//  1. It draws cells as Aim would, until one is a hit.
//  2. Aim would now shoot every cell under and beside that ship and those that adjoin it, drawing nothing. The order
//     does not change that set, so it counts them at once, and goes back to 1.
//  3. The last ships end the game partway through their set, so there it shoots in Aim's order.
func (s *huntShooter) countShots(random *rng.Stream, fleet []Placement) (shots int) {
	s.Reset(random)
	var ships grid
	boxes, afloat := s.boxes[:len(fleet)], uint64(1)<<len(fleet)-1
	for i, p := range fleet {
		boxes[i] = p.box()
		for y := p.Start.Row(); y <= p.End().Row(); y++ {
			ships[y%rowStep] |= uint32(boxes[i])
		}
	}
	for {
		y, bit, fired := s.search(s.pool(), &ships)
		shots += fired
		found, cells := adjoining(boxes, box(bit)|1<<(32+y))
		if afloat &^= found; afloat == 0 {
			return shots + s.finish(y, bit, &ships, cells)
		}
		for ; found != 0; found &= found - 1 {
			shots += s.shootAround(boxes[bits.TrailingZeros64(found)])
		}
	}
}

// adjoining returns the ship on a cell, with those joined to it side by side, and the number of their cells.
func adjoining(ships []box, cell box) (found uint64, cells int) {
	for wide, tall, done := cell, cell, uint64(0); ; {
		for i, ship := range ships {
			found |= (wide.shared(ship) | tall.shared(ship)) << (i % MaxShips)
		}
		if found == done {
			return found, cells
		}
		next := bits.TrailingZeros64(found &^ done)
		done |= 1 << next
		cells += bits.OnesCount64(uint64(ships[next])) - 1
		wide, tall = ships[next]|ships[next].grown()&(1<<32-1), ships[next]|ships[next].grown()&^(1<<32-1)
	}
}

// shootAround shoots the untouched cells under and beside a ship.
func (s *huntShooter) shootAround(ship box) (shots int) {
	columns, top, end := uint32(ship), uint(bits.TrailingZeros64(uint64(ship>>32))), uint(bits.Len64(uint64(ship>>32)))
	take := func(y uint, cells uint32) {
		shots += bits.OnesCount32(s.untouched[y%rowStep] & cells)
		s.untouched[y%rowStep] &^= cells
	}
	take(top-1, columns)
	take(end, columns)
	for y := top; y < end; y++ {
		take(y, uint32(ship.grown()))
	}
	return shots
}

// finish counts the shots after a hit, up to the last of so many ship cells.
func (s *huntShooter) finish(y uint, bit uint32, ships *grid, whole int) (shots int) {
	for rows := uint32(0); ; shots++ {
		if ships[y%rowStep]&bit != 0 {
			if whole--; whole == 0 {
				return shots
			}
			rows |= s.push(y-1, bit) | s.push(y, bit<<1|bit>>1) | s.push(y+1, bit)
		}
		y, bit, rows = s.pop(rows)
	}
}

// search draws as cellPool.draw does, with its state in registers, until it hits a ship or the pool runs out.
func (s *huntShooter) search(d *cellPool, ships *grid) (y uint, bit uint32, shots int) {
	random, cells := *s.random, d.cells[:d.left]
	for bit == 0 && len(cells) > 0 {
		i, last := random.Below(len(cells)), len(cells)-1
		cell := cells[i]
		cells[i], cells = cells[last], cells[:last]
		y = uint(cell/rowStep) % rowStep
		bit = s.untouched[y] & (1 << (cell % rowStep))
		s.untouched[y] ^= bit
		shots += int(nonZero(bit))
		bit &= ships[y]
	}
	*s.random, d.left = random, len(cells)
	return y, bit, shots
}
