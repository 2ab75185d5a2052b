package shipodds

import (
	"math/bits"
	"slices"

	"github.com/playout/playout/internal/shipline"
	"github.com/playout/playout/sim/battleship"
)

// A claim is a ship that a house rule's answer puts on a cell: one that sank there without its name, or one that a hit
// named and that has not sunk by name.
type claim struct {
	shot    battleship.Shot
	options []option
	sizes   uint32 // a bit for each size with which the last search found a fleet
}

// An option is one way to meet a claim.
type option struct {
	placement
	anyShip bool // no named hit says which ship of its size this is
}

// An unnamedSink keeps the hits that its row and its column had then, since later hits cannot be part of it.
type unnamedSink struct {
	shot battleship.Shot
	hits [2]uint32
}

func (b placement) covers(cell battleship.Cell) bool {
	line, offset := locate(cell, b.direction)
	return line == b.line && b.cells()>>offset&1 != 0
}

func (l *lines) holds(b placement) bool { return b.cells()&^l[b.direction][b.line] == 0 }

// learnNaming keeps what a shot that struck says beyond the standard answers, and lists the claims anew.
func (c *evidence) learnNaming(shot battleship.Shot) {
	switch shot.Naming {
	case battleship.NamedHit:
		c.namedHits = append(c.namedHits, shot)
	case battleship.SizeOnly, battleship.Nameless:
		c.unnamedSinks = append(c.unnamedSinks, unnamedSink{shot, [2]uint32{c.hits[inRow][shot.Cell.Row()], c.hits[inColumn][shot.Cell.Col()]}})
	}
	if c.contradictory = c.contradictory || len(c.unnamedSinks) > len(c.afloat); c.contradictory {
		return
	}
	for i := range c.sunkShips {
		c.narrow(&c.sunkShips[i])
	}
	c.claims, c.unnamed = c.claims[:0], append(c.unnamed[:0], c.afloat...)
	for _, sink := range c.unnamedSinks {
		c.claimSink(sink)
	}
	seen := c.sunk
	for _, hit := range c.namedHits {
		if seen>>hit.Ship&1 == 0 {
			seen |= 1 << hit.Ship
			c.claimHit(hit)
		}
	}
}

// owner returns the ship that the hits under a placement name, or -1. It is not ok if they name two, or if the placement
// cannot be that ship, having another size or leaving out one of its hits.
func (c *evidence) owner(b placement) (ship int, ok bool) {
	at := slices.IndexFunc(c.namedHits, func(hit battleship.Shot) bool { return b.covers(hit.Cell) })
	if at < 0 {
		return -1, true
	}
	ship = int(c.namedHits[at].Ship)
	return ship, c.rules.Fleet[ship].Size == b.size && c.canBe(ship, b)
}

// canBe reports whether a placement covers all the hits that name a ship, and none that name another.
func (c *evidence) canBe(ship int, b placement) bool {
	return !slices.ContainsFunc(c.namedHits, func(hit battleship.Shot) bool { return b.covers(hit.Cell) != (int(hit.Ship) == ship) })
}

// narrow drops the readings of a named sink that disagree with named hits.
func (c *evidence) narrow(w *sunkShip) {
	for direction, starts := range w.starts {
		line, _ := locate(w.shot.Cell, direction)
		for ; starts != 0; starts &= starts - 1 {
			if !c.canBe(int(w.shot.Ship), placement{direction, line, lowest(starts), w.size}) {
				w.starts[direction] &^= starts & -starts
			}
		}
	}
}

func (c *evidence) addClaim(shot battleship.Shot) *claim {
	c.claims = slices.Grow(c.claims, 1)[:len(c.claims)+1]
	last := &c.claims[len(c.claims)-1]
	last.shot, last.options = shot, last.options[:0]
	return last
}

func (c *evidence) claimSink(sink unnamedSink) {
	claim := c.addClaim(sink.shot)
	for ship := 0; ship < len(c.afloat); ship += alike(c.afloat, ship) {
		size := c.afloat[ship]
		if sink.shot.Naming == battleship.SizeOnly && size != c.rules.Fleet[sink.shot.Ship].Size {
			continue
		}
		for direction := range directions(size) {
			line, offset := locate(sink.shot.Cell, direction)
			starts := shipline.StartsIn(sink.hits[direction], size) & shipline.StartsOver(offset, size)
			c.scratch = c.appendPlacements(c.scratch[:0], placement{direction, line, 0, size}, starts)
			for _, b := range c.scratch {
				if owner, ok := c.owner(b); ok {
					claim.options = append(claim.options, option{b, owner < 0})
				}
			}
		}
	}
}

