package doom

// An activity is what a monster will do when it is next due.
type activity uint8

const (
	idle        activity = iota // look for the player
	chasing                     // take a chase step
	striking                    // land the attack that it has begun
	followingUp                 // fire the second bullet of a chaingun's pair
	refiring                    // decide whether to go on with a chaingun or a chainsaw
	patrolling                  // step toward its patrol point
	dead                        // perhaps revive
	vanished                    // nothing: the script is about to remove it
)

// A direction is one of the eight in which monsters walk, counted to the left from east.
type direction uint8

const (
	east direction = iota
	northEast
	north
	northWest
	west
	southWest
	south
	southEast
	nowhere
)

const diagonal fixed = 46341 // the square root of a half

var compass = [nowhere]vec{
	{one, 0}, {diagonal, diagonal}, {0, one}, {-diagonal, diagonal},
	{-one, 0}, {-diagonal, -diagonal}, {0, -one}, {diagonal, -diagonal},
}

func (d direction) reverse() direction {
	if d == nowhere {
		return nowhere
	}
	return d ^ west
}

const (
	reactionSteps   = 8   // chase steps before a new monster shoots
	targetLockSteps = 100 // chase steps for which a hurt monster keeps to its attacker
	meleeReach      = 44 * one
	senseReach      = 64 * one // it notices a player this close behind its back
	deadZone        = 10 * one // a target this close on one axis does not draw it along that axis
	patrolReach     = 52 * one

	revivalDelay      = 420
	revivalPeriod     = 32
	revivalChance     = 5 // in 256ths, as are the next three
	swapAxesChance    = 55
	refireChance      = 40
	maxHoldFireChance = 200
	revivedReaction   = 18
)

type monster struct {
	body
	due    int32 // the tic in which it next thinks
	target int32 // an id
	stride fixed
	goal   vec // where a patrol is heading

	doing      activity
	direction  direction
	post       uint8
	moves      int8 // steps left before it picks a new direction; -1 while it is boxed in
	reaction   uint8
	targetLock uint8
	heard      bool
	justHit    bool // pain makes it shoot at once
	mustTurn   bool // it has just shot, or reached its patrol point
}

// spawn adds a monster with its kind's defaults, or returns nil if the place is taken.
func (e *Env) spawn(kind Kind, at vec, facing angle) *monster {
	t := &e.rules.traits[kind]
	if !e.roomFor(at, t.radius, playerID) {
		return nil
	}
	e.monsters = append(e.monsters, monster{
		body: body{at: at, radius: t.radius, health: t.health, id: e.newID(), facing: facing, kind: kind},
		due:  max(e.tic, 1) + t.firstLook, stride: t.speed,
	})
	m := &e.monsters[len(e.monsters)-1]
	if !e.rules.nightmare {
		m.reaction = reactionSteps
	}
	if e.tell != nil {
		e.say("arrival", "%s appears at (%.0f, %.0f).", capitalized(m.name()), at.x.units(), at.y.units())
	}
	return m
}

func (e *Env) think(m *monster) {
	switch m.doing {
	case idle:
		e.look(m)
	case chasing:
		e.chase(m)
	case striking, followingUp:
		e.strike(m)
	case refiring:
		e.refire(m)
	case patrolling:
		e.patrol(m)
	case dead:
		e.tryRevive(m)
	case vanished:
	}
}

func (e *Env) look(m *monster) {
	gap := e.player.at.minus(m.at)
	if m.heard || (m.facing.heading().dot(gap) >= 0 || gap.approxLength() <= senseReach) && e.level.inSight(m.at, e.player.at) {
		m.target = playerID
		e.chase(m)
		return
	}
	m.due = e.tic + e.rules.traits[m.kind].lookTime
}

func (e *Env) chase(m *monster) {
	t := &e.rules.traits[m.kind]
	m.doing, m.due = chasing, e.tic+t.chaseTime
	m.reaction -= min(m.reaction, 1)
	m.targetLock -= min(m.targetLock, 1)
	switch target := e.find(m.target); {
	case target == nil || !target.alive():
		m.target = playerID
		if !e.level.inSight(m.at, e.player.at) {
			m.doing, m.due = idle, e.tic+t.lookTime
		}
	case m.mustTurn:
		m.mustTurn = false
		if !e.rules.nightmare {
			e.pickDirection(m, target.at)
		}
	case t.melee.sides > 0 && e.inMeleeRange(m, target):
		e.beginAttack(m, target)
	case t.sureRange > 0 && (m.moves == 0 || e.rules.nightmare) && e.decidesToShoot(m, target):
		m.mustTurn = true
		e.beginAttack(m, target)
	default:
		e.walk(m, target.at)
	}
}

func (e *Env) inMeleeRange(m *monster, target *body) bool {
	return target.at.minus(m.at).approxLength() < meleeReach+target.radius && e.level.inSight(m.at, target.at)
}

func (e *Env) decidesToShoot(m *monster, target *body) bool {
	if !e.level.inSight(m.at, target.at) {
		return false
	}
	if m.justHit {
		m.justHit = false
		return true
	}
	holdFireChance := int((target.at.minus(m.at).approxLength() - e.rules.traits[m.kind].sureRange) >> fractionBits)
	return m.reaction == 0 && e.randomByte() >= min(holdFireChance, maxHoldFireChance)
}

