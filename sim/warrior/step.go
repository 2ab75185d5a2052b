package warrior

import "math/bits"

// Step plays one turn of a game that has not ended.
func (f *Floor) Step(s *State, action Action) { f.step(s, action, nil) }

// step plays one turn. In the rules each unit decides and then acts in order, which playUnits does. Most turns need less.
//
//  1. Units never move, so the cell knows which enemies reach it. Only a unit in between needs a look along the line.
//  2. The warrior acts, and those that he killed or bound drop out.
//  3. With no bomb due and no narrator, blows that all land on him are added up, since their order cannot matter.
//     A shot that might fly on, and anything else, goes to playUnits.
func (f *Floor) step(s *State, action Action, log *narrator) {
	// Enemies decide before the warrior acts, and aim at the cell that he stands on now.
	target := int(s.cell)
	c := &f.cells[target]
	attackers := c.threats & s.present
	if c.blockers&s.present != 0 {
		attackers = f.withClearShot(s, attackers, target)
	}

	s.turn++
	s.torch -= min(s.torch, 1)
	f.act(s, action, log)

	switch able := attackers & s.present &^ s.bound; {
	case log != nil || int(s.turn) >= f.firstBomb && s.present&f.bombCarriers != 0:
		f.playUnits(s, attackers|f.bombCarriers, target, log)
	case able&f.shooters != 0:
		// A shot that he dodges, or does not live to take, flies on.
		if damage := f.totalDamage(able, c); int(s.cell) == target && damage < int(s.health) {
			s.health -= int8(damage)
		} else {
			f.playUnits(s, able, target, nil)
		}
	case able != 0 && int(s.cell) == target && s.health > 0:
		for ; able != 0 && s.health > 0; able &= able - 1 {
			if s.health -= enemyDamage; able&-able&c.backhands != 0 {
				s.health += int8(enemyDamage - Backhand(enemyDamage))
			}
		}
		if s.health <= 0 {
			s.end(Died)
		}
	}

	switch {
	case s.health <= 0:
	case s.cell == f.stairs:
		s.end(Passed)
	case s.turn == TurnLimit:
		s.end(OutOfTurns)
	}
}

// withClearShot drops the shooters that have another unit between them and their target.
func (f *Floor) withClearShot(s *State, attackers unitSet, target int) unitSet {
	for rest := attackers & f.shooters; rest != 0; rest &= rest - 1 {
		if from := f.units[lowest(rest)].cell; f.firstInLine(s, from, f.strideBetween(from, target)) != target {
			attackers &^= rest & -rest
		}
	}
	return attackers
}

// totalDamage returns the damage that some of a cell's threats deal to it.
func (f *Floor) totalDamage(units unitSet, c *cell) int {
	return enemyDamage*bits.OnesCount16(units) + (wizardDamage-enemyDamage)*bits.OnesCount16(units&f.wizards) -
		(enemyDamage-Backhand(enemyDamage))*bits.OnesCount16(units&c.backhands)
}

// playUnits lets attackers strike and bombs tick, in the units' order.
func (f *Floor) playUnits(s *State, units unitSet, target int, log *narrator) {
	for ; units != 0; units &= units - 1 {
		if bit := units & -units; bit&s.present&f.bombCarriers != 0 {
			f.tick(s, lowest(bit), log)
		} else if bit&s.present&^s.bound != 0 {
			f.strike(s, lowest(bit), target, log)
		}
	}
}

func lowest(set unitSet) int { return bits.TrailingZeros16(set) % MaxUnits }

// strideBetween returns the step that leads from one cell to another in its row or column, at most Range away.
func (f *Floor) strideBetween(from, to int) int {
	switch gap := to - from; {
	case gap > Range:
		return f.stride[South]
	case gap > 0:
		return f.stride[East]
	case gap >= -Range:
		return f.stride[West]
	}
	return f.stride[North]
}

// firstInLine returns the nearest occupied cell that a shot reaches, or the last cell if it meets nobody.
func (f *Floor) firstInLine(s *State, from, stride int) int {
	at := from + stride
	for n := 1; n < Range && f.cells[at].unit&s.present == 0 && (at != int(s.cell) || s.health <= 0); n++ {
		at += stride
	}
	return at
}

