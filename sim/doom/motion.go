package doom

import "slices"

const (
	freezeTics    = 8 // after the map loads, unless the player is hurt first
	slowTurnTics  = 5
	slowTurn      = 320
	forwardThrust = 25 * one / 32
	sideThrust    = 24 * one / 32
	friction      = 29 * one / 32
	stopSpeed     = one / 16
	maxPart       = playerRadius - one
	slideMargin   = one / 32 // the share of a move by which a slide stops short of the wall

	medkitHealth = 25
	fullHealth   = 100
)

// steer turns and pushes the player. It reports whether there was thrust.
func (e *Env) steer(held Buttons) (pushing bool) {
	if held&(TurnLeft|TurnRight) == 0 {
		e.turning = 0
	} else {
		e.turning++
	}
	if e.tic <= freezeTics && !e.unfrozen {
		return false
	}
	p, moveCommand := &e.player, moveCommands[held&allButtons]
	turn := moveCommand.turn
	if e.turning > slowTurnTics {
		turn *= 2
	}
	p.facing += turn
	if moveCommand.forward|moveCommand.right == 0 {
		return false
	}
	ahead, right := p.facing.heading(), (p.facing - quarterTurn).heading()
	p.velocity = p.velocity.plus(ahead.times(moveCommand.forward)).plus(right.times(moveCommand.right))
	return true
}

// A moveCommand is what a set of buttons asks for, once opposite buttons have cancelled.
type moveCommand struct {
	forward, right fixed
	turn           angle
}

var moveCommands = func() (all [allButtons + 1]moveCommand) {
	for held := range allButtons + 1 {
		axis := func(plus, minus Buttons) fixed { return fixed(min(held&plus, 1)) - fixed(min(held&minus, 1)) }
		all[held] = moveCommand{
			forward: axis(MoveForward, MoveBackward) * forwardThrust,
			right:   axis(MoveRight, MoveLeft) * sideThrust,
			turn:    angle(axis(TurnLeft, TurnRight) * slowTurn),
		}
	}
	return all
}()

// slow applies friction.
func (b *body) slow(pushing bool) {
	if !pushing && b.velocity.within(stopSpeed) {
		b.velocity = vec{}
	} else {
		b.velocity = b.velocity.times(friction)
	}
}

// split cuts a move into equal parts that are too short to jump a wall.
func split(move vec, radius fixed) (part vec, parts fixed) {
	longest := radius - one
	if move.within(longest + 1) {
		return move, 1
	}
	parts = 1 + move.span()/longest
	return vec{move.x / parts, move.y / parts}, parts
}

// An obstacle is what stopped a move.
type obstacle uint8

const (
	noObstacle obstacle = iota
	aBody
	aWall
)

func (e *Env) movePlayer() {
	p := &e.player
	part, parts := p.velocity, fixed(1)
	if !part.within(maxPart + 1) {
		part, parts = split(part, playerRadius)
	}
	for range parts {
		switch e.tryPlayer(part) {
		case noObstacle:
			continue
		case aBody:
			e.slidePastBody(part)
		case aWall:
			e.slide(part, parts)
		}
		if parts > 1 {
			part = vec{p.velocity.x / parts, p.velocity.y / parts}
		}
	}
}

// tryPlayer moves the player if the destination is free. Items there are taken even if it is not.
//
//  1. It looks at the items only once the player has left the square that was clear of them when it last looked.
//  2. It tests only the walls that the index lists for the cell, which are all that can cut a square centred there.
func (e *Env) tryPlayer(move vec) obstacle {
	to := e.player.at.plus(move)
	if to.minus(e.clearAround).span() >= e.clearance {
		e.touchItems(to)
	}
	if len(e.monsters) > 0 && e.monsterAt(to, playerRadius, playerID) != nil {
		return aBody
	}
	if l := e.level; !l.clear(&l.narrow, to) && l.stopsWalker(&l.narrow, to, playerRadius) {
		return aWall
	}
	e.player.at = to
	return noObstacle
}

func (e *Env) touchItems(at vec) {
	const reach = playerRadius + itemRadius
	nearest := fixed(never)
	for i := 0; i < len(e.items); i++ {
		distance := e.items[i].at.minus(at).span()
		if distance < reach && e.take(e.items[i].kind) {
			e.items = slices.Delete(e.items, i, i+1)
			i--
			continue
		}
		nearest = min(nearest, distance)
	}
	e.clearAround, e.clearance = at, nearest-reach
}

