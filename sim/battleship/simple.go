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
func (s *randomShooter) sink(random *rng.Stream, fleet []Placement) int {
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

// Hunt returns a shooter that fires at every neighbour of every hit, and otherwise at random. It ignores sinks.
func Hunt(rules Rules) Shooter { return newHunter(&rules, anyCell) }

// Parity returns a shooter like Hunt, whose random shots keep to one colour of the checkerboard while that lasts.
func Parity(rules Rules) Shooter {
	return newHunter(&rules, func(c Cell) bool { return (c.Col()+c.Row())%2 == 1 })
}

// The bits of a cell's state.
const (
	untouched = 1 << iota // neither shot nor pending
	shipHere              // set only by sink
)

type huntShooter struct {
	decks   [2]deck // the second is for when the first runs out
	board   []uint8
	random  *rng.Stream
	state   [rowStep * rowStep]uint8
	pending [rowStep * rowStep]Cell
	waiting uint
}

func newHunter(rules *Rules, first func(Cell) bool) *huntShooter {
	s := &huntShooter{board: make([]uint8, rules.Height*rowStep)}
	s.decks = [2]deck{newDeck(rules, first), newDeck(rules, func(c Cell) bool { return !first(c) })}
	for index := range rules.Cells() {
		s.board[rules.CellAt(index)] = untouched
	}
	return s
}

func (s *huntShooter) Reset(random *rng.Stream) {
	s.random, s.waiting = random, 0
	copy(s.state[:], s.board)
	s.decks[0].refill()
	s.decks[1].refill()
}

// touch returns a cell's state as it was. A step off the board wraps to a cell that no board has.
func (s *huntShooter) touch(cell Cell) uint8 {
	state := &s.state[cell%(rowStep*rowStep)]
	was := *state
	*state = was &^ untouched
	return was
}

func (s *huntShooter) deck() *deck {
	if s.decks[0].left == 0 {
		return &s.decks[1]
	}
	return &s.decks[0]
}

func (s *huntShooter) Aim() Cell {
	if s.waiting > 0 {
		s.waiting--
		return s.pending[s.waiting]
	}
	for {
		if cell := s.deck().draw(s.random); s.touch(cell)&untouched != 0 {
			return cell
		}
	}
}

func (s *huntShooter) Learn(shot Shot) {
	if shot.Struck() {
		s.waiting = s.surround(shot.Cell, s.waiting)
	}
}

func (s *huntShooter) surround(cell Cell, waiting uint) uint {
	return s.push(cell+1, s.push(cell-1, s.push(cell+rowStep, s.push(cell-rowStep, waiting))))
}

func (s *huntShooter) push(cell Cell, waiting uint) uint {
	s.pending[waiting%(rowStep*rowStep)] = cell
	return waiting + uint(s.touch(cell)&untouched)
}

// sink counts hits in place of refereeing each shot, since this shooter ignores sinks.
func (s *huntShooter) sink(random *rng.Stream, fleet []Placement) (shots int) {
	s.Reset(random)
	whole := 0
	for _, p := range fleet {
		whole += int(p.Size)
		for cell, end, step := p.Start, p.End(), p.step(); cell <= end; cell += step {
			s.state[cell%(rowStep*rowStep)] = untouched | shipHere
		}
	}
	for {
		cell, fired := s.search(s.deck())
		if shots += fired; cell == NoCell {
			continue
		}
		for waiting := uint(0); ; shots++ {
			if s.state[cell%(rowStep*rowStep)]&shipHere != 0 {
				if whole--; whole == 0 {
					return shots
				}
				waiting = s.surround(cell, waiting)
			}
			if waiting == 0 {
				break
			}
			waiting--
			cell = s.pending[waiting%(rowStep*rowStep)]
		}
	}
}

// search draws as deck.draw does, with its state in registers, until it hits a ship or the deck runs out.
func (s *huntShooter) search(d *deck) (hit Cell, shots int) {
	random, cards := *s.random, d.cards[:d.left]
	for hit = NoCell; len(cards) > 0; {
		i, last := random.Below(len(cards)), len(cards)-1
		cell := cards[i]
		cards[i], cards = cards[last], cards[:last]
		was := s.touch(cell)
		if shots += int(was & untouched); was == untouched|shipHere {
			hit = cell
			break
		}
	}
	*s.random, d.left = random, len(cards)
	return hit, shots
}
