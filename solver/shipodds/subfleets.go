package shipodds

import "slices"

const maxSubfleets = 256

// subfleets numbers the parts of a fleet without labels, with one digit for how many ships it has of each size. The
// parts within a part are numbered in the same way, so the empty one is first and the whole one last.
type subfleets struct {
	fleet  []int
	sizes  []int // one for each class of ships
	units  []int // by class, the worth of its digit
	digits [maxSubfleets][8]uint8
	within [maxSubfleets]int
	count  int

	stepsAt []int32 // into lists, from 1
	lists   [][]subfleetStep
}

// A subfleetStep leads from a part of one subfleet to what it leaves, as a part of another.
type subfleetStep struct{ from, to uint8 }

func countSubfleets(fleet []int) int {
	count := 1
	for ship := 0; ship < len(fleet) && count <= maxSubfleets; ship += alike(fleet, ship) {
		count *= alike(fleet, ship) + 1
	}
	return count
}

// use takes a fleet of at most maxSubfleets parts.
func (s *subfleets) use(fleet []int) {
	if s.count > 0 && slices.Equal(fleet, s.fleet) {
		return
	}
	s.fleet, s.sizes, s.units, s.count = append(s.fleet[:0], fleet...), s.sizes[:0], s.units[:0], 1
	s.within[0] = 1
	for ship := 0; ship < len(fleet); ship += alike(fleet, ship) {
		class, unit := len(s.sizes), s.count
		s.sizes, s.units, s.count = append(s.sizes, fleet[ship]), append(s.units, unit), unit*(alike(fleet, ship)+1)
		for part := unit; part < s.count; part++ {
			s.digits[part], s.within[part] = s.digits[part%unit], s.within[part%unit]*(part/unit+1)
			s.digits[part][class] = uint8(part / unit)
		}
	}
	keys := s.count * s.count * (len(s.sizes) + 1)
	s.stepsAt, s.lists = slices.Grow(s.stepsAt[:0], keys)[:keys], s.lists[:0]
	clear(s.stepsAt)
}

func (s *subfleets) whole() uint8 { return uint8(s.count - 1) }

// without takes one ship from a part, if it has one of that class. The class past the last takes none.
func (s *subfleets) without(part uint8, class int) (rest uint8, ok bool) {
	if class == len(s.units) {
		return part, true
	}
	return part - uint8(s.units[class]), s.digits[part][class] > 0
}

func (s *subfleets) union(a, b uint8) (both uint8) {
	if a == b {
		return a
	}
	for class, unit := range s.units {
		both += max(s.digits[a][class], s.digits[b][class]) * uint8(unit)
	}
	return both
}

// index returns the number of a part among those within another.
func (s *subfleets) index(part, outer uint8) (index uint8) {
	for class := len(s.units) - 1; class >= 0; class-- {
		index = index*(s.digits[outer][class]+1) + s.digits[part][class]
	}
	return index
}

// steps lists what taking one ship of a class does to each part of from. What it leaves must lie within to.
func (s *subfleets) steps(from, to uint8, class int) []subfleetStep {
	at := &s.stepsAt[(int(from)*s.count+int(to))*(len(s.sizes)+1)+class]
	if *at == 0 {
		list := make([]subfleetStep, 0, s.within[from])
		for part := range int(from) + 1 {
			if rest, ok := s.without(uint8(part), class); ok && s.union(uint8(part), from) == from {
				list = append(list, subfleetStep{s.index(uint8(part), from), s.index(rest, to)})
			}
		}
		s.lists = append(s.lists, list)
		*at = int32(len(s.lists))
	}
	return s.lists[*at-1]
}
