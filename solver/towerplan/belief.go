package towerplan

import (
	"math/bits"

	"github.com/playout/playout/sim/warrior"
)

// A grid is a set of squares: bit x of row y. It is wide enough for the largest floor to lie on any side of its middle.
type grid [2 * warrior.MaxSide]uint64

func (g *grid) has(p warrior.Point) bool {
	return uint(p.X|p.Y) < uint(len(g)) && g[p.Y&63]>>(p.X&63)&1 != 0
}

func (g *grid) add(p warrior.Point) { g[p.Y] |= 1 << (p.X & 63) }

func (g *grid) remove(p warrior.Point) { g[p.Y] &^= 1 << (p.X & 63) }

// span returns the bits from low to high, both included.
func span(low, high int) uint64 {
	return (1<<uint(max(high+1, 0)) - 1) &^ (1<<uint(max(low, 0)) - 1)
}

// A contact is a unit that the veteran has found.
type contact struct {
	at     warrior.Point
	kind   warrior.Kind
	health int // its full health, less the damage that he has dealt
}

// A belief is what the veteran has worked out from his senses. In the dark its squares count from where he started.
type belief struct {
	owned  warrior.Abilities
	here   warrior.Point
	facing warrior.Facing
	health int

	low, high warrior.Point // the floor lies within these corners
	columns   uint64        // those between the corners
	searched  grid          // squares that hold no unknown unit
	occupied  grid
	visited   grid
	stairs    grid // where they may be
	exit      warrior.Point
	exitKnown bool

	contacts                                [warrior.MaxUnits]contact
	found                                   int
	present, enemies, shooters, bound, tick uint16 // sets of contacts
	wizards                                 uint16
	standing                                [len(grid{}) * len(grid{})]uint16 // by slot: the set of the one contact there
	unfound                                 warrior.Census
	unfoundUnits                            int

	// Where he was shot by somebody unseen, and how hard.
	exposed  grid
	exposure int

	news bool // something besides his own square has changed since the last route was chosen
}

func (b *belief) begin(obs *warrior.Observation) {
	for y := b.low.Y; y <= b.high.Y; y++ {
		b.searched[y], b.occupied[y], b.visited[y], b.stairs[y], b.exposed[y] = 0, 0, 0, 0, 0
	}
	for rest := b.present; rest != 0; rest &= rest - 1 {
		b.standing[slotOf(b.contact(rest).at)] = 0
	}
	b.owned, b.health, b.news, b.exitKnown, b.exposure = obs.Abilities(), warrior.MaxHealth, true, false, 0
	b.found, b.present, b.enemies, b.shooters, b.wizards, b.bound, b.tick = 0, 0, 0, 0, 0, 0, 0
	b.unfound, b.unfoundUnits = obs.Contents(), 0
	for _, count := range b.unfound {
		b.unfoundUnits += count
	}
	width, height := obs.Size()
	if ahead, ok := obs.Feel(warrior.Forward).Location(); ok {
		behind, _ := obs.Feel(warrior.Backward).Location()
		b.facing = behind.Bearing(ahead)
		b.here, b.low, b.high = behind.Step(b.facing, 1), warrior.Point{}, warrior.Point{X: width - 1, Y: height - 1}
	} else {
		const middle = warrior.MaxSide
		reach := max(width, height) - 1
		b.facing, b.here = warrior.East, warrior.Point{X: middle, Y: middle}
		b.low, b.high = warrior.Point{X: middle - reach, Y: middle - reach}, warrior.Point{X: middle + reach, Y: middle + reach}
	}
	b.columns = span(b.low.X, b.high.X)
	for y := b.low.Y; y <= b.high.Y; y++ {
		b.stairs[y] = b.columns
	}
	b.searched.add(b.here)
	b.stairs.remove(b.here)
	if !obs.Dark() {
		var room [warrior.MaxUnits]warrior.Space
		for _, space := range obs.Listen(room[:0]) {
			at, _ := space.Location()
			b.note(at, space)
		}
	}
}

func (b *belief) inside(p warrior.Point) bool {
	return p.X >= b.low.X && p.X <= b.high.X && p.Y >= b.low.Y && p.Y <= b.high.Y
}

// settled reports whether a square is sure to hold no unit but those that are known.
func (b *belief) settled(p warrior.Point) bool {
	return b.unfoundUnits == 0 || b.searched.has(p) || !b.inside(p)
}

