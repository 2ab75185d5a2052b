package shipodds

import (
	"math/bits"

	"github.com/playout/playout/internal/shipline"
	"github.com/playout/playout/sim/battleship"
)

// A counter counts the fleets that agree with the evidence.
//
//  1. It tries each placement of each sunk ship, and of each ship that a house rule has told of (see claim).
//  2. It tries each way for a ship afloat to cover the lowest open hit, until no hit is open. One ship covers that hit
//     in any fleet, so no fleet is met twice. Ships of one size are tried once, and multiplied.
//  3. The ships left need only avoid each other, and countDisjoint has closed forms for up to five of them.
//
// Every routine returns its own count, and credits weight for each of its fleets to the cells that it places ships on.
// Weights are signed, for inclusion and exclusion.
type counter struct {
	*evidence
	// credit holds the cell counts as differences along each line, so that crediting a ship takes two additions.
	credit [2][maxLines][maxLines]int64

	budget    int64   // work left, in rough nanoseconds; never read from a clock, so results do not depend on load
	magnitude float64 // a bound on every sum, which shows overflow
	anyFleet  bool    // stop at the first fleet found

	// thorough allows the profileCounter, and giving up early on a search that is hopeless. Both change which positions
	// are sampled, so bots do without them under the rules whose play is fixed.
	thorough  bool
	byProfile bool
	pace      pace
	profile   profileCounter

	frames, claimFrames []frame
	pair                [2]lines
	three               threeShipCounter
	split               splitCounter
}

// A frame is the scratch space of one level of the search.
type frame struct {
	free, starts lines
	sizes        [battleship.MaxShips]int
	placements   []placement
}

const (
	maxCount   = 9e18    // just under 2^63
	maxWeight  = 1 << 56 // safe to multiply by a number of ships
	branchCost = 40
)

func newCounter(c *evidence) *counter {
	return &counter{evidence: c, frames: make([]frame, len(c.fleet)+1), thorough: c.rules.Announce != "" || c.rules.NameHits || c.rules.Again || c.rules.Salvo}
}

// count fills cells, in reading order. It is not ok if the budget ran out or a count would overflow.
func (c *counter) count(cells []uint64, budget int64) (total uint64, ok bool) {
	c.anyFleet = false
	n := c.search(1, budget)
	c.fill(cells)
	return uint64(n), !c.stopped()
}

// fill turns the credit into cell counts.
func (c *counter) fill(cells []uint64) {
	width := c.rules.Width
	for y := range c.rules.Height {
		var running int64
		for x, step := range c.credit[inRow][y][:width] {
			running += step
			cells[y*width+x] = uint64(running)
		}
	}
	for x := range width {
		var running int64
		for y, step := range c.credit[inColumn][x][:c.rules.Height] {
			running += step
			cells[y*width+x] += uint64(running)
		}
	}
}

// impossible reports whether it can be proved, within the budget, that no fleet agrees with the evidence.
func (c *counter) impossible(budget int64) bool {
	c.anyFleet = true
	return c.hasUncoverableHit() || c.search(0, budget) == 0 && !c.stopped()
}

// hasUncoverableHit finds the commonest contradictions without a search: a hit that no ship can cover, or more hits that each
// need a ship of their own than there are ships.
func (c *counter) hasUncoverableHit() bool {
	unexplained, placements := c.hits, c.frames[0].placements
	for i := range c.sunkShips {
		if placements = c.sunkPlacements(placements[:0], &c.notMissed, &c.sunkShips[i]); len(placements) == 0 {
			return true
		}
		for _, b := range placements {
			unexplained.take(b, 0)
		}
	}
	for _, k := range c.claims {
		if len(k.options) == 0 && (k.shot.Result == battleship.Sunk || len(c.unnamedSinks) == 0) {
			return true
		}
		for _, o := range k.options {
			unexplained.take(o.placement, 0)
		}
	}
	distant, shipsLeft := unexplained, len(c.afloat)
	for y, row := range unexplained[inRow][:c.rules.Height] {
		for ; row != 0; row &= row - 1 {
			hit := battleship.At(lowest(row), y)
			placements = placements[:0]
			for _, size := range c.afloat {
				placements = c.through(placements, &c.notMissed, hit, size)
			}
			if distant.has(hit) {
				shipsLeft--
				for _, b := range placements {
					distant.take(b, 0)
				}
			}
			if len(placements) == 0 || shipsLeft < 0 {
				return true
			}
		}
	}
	return false
}

// search tries both ways to count where there are two, the likelier one first.
func (c *counter) search(weight, budget int64) int64 {
	if c.byProfile = false; c.thorough && !c.contradictory && c.suitsProfile() {
		first := budget / 2
		if c.byProfile = !c.anyFleet; c.anyFleet {
			first = budget / 32
		}
		if n := c.searchWithin(weight, first); !c.stopped() {
			return n
		}
		c.byProfile = !c.byProfile
	}
	return c.searchWithin(weight, budget)
}

