package caveodds

import "github.com/playout/playout/sim/wumpus"

// ambush plays while a mortal Wumpus roams. Without a smell, keeping still is safe for a round and walking is not, so it
// weighs its actions only while the last smell still tells where the Wumpus is.
func (s *stalker) ambush(smelled bool) wumpus.Action {
	const freshFor = 2
	s.settle()
	if s.round-s.lastSmell > freshFor || !smelled && s.visited.Count() == 1 {
		return wumpus.Wait()
	}
	best, most := wumpus.Wait(), s.valueAfter(s.room, s.room, s.arrows)
	for _, exit := range s.exits[s.room] {
		if s.visited.Has(exit) && s.wumpus.in[exit] < 0.5 {
			if value := s.valueAfter(exit, exit, s.arrows); value > most {
				best, most = wumpus.Move(exit), value
			}
		}
	}
	if smelled {
		target := likeliest(s.wumpus.in, s.exits[s.room])
		if s.wumpus.in[target]+s.valueAfter(s.room, target, s.arrows-1) >= most {
			return wumpus.Shoot(target)
		}
	}
	return best
}

// valueAfter returns the chance of a later win from a room, counting only the cases in which the Wumpus is not now in another.
func (s *stalker) valueAfter(room, without, arrows int) float64 {
	if arrows == 0 {
		return 0
	}
	was := s.wumpus.in[without]
	s.wumpus.in[without] = 0
	s.walk.step(&s.wumpus, &s.next)
	s.wumpus.in[without], s.next.in[room] = was, 0
	return s.ambushValue(room, &s.next, arrows)
}

// ambushValue returns the chance of a win by waiting in a visited room, times the belief's total. It follows the Wumpus for some
// rounds, and values each round's smell by how well the belief then tells the exits apart.
func (s *stalker) ambushValue(room int, from *belief, arrows int) (value float64) {
	const horizon = 6
	now, next := &s.ahead[0], &s.ahead[1]
	now.assign(from)
	left := now.total() - now.in[room]
	now.in[room] = 0
	later, afterMiss := s.blindAmbush(room, arrows), s.blindAmbush(room, arrows-1)
	exits := s.exits[room]
	for round := 0; ; round++ {
		if near := now.sum(exits); near > 0 {
			value += s.smellValue(exits, now, later, afterMiss)
			left -= near
			for _, exit := range exits {
				now.in[exit] = 0
			}
		}
		if round == horizon {
			return value + float64(left*later)
		}
		s.walk.step(now, next)
		now, next = next, now
	}
}

// smellValue returns the chance of a win on smelling the Wumpus, times the chance of that. The stalker may shoot at the likeliest
// exit. Or it may back off through the least likely: if the Wumpus then walks into the room that it left, the shot is all but sure.
func (s *stalker) smellValue(exits []int, b *belief, later, afterMiss float64) float64 {
	const sureShot = 0.95
	var near, entering float64
	target, way := exits[0], -1
	for _, exit := range exits {
		near += b.in[exit]
		entering += float64(b.in[exit] * s.walk.perExit[exit])
		if b.in[exit] > b.in[target] {
			target = exit
		}
		if s.visited.Has(exit) && (way < 0 || b.in[exit] < b.in[way]) {
			way = exit
		}
	}
	others := func(exit int) (enters, leaves float64) {
		enters = entering - float64(b.in[exit]*s.walk.perExit[exit])
		return enters, near - b.in[exit] - enters
	}
	_, leaves := others(target)
	value := b.in[target] + float64(leaves*afterMiss)
	if way >= 0 {
		enters, leaves := others(way)
		value = max(value, float64(enters*sureShot)+float64(leaves*later))
	}
	return value
}

// blindAmbush returns the chance of a win by waiting in a visited room for a Wumpus that may be anywhere. It then arrives at each
// exit in proportion to that room's other tunnels.
func (s *stalker) blindAmbush(room, arrows int) (value float64) {
	var all, hit, dies, diesByTarget float64
	exits := s.exits[room]
	for _, exit := range exits {
		ways := float64(len(s.walk.links[exit])) + s.walk.stubs[exit] - 1
		fatal := float64(ways * s.walk.perExit[exit])
		if all, dies = all+ways, dies+fatal; ways > hit {
			hit, diesByTarget = ways, fatal
		}
	}
	hit, dies = hit/all, (dies-diesByTarget)/all
	for range min(arrows, 8) {
		value = hit + float64((1-hit-dies)*value)
	}
	return value
}