func (b *belief) unfoundShooters() bool {
	return b.unfound[warrior.Archer]+b.unfound[warrior.Wizard] > 0
}

// contactAt returns the set of the one contact on a square, or the empty set.
func (b *belief) contactAt(p warrior.Point) uint16 { return b.standing[slotOf(p)] }

// slotOf numbers a grid's squares. Those just outside it wrap round to its far side, which the floor cannot also reach.
func slotOf(p warrior.Point) int { return p.Y&63<<6 | p.X&63 }

// contact returns the first member of a set.
func (b *belief) contact(set uint16) *contact {
	return &b.contacts[bits.TrailingZeros16(set)%warrior.MaxUnits]
}

// doubts returns the squares of a row that may hold an unknown unit, or the stairs.
func (b *belief) doubts(y int) (row uint64) {
	if b.unfoundUnits > 0 {
		row = ^b.searched[y&63]
	}
	if !b.exitKnown {
		row |= b.stairs[y&63]
	}
	return row & b.columns
}

// sense takes in what can be sensed from here. Unless he is thorough, he attends only to squares in doubt.
func (b *belief) sense(obs *warrior.Observation, thorough bool) {
	x, y := b.here.X&63, b.here.Y
	row := b.doubts(y)
	var doubtful [4]uint64 // by facing
	doubtful[warrior.East], doubtful[warrior.West] = row>>x>>1&(1<<warrior.Range-1), row<<(63-x)<<1>>(64-warrior.Range)
	for n := 1; n <= warrior.Range && y-n >= b.low.Y; n++ {
		doubtful[warrior.North] |= b.doubts(y-n) >> x & 1
	}
	for n := 1; n <= warrior.Range && y+n <= b.high.Y; n++ {
		doubtful[warrior.South] |= b.doubts(y+n) >> x & 1
	}
	for toward := range warrior.Facing(4) {
		if thorough || doubtful[toward] != 0 {
			b.senseLine(obs, toward)
		}
	}
	if !b.exitKnown {
		b.narrowStairs(obs)
	}
	if obs.Dark() && b.unfoundUnits > 0 && b.owned.Has(warrior.Listen) {
		b.listen(obs)
	}
}

func (b *belief) senseLine(obs *warrior.Observation, toward warrior.Facing) {
	d := b.facing.DirectionOf(toward)
	line := obs.Look(d)
	if !line[0].Known() {
		line[0] = obs.Feel(d)
	}
	for i, at := 0, b.here; i < len(line) && line[i].Known(); i++ {
		last := at
		if at = at.Step(toward, 1); !b.inside(at) {
			return
		}
		if line[i].Wall() {
			b.wallBeyond(last, toward)
			return
		}
		b.note(at, line[i])
	}
}

func (b *belief) wallBeyond(last warrior.Point, toward warrior.Facing) {
	low, high := b.low.Y, b.high.Y
	switch toward {
	case warrior.North:
		b.low.Y = last.Y
	case warrior.East:
		b.high.X = last.X
	case warrior.South:
		b.high.Y = last.Y
	case warrior.West:
		b.low.X = last.X
	}
	b.columns = span(b.low.X, b.high.X)
	for y := low; y <= high; y++ {
		if b.stairs[y] &= b.columns; y < b.low.Y || y > b.high.Y {
			b.searched[y], b.stairs[y] = 0, 0
		}
	}
	b.news = true
}

func (b *belief) note(at warrior.Point, space warrior.Space) {
	b.searched.add(at)
	if space.Stairs() {
		b.exit, b.exitKnown, b.news = at, true, b.news || !b.exitKnown
	} else {
		b.stairs.remove(at)
	}
	if space.Kind() == warrior.Nobody {
		if b.occupied.has(at) {
			b.forget(b.contactAt(at))
		}
		return
	}
	unit := b.contactAt(at)
	if unit == 0 {
		unit = b.meet(at, space)
	}
	if b.bound &^= unit; space.Captive() {
		b.bound |= unit
	}
}