func (f *Floor) act(s *State, action Action, log *narrator) {
	if !f.actions.Has(action.Do) {
		if log != nil {
			log.idles(action)
		}
		return
	}
	toward := s.facing.Turn(action.Toward)
	stride := f.stride[toward&3]
	next := int(s.cell) + stride
	neighbour := f.cells[next].unit & s.present
	if log != nil {
		log.acts(s, action, next, stride)
	}
	switch action.Do {
	case Walk:
		if neighbour == 0 && !f.cells[next].space.Wall() {
			s.cell = uint16(next)
		}
	case Attack:
		damage := SwordDamage
		if action.Toward&3 == Backward {
			damage = Backhand(SwordDamage)
		}
		f.hit(s, next, damage, log)
	case Shoot:
		f.hit(s, f.firstInLine(s, int(s.cell), stride), BowDamage, log)
	case Rescue:
		if neighbour&s.bound != 0 {
			f.rescue(s, neighbour, log)
		}
	case Bind:
		s.bound |= neighbour
	case Pivot:
		s.facing = toward
	case Detonate:
		f.detonate(s, next, toward, log)
	case Throw:
		f.throw(s, next, toward, log)
	case Rest:
		s.health = min(s.health+RestHealth, MaxHealth)
	case Light:
		s.torch = TorchTurns
	}
}

func (f *Floor) detonate(s *State, centre int, toward Facing, log *narrator) {
	left := f.stride[toward.Turn(Left)]
	if f.blast(s, BlastDamage, log, centre) && f.blast(s, SplashDamage, log, centre+left, centre-left, centre+f.stride[toward]) {
		f.hurtWarrior(s, SplashDamage, Died, log)
		if s.health <= 0 {
			f.earn(s, MaxHealth, log) // the gem pays for any victim, even this one
		}
	}
}

// throw hits three rows of three cells, from the nearest row and from the left.
func (f *Floor) throw(s *State, next int, toward Facing, log *narrator) {
	left := f.stride[toward.Turn(Left)]
	for row := 0; row < 3 && f.blast(s, ThrowDamage, log, next+left, next, next-left); row++ {
		next += f.stride[toward]
	}
}

func (f *Floor) rescue(s *State, bit unitSet, log *narrator) {
	s.bound &^= bit
	if f.units[lowest(bit)].kind == Captive {
		s.present &^= bit
		f.earn(s, f.level.Worth(Captive), log)
	}
}

// blast hits cells in order. It stops, and returns false, on setting off a captive's bomb.
func (f *Floor) blast(s *State, damage int, log *narrator, cells ...int) bool {
	for _, at := range cells {
		if carrier := f.cells[at].unit & s.present & f.bombCarriers; carrier != 0 {
			f.explode(s, lowest(carrier), log)
			return false
		}
		f.hit(s, at, damage, log)
	}
	return true
}

// hit deals the warrior's damage to whoever is on a cell.
func (f *Floor) hit(s *State, at, damage int, log *narrator) {
	if victim := f.cells[at].unit & s.present; victim != 0 && f.hurt(s, victim, damage, log) {
		f.earn(s, f.units[lowest(victim)].kind.MaxHealth(), log)
	}
}

func (f *Floor) earn(s *State, points int, log *narrator) {
	s.points += int32(points)
	if log != nil {
		log.earns(points)
	}
}

// hurt frees and damages one unit, and reports whether that killed it.
func (f *Floor) hurt(s *State, bit unitSet, damage int, log *narrator) bool {
	unit, wasBound := lowest(bit), s.bound&bit
	s.bound &^= bit
	s.unitHealth[unit] -= int8(damage)
	if log != nil {
		log.hurt(f.units[unit].kind.String(), wasBound != 0, damage, s.UnitHealth(unit))
	}
	if s.unitHealth[unit] > 0 {
		return false
	}
	s.present &^= bit
	if f.units[unit].kind == Captive {
		s.status |= captiveKilled
	}
	return true
}

func (f *Floor) hurtWarrior(s *State, damage int, ifFatal Ending, log *narrator) {
	if s.health -= int8(damage); s.health <= 0 {
		s.end(ifFatal)
	}
	if log != nil {
		log.hurt(log.warrior, false, damage, s.Health())
	}
}

// strike carries out an enemy's attack toward the cell where the warrior began the turn.
func (f *Floor) strike(s *State, unit, target int, log *narrator) {
	p := &f.units[unit]
	damage, at := f.totalDamage(1<<unit, &f.cells[target]), target
	if p.kind.Shoots() {
		at = f.firstInLine(s, p.cell, f.strideBetween(p.cell, target))
	}
	if log != nil {
		log.strikes(s, unit, target, at)
	}
	if at == int(s.cell) && s.health > 0 {
		f.hurtWarrior(s, damage, Died, log)
	} else if bystander := f.cells[at].unit & s.present; bystander != 0 {
		f.hurt(s, bystander, damage, log)
	}
}

func (f *Floor) tick(s *State, unit int, log *narrator) {
	left := f.units[unit].bomb - int(s.turn)
	if log != nil {
		log.ticks(left)
	}
	if left == 0 {
		f.explode(s, unit, log)
	}
}

func (f *Floor) explode(s *State, carrier int, log *narrator) {
	if log != nil {
		log.explodes(f.units[carrier].kind)
	}
	if s.health > 0 {
		f.hurtWarrior(s, bombDamage, Exploded, log)
	}
	for s.present != 0 {
		f.hurt(s, s.present&-s.present, bombDamage, log)
	}
}
