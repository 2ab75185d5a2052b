package mazelogic

import "math/bits"

// Bit is the unit of Log2 and Entropy.
const Bit = 1 << 10

// Log2 returns the logarithm of a positive number, in integers so that all processors agree on it.
func Log2(x uint64) int {
	whole := bits.Len64(x) - 1
	log, mantissa := whole*Bit, x<<(63-whole)>>32 // from 1 up to 2, with 31 bits after the point
	for place := Bit / 2; place > 0; place /= 2 {
		if mantissa = mantissa * mantissa >> 31; mantissa >= 1<<32 {
			log, mantissa = log+place, mantissa/2
		}
	}
	return log
}

var setEntropy = func() (table [256]int32) {
	for set := 1; set < len(table); set++ {
		table[set] = int32(Log2(uint64(bits.OnesCount(uint(set)))))
	}
	return table
}()

// Entropy returns the sum, over the cells, of the logarithm of how many arrows each may still hold.
func (b *Board) Entropy() (sum int) {
	for _, reach := range b.reach {
		sum += int(setEntropy[reach])
	}
	return sum
}