// take gives the player an item, if it is of use.
func (e *Env) take(kind Kind) bool {
	switch p := &e.player; {
	case !p.alive(), kind == Medkit && p.health >= fullHealth:
		return false
	case kind == Medkit:
		p.health = min(p.health+medkitHealth, fullHealth)
		e.score += e.rules.medkit
	default:
		e.score += e.rules.vest
		e.pendingEnding = Goal
	}
	if e.tell != nil {
		e.say("item", "The player takes a %s and has %d health.", kind, e.player.health)
	}
	return true
}

func (e *Env) slidePastBody(move vec) {
	switch velocity := &e.player.velocity; {
	case e.tryPlayer(vec{0, move.y}) == noObstacle:
		velocity.x = 0
	case e.tryPlayer(vec{move.x, 0}) == noObstacle:
		velocity.y = 0
	default:
		*velocity = vec{}
	}
}

// slide carries out one part of a move that a wall has stopped: up to the wall, then along it.
func (e *Env) slide(move vec, parts fixed) {
	p := &e.player
	for range 2 {
		w, share := e.level.firstContact(p.at, move)
		if w == nil || share > slideMargin && e.tryPlayer(move.times(share-slideMargin)) != noObstacle {
			break
		}
		move = move.times(one - share)
		along := w.project(move)
		p.velocity = vec{along.x * parts, along.y * parts}
		if e.tryPlayer(along) == noObstacle {
			return
		}
	}
	if e.tryPlayer(vec{0, move.y}) != noObstacle {
		e.tryPlayer(vec{move.x, 0})
	}
}

func (w *wall) project(move vec) vec {
	switch {
	case w.along.y == 0:
		return vec{move.x, 0}
	case w.along.x == 0:
		return vec{0, move.y}
	}
	scale := float64(move.dot(w.along)) / float64(w.along.dot(w.along))
	return vec{fixed(float64(w.along.x) * scale), fixed(float64(w.along.y) * scale)}
}

// firstContact casts a move from the player's three leading corners. It returns the first wall met, or nil, and the
// share of the move before it. As in ViZDoom, a wall counts as an endless line in every block that it enters,
// and a solid one only if the player's centre is in front of it.
func (l *level) firstContact(at, move vec) (first *wall, share fixed) {
	cell, ok := l.cell(at)
	if !ok {
		return nil, 0
	}
	lead := vec{-playerRadius, -playerRadius}
	if move.x > 0 {
		lead.x = playerRadius
	}
	if move.y > 0 {
		lead.y = playerRadius
	}
	corners := [...]vec{lead, {-lead.x, lead.y}, {lead.x, -lead.y}}
	share = one + 1
	for _, w := range l.slide.at(cell) {
		centre, gain := w.side(at), w.along.cross(move)
		if w.solid && centre > 0 || max(centre, -centre) > int64(playerRadius)*w.manhattanLength+max(gain, -gain) {
			continue
		}
		for _, corner := range &corners {
			before := centre + w.along.cross(corner)
			if (before > 0) == (before+gain > 0) {
				continue
			}
			if f := ratio(-before, gain); f < share && l.castVisits(w, at.plus(corner), move) {
				first, share = w, f
			}
		}
	}
	return first, share
}

// castVisits reports whether a short cast passes through a block that the wall enters.
func (l *level) castVisits(w *wall, from, move vec) bool {
	to := from.plus(move)
	if w.enters(l.block(from)) || w.enters(l.block(to)) {
		return true
	}
	a, b := from.minus(l.low), to.minus(l.low)
	if a.x>>blockBits == b.x>>blockBits || a.y>>blockBits == b.y>>blockBits {
		return false
	}
	// The cast changes both column and row, so it also crosses a third block, on one side of their common corner.
	gap := vec{max(a.x, b.x) >> blockBits << blockBits, max(a.y, b.y) >> blockBits << blockBits}.minus(a)
	if int64(gap.x.abs())*int64(move.y.abs()) < int64(gap.y.abs())*int64(move.x.abs()) {
		return w.enters(l.block(vec{to.x, from.y}))
	}
	return w.enters(l.block(vec{from.x, to.y}))
}

// roomFor reports whether a monster's square would be clear of walls and other bodies. Every move and arrival asks
// this, so two bodies never overlap.
func (e *Env) roomFor(at vec, radius fixed, id int32) bool {
	return !e.player.blocks(at, radius) && e.monsterAt(at, radius, id) == nil &&
		(e.level.clear(&e.level.wide, at) || !e.level.stopsWalker(&e.level.wide, at, radius))
}

// drift moves a monster that has been knocked back. It stops dead at any obstacle.
func (e *Env) drift(m *monster) {
	part, parts := split(m.velocity, m.radius)
	for range parts {
		to := m.at.plus(part)
		if !e.roomFor(to, m.radius, m.id) {
			m.velocity = vec{}
			return
		}
		m.at = to
	}
	m.slow(false)
}
