package caveodds

import "github.com/playout/playout/sim/wumpus"

// outlive plays where the Wumpus cannot be killed, or there is no arrow for it. Each action costs its chance of death in this
// round and the next, less what it is worth against the other players.
func (s *stalker) outlive(obs *wumpus.Observation) wumpus.Action {
	const (
		batRisk = 0.005
		// A Wumpus that does not roam is seldom stirred. Walking then beats waiting, best to the room left longest ago, for its arrows.
		stirred, restless, perRoundAway = 0.03, 0.0005, 1e-5
	)
	s.weigh()
	roams := s.round > s.deathmatch
	hunting := s.arrows > 0 && !s.mode.HuntsWumpus()
	s.senseRivals(obs.Others)
	onward := s.onward(roams)
	s.walk.step(&s.wumpus, &s.next)

	staying := s.danger(s.room)
	best, least := wumpus.Wait(), staying
	if !roams {
		least = float64(stirred*staying) + restless
	}
	exposed := s.exposure(s.room)
	least += exposed
	for _, exit := range s.exits[s.room] {
		if hit := s.sitter.in[exit] + s.walker.in[exit]; hunting && obs.Others && hit*float64(s.arrows) > s.MinHit {
			if cost := staying + exposed - float64(s.Kill*hit); cost < least {
				best, least = wumpus.Shoot(exit), cost
			}
		}
		cost := s.wumpus.in[exit] + s.pits.chance(exit) + float64(batRisk*s.bats.chance(exit)) + s.exposure(exit)
		if roams {
			cost += s.danger(exit)
		} else {
			cost -= float64(perRoundAway * float64(s.round-s.lastIn[exit]))
		}
		if exit == onward {
			cost -= s.Explore
		}
		if hunting {
			cost -= float64(s.Pursue * s.sitter.near(&s.walk, exit))
		}
		if cost < least {
			best, least = wumpus.Move(exit), cost
		}
	}
	if best.Shoot {
		s.sitter.in[best.Room], s.walker.in[best.Room] = 0, 0
	}
	return best
}

// danger returns the chance that the Wumpus's next move is into a room, or leaves no safe way out of it.
func (s *stalker) danger(room int) float64 {
	eaten := s.next.in[room]
	if !s.visited.Has(room) {
		return eaten
	}
	var near, staying float64
	for _, exit := range s.exits[room] {
		near += s.next.in[exit]
		staying += float64(s.next.in[exit] * s.walk.perExit[exit])
	}
	for _, exit := range s.exits[room] {
		staying = min(staying, s.next.in[exit]+float64(near*s.pits.chance(exit)))
	}
	return eaten + staying
}

// onward returns the next step toward an unvisited room or, once it has found two rooms that are good to pace between, toward those; or -1.
func (s *stalker) onward(roams bool) int {
	const goodEnough, perStep, perRound = 2, 0.1, 0.005 // in unguarded tunnels
	home, least := -1, 1e9
	if roams {
		for _, room := range s.reach() {
			for _, exit := range s.exits[room] {
				if s.visited.Has(exit) {
					if cost := float64(s.unguarded(room, exit)) + float64(perStep*float64(s.steps[room])); cost < least {
						home, least = room, cost
					}
				}
			}
		}
	}
	if least > goodEnough+float64(float64(s.round)*perRound) && s.explore() {
		return s.step()
	}
	if home < 0 || home == s.room {
		return -1
	}
	s.reach()
	s.routeTo(s.room, home)
	return s.step()
}

// unguarded counts the tunnels by which the Wumpus can surprise one who paces between two rooms: those from rooms that cannot be
// smelled from the other end. It is lowest on a side of a triangle.
func (s *stalker) unguarded(a, b int) int {
	count := len(s.exits[a]) + len(s.exits[b]) - 2
	for _, exit := range s.exits[a] {
		if s.around[b].Has(exit) {
			count -= 2
		}
	}
	return count
}
