package rng

import "fmt"

// MaxSides is the most sides that one of a Dice can have.
const MaxSides = 1<<16 - 1

// Dice is a fixed list of dice that are rolled together, four from each 64-bit word.
//
// Die i takes the i-th 16 bits of the stream, low bits first, and shows the high half of those bits times its sides.
// The rare dice that would be biased (as in Stream.Below) are then rolled again by Below, in order. Since no die's bits
// depend on another die, vector code can roll many at once and get the same faces.
type Dice struct {
	sides  []uint16
	biased []uint16 // a low half below this is rolled again
}

// NewDice returns dice with the given numbers of sides, each from 1 to MaxSides.
func NewDice(sides []int) Dice {
	var d Dice
	for i := range (len(sides) + 3) &^ 3 {
		n := 1
		if i < len(sides) {
			n = sides[i]
		}
		if n < 1 || n > MaxSides {
			panic(fmt.Sprintf("rng: a die cannot have %d sides", n))
		}
		d.sides, d.biased = append(d.sides, uint16(n)), append(d.biased, uint16(1<<16%n))
	}
	return d
}

// Len returns the number of faces that Roll writes: the number of dice, rounded up to a multiple of four.
func (d Dice) Len() int { return len(d.sides) }

// Roll writes an exactly uniform face, counted from 0, for each die.
func (d Dice) Roll(s *Stream, faces []uint16) {
	const again = MaxSides // never a face
	faces = faces[:len(d.sides)]
	anyAgain := false
	var word uint64
	for i, sides := range d.sides {
		if i%4 == 0 {
			word = s.Uint64()
		}
		product := uint32(uint16(word)) * uint32(sides)
		word >>= 16
		faces[i] = uint16(product >> 16)
		if uint16(product) < d.biased[i] {
			faces[i], anyAgain = again, true
		}
	}
	if !anyAgain {
		return
	}
	for i, face := range faces {
		if face == again {
			faces[i] = uint16(s.Below(int(d.sides[i])))
		}
	}
}
