// Package board is the vocabulary of packed game states: bit sets and graphs.
package board

import "math/bits"

// A Word is a set of the numbers 0 to 63.
type Word uint64

// Bit returns the set that holds only i.
func Bit(i int) Word { return 1 << (uint(i) % 64) }

// FirstN returns the set of the numbers below n, for n from 0 to 64.
func FirstN(n int) Word { return 1<<uint(n) - 1 }

// Has reports whether i is in the set.
func (w Word) Has(i int) bool { return w&Bit(i) != 0 }

// Count returns the number of members.
func (w Word) Count() int { return bits.OnesCount64(uint64(w)) }

// First returns the lowest member, or 64 if there is none.
func (w Word) First() int { return bits.TrailingZeros64(uint64(w)) }

// Rest returns the set without its lowest member.
func (w Word) Rest() Word { return w & (w - 1) }

// Nth returns the member that has n members below it. It needs n < Count.
//
// It finds the byte by comparing n with all eight running counts at once (Vigna, 2008), and has no branch to mispredict.
func (w Word) Nth(n int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	counts := uint64(w) - uint64(w)>>1&0x5555555555555555
	counts = counts&0x3333333333333333 + counts>>2&0x3333333333333333
	running := (counts + counts>>4) & 0x0f0f0f0f0f0f0f0f * ones
	shift := uint(bits.TrailingZeros64(^((uint64(n)*ones|highs)-running)&highs)) & 56
	before := int(uint8(running << 8 >> shift))
	return int(shift) + int(nthInByte[uint8(w>>shift)][(n-before)&7])
}

var nthInByte = func() (table [256][8]uint8) {
	for b := range table {
		for n, rest := 0, Word(b); rest != 0; n, rest = n+1, rest.Rest() {
			table[b][n] = uint8(rest.First())
		}
	}
	return table
}()
