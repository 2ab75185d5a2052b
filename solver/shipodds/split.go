package shipodds

import (
	"math/bits"

	"github.com/playout/playout/internal/shipline"
)

// maxSplit is the most ships that a splitCounter counts.
const maxSplit = 5

// A splitCounter counts four or five ships of size 2 or more that may touch, by splitting fleets on orientation.
//
//  1. In any fleet at most two ships lie in the rarer direction, "across". It enumerates those; each choice is a leaf,
//     and each fleet belongs to exactly one leaf.
//  2. The ships across cut the lines along into runs of free cells. The other ships meet only inside a run, so their
//     count is a product over runs, which is a sum of the runs' cumulants (see runTable).
//  3. A leaf differs from the whole board only in the runs that it cuts, so it costs two lookups in prefix sums.
//  4. Cell counts are linear in the leaves. So each run collects the weights of the leaves that have it, and is turned
//     into cells once.
type splitCounter struct {
	tables map[int]*runTable

	*counter
	free                *lines
	along               int // the direction
	lineTotal, lineSize int
	runStart, runEnd    [maxLines][maxLines]uint8 // by line and offset, for free cells

	table                     *runTable
	runWeights                [1 << maxSplit][]int64 // by the length of a vector; all zero between uses, but for the first
	weights                   []int64                // the element of runWeights in use
	subsets, stride, shortest int
	prefix                    []int64
	pairs                     pairScratch
}

type vector = [1 << maxSplit]int64

func (s *splitCounter) count(c *counter, free *lines, sizes []int, weight int64) int64 {
	s.counter, s.free = c, free
	// Of four ships, two and two is the same split either way round, so only one direction counts it.
	if len(sizes) == 4 || s.lineCount[inRow] != s.lineCount[inColumn] || free[inRow] != free[inColumn] {
		return s.mostlyAlong(inRow, sizes, true, weight) + s.mostlyAlong(inColumn, sizes, len(sizes) > 4, weight)
	}
	return s.mirrored(sizes, weight)
}

// mirrored counts five ships on a board that is its own transpose, where each direction is the other's mirror image.
func (s *splitCounter) mirrored(sizes []int, weight int64) int64 {
	before := s.credit
	total := s.mostlyAlong(inRow, sizes, true, weight)
	for line := range s.lineTotal {
		for offset := range s.lineSize + 1 {
			row, column := &s.credit[inRow][line][offset], &s.credit[inColumn][line][offset]
			*row, *column = *row+*column-before[inColumn][line][offset], *column+*row-before[inRow][line][offset]
		}
	}
	return 2 * total
}

// mostlyAlong counts the fleets with at most one ship across or, with pairs, at most two.
func (s *splitCounter) mostlyAlong(along int, sizes []int, pairs bool, weight int64) int64 {
	var buffer [2][maxSplit]int
	s.setDirection(along)
	s.use(sizes)
	total := s.noneAcross(weight)
	for a, same := 0, 0; a < len(sizes); a += same {
		same = alike(sizes, a)
		rest := without(buffer[0][:], sizes, a)
		s.use(rest)
		total += int64(same) * s.oneAcross(sizes[a], weight*int64(same))
		for b, sameB := a, 0; pairs && b < len(rest); b += sameB {
			sameB = alike(rest, b)
			choices := int64(same * sameB) // for equal sizes these are ordered pairs, which twoAcross expects
			s.use(without(buffer[1][:], rest, b))
			total += choices * s.twoAcross(sizes[a], rest[b], weight*choices)
		}
	}
	return total
}

// setDirection chooses the direction along, and finds its runs.
func (s *splitCounter) setDirection(along int) {
	s.along, s.lineTotal, s.lineSize = along, s.lineCount[along], s.lineCount[1-along]
	for line, cells := range s.free[along][:s.lineTotal] {
		for start, end := 0, 0; cells != 0; {
			start, end, cells = firstRun(cells)
			for offset := start; offset < end; offset++ {
				s.runStart[line][offset], s.runEnd[line][offset] = uint8(start), uint8(end)
			}
		}
	}
}

// use chooses the ships along.
func (s *splitCounter) use(sizes []int) {
	key, longest := 0, max(s.lineTotal, s.lineSize)
	for _, size := range sizes {
		key = key*maxLines + size
	}
	if s.table = s.tables[key]; s.table == nil {
		if s.tables == nil {
			s.tables = map[int]*runTable{}
		}
		s.table = newRunTable(sizes, longest)
		s.tables[key] = s.table
	}
	if n := s.table.subsets; n < len(vector{}) && s.runWeights[n] == nil {
		s.runWeights[n] = make([]int64, longest*(longest+1)*(longest+1)*n)
	}
	s.shortest = sizes[len(sizes)-1]
	s.subsets, s.stride, s.weights = s.table.subsets, longest+1, s.runWeights[s.table.subsets%len(vector{})]
	s.budget -= int64(s.lineTotal * s.lineSize * (s.lineSize + 40))
}

func (s *splitCounter) run(line, offset int) (start, end int) {
	return int(s.runStart[line&(maxLines-1)][offset&(maxLines-1)]), int(s.runEnd[line&(maxLines-1)][offset&(maxLines-1)])
}

func (s *splitCounter) weightsOf(line, start, end int) []int64 {
	if end-start < s.shortest { // such runs hold no ship, so they share one vector that is never read
		return s.weights[:s.subsets]
	}
	at := ((line*s.stride+start)*s.stride + end) * s.subsets
	return s.weights[at : at+s.subsets]
}