func (b *belief) meet(at warrior.Point, space warrior.Space) uint16 {
	// A contact that was written off in error takes its old place again.
	index, kind := 0, space.Kind()
	for index < b.found && b.contacts[index].at != at {
		index++
	}
	if index == b.found {
		b.found++
		b.unfound[kind]--
		b.unfoundUnits--
	}
	unit := uint16(1) << index
	b.contacts[index] = contact{at, kind, kind.MaxHealth()}
	b.present |= unit
	b.occupied.add(at)
	b.standing[slotOf(at)] = unit
	if kind != warrior.Captive {
		b.enemies |= unit
	}
	if space.Ticking() {
		b.tick |= unit
	}
	if kind == warrior.Wizard {
		b.wizards |= unit
	}
	if kind.Shoots() {
		b.shooters |= unit
		if b.exposure != 0 {
			b.exposed, b.exposure = grid{}, 0
		}
	}
	b.news = true
	return unit
}

func (b *belief) forget(unit uint16) {
	at := b.contact(unit).at
	b.occupied.remove(at)
	b.standing[slotOf(at)] = 0
	b.present &^= unit
	b.enemies, b.shooters, b.bound, b.tick = b.enemies&^unit, b.shooters&^unit, b.bound&^unit, b.tick&^unit
	b.news = true
}

// narrowStairs rules out the squares that disagree with the distance or the direction of the stairs.
func (b *belief) narrowStairs(obs *warrior.Observation) {
	distance, pointed := obs.Distance(), b.owned.Has(warrior.DirectionOfStairs)
	if distance == 0 && !pointed {
		return
	}
	bearing, x := b.facing.Turn(obs.DirectionOfStairs()), b.here.X
	for y := b.low.Y; y <= b.high.Y; y++ {
		dy := max(y-b.here.Y, b.here.Y-y)
		switch {
		case !pointed:
			across := distance - dy
			b.stairs[y] &= span(x-across, x+across) &^ span(x-across+1, x+across-1)
		case bearing == warrior.East:
			b.stairs[y] &^= span(0, x+dy)
		case bearing == warrior.West:
			b.stairs[y] &= span(0, x-dy-1)
		case (bearing == warrior.South) == (y > b.here.Y):
			b.stairs[y] &= span(x-dy, x+dy)
		default:
			b.stairs[y] = 0
		}
	}
}

// listen counts all squares in earshot as searched if nobody but known units is heard.
func (b *belief) listen(obs *warrior.Observation) {
	var room [warrior.MaxUnits]warrior.Space
	strangers := len(obs.Listen(room[:0]))
	for rest := b.present; rest != 0; rest &= rest - 1 {
		if b.contact(rest).at.Distance(b.here) <= warrior.Earshot {
			strangers--
		}
	}
	if strangers > 0 {
		return
	}
	for y := max(b.low.Y, b.here.Y-warrior.Earshot); y <= min(b.high.Y, b.here.Y+warrior.Earshot); y++ {
		across := warrior.Earshot - max(y-b.here.Y, b.here.Y-y)
		b.searched[y] |= span(b.here.X-across, b.here.X+across)
	}
}

// threats returns the contacts that would attack the warrior on a square. No sense tells which way an enemy faces, so
// each is taken to face him.
func (b *belief) threats(p warrior.Point) (units uint16) {
	const slots = len(b.standing)
	if b.enemies == b.bound&b.enemies {
		return 0
	}
	at := slotOf(p)
	units = b.standing[(at+1)&(slots-1)] | b.standing[(at-1)&(slots-1)] | b.standing[(at+64)&(slots-1)] | b.standing[(at-64)&(slots-1)]
	for rest := b.shooters &^ b.bound &^ units; rest != 0; rest &= rest - 1 {
		if from := b.contact(rest).at; (from.X == p.X) != (from.Y == p.Y) && b.inShot(p, from) {
			units |= rest & -rest
		}
	}
	return units & b.enemies &^ b.bound
}

// inShot reports whether a shot would travel between two squares of one row or column.
func (b *belief) inShot(from, to warrior.Point) bool {
	distance, toward := from.Distance(to), from.Bearing(to)
	for n := 1; n < distance; n++ {
		if n == warrior.Range || b.occupied.has(from.Step(toward, n)) {
			return false
		}
	}
	return true
}

func (b *belief) damageOf(units uint16) int {
	usual := warrior.Sludge.Damage()
	return usual*bits.OnesCount16(units&b.enemies) + (warrior.Wizard.Damage()-usual)*bits.OnesCount16(units&b.wizards)
}

// unseenFire returns the damage that shooters not yet found have dealt on a square.
func (b *belief) unseenFire(p warrior.Point) int {
	if b.exposure != 0 && b.exposed.has(p) {
		return b.exposure
	}
	return 0
}
