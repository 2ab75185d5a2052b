package towerplan

import "github.com/playout/playout/sim/warrior"

// deadly is more damage than any warrior survives.
const deadly = 10 * warrior.MaxHealth

func (b *belief) armed() bool { return b.owned.Has(warrior.Attack) || b.owned.Has(warrior.Shoot) }

// duel returns the turns that it takes to kill a contact in line with a square, and the first of those actions.
func (b *belief) duel(from warrior.Point, c *contact) (turns int, first warrior.Action) {
	distance := from.Distance(c.at)
	turns, first.Toward = deadly, b.facing.DirectionOf(from.Bearing(c.at))
	if b.owned.Has(warrior.Attack) {
		turns, first.Do = ceilDiv(c.health, warrior.SwordDamage), warrior.Attack
		if first.Toward == warrior.Backward {
			if backhands := ceilDiv(c.health, warrior.Backhand(warrior.SwordDamage)); backhands <= turns+1 || !b.owned.Has(warrior.Pivot) {
				turns = backhands
			} else {
				turns, first.Do = turns+1, warrior.Pivot
			}
		}
		if distance > 1 {
			turns, first.Do = turns+distance-1, warrior.Walk
		}
	}
	if shots := ceilDiv(c.health, warrior.BowDamage); b.owned.Has(warrior.Shoot) && (shots < turns || shots == turns && distance > 1) {
		turns, first.Do = shots, warrior.Shoot
	}
	return turns, first
}

// skirmish plans to stand on a square and silence some foes, most damage for each turn spent first. Where there are
// several he binds those beside him, except the one that he must get past. It returns the damage that he would take.
func (b *belief) skirmish(at warrior.Point, foes, obstacle uint16) (damage int, first warrior.Action) {
	for foes != 0 {
		if foes&(foes-1) == 0 {
			turns, action := b.duel(at, b.contact(foes))
			if first.Do == warrior.None {
				first = action
			}
			return damage + b.damageOf(foes)*(turns-1), first
		}
		var next uint16
		var nextTurns, nextDamage int
		var nextAction warrior.Action
		for rest := foes; rest != 0; rest &= rest - 1 {
			unit, c := rest&-rest, b.contact(rest)
			turns, action := b.duel(at, c)
			if turns > 1 && unit != obstacle && b.owned.Has(warrior.Bind) && at.Distance(c.at) == 1 {
				turns, action.Do = 1, warrior.Bind
			}
			if next == 0 || c.kind.Damage()*nextTurns > nextDamage*turns {
				next, nextTurns, nextDamage, nextAction = unit, turns, c.kind.Damage(), action
			}
		}
		if first.Do == warrior.None {
			first = nextAction
		}
		foes &^= next
		damage += nextDamage*(nextTurns-1) + b.damageOf(foes)*nextTurns
	}
	return damage, first
}

// escape returns the least damage with which the warrior reaches a quiet square in a few steps, and the first of them.
// A step dodges every blow, and every shot whose line it leaves.
func (b *belief) escape(from, cameFrom warrior.Point, foes uint16, steps int) (damage int, first warrior.Direction) {
	damage = deadly
	for _, d := range [...]warrior.Direction{warrior.Backward, warrior.Left, warrior.Right, warrior.Forward} {
		to := from.Step(b.facing.Turn(d), 1)
		if to == cameFrom || !b.inside(to) || b.occupied.has(to) || !b.settled(to) || b.exitKnown && to == b.exit {
			continue
		}
		there := b.threats(to)
		cost := b.damageOf(foes&there) + min(b.unseenFire(from), b.unseenFire(to))
		if there != 0 || b.unseenFire(to) != 0 {
			if steps == 1 || cost >= damage {
				continue
			}
			onward, _ := b.escape(to, from, there, steps-1)
			cost += onward
		} else if cost == 0 {
			return 0, d
		}
		if cost < damage {
			damage, first = cost, d
		}
	}
	return damage, first
}

// blastPays reports whether detonating would hit two enemies in a row and nobody else, and leave the warrior alive.
func (b *belief) blastPays(d warrior.Direction, foes uint16) bool {
	toward := b.facing.Turn(d)
	centre, left := b.here.Step(toward, 1), toward.Turn(warrior.Left)
	front, back := b.contactAt(centre)&b.enemies, b.contactAt(centre.Step(toward, 1))&b.enemies
	if !b.owned.Has(warrior.Detonate) || front == 0 || back == 0 {
		return false
	}
	for _, side := range [...]warrior.Point{centre.Step(left, 1), centre.Step(left, -1)} {
		if b.occupied.has(side) || !b.settled(side) {
			return false
		}
	}
	if foes |= front; b.contact(front).health <= warrior.BlastDamage {
		foes &^= front
	}
	return b.health > warrior.SplashDamage+b.damageOf(foes)
}

// bombArea returns the contacts that a thrown bomb would hit, and whether it is sure to spare every captive.
func (b *belief) bombArea(d warrior.Direction) (units uint16, clean bool) {
	centre := b.here.Step(b.facing.Turn(d), 2)
	for rest := b.present; rest != 0; rest &= rest - 1 {
		if at := b.contact(rest).at; max(at.X-centre.X, centre.X-at.X, at.Y-centre.Y, centre.Y-at.Y) <= 1 {
			units |= rest & -rest
		}
	}
	clean = units&^b.enemies == 0
	for i := 0; i < 9 && clean && units != 0 && b.unfound[warrior.Captive] > 0; i++ {
		clean = b.settled(warrior.Point{X: centre.X + i%3 - 1, Y: centre.Y + i/3 - 1})
	}
	return units, clean
}

// firstInLine returns the contact that a shot would hit, if no unknown unit could be in the way.
func (b *belief) firstInLine(d warrior.Direction) uint16 {
	for n := 1; n <= warrior.Range; n++ {
		p := b.here.Step(b.facing.Turn(d), n)
		if b.occupied.has(p) || !b.settled(p) {
			return b.contactAt(p)
		}
	}
	return 0
}

// wound records the warrior's damage to some contacts.
func (b *belief) wound(units uint16, damage int) {
	b.bound &^= units
	for ; units != 0; units &= units - 1 {
		c := b.contact(units)
		if c.health -= damage; c.health <= 0 {
			b.forget(units & -units)
		}
	}
}
