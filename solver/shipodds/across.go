package shipodds

import (
	"math/bits"

	"github.com/playout/playout/internal/shipline"
)

// A crossing is one placement of a ship across, and what the leaves that hold it add up to.
type crossing struct {
	change  packedCumulants // to the cumulants
	weights packedCumulants
	fleets  int64
}

// An acrossGroup is the placements of one ship across at one offset, by the line on which they start.
type acrossGroup struct {
	size   int
	starts uint32
	at     [maxLines]crossing
}

type pairScratch struct {
	groups [2][maxLines]acrossGroup
	// By line, for one pair of offsets: what cutting a run twice changes beyond the two single cuts, summed over earlier
	// lines; and, as differences, the weights of the leaves that cut a line twice.
	twice, twiceWeights [maxLines]packedCumulants
}

// twoAcross counts the fleets with two given ships across and two or three along. If the two have one size, it counts
// each pair of placements once.
//
//  1. It lists how each placement across changes the board's cumulants, on its own.
//  2. Two changes add up, except on a run that both ships cut. prepareTwice has the correction for those.
//  3. The sum is the cumulants of the board with both ships on it, and gives the leaf's fleets as waysOf would.
func (s *splitCounter) twoAcross(a, b int, weight int64) (total int64) {
	var base packedCumulants
	s.eachRun(func(_, start, end int) { base = base.plus(s.table.packed[end-start]) })
	first, second, ships := &s.pairs.groups[0], &s.pairs.groups[0], 1
	placements := s.listAcross(first, a)
	if a != b {
		second, ships = &s.pairs.groups[1], 2
		placements *= s.listAcross(second, b)
	} else {
		placements *= placements / 2
	}
	s.budget -= 5 * int64(placements)
	leaves := s.pairs.leavesOfThree
	if s.table.subsets == 4 {
		leaves = s.pairs.leavesOfTwo
	}
	for left := range s.lineSize {
		for right := left; right < s.lineSize && first[left].starts|second[left].starts != 0; right++ {
			shared := s.prepareTwice(left, right)
			leaves(base, &first[left], &second[right], left == right)
			if a != b {
				leaves(base, &second[left], &first[right], left == right)
			}
			s.cutTwice(left, right, shared)
		}
	}
	var all [8]int64
	for ship := range ships {
		all = [8]int64{}
		total = s.collect(&s.pairs.groups[ship], all[:s.table.subsets], weight)
	}
	if a == b { // both ships of each leaf were collected from one group
		total /= 2
		for set := range all {
			all[set] /= 2
		}
	}
	s.creditRuns(all[:s.table.subsets], true, weight)
	return total
}

// listAcross lists the placements of a ship across, and returns their number.
func (s *splitCounter) listAcross(groups *[maxLines]acrossGroup, size int) (placements int) {
	k := &s.table.packed
	var changes [maxLines + 1]packedCumulants
	for offset, column := range s.free[1-s.along][:s.lineSize] {
		r := &groups[offset]
		r.size, r.starts = size, shipline.StartsIn(column, size)
		for line := range bits.Len32(column) {
			if changes[line+1] = changes[line]; column>>line&1 != 0 {
				start, end := s.run(line, offset)
				changes[line+1] = changes[line].plus(k[offset-start]).plus(k[end-offset-1]).minus(k[end-start])
			}
		}
		for starts := r.starts; starts != 0; starts &= starts - 1 {
			line := lowest(starts)
			r.at[line] = crossing{change: changes[line+size].minus(changes[line])}
			placements++
		}
	}
	return placements
}

// prepareTwice returns the lines on which two offsets lie in one run.
func (s *splitCounter) prepareTwice(left, right int) (shared uint32) {
	k, between := &s.table.packed, shipline.Span(left, right-left+1)
	var running packedCumulants
	for line, cells := range s.free[s.along][:s.lineTotal] {
		if cells&between == between && left < right {
			start, end := s.run(line, left)
			running = running.plus(k[right-left-1]).plus(k[end-start]).minus(k[right-start]).minus(k[end-left-1])
			shared |= 1 << line
		}
		s.pairs.twice[line+1] = running
	}
	clear(s.pairs.twiceWeights[:s.lineTotal+1])
	return shared
}

