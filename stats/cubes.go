package stats

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/bits"
)

// Cubes holds the exact sum of the cubes of the values that a Moments counts, for their skewness.
//
// The zero value keeps nothing, and stands for a sum that is not known: NewCubes makes one that counts.
type Cubes struct {
	known bool
	sum   [4]uint64 // two's complement, low word first
}

// NewCubes returns the sum of no values.
func NewCubes() Cubes { return Cubes{known: true} }

// Add counts one value.
func (c *Cubes) Add(value int64) {
	if c.known {
		c.add(value)
	}
}

func (c *Cubes) add(value int64) {
	sign := uint64(value >> 63)
	size := (uint64(value) ^ sign) - sign
	high, low := bits.Mul64(size, size)
	over, word0 := bits.Mul64(low, size)
	word2, word1 := bits.Mul64(high, size)
	word1, carry := bits.Add64(word1, over, 0)
	word2 += carry
	// A negative cube is added as its complement, plus one.
	c.sum[0], carry = bits.Add64(c.sum[0], word0^sign, sign&1)
	c.sum[1], carry = bits.Add64(c.sum[1], word1^sign, carry)
	c.sum[2], carry = bits.Add64(c.sum[2], word2^sign, carry)
	c.sum[3] += sign + carry
}

// Merge adds all the values that other has counted. If either sum is not known, nor is the result.
func (c *Cubes) Merge(other Cubes) {
	if c.known && other.known {
		addWords(c.sum[:], other.sum[:])
	} else {
		*c = Cubes{}
	}
}

// Skewness returns the skewness of the values, given their moments. It is 0 if the sum is not known, or if the values
// are all the same.
func (c Cubes) Skewness(m Moments) float64 {
	spread := m.spread()
	if !c.known || spread.Sign() == 0 {
		return 0
	}
	// n^3 times the third central moment is n^2*cubes - sum*(3*spread + sum^2).
	n, sum := new(big.Int).SetUint64(m.count), m.bigSum()
	third, shift := c.bigSum(), new(big.Int).Mul(spread, big.NewInt(3))
	shift.Add(shift, new(big.Int).Mul(sum, sum)).Mul(shift, sum)
	third.Mul(third, n).Mul(third, n).Sub(third, shift)
	return ratio(third, spread) / math.Sqrt(ratio(spread))
}

func (c Cubes) bigSum() *big.Int {
	top := big.NewInt(int64(c.sum[3]))
	return top.Lsh(top, 192).Add(top, fromWords(c.sum[:3]))
}

// MarshalJSON writes the sum as a string, or null if it is not known.
func (c Cubes) MarshalJSON() ([]byte, error) {
	if !c.known {
		return []byte("null"), nil
	}
	return json.Marshal(c.bigSum().String())
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (c *Cubes) UnmarshalJSON(data []byte) error {
	const maxDigits = 80
	var text *string
	if err := json.Unmarshal(data, &text); err != nil || text == nil {
		*c = Cubes{}
		return err
	}
	sum, ok := new(big.Int).SetString((*text)[:min(len(*text), maxDigits)], 10)
	if !ok || len(*text) > maxDigits || sum.BitLen() > 255 {
		return fmt.Errorf("a tally's sum of cubes %.80q is not a whole number in range", *text)
	}
	*c = NewCubes()
	toWords(c.sum[:], sum)
	return nil
}
