package doom

import "math"

const (
	pistolScatter  = 4  // angle steps for each point of scatter
	monsterScatter = 16 // the same for monsters' bullets
	blastDamage    = 128
	maxKnockback   = 32 * one
	acidDamage     = 8
	acidPeriod     = 32
)

var (
	pistolDamage        = dice{5, 3}
	monsterBulletDamage = dice{3, 5}
)

// A weaponKind is a kind of weapon. Its times count from the tic in which it is triggered.
type weaponKind struct {
	fires, refires, ready int32
	missile               Kind // Nothing for bullets
}

var (
	pistol   = &weaponKind{fires: 4, refires: 14, ready: 19}
	launcher = &weaponKind{fires: 8, refires: 20, ready: 20, missile: Rocket}
)

// A weaponPhase is what the weapon waits to do.
type weaponPhase uint8

const (
	weaponRising  weaponPhase = iota // become ready
	weaponReady                      // be triggered
	weaponFiring                     // fire
	weaponCycling                    // be triggered again at once, if the button is still down
)

type weapon struct {
	ammo    int32
	due     int32 // the tic in which the phase ends
	phase   weaponPhase
	refired bool // which spoils the aim
}

// workWeapon must be called in every tic in which the button is down or the weapon is due.
func (e *Env) workWeapon(down bool) {
	w, arm := &e.weapon, e.script.weaponKind
	if w.phase != weaponReady && e.tic < w.due {
		return
	}
	switch w.phase {
	case weaponRising:
		if down && arm.missile != Nothing {
			return // the launcher waits for a fresh press
		}
		w.phase, w.due = weaponReady, never
		fallthrough
	case weaponReady:
		if down && w.ammo > 0 {
			e.trigger(false)
		}
	case weaponFiring:
		w.phase, w.due = weaponCycling, e.tic+arm.refires-arm.fires
		e.fire()
	case weaponCycling:
		if down && w.ammo > 0 {
			e.trigger(true)
		} else {
			w.phase, w.due = weaponRising, e.tic+arm.ready-arm.refires
		}
	}
}

func (e *Env) trigger(refired bool) {
	e.weapon.phase, e.weapon.due, e.weapon.refired = weaponFiring, e.tic+e.script.weaponKind.fires, refired
	for i := range e.monsters {
		e.monsters[i].heard = true
	}
}

func (e *Env) fire() {
	e.weapon.ammo--
	e.score += e.rules.shot
	if e.tell != nil {
		e.say("shot", "The player fires, and has %d left.", e.weapon.ammo)
	}
	aim := e.player.facing
	if kind := e.script.weaponKind.missile; kind != Nothing {
		e.launch(&e.player, kind, aim.heading().times(e.rules.traits[kind].speed))
		if e.rules.settings.Preset == Current {
			e.scriptDue = e.tic + rocketTimeout
		}
		return
	}
	if e.weapon.refired {
		aim += angle(e.scatter() * pistolScatter)
	}
	if !e.shoot(&e.player, aim, pistolDamage) {
		e.score += e.rules.miss
	}
}

// shoot traces a bullet, and reports whether it hit a body. No map is large enough for a bullet's range to matter.
func (e *Env) shoot(shooter *body, aim angle, damage dice) bool {
	var victim *body
	heading, nearest := aim.heading(), math.Inf(1)
	consider := func(b *body) {
		if b != shooter && b.alive() {
			if distance := reachOfRay(b.at.minus(shooter.at), b.radius, heading); distance < nearest {
				victim, nearest = b, distance
			}
		}
	}
	consider(&e.player)
	for i := range e.monsters {
		consider(&e.monsters[i].body)
	}
	if victim == nil {
		return false
	}
	impact := vec{fixed(float64(heading.x) * nearest), fixed(float64(heading.y) * nearest)}
	if !e.level.inSight(shooter.at, shooter.at.plus(impact)) {
		return false
	}
	e.hurt(victim, e.roll(damage), shooter, shooter.at)
	return true
}

// reachOfRay returns how many headings from the origin a ray enters a square that lies outside it, or infinity.
func reachOfRay(centre vec, radius fixed, heading vec) float64 {
	side := heading.cross(centre)
	if max(side, -side) > int64(radius)*int64(heading.x.abs()+heading.y.abs()) || heading.dot(centre) <= 0 {
		return math.Inf(1)
	}
	distance := 0.0
	if heading.x != 0 {
		distance = float64(centre.x)/float64(heading.x) - float64(radius)/float64(heading.x.abs())
	}
	if heading.y != 0 {
		distance = max(distance, float64(centre.y)/float64(heading.y)-float64(radius)/float64(heading.y.abs()))
	}
	return distance
}

// launch starts a missile half a tic's flight out from the shooter.
func (e *Env) launch(shooter *body, kind Kind, velocity vec) {
	m := missile{at: shooter.at, velocity: velocity, id: e.newID(), shooter: shooter.id, kind: kind}
	if e.advance(&m, vec{velocity.x / 2, velocity.y / 2}) {
		e.missiles = append(e.missiles, m)
	}
}

