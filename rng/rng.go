// Package rng gives every game, and every part of a game, its own reproducible random stream.
//
// The generator is xoshiro256++ (Blackman and Vigna, 2018), seeded through SplitMix64 as its authors advise. It uses
// only adds, shifts and xors, so vector lanes can run several streams at once. What a seed yields is a promise:
// golden values in the tests hold it.
package rng

import "math/bits"

// gamma is SplitMix64's increment: 2^64 divided by the golden ratio, made odd.
const gamma = 0x9e3779b97f4a7c15

// Mix is SplitMix64's finalizer: a bijection in which each input bit flips about half of the output bits.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Fold adds a value to a running hash. Digests are made with it; it is not cryptographic.
func Fold(hash, value uint64) uint64 { return Mix(hash + gamma ^ value) }

// A Key is the root of one game's streams. The games of one seed all have different keys.
type Key uint64

// KeyOf returns the key of one game of a run.
func KeyOf(seed, game uint64) Key { return Key(Mix(Mix(seed+gamma) + game*gamma)) }

// Deal returns the stream that sets a game up.
func (k Key) Deal() Stream { return k.stream(0) }

// Chance returns the stream for chance events during play.
func (k Key) Chance() Stream { return k.stream(1) }

// Seat returns the stream of the bot in a seat.
func (k Key) Seat(seat int) Stream { return k.stream(2 + uint64(seat)) }

func (k Key) stream(index uint64) Stream {
	at := uint64(k) + index*(4*gamma&(1<<64-1))
	return Stream{Mix(at + gamma), Mix(at + 2*gamma&(1<<64-1)), Mix(at + 3*gamma&(1<<64-1)), Mix(at + 4*gamma&(1<<64-1))}
}

// A Stream is a generator's whole state: a copy continues with the same numbers. One goroutine may use it at a time.
// The zero Stream is not usable. *Stream is a math/rand/v2 Source.
type Stream struct{ s0, s1, s2, s3 uint64 }

// New returns a stream for work that is not one of a run's games.
func New(seed uint64) Stream { return Key(Mix(seed)).stream(0) }

// Uint64 returns 64 uniform bits.
func (s *Stream) Uint64() uint64 {
	s0, s1 := s.s0, s.s1
	s2, s3 := s.s2^s0, s.s3^s1
	out := bits.RotateLeft64(s0+s.s3, 23) + s0
	*s = Stream{s0 ^ s3, s1 ^ s2, s2 ^ s1<<17, bits.RotateLeft64(s3, 45)}
	return out
}

// Below returns an exactly uniform integer from 0 to n-1. It needs n > 0.
//
// The high word of word*n is the draw; rejecting the 2^64 mod n lowest low words removes the bias (Lemire, 2019).
func (s *Stream) Below(n int) int {
	for {
		draw, low := bits.Mul64(s.Uint64(), uint64(n))
		if low >= uint64(n) || low >= -uint64(n)%uint64(n) {
			return int(draw)
		}
	}
}

// Between returns a uniform integer from low to high, both included.
func (s *Stream) Between(low, high int) int { return low + s.Below(high-low+1) }

// Float64 returns a uniform number in [0, 1).
func (s *Stream) Float64() float64 { return float64(s.Uint64()>>11) / (1 << 53) }

// State returns the generator's four words, for saving it.
func (s *Stream) State() [4]uint64 { return [4]uint64{s.s0, s.s1, s.s2, s.s3} }

// Restore returns the stream that State described. It is not ok for four zeros, which no stream can reach.
func Restore(state [4]uint64) (s Stream, ok bool) {
	return Stream{state[0], state[1], state[2], state[3]}, state != [4]uint64{}
}

// Pick returns a uniformly random element of a slice that is not empty.
func Pick[T any](s *Stream, items []T) T { return items[s.Below(len(items))] }

// Shuffle puts items in uniformly random order.
func Shuffle[T any](s *Stream, items []T) {
	for n := uint64(len(items)); n > 1; {
		// This is Below, which is too large to be inlined.
		if j, low := bits.Mul64(s.Uint64(), n); low >= n || low >= -n%n {
			n--
			items[n], items[j] = items[j], items[n]
		}
	}
}