// eachRun calls visit with every run of the board as it is.
func (s *splitCounter) eachRun(visit func(line, start, end int)) {
	for line, cells := range s.free[s.along][:s.lineTotal] {
		for start, end := 0, 0; cells != 0; {
			start, end, cells = firstRun(cells)
			visit(line, start, end)
		}
	}
}

func (s *splitCounter) boardCumulants(k []int64) {
	s.eachRun(func(_, start, end int) { addTo(k, s.table.cumulants[end-start]) })
}

func addTo(sums, terms []int64) {
	for i, term := range terms[:len(sums)] {
		sums[i] += term
	}
}

// creditRun credits the cells of a run with the ships along it. A run reads the same from either end.
func (s *splitCounter) creditRun(line, start, end int, weights []int64, weight int64) {
	credit, shares := &s.credit[s.along][line], s.table.shares[end-start]
	for low, high := start, end-1; low <= high; low, high = low+1, high-1 {
		var n int64
		for set := 0; set+4 <= len(weights); set += 4 {
			a, b := (*[4]int64)(shares[set:]), (*[4]int64)(weights[set:])
			n += a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3]
		}
		n, shares = n*weight, shares[len(weights):]
		credit[low&(maxLines-1)] += n
		credit[(low+1)&(maxLines-1)] -= n
		if low < high {
			credit[high&(maxLines-1)] += n
			credit[(high+1)&(maxLines-1)] -= n
		}
	}
}

// creditRuns credits every run that the leaves have weighed. All leaves together weigh each run of the board as it is.
// Only two ships across can cut a run from the middle of another.
func (s *splitCounter) creditRuns(all []int64, middles bool, weight int64) {
	flush := func(line, start, end int) {
		weights := s.weightsOf(line, start, end)
		s.creditRun(line, start, end, weights, weight)
		clear(weights)
	}
	shortest := s.shortest
	s.eachRun(func(line, start, end int) {
		addTo(s.weightsOf(line, start, end), all)
		flush(line, start, end)
		for cut := start + 1; cut < end; cut++ {
			if cut-start >= shortest {
				flush(line, start, cut)
			}
			if end-cut >= shortest {
				flush(line, cut, end)
			}
			for second := cut + shortest; middles && second < end; second++ {
				flush(line, cut, second)
			}
		}
	})
}

// cut weighs the two runs into which a ship across cuts a run, in place of that run.
func (s *splitCounter) cut(line, offset int, weights []int64) {
	start, end := s.run(line, offset)
	before, after, whole := s.weightsOf(line, start, offset), s.weightsOf(line, offset+1, end), s.weightsOf(line, start, end)
	before, after, whole = before[:len(weights)], after[:len(weights)], whole[:len(weights)]
	for set, w := range weights {
		before[set] += w
		after[set] += w
		whole[set] -= w
	}
}

func (s *splitCounter) noneAcross(weight int64) int64 {
	var cumulants, ways, weights vector
	n := s.table.subsets
	s.boardCumulants(cumulants[:n])
	waysOf(ways[:n], cumulants[:n])
	for set := range n {
		weights[set] = ways[n-1-set]
	}
	s.eachRun(func(line, start, end int) { s.creditRun(line, start, end, weights[:n], weight) })
	return ways[n-1]
}

func (s *splitCounter) oneAcross(size int, weight int64) (total int64) {
	n, k := s.table.subsets, s.table.cumulants
	if s.prefix == nil {
		s.prefix = make([]int64, 2*maxLines*len(vector{}))
	}
	var base, cumulants, ways, all vector
	s.boardCumulants(base[:n])
	// By line, for one offset: the changes in the cumulants on all earlier lines, and the weights as differences.
	changes, steps := s.prefix[:maxLines*n], s.prefix[maxLines*n:][:(s.lineTotal+1)*n]
	for offset, column := range s.free[1-s.along][:s.lineSize] {
		starts := shipline.StartsIn(column, size)
		if starts == 0 {
			continue
		}
		for line := range s.lineTotal {
			start, end := offset, offset
			if column>>line&1 != 0 {
				start, end = s.run(line, offset)
			}
			earlier, now := changes[line*n:][:n], changes[(line+1)*n:][:n]
			before, after, whole := k[offset-start][:n], k[max(end-offset-1, 0)][:n], k[end-start][:n]
			for set := range now {
				now[set] = earlier[set] + before[set] + after[set] - whole[set]
			}
		}
		clear(steps)
		for ; starts != 0; starts &= starts - 1 {
			line := lowest(starts)
			low, high := changes[line*n:][:n], changes[(line+size)*n:][:n]
			for set := range low {
				cumulants[set] = base[set] + high[set] - low[set]
			}
			waysOf(ways[:n], cumulants[:n])
			low, high = steps[line*n:][:n], steps[(line+size)*n:][:n]
			for set := range low {
				w := ways[n-1-set]
				low[set], high[set], all[set] = low[set]+w, high[set]-w, all[set]+w
			}
			s.creditShip(placement{1 - s.along, offset, line, size}, weight*ways[n-1])
			total += ways[n-1]
		}
		for line := range bits.Len32(column) {
			weights := steps[line*n:][:n]
			if addTo(steps[(line+1)*n:][:n], weights); weights[n-1] != 0 {
				s.cut(line, offset, weights)
			}
		}
	}
	s.creditRuns(all[:n], false, weight)
	return total
}
