package battleship

import (
	"slices"

	"github.com/playout/playout/rng"
)

// A deck is cells to be drawn at random, without replacement.
type deck struct {
	all, cards []Cell
	left       int
}

func newDeck(rules *Rules, keep func(Cell) bool) deck {
	var all []Cell
	for index := range rules.Cells() {
		if cell := rules.CellAt(index); keep(cell) {
			all = append(all, cell)
		}
	}
	return deck{all: all, cards: slices.Clone(all)}
}

func anyCell(Cell) bool { return true }

func (d *deck) refill() { d.left = copy(d.cards, d.all) }

// draw also stacks the cards drawn at the end of cards, with the first one last.
func (d *deck) draw(random *rng.Stream) Cell {
	i := random.Below(d.left)
	d.left--
	cell := d.cards[i]
	d.cards[i], d.cards[d.left] = d.cards[d.left], cell
	return cell
}

// Random returns a shooter that fires at the cells in uniformly random order.
func Random(rules Rules) Shooter { return &randomShooter{order: newDeck(&rules, anyCell)} }

type randomShooter struct {
	order deck
	fired int
}

func (s *randomShooter) Reset(random *rng.Stream) {
	s.fired = 0
	for s.order.refill(); s.order.left > 0; {
		s.order.draw(random)
	}
}

func (s *randomShooter) Aim() Cell  { return s.order.cards[s.fired] }
func (s *randomShooter) Learn(Shot) { s.fired++ }

// sink stops the shuffle early. It fixes the last shot first, so the first ship cell drawn is the one that ends the game.
func (s *randomShooter) sink(random *rng.Stream, waters *Waters) int {
	s.order.refill()
	for {
		if waters.ships.has(s.order.draw(random)) {
			return s.order.left + 1
		}
	}
}

// Hunt returns a shooter that fires at every neighbour of every hit, and otherwise at random. It ignores sinks.
func Hunt(rules Rules) Shooter {
	return &huntShooter{board: rules.board(), first: newDeck(&rules, anyCell)}
}

// Parity returns a shooter like Hunt, whose random shots keep to one colour of the checkerboard while that lasts.
func Parity(rules Rules) Shooter {
	return &huntShooter{
		board:  rules.board(),
		first:  newDeck(&rules, func(c Cell) bool { return (c.Col()+c.Row())%2 == 0 }),
		second: newDeck(&rules, func(c Cell) bool { return (c.Col()+c.Row())%2 == 1 }),
	}
}

type huntShooter struct {
	board         grid
	first, second deck
	random        *rng.Stream
	untouched     grid // neither shot nor pending
	pending       [1024]Cell
	waiting       int
}

func (s *huntShooter) Reset(random *rng.Stream) {
	s.random, s.untouched, s.waiting = random, s.board, 0
	s.first.refill()
	s.second.refill()
}

func (s *huntShooter) Aim() Cell {
	if s.waiting > 0 {
		s.waiting--
		return s.pending[s.waiting]
	}
	for {
		from := &s.first
		if from.left == 0 {
			from = &s.second
		}
		if cell := from.draw(s.random); s.untouched.has(cell) {
			s.untouched.remove(cell)
			return cell
		}
	}
}

func (s *huntShooter) Learn(shot Shot) {
	if shot.Struck() {
		s.surround(shot.Cell)
	}
}

func (s *huntShooter) surround(cell Cell) {
	s.push(cell - rowStep)
	s.push(cell + rowStep)
	s.push(cell - 1)
	s.push(cell + 1)
}

// push needs no branch: a step off the board wraps to a bit that no board has.
func (s *huntShooter) push(cell Cell) {
	s.pending[uint(s.waiting)%uint(len(s.pending))] = cell
	s.waiting += int(s.untouched.bit(cell))
	s.untouched.remove(cell)
}

// sink counts hits in place of refereeing each shot, since this shooter ignores sinks.
func (s *huntShooter) sink(random *rng.Stream, waters *Waters) (shots int) {
	s.Reset(random)
	whole := 0
	for _, p := range waters.Fleet() {
		whole += int(p.Size)
	}
	for ; whole > 0; shots++ {
		if cell := s.Aim(); waters.ships.has(cell) {
			whole--
			s.surround(cell)
		}
	}
	return shots
}
