//go:build !purego

package wumpus

import "golang.org/x/sys/cpu"

// vectorDice describes the dice to rollLanes, four to a word. It is nil on a processor without AVX2.
type vectorDice []diceWord

type diceWord struct{ sides, biased [4]uint16 }

func newVectorDice(sides []int) vectorDice {
	if !cpu.X86.HasAVX2 {
		return nil
	}
	words := make(vectorDice, (len(sides)+3)/4)
	for die, n := range sides {
		words[die/4].sides[die%4], words[die/4].biased[die%4] = uint16(n), uint16(1<<16%n)
	}
	return words
}

func (d *dealer) dealByVector() {
	var states [4][lanes]uint64
	for lane, key := range d.keys {
		stream := key.Deal()
		state := stream.State()
		states[0][lane], states[1][lane], states[2][lane], states[3][lane] = state[0], state[1], state[2], state[3]
	}
	// About one game in 40 has a die that must be rolled again, which the portable code sees to.
	for fair, lane := rollLanes(&states, d.vector, d), 0; fair != 1<<lanes-1; lane++ {
		if fair>>lane&1 == 0 {
			d.roll(lane)
			fair |= 1 << lane
		}
	}
	if d.fixedCave == nil {
		digLanes(d, d.Rooms)
	}
	drawLanes(d, &d.faces[d.firstCard], d.Rooms, d.placed(), d.Bats, d.Pits)
}

// rollLanes is rng.Dice.Roll for four streams, into d.faces. It returns a bit for each lane that had no biased die.
//
//go:noescape
func rollLanes(states *[4][lanes]uint64, dice []diceWord, d *dealer) (fair uint64)

// digLanes makes four caves in d.exits from d.faces.
//
//go:noescape
func digLanes(d *dealer, rooms int)

// drawLanes draws four games' rooms into d.cards, d.bats and d.pits.
//
//go:noescape
func drawLanes(d *dealer, faces *[lanes]uint8, rooms, cards, bats, pits int)