// fly moves a missile for one tic, and reports whether it still flies.
//
//  1. It tests a square that holds the whole move. If that meets no body and no wall is near, no part of the move can.
//  2. Otherwise it moves in parts that are too short to jump a wall, as the rules say.
func (e *Env) fly(m *missile) bool {
	radius := e.rules.traits[m.kind].radius
	to := m.at.plus(m.velocity)
	swept := radius + m.velocity.span()
	if !e.player.blocks(m.at, swept) && e.monsterAt(m.at, swept, m.shooter) == nil && e.level.clear(&e.level.wide, m.at) {
		m.at = to
		return true
	}
	part, parts := split(m.velocity, radius)
	for range parts - 1 {
		if !e.advance(m, part) {
			return false
		}
	}
	return e.advance(m, to.minus(m.at))
}

// advance moves a missile, unless it strikes something at the destination.
func (e *Env) advance(m *missile, move vec) bool {
	to, radius := m.at.plus(move), e.rules.traits[m.kind].radius
	if m.shooter != playerID && e.player.blocks(to, radius) {
		e.explode(m, &e.player)
	} else if victim := e.monsterAt(to, radius, m.shooter); victim != nil {
		e.explode(m, &victim.body)
	} else if e.level.stopsMissile(to, radius) {
		e.explode(m, nil)
	} else {
		m.at = to
	}
	return m.kind != Nothing
}

// explode ends a missile on a body, or on a wall if victim is nil.
func (e *Env) explode(m *missile, victim *body) {
	kind, shooter := m.kind, e.find(m.shooter)
	m.kind = Nothing
	if victim != nil && (kind != Fireball || victim.kind != Imp) {
		e.hurt(victim, e.roll(e.rules.traits[kind].melee), shooter, m.at)
	}
	if kind != Rocket {
		return
	}
	// The one player who has a rocket cannot be hurt, so only monsters feel the blast.
	for i := range e.monsters {
		b := &e.monsters[i].body
		damage := blastDamage - int32(max(0, b.at.minus(m.at).span()-b.radius)>>fractionBits)
		if b.alive() && damage > 0 && e.level.inSight(m.at, b.at) {
			e.hurt(b, damage, shooter, m.at)
		}
	}
	if e.tell != nil {
		e.say("blast", "The rocket explodes.")
	}
	if victim == nil {
		e.score += e.rules.miss
	}
	if e.rules.settings.Preset == Classic && e.pendingEnding == Running {
		e.pendingEnding = Missed
	}
}

// hurt deals damage that comes from a place. The attacker is nil if it has vanished.
func (e *Env) hurt(victim *body, damage int32, attacker *body, from vec) {
	if victim.id == playerID {
		e.hurtPlayer(damage, attacker, from)
		return
	}
	for i := range e.monsters {
		if m := &e.monsters[i]; m.id == victim.id && m.alive() && !e.script.toughMonsters {
			e.hurtMonster(m, damage, attacker, from)
		}
	}
}

func (e *Env) hurtPlayer(damage int32, attacker *body, from vec) {
	damage *= e.script.damageFactor
	if e.rules.settings.Skill == 1 {
		damage /= 2
	}
	p := &e.player
	if damage == 0 || !p.alive() {
		return
	}
	if !e.script.acidFloor {
		e.knock(p, damage, from)
	}
	p.health -= damage
	if e.rules.countsHits {
		e.hits.taken, e.hits.damageTaken = e.hits.taken+1, e.hits.damageTaken+damage
	}
	e.unfrozen = true
	if e.tell != nil {
		e.say("hurt", "The player loses %d health to %s, and has %d.", damage, e.attackerName(attacker), max(p.health, 0))
	}
}

func (e *Env) knock(b *body, damage int32, from vec) {
	speed := min(int64(maxKnockback), int64(damage)*int64(25*one/2)/int64(e.rules.traits[b.kind].mass))
	b.velocity = b.velocity.plus(b.at.minus(from).bearing().heading().times(fixed(speed)))
}

func (e *Env) hurtMonster(m *monster, damage int32, attacker *body, from vec) {
	m.health -= damage
	if e.rules.countsHits && attacker == &e.player {
		e.hits.dealt, e.hits.damageDealt = e.hits.dealt+1, e.hits.damageDealt+damage
	}
	if !m.alive() {
		e.kill(m, attacker)
		return
	}
	if e.tell != nil {
		e.say("wound", "%s loses %d health to %s.", capitalized(m.name()), damage, e.attackerName(attacker))
	}
	e.knock(&m.body, damage, from)
	t := &e.rules.traits[m.kind]
	flinches := e.randomByte() < t.painChance
	if flinches {
		m.due = e.tic + t.painTime
	}
	if m.kind == Cacodemon {
		return
	}
	m.reaction = 0
	if attacker != nil && (attacker.id == m.target || m.targetLock == 0) {
		m.target, m.targetLock = attacker.id, targetLockSteps
	}
	if flinches {
		m.doing, m.justHit = chasing, true
	} else if m.doing == idle {
		e.chase(m)
	}
}

func (e *Env) kill(m *monster, attacker *body) {
	e.kills++
	e.score += e.rules.kill
	if e.tell != nil {
		e.say("kill", "%s is killed by %s.", capitalized(m.name()), e.attackerName(attacker))
	}
	m.doing, m.due, m.velocity = dead, never, vec{}
	if e.script.died != nil {
		e.script.died(e, m)
	}
}
