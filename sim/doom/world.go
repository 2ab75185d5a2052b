package doom

import (
	"math"
	"slices"

	"github.com/playout/playout/rng"
)

// never is a tic that no episode reaches.
const never = math.MaxInt32

// playerID is the first id. Things get theirs in order of creation, which is also the order in which they move.
const playerID = 0

// A body is a solid square that can be hurt.
type body struct {
	at, velocity vec
	radius       fixed
	health       int32
	id           int32
	facing       angle
	kind         Kind
}

func (b *body) alive() bool { return b.health > 0 }

// blocks reports whether the body overlaps a square.
func (b *body) blocks(p vec, radius fixed) bool {
	return p.minus(b.at).within(b.radius+radius) && b.alive()
}

type missile struct {
	at, velocity vec
	id, shooter  int32
	kind         Kind // Nothing once it has struck
}

type item struct {
	at   vec
	id   int32
	kind Kind
}

// A post is a place that a monster holds, and to which it or its successor returns.
type post struct {
	at     vec
	due    int32 // the tic in which to fill it again, or never
	deaths int32
	facing angle
	kind   Kind
}

const maxPosts = 6

// A world is all that changes during an episode.
type world struct {
	deal, chance rng.Stream // scripts draw from the first, so that two bots meet the same arrivals
	tic          int32      // counted from the loading of the map
	scriptDue    int32      // the next tic in which the script has work
	lastID       int32
	kills        int32

	player   body
	turning  int32 // how many tics in a row a turn button has been down
	unfrozen bool  // damage has ended the freeze at the start
	weapon   weapon
	hits     hits

	monsters []monster // oldest first, as are the next two
	missiles []missile
	items    []item
	posts    [maxPosts]post

	score, lastReward int64
	progress          int64  // the part of the score that the player's place has earned
	pendingEnding     Ending // reached in the tic before; the episode ends with the next
	ending            Ending

	// No item can be touched from less than clearance away from clearAround. This only saves time.
	clearAround vec
	clearance   fixed
}

func (w *world) copyFrom(other *world) {
	monsters, missiles, items := w.monsters[:0], w.missiles[:0], w.items[:0]
	*w = *other
	w.monsters = append(monsters, other.monsters...)
	w.missiles = append(missiles, other.missiles...)
	w.items = append(items, other.items...)
}

func (w *world) newID() int32 {
	w.lastID++
	return w.lastID
}

// find returns nil for a body that has vanished.
func (w *world) find(id int32) *body {
	if id == playerID {
		return &w.player
	}
	for i := range w.monsters {
		if m := &w.monsters[i]; m.id == id && m.doing != vanished {
			return &m.body
		}
	}
	return nil
}

// monsterAt returns the oldest living monster, other than the one with the given id, that overlaps a square.
func (w *world) monsterAt(p vec, radius fixed, except int32) *monster {
	for i := range w.monsters {
		if m := &w.monsters[i]; m.blocks(p, radius) && m.id != except {
			return m
		}
	}
	return nil
}

func (w *world) addItem(kind Kind, at vec) {
	w.items = append(w.items, item{at, w.newID(), kind})
	w.clearance = 0
}

func (w *world) roll(d dice) int32 { return int32(d.times * (1 + w.chance.Below(d.sides))) }

func (w *world) randomByte() int { return int(w.chance.Uint64() >> 56) }

// scatter is the difference of two random bytes, so small values are the most likely.
func (w *world) scatter() int {
	first := w.randomByte()
	return first - w.randomByte()
}

// dealBetween draws a coordinate for a script.
func (w *world) dealBetween(low, high int) fixed {
	return fixed(w.deal.Between(low<<fractionBits, high<<fractionBits))
}

func (w *world) dealAngle() angle { return angle(w.deal.Below(fullTurn)) }

// simulate plays one tic of the world: the player, then every other body, then the script.
func (e *Env) simulate(held Buttons) {
	e.tic++
	pushing := e.steer(held)
	if held&Attack != 0 || e.tic >= e.weapon.due {
		e.workWeapon(held&Attack != 0)
	}
	if e.script.acidFloor && e.tic%acidPeriod == 1 {
		e.hurtPlayer(acidDamage, nil, vec{})
	}
	if !e.player.velocity.isZero() {
		e.movePlayer()
		e.player.slow(pushing)
	}
	if len(e.monsters)+len(e.missiles) > 0 {
		e.runBodies()
	}
	if e.tic >= e.scriptDue {
		e.script.run(e)
	}
}

// runBodies gives each monster and missile its turn, oldest first. A missile fired now also moves now.
func (e *Env) runBodies() {
	flown, gaps := 0, false
	for i := range e.monsters {
		m := &e.monsters[i]
		if m.due > e.tic && m.velocity.isZero() && (flown == len(e.missiles) || e.missiles[flown].id > m.id) {
			continue
		}
		for ; flown < len(e.missiles) && e.missiles[flown].id < m.id; flown++ {
			gaps = !e.fly(&e.missiles[flown]) || gaps
		}
		if !m.velocity.isZero() {
			e.drift(m)
		}
		if m.due <= e.tic {
			e.think(m)
		}
	}
	for ; flown < len(e.missiles); flown++ {
		gaps = !e.fly(&e.missiles[flown]) || gaps
	}
	if gaps {
		e.missiles = slices.DeleteFunc(e.missiles, func(m missile) bool { return m.kind == Nothing })
	}
}
