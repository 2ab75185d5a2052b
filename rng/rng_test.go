package rng

import (
	"fmt"
	"math"
	"math/bits"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// The expected values come from a separate implementation of the published algorithms.
func TestSeededOutputNeverChanges(t *testing.T) {
	s, _ := Restore([4]uint64{1, 2, 3, 4})
	for _, want := range []uint64{41943041, 58720359, 3588806011781223, 3591011842654386} {
		if got := s.Uint64(); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
	key := KeyOf(1, 7)
	for want, stream := range map[uint64]Stream{0x9c46cd0e16de479b: key.Deal(), 0x1009de48364f872d: key.Chance(), 0x803f5ec6a85d66c4: key.Seat(3)} {
		if got := stream.Uint64(); got != want {
			t.Errorf("got %#x, want %#x", got, want)
		}
	}
	if _, ok := Restore([4]uint64{}); ok {
		t.Error("the zero state was accepted")
	}
}

func wantUniform(t *testing.T, what string, counts []int) {
	t.Helper()
	var total, chi float64
	for _, count := range counts {
		total += float64(count)
	}
	mean := total / float64(len(counts))
	for _, count := range counts {
		chi += (float64(count) - mean) * (float64(count) - mean) / mean
	}
	if p := (distuv.ChiSquared{K: float64(len(counts) - 1)}).Survival(chi); p < 1e-4 {
		t.Errorf("%s is not uniform: p = %g", what, p)
	}
}

func TestNeighbouringStreamsAreUnrelated(t *testing.T) {
	for name, pair := range map[string]func(i uint64) (a, b Stream){
		"games":         func(i uint64) (a, b Stream) { return KeyOf(1, i).Deal(), KeyOf(1, i+1).Deal() },
		"seeds":         func(i uint64) (a, b Stream) { return KeyOf(i, 0).Deal(), KeyOf(i+1, 0).Deal() },
		"seed for game": func(i uint64) (a, b Stream) { return KeyOf(i, i+1).Deal(), KeyOf(i+1, i).Deal() },
		"deal, chance":  func(i uint64) (a, b Stream) { return KeyOf(1, i).Deal(), KeyOf(1, i).Chance() },
		"seats":         func(i uint64) (a, b Stream) { return KeyOf(1, i).Seat(0), KeyOf(1, i).Seat(1) },
	} {
		const trials = 50_000
		joint, flipped := make([]int, 256), 0
		for i := range uint64(trials) {
			a, b := pair(2 * i)
			joint[a.Below(16)*16+b.Below(16)]++
			flipped += bits.OnesCount64(a.Uint64() ^ b.Uint64())
		}
		wantUniform(t, name, joint)
		if z := (float64(flipped) - 32*trials) / math.Sqrt(16*trials); math.Abs(z) > 4 {
			t.Errorf("%s: neighbours' bits differ with z = %.1f", name, z)
		}
	}
}

// Without rejection, a bound of three quarters of the range would hit every third value twice as often.
func TestLargeBoundsAreNotBiased(t *testing.T) {
	s, dice := New(1), NewDice([]int{3 << 14, 7, 3 << 14, 1, 3 << 14})
	below, rolled, sevens := make([]int, 3), make([]int, 3), make([]int, 7)
	faces := make([]uint16, dice.Len())
	for range 30_000 {
		below[s.Below(3<<(bits.UintSize-3))%3]++
		dice.Roll(&s, faces)
		rolled[faces[0]%3]++
		rolled[faces[4]%3]++
		sevens[faces[1]+faces[3]]++
	}
	wantUniform(t, "Below", below)
	wantUniform(t, "a large die", rolled)
	wantUniform(t, "a small die", sevens)
}

func TestShuffleReachesEveryOrderEqually(t *testing.T) {
	s, orders := New(2), map[[4]int]int{}
	for range 24_000 {
		order := [4]int{0, 1, 2, 3}
		Shuffle(&s, order[:])
		orders[order]++
	}
	counts := make([]int, 0, 24)
	for _, count := range orders {
		counts = append(counts, count)
	}
	wantUniform(t, "Shuffle", counts[:24])
}

func ExampleKeyOf() {
	first, again := KeyOf(1, 7_000_000).Deal(), KeyOf(1, 7_000_000).Deal()
	fmt.Println(first.Below(50) == again.Below(50))
	// Output: true
}
