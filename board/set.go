package board

import (
	"fmt"

	"github.com/bits-and-blooms/bitset"
)

// A Set is a set of the numbers below a fixed size. Up to 64 it is one plain word, and above that a bitset, so that
// one piece of rule code serves both. Sets that meet in an operation must have the same size. Copy one with Clone.
type Set struct {
	word Word
	wide *bitset.BitSet
}

// NewSet returns an empty set for the numbers below size.
func NewSet(size int) Set {
	if size <= 64 {
		return Set{}
	}
	return Set{wide: bitset.New(uint(size))}
}

// Has reports whether i is in the set. It needs i to be below the size.
func (s Set) Has(i int) bool {
	if s.wide != nil {
		return s.wide.Test(uint(i))
	}
	return s.word.Has(i)
}

// Add puts i in the set.
func (s *Set) Add(i int) {
	if s.wide != nil {
		s.wide.Set(uint(i))
		return
	}
	s.word |= Bit(i)
}

// Remove takes i out of the set.
func (s *Set) Remove(i int) {
	if s.wide != nil {
		s.wide.Clear(uint(i))
		return
	}
	s.word &^= Bit(i)
}

// Clear empties the set.
func (s *Set) Clear() {
	if s.wide != nil {
		s.wide.ClearAll()
	}
	s.word = 0
}

// Assign gives the set the members of another.
func (s *Set) Assign(other Set) {
	if s.wide != nil {
		other.wide.Copy(s.wide)
	}
	s.word = other.word
}

// Word returns the members of a set whose size is at most 64.
func (s Set) Word() Word { return s.word }

// AssignWord sets the members of a set whose size is at most 64.
func (s *Set) AssignWord(members Word) { s.word = members }

// AddAll puts the members of another set in this one.
func (s *Set) AddAll(other Set) {
	if s.wide != nil {
		s.wide.InPlaceUnion(other.wide)
	}
	s.word |= other.word
}

// RemoveAll takes the members of another set out of this one.
func (s *Set) RemoveAll(other Set) {
	if s.wide != nil {
		s.wide.InPlaceDifference(other.wide)
	}
	s.word &^= other.word
}

// Keep removes the members that another set lacks.
func (s *Set) Keep(other Set) {
	if s.wide != nil {
		s.wide.InPlaceIntersection(other.wide)
	}
	s.word &= other.word
}

// Meets reports whether two sets share a member.
func (s Set) Meets(other Set) bool {
	if s.wide != nil {
		var shared uint64
		others := other.wide.Words()
		for i, word := range s.wide.Words() {
			shared |= word & others[i]
		}
		return shared != 0
	}
	return s.word&other.word != 0
}

// Count returns the number of members.
func (s Set) Count() int {
	if s.wide != nil {
		return int(s.wide.Count())
	}
	return s.word.Count()
}

// Nth returns the member that has n members below it. It needs n < Count.
func (s Set) Nth(n int) int {
	if s.wide == nil {
		return s.word.Nth(n)
	}
	words := s.wide.Words()
	for i, word := range words {
		count := Word(word).Count()
		if n < count {
			return 64*i + Word(word).Nth(n)
		}
		n -= count
	}
	return int(s.wide.Len())
}

// AppendTo appends the members to a slice, in ascending order.
func (s Set) AppendTo(members []int) []int {
	if s.wide != nil {
		for i, word := range s.wide.Words() {
			for rest := Word(word); rest != 0; rest = rest.Rest() {
				members = append(members, 64*i+rest.First())
			}
		}
	}
	for rest := s.word; rest != 0; rest = rest.Rest() {
		members = append(members, rest.First())
	}
	return members
}

// Clone returns an independent copy.
func (s Set) Clone() Set {
	if s.wide != nil {
		s.wide = s.wide.Clone()
	}
	return s
}

func (s Set) String() string { return fmt.Sprint(s.AppendTo(nil)) }