func (c *evidence) claimHit(hit battleship.Shot) {
	claim, size := c.addClaim(hit), c.rules.Fleet[hit.Ship].Size
	c.unnamed = without(c.unnamed, c.unnamed, slices.Index(c.unnamed, size))
	c.scratch = c.through(c.scratch[:0], &c.notMissed, hit.Cell, size)
	for _, b := range c.scratch {
		if c.canBe(int(hit.Ship), b) {
			claim.options = append(claim.options, option{placement: b})
		}
	}
}

// met reports whether a named ship has been placed already, as one that sank without its name.
func (k *claim) met(free *lines) bool {
	return k.shot.Naming == battleship.NamedHit && !free.has(k.shot.Cell)
}

// placeClaims tries each option of each claim, with sizes as the ships that no answer has named. An option that could
// be any of several such ships counts once for each.
func (c *counter) placeClaims(free *lines, claims []claim, sizes []int, open int, weight int64) (total int64) {
	switch {
	case len(claims) == 0 && c.byProfile:
		return c.profile.count(c, free, sizes, weight)
	case len(claims) == 0:
		return c.coverHits(free, sizes, open, weight)
	case claims[0].met(free):
		return c.placeClaims(free, claims[1:], sizes, open, weight)
	}
	f, share := &c.claimFrames[len(claims)-1], c.pace.share/float64(len(claims[0].options))
	for _, o := range claims[0].options {
		rest, same := sizes, int64(1)
		if ship := slices.Index(sizes, o.size); !free.holds(o.placement) || o.anyShip && ship < 0 {
			continue
		} else if o.anyShip {
			rest, same = without(f.sizes[:], sizes, ship), int64(alike(sizes, ship))
		}
		if c.budget -= branchCost; weight*same > maxWeight {
			c.budget = -1
		}
		if c.done(total) {
			break
		}
		f.free = *free
		f.free.take(o.placement, c.margin)
		after := c.pace.enter(share)
		n := c.placeClaims(&f.free, claims[1:], rest, open-c.hitsUnder(o.placement), weight*same)
		c.leave(after)
		c.creditShip(o.placement, weight*same*n)
		if total += n * same; n > 0 {
			claims[0].sizes |= 1 << o.size
		}
	}
	return total
}

// assumeNames makes the evidence read as if each sink had been named, if the size of every one is certain and no named
// hit is open. That changes all counts by one factor, and so no chance. The caller must then call restore.
func (g *greedy) assumeNames() bool {
	if len(g.claims) > len(g.unnamedSinks) || g.contradictory {
		return false
	}
	for i := range g.claims {
		g.claims[i].sizes = 0
		for _, o := range g.claims[i].options {
			g.claims[i].sizes |= 1 << o.size
		}
	}
	inDoubt := func(k claim) bool { return bits.OnesCount32(k.sizes) != 1 }
	if slices.ContainsFunc(g.claims, inDoubt) {
		if _, ok := g.counter.count(g.counts, g.budget()); !ok || slices.ContainsFunc(g.claims, inDoubt) {
			return false
		}
	}
	g.actual.claims, g.actual.afloat, g.actual.sunkShips = g.claims, append(g.actual.afloat[:0], g.afloat...), len(g.sunkShips)
	g.claims = nil
	for _, k := range g.actual.claims {
		w := sunkShip{shot: k.shot, size: lowest(k.sizes)}
		for _, o := range k.options {
			if o.size == w.size {
				w.starts[o.direction] |= 1 << o.start
			}
		}
		ship := slices.Index(g.afloat, w.size)
		if ship < 0 {
			g.restore()
			return false
		}
		g.sunkShips, g.afloat = append(g.sunkShips, w), without(g.afloat, g.afloat, ship)
	}
	return true
}

func (g *greedy) restore() {
	g.claims, g.afloat, g.sunkShips = g.actual.claims, append(g.afloat[:0], g.actual.afloat...), g.sunkShips[:g.actual.sunkShips]
}