// leavesOfThree visits every leaf with one ship across from each group, and three ships along. At the same offset, the
// second ship must lie past the first.
func (p *pairScratch) leavesOfThree(base packedCumulants, first, second *acrossGroup, sameOffset bool) {
	for starts := first.starts; starts != 0; starts &= starts - 1 {
		line := lowest(starts)
		one, end, others := &first.at[line], line+first.size, second.starts
		if sameOffset {
			others &^= shipline.Span(0, end)
		}
		fixed := base.plus(one.change)
		for ; others != 0; others &= others - 1 {
			other := lowest(others)
			two, low := &second.at[other], max(line, other)&(maxLines-1)
			high := max(min(end, other+second.size), low) & (maxLines - 1)
			k := fixed.plus(two.change).plus(p.twice[high]).minus(p.twice[low])

			a, b, c := k.x&laneMask, k.x>>laneBits&laneMask, k.x>>(2*laneBits)
			overBC, overAC, overAB := k.y&laneMask, k.y>>laneBits&laneMask, k.y>>(2*laneBits)
			bc := b*c - overBC
			fleets := a*bc - b*overAC - c*overAB + k.z
			one.fleets += fleets
			two.fleets += fleets

			weights := packedCumulants{k.x, bc + (a*c-overAC)<<32, a*b - overAB + 1<<32}
			one.weights.add(weights)
			two.weights.add(weights)
			p.twiceWeights[low].add(weights)
			p.twiceWeights[high].subtract(weights)
		}
	}
}

// leavesOfTwo is leavesOfThree for two ships along.
func (p *pairScratch) leavesOfTwo(base packedCumulants, first, second *acrossGroup, sameOffset bool) {
	for starts := first.starts; starts != 0; starts &= starts - 1 {
		line := lowest(starts)
		one, end, others := &first.at[line], line+first.size, second.starts
		if sameOffset {
			others &^= shipline.Span(0, end)
		}
		fixed := base.x + one.change.x
		var allWeights, allFleets int64
		for ; others != 0; others &= others - 1 {
			other := lowest(others)
			two, low := &second.at[other], max(line, other)&(maxLines-1)
			high := max(min(end, other+second.size), low) & (maxLines - 1)
			k := fixed + two.change.x + p.twice[high].x - p.twice[low].x

			fleets := (k&laneMask)*(k>>laneBits&laneMask) - k>>(2*laneBits)
			weights := k&(1<<(2*laneBits)-1) + 1<<(2*laneBits)
			allWeights, allFleets = allWeights+weights, allFleets+fleets
			two.fleets += fleets
			two.weights.x += weights
			p.twiceWeights[low].x += weights
			p.twiceWeights[high].x -= weights
		}
		one.weights.x += allWeights
		one.fleets += allFleets
	}
}

// cutTwice corrects the weights of runs for the leaves that cut one run at both offsets.
func (s *splitCounter) cutTwice(left, right int, shared uint32) {
	var running packedCumulants
	var buffer [8]int64
	weights := buffer[:s.table.subsets]
	for line := range bits.Len32(shared) {
		if running.add(s.pairs.twiceWeights[line]); shared>>line&1 == 0 {
			continue
		}
		running.unpackWeights(weights)
		start, end := s.run(line, left)
		middle, whole := s.weightsOf(line, left+1, right)[:len(weights)], s.weightsOf(line, start, end)[:len(weights)]
		before, after := s.weightsOf(line, start, right)[:len(weights)], s.weightsOf(line, left+1, end)[:len(weights)]
		for set := 1; set < len(weights); set++ {
			w := weights[set]
			middle[set] += w
			whole[set] += w
			before[set] -= w
			after[set] -= w
		}
	}
}

// collect credits the placements of one ship across, weighs the runs that they cut, and adds up all their weights.
func (s *splitCounter) collect(groups *[maxLines]acrossGroup, all []int64, weight int64) (total int64) {
	var buffer, running [8]int64
	weights := buffer[:len(all)]
	for offset := range groups[:s.lineSize] {
		r := &groups[offset]
		for line := lowest(r.starts); line < bits.Len32(r.starts)+r.size && r.starts != 0; line++ {
			if r.starts>>line&1 != 0 {
				r.at[line].weights.unpackWeights(weights)
				addTo(running[:len(all)], weights)
				addTo(all, weights)
				s.creditShip(placement{1 - s.along, offset, line, r.size}, weight*r.at[line].fleets)
				total += r.at[line].fleets
			}
			if ended := line - r.size; ended >= 0 && r.starts>>ended&1 != 0 {
				r.at[ended].weights.unpackWeights(weights)
				for set, w := range weights {
					running[set] -= w
				}
			}
			if running[len(all)-1] != 0 {
				s.cut(line, offset, running[:len(all)])
			}
		}
	}
	return total
}