func (e *Env) beginAttack(m *monster, target *body) {
	m.facing = target.at.minus(m.at).bearing()
	m.doing, m.due = striking, e.tic+e.rules.traits[m.kind].windUp
}

func (e *Env) strike(m *monster) {
	t := &e.rules.traits[m.kind]
	m.due = e.tic + t.recovery
	switch {
	case m.kind == ChaingunGuy && m.doing == striking:
		m.doing = followingUp
	case m.kind == ChaingunGuy || m.kind == ChainsawMarine:
		m.doing = refiring
	default:
		m.doing = chasing
	}
	target := e.find(m.target)
	if target == nil {
		return
	}
	gap := target.at.minus(m.at)
	m.facing = gap.bearing()
	switch {
	case t.bullets > 0:
		for range t.bullets {
			e.shoot(&m.body, m.facing+angle(e.scatter()*monsterScatter), monsterBulletDamage)
		}
	case e.inMeleeRange(m, target):
		e.hurt(target, e.roll(t.melee), &m.body, m.at)
	case m.kind == Imp:
		scale := float64(e.rules.traits[Fireball].speed) / gap.length()
		e.launch(&m.body, Fireball, vec{fixed(float64(gap.x) * scale), fixed(float64(gap.y) * scale)})
	}
}

func (e *Env) refire(m *monster) {
	target := e.find(m.target)
	present := target != nil && target.alive()
	switch {
	case m.kind == ChainsawMarine && present && e.inMeleeRange(m, target):
		e.strike(m)
	case m.kind == ChaingunGuy && (e.randomByte() < refireChance || present && e.level.inSight(m.at, target.at)):
		m.doing, m.due = striking, e.tic+1
	default:
		e.chase(m)
	}
}

// patrol walks between a point and its mirror image in the x axis.
func (e *Env) patrol(m *monster) {
	m.due = e.tic + e.rules.traits[m.kind].chaseTime
	switch {
	case m.mustTurn:
		m.mustTurn = false
		e.pickDirection(m, m.goal)
	case m.goal.minus(m.at).approxLength() < patrolReach:
		m.goal.y, m.mustTurn = -m.goal.y, true
	default:
		e.walk(m, m.goal)
	}
}

// tryRevive gives a corpse its chance to rise again at its post, with its kind's full health and speed.
func (e *Env) tryRevive(m *monster) {
	m.due = e.tic + revivalPeriod
	p, t := &e.posts[m.post], &e.rules.traits[m.kind]
	if e.randomByte() >= revivalChance || !e.roomFor(p.at, m.radius, m.id) {
		return
	}
	*m = monster{
		body: body{at: p.at, radius: t.radius, health: t.health, id: m.id, facing: p.facing, kind: m.kind},
		due:  e.tic + t.firstLook, stride: t.speed, post: m.post, reaction: revivedReaction,
	}
	if e.tell != nil {
		e.say("arrival", "%s rises again.", capitalized(m.name()))
	}
}

func (e *Env) walk(m *monster, toward vec) {
	m.moves = max(m.moves-1, -1)
	if m.moves < 0 || !e.stepToward(m, m.direction) {
		e.pickDirection(m, toward)
	}
}

func (e *Env) stepToward(m *monster, d direction) bool {
	if d >= nowhere {
		return false
	}
	if m.stride > 0 {
		to := m.at.plus(compass[d].times(m.stride))
		if !e.roomFor(to, m.radius, m.id) {
			return false
		}
		m.at = to
	}
	m.direction, m.facing = d, angle(d)*eighthTurn
	return true
}

// pickDirection takes a step in the best direction that is free, and keeps to it for a while.
func (e *Env) pickDirection(m *monster, toward vec) {
	if e.stepSomewhere(m, toward.minus(m.at)) {
		m.moves = int8(e.randomByte() % 16)
	} else {
		m.direction = nowhere
	}
}

func (e *Env) stepSomewhere(m *monster, gap vec) bool {
	back := m.direction.reverse()
	try := func(d direction) bool { return d != back && e.stepToward(m, d) }
	first, second := directionAlong(gap.x, east), directionAlong(gap.y, north)
	if first != nowhere && second != nowhere && try(between(first, second)) {
		return true
	}
	if gap.y.abs() > gap.x.abs() || e.randomByte() < swapAxesChance {
		first, second = second, first
	}
	if try(first) || try(second) || try(m.direction) {
		return true
	}
	clockwise := e.randomByte()%2 == 1
	for d := range nowhere {
		if clockwise {
			d = southEast - d
		}
		if try(d) {
			return true
		}
	}
	return e.stepToward(m, back)
}

// directionAlong returns the direction that closes a gap along one axis.
func directionAlong(gap fixed, positive direction) direction {
	switch {
	case gap > deadZone:
		return positive
	case gap < -deadZone:
		return positive.reverse()
	}
	return nowhere
}

func between(horizontal, vertical direction) direction {
	if horizontal == east && vertical == south {
		return southEast
	}
	return (horizontal + vertical) / 2
}