func (c *counter) searchWithin(weight, budget int64) int64 {
	c.budget, c.magnitude, c.pace = budget, 0, pace{budget: budget, share: 1}
	for len(c.claimFrames) < len(c.claims) {
		c.claimFrames = append(c.claimFrames, frame{})
	}
	for i := range c.claims {
		c.claims[i].sizes = 0
	}
	for direction, n := range c.lineCount {
		clear(c.credit[direction][:n])
	}
	if c.contradictory {
		return 0
	}
	return c.placeSunk(&c.notMissed, c.sunkShips, c.hitCount, weight)
}

func (c *counter) stopped() bool { return c.budget < 0 || c.magnitude > maxCount }

func (c *counter) done(total int64) bool { return c.stopped() || c.anyFleet && total > 0 }

func (c *counter) creditShip(b placement, amount int64) {
	line := &c.credit[b.direction&1][b.line&(maxLines-1)]
	line[b.start&(maxLines-1)] += amount
	line[(b.start+b.size)&(maxLines-1)] -= amount
}

func (c *counter) placeSunk(free *lines, sunkShips []sunkShip, open int, weight int64) (total int64) {
	if len(sunkShips) == 0 {
		return c.placeClaims(free, c.claims, c.unclaimed(), open, weight)
	}
	f := &c.frames[len(sunkShips)+len(c.afloat)]
	f.placements = c.sunkPlacements(f.placements[:0], free, &sunkShips[0])
	share := c.pace.share / float64(len(f.placements))
	for _, b := range f.placements {
		c.budget -= branchCost
		f.free = *free
		f.free.take(b, c.margin)
		after := c.pace.enter(share)
		n := c.placeSunk(&f.free, sunkShips[1:], open-b.size, weight)
		c.leave(after)
		c.creditShip(b, weight*n)
		if total += n; c.done(total) {
			break
		}
	}
	return total
}

// coverHits counts the ways for ships to lie within free and cover its open hits.
func (c *counter) coverHits(free *lines, sizes []int, open int, weight int64) (total int64) {
	switch {
	case open == 0:
		return c.countDisjoint(free, sizes, weight)
	case sum(sizes) < open:
		return 0
	case open == 1 && len(sizes) >= 2 && c.plain(sizes), open == 2 && len(sizes) == 5 && c.plain(sizes):
		return c.coverBySubtraction(free, sizes, open, weight)
	}
	f, hit, whole := &c.frames[len(sizes)], c.firstOpen(free), c.pace.share
	for ship, same := 0, 0; ship < len(sizes); ship += same {
		same = alike(sizes, ship)
		rest, each := without(f.sizes[:], sizes, ship), weight*int64(same)
		if max(each, -each) > maxWeight {
			c.budget = -1
		}
		f.placements = c.through(f.placements[:0], free, hit, sizes[ship])
		share := whole * float64(same) / float64(len(sizes)*len(f.placements))
		for _, b := range f.placements {
			if c.budget -= branchCost; c.done(total) {
				return total
			}
			f.free = *free
			f.free.take(b, c.margin)
			after := c.pace.enter(share)
			n := c.coverHits(&f.free, rest, open-c.hitsUnder(b), each)
			c.leave(after)
			c.creditShip(b, each*n)
			total += n * int64(same)
		}
	}
	return total
}

// plain reports whether covering a hit asks nothing more of a fleet than lying on it, and countDisjoint is quick.
func (c *counter) plain(sizes []int) bool {
	return c.margin == 0 && len(sizes) <= maxSplit && sizes[len(sizes)-1] > 1
}

// coverBySubtraction covers one or two hits by inclusion and exclusion.
//
//  1. It counts all fleets, as if the hits were unshot.
//  2. It subtracts those that avoid each hit, and adds back those that avoid both. The rest cover every hit.
//  3. It subtracts those in which two adjacent hits are a whole ship, which would have sunk. No other ship fits on hits alone.
func (c *counter) coverBySubtraction(free *lines, sizes []int, open int, weight int64) int64 {
	first, fewer := c.firstOpen(free), *free
	fewer.remove(first)
	total := c.countDisjoint(free, sizes, weight) - c.countDisjoint(&fewer, sizes, -weight)
	if open == 1 {
		return total
	}
	second, others := c.firstOpen(&fewer), *free
	others.remove(second)
	fewer.remove(second)
	total += c.countDisjoint(&fewer, sizes, weight) - c.countDisjoint(&others, sizes, -weight)

	whole := placement{inRow, first.Row(), first.Col(), 2}
	if second.Row() != first.Row() {
		whole = placement{inColumn, first.Col(), first.Row(), 2}
	}
	if !c.rules.Silent && second == cellOf(whole.direction, whole.line, whole.start+1) {
		for ship := len(sizes) - 1; ship >= 0 && sizes[ship] == 2; ship-- {
			n := c.countDisjoint(&fewer, sizes[:len(sizes)-1], -weight)
			c.creditShip(whole, -weight*n)
			total -= n
		}
	}
	return total
}

