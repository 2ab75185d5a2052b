// Package stats holds tallies that merge exactly, and the intervals that are drawn from them.
//
// Tallies are integers, so any order of merging gives the same bits. Floating point enters only when one is read.
package stats

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/bits"
)

// Moments holds the count, sum and sum of squares of int64 values. It cannot overflow before the count does.
// The zero value is empty.
type Moments struct {
	count   uint64
	sum     [2]uint64 // two's complement, low word first
	squares [3]uint64
}

// Add counts one value.
func (m *Moments) Add(value int64) {
	m.count++
	sign := uint64(value >> 63)
	var carry uint64
	m.sum[0], carry = bits.Add64(m.sum[0], uint64(value), 0)
	m.sum[1] += sign + carry
	size := (uint64(value) ^ sign) - sign
	high, low := bits.Mul64(size, size)
	m.squares[0], carry = bits.Add64(m.squares[0], low, 0)
	m.squares[1], carry = bits.Add64(m.squares[1], high, carry)
	m.squares[2] += carry
}

// Merge adds all the values that other has counted.
func (m *Moments) Merge(other Moments) {
	m.count += other.count
	addWords(m.sum[:], other.sum[:])
	addWords(m.squares[:], other.squares[:])
}

func addWords(to, from []uint64) {
	var carry uint64
	for i := range to {
		to[i], carry = bits.Add64(to[i], from[i], carry)
	}
}

// Count returns the number of values.
func (m Moments) Count() uint64 { return m.count }

// Mean returns the mean, in points of the given number of units. It is 0 for no values.
func (m Moments) Mean(unit int64) float64 {
	return ratio(m.bigSum(), new(big.Int).SetUint64(m.count), big.NewInt(max(unit, 1)))
}

// Variance returns the sample variance (divisor n-1), in points squared. It is 0 for fewer than two values.
func (m Moments) Variance(unit int64) float64 {
	if m.count < 2 {
		return 0
	}
	scale := big.NewInt(max(unit, 1))
	return ratio(m.spread(), new(big.Int).SetUint64(m.count), new(big.Int).SetUint64(m.count-1), scale, scale)
}

// SD returns the sample standard deviation, in points.
func (m Moments) SD(unit int64) float64 { return math.Sqrt(m.Variance(unit)) }

// spread is n*squares - sum^2, in integers because floats would cancel.
func (m Moments) spread() *big.Int {
	sum, scaled := m.bigSum(), fromWords(m.squares[:])
	scaled.Mul(scaled, new(big.Int).SetUint64(m.count))
	return scaled.Sub(scaled, sum.Mul(sum, sum))
}

func (m Moments) bigSum() *big.Int {
	sum := big.NewInt(int64(m.sum[1]))
	return sum.Lsh(sum, 64).Add(sum, new(big.Int).SetUint64(m.sum[0]))
}

func ratio(numerator *big.Int, factors ...*big.Int) float64 {
	denominator := big.NewInt(1)
	for _, factor := range factors {
		denominator.Mul(denominator, factor)
	}
	if denominator.Sign() == 0 {
		return 0
	}
	value, _ := new(big.Rat).SetFrac(numerator, denominator).Float64()
	return value
}

func fromWords(words []uint64) *big.Int {
	value := new(big.Int)
	for i := len(words) - 1; i >= 0; i-- {
		value.Lsh(value, 64).Add(value, new(big.Int).SetUint64(words[i]))
	}
	return value
}

func toWords(words []uint64, value *big.Int) {
	mask := new(big.Int).SetUint64(math.MaxUint64)
	for i := range words {
		word := new(big.Int).Rsh(value, uint(64*i))
		words[i] = word.And(word, mask).Uint64()
	}
}

// The sums are strings because many JSON readers round large numbers.
type momentsJSON struct {
	Count   uint64 `json:"count"`
	Sum     string `json:"sum"`
	Squares string `json:"squares"`
}

// MarshalJSON writes the exact count and sums.
func (m Moments) MarshalJSON() ([]byte, error) {
	return json.Marshal(momentsJSON{m.count, m.bigSum().String(), fromWords(m.squares[:]).String()})
}

// UnmarshalJSON reads what MarshalJSON wrote, and refuses sums that no values could have.
func (m *Moments) UnmarshalJSON(data []byte) error {
	var stored momentsJSON
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	const maxDigits = 60
	if len(stored.Sum) > maxDigits || len(stored.Squares) > maxDigits {
		return errors.New("a tally's sums are too long")
	}
	sum, sumOK := new(big.Int).SetString(stored.Sum, 10)
	squares, squaresOK := new(big.Int).SetString(stored.Squares, 10)
	if !sumOK || !squaresOK || sum.BitLen() > 127 || squares.Sign() < 0 || squares.BitLen() > 192 {
		return fmt.Errorf("a tally's sums %q and %q are not whole numbers in range", stored.Sum, stored.Squares)
	}
	read := Moments{count: stored.Count}
	toWords(read.sum[:], sum)
	toWords(read.squares[:], squares)
	if read.spread().Sign() < 0 || read.count == 0 && read != (Moments{}) {
		return errors.New("a tally's sums contradict its count")
	}
	*m = read
	return nil
}