// countDisjoint counts the ways for ships to lie within free, where they need only avoid each other.
func (c *counter) countDisjoint(free *lines, sizes []int, weight int64) (total int64) {
	switch {
	case len(sizes) == 0:
		total = 1
	case len(sizes) == 1:
		total = c.single(free, sizes[0], weight)
	case len(sizes) == 2:
		total = c.double(free, sizes[0], sizes[1], weight)
	case len(sizes) == 3 && c.margin == 0:
		total = c.three.count(c, free, sizes, weight)
	case c.plain(sizes):
		total = c.split.count(c, free, sizes, weight)
	default:
		return c.countOneByOne(free, sizes, weight)
	}
	c.magnitude += float64(float64(total) * float64(max(weight, -weight)))
	return total
}

// countOneByOne tries every placement of one ship, chosen so that a quicker routine can take the rest soon.
func (c *counter) countOneByOne(free *lines, sizes []int, weight int64) (total int64) {
	ship := 0
	if last := len(sizes) - 1; !c.anyFleet && (c.margin == 0 && sizes[last] == 1 || last == 2 && sizes[0] == sizes[1]) {
		ship = last
	}
	f, size := &c.frames[len(sizes)], sizes[ship]
	rest, left := without(f.sizes[:], sizes, ship), int64(free.fit(&f.starts, size, c.lineCount))
	c.budget -= int64(c.rules.Cells())
	area := 0
	for _, row := range free[inRow][:c.rules.Height] {
		area += bits.OnesCount32(row)
	}
	if area < sum(sizes) {
		return 0
	}
	before, tried, share := c.budget, int64(0), c.pace.share/float64(left)
	for direction, n := range c.lineCount {
		for line, starts := range f.starts[direction][:n] {
			for ; starts != 0; starts &= starts - 1 {
				b := placement{direction, line, lowest(starts), size}
				f.free = *free
				f.free.take(b, c.margin)
				after := c.pace.enter(share)
				n := c.countDisjoint(&f.free, rest, weight)
				c.leave(after)
				c.creditShip(b, weight*n)
				// Giving up as soon as the pace shows that the budget cannot last leaves the time to the sampler.
				if tried, left = tried+1, left-1; !c.anyFleet && (before-c.budget)/tried*left/2 > c.budget {
					c.budget = -1
				}
				if total += n; c.done(total) {
					return total
				}
			}
		}
	}
	return total
}

func (c *counter) single(free *lines, size int, weight int64) (total int64) {
	for direction, n := range c.lineCount[:directions(size)] {
		for line, cells := range free[direction][:n] {
			for starts := shipline.StartsIn(cells, size); starts != 0; starts &= starts - 1 {
				c.creditShip(placement{direction, line, lowest(starts), size}, weight)
				total++
			}
		}
	}
	c.budget -= branchCost + 2*total
	return total
}

func (c *counter) double(free *lines, a, b int, weight int64) int64 {
	startsA, startsB := &c.pair[0], &c.pair[1]
	countA := free.fit(startsA, a, c.lineCount)
	if a == b {
		return c.creditAgainst(startsA, a, startsA, a, countA, 2*weight)
	}
	countB := free.fit(startsB, b, c.lineCount)
	c.creditAgainst(startsB, b, startsA, a, countA, weight)
	return c.creditAgainst(startsA, a, startsB, b, countB, weight)
}

// creditAgainst credits each placement of one ship for the placements of another that it does not clash with.
//
//  1. The parallel placements that clash start within a window of this line or those beside it: a population count.
//  2. The crossing ones are a difference of two prefix sums along the line.
//  3. A placement is parallel or crossing, never both, so all the others less those two counts are the legal pairs.
func (c *counter) creditAgainst(own *lines, size int, others *lines, otherSize, otherCount int, weight int64) (total int64) {
	margin, work := c.margin, 0
	for direction, n := range c.lineCount {
		parallel, crossing := &others[direction], &others[1-direction]
		for line, starts := range own[direction][:n] {
			if starts == 0 {
				continue
			}
			// crossed[i] counts the crossing placements that reach this line at offsets below i.
			var crossed [maxLines]int32
			reach, running := shipline.Span(line-margin-otherSize+1, otherSize+2*margin), int32(0)
			for offset, column := range crossing[:c.lineCount[1-direction]+margin] {
				running += int32(bits.OnesCount32(column & reach))
				crossed[(offset+1)&(maxLines-1)] = running
			}
			near, beside := uint64(parallel[line]), uint64(0)
			if margin > 0 {
				beside = uint64(parallel[(line-1)&(maxLines-1)])<<32 | uint64(parallel[line+1])
			}
			for ; starts != 0; starts &= starts - 1 {
				start := lowest(starts)
				window := uint64(shipline.Span(start-margin-otherSize+1, size+otherSize-1+2*margin))
				clashes := bits.OnesCount64(near&window) + bits.OnesCount64(beside&(window<<32|window)) +
					int(crossed[(start+size+margin)&(maxLines-1)]-crossed[max(start-margin, 0)&(maxLines-1)])
				n := int64(otherCount - clashes)
				c.creditShip(placement{direction, line, start, size}, weight*n)
				total += n
				work += 4
			}
		}
	}
	c.budget -= int64(c.rules.Cells() + work)
	return total
}
