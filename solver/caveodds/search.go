package caveodds

import "github.com/playout/playout/sim/wumpus"

// search plays while a mortal Wumpus moves only for an arrow.
func (s *stalker) search(smelled bool) wumpus.Action {
	if s.list = s.lairs.AppendTo(s.list[:0]); s.located && s.arrows > 0 && len(s.list) > 0 {
		switch lair := likeliest(s.wumpus.in, s.list); {
		case s.wumpus.in[lair] < s.Sure:
		case s.around[s.room].Has(lair):
			return s.shoot(lair)
		case s.approach(lair):
			return wumpus.Move(s.step())
		}
	}
	willRoam, late := s.roundCap > s.deathmatch, min(s.deathmatch, s.roundCap)-s.round <= s.Margin
	switch {
	case s.posted:
	case late && willRoam:
		s.post()
	case late && smelled && s.arrows > 0:
		return s.shoot(likeliest(s.wumpus.in, s.exits[s.room]))
	case len(s.route) > 0, s.explore(), s.venture(willRoam), s.patrol():
	case !willRoam && s.arrows > 0:
		return s.shoot(likeliest(s.wumpus.in, s.exits[s.room]))
	case s.canStir():
		if !smelled {
			return s.shoot(s.exits[s.room][0])
		}
		s.stepBack()
	default:
		s.post()
	}
	if len(s.route) > 0 {
		return wumpus.Move(s.step())
	}
	return wumpus.Wait()
}

func (s *stalker) shoot(room int) wumpus.Action {
	s.settle()
	s.route, s.posted = s.route[:0], false
	return wumpus.Shoot(room)
}

// settle works out the belief in a Wumpus that has neither moved nor been smelled.
func (s *stalker) settle() {
	if !s.unmoved || s.located {
		return
	}
	s.weighLairs()
	s.wumpus.dark = float64(float64(s.walk.dark()) * float64((1-s.pits.prior)*(1-s.bats.prior)))
	s.wumpus.scale(1 / max(s.wumpus.total(), 1e-9))
}

// approach plans a route to a visited room next to a lair.
func (s *stalker) approach(lair int) bool {
	s.goals.Clear()
	for _, room := range s.walk.links[lair] {
		if s.visited.Has(room) {
			s.goals.Add(room)
		}
	}
	return s.plan(s.room, s.goals, s.lairs)
}

// venture plans a route to the least risky unvisited room, if trying that promises more than staying on the chart.
func (s *stalker) venture(willRoam bool) bool {
	const smellWorth = 0.05
	s.weigh()
	staying := 0.0
	for _, room := range s.reach() {
		staying = max(staying, s.blindAmbush(room, max(s.arrows, 1)))
	}
	staying += float64(s.ChartWorth * float64(len(s.queue)) / float64(s.walk.rooms))
	if s.located {
		staying += smellWorth
	}
	if !willRoam {
		staying /= 2 // without an ambush, it has only blind shots
	}
	s.seen.Keep(s.frontier)
	s.seen.RemoveAll(s.lairs)
	s.list = s.seen.AppendTo(s.list[:0])
	best, leastRisk := -1, 1-staying/s.FreeRun
	for _, room := range s.list {
		if risk := s.pits.chance(room) + float64(s.BatRisk*s.bats.chance(room)); risk < leastRisk {
			best, leastRisk = room, risk
		}
	}
	if best >= 0 {
		s.routeTo(s.room, best)
	}
	return best >= 0
}

// patrol plans a route to the visited room whose smell, or lack of it, would tell most for each step.
func (s *stalker) patrol() bool {
	const worthAStep = 0.004
	if s.unmoved {
		return false
	}
	best, most := -1, worthAStep
	for _, room := range s.reach()[1:] {
		near := s.wumpus.sum(s.exits[room])
		if promise := near * (1 - near) / float64(s.steps[room]); promise > most {
			best, most = room, promise
		}
	}
	if best >= 0 {
		s.routeTo(s.room, best)
	}
	return best >= 0
}

// canStir reports whether to spend an arrow on making the Wumpus move. From two rooms away that is harmless, and it may move
// to where the chart can pin it down.
func (s *stalker) canStir() bool {
	return s.arrows > s.Reserve && len(s.reach()) > 1
}

// stepBack plans a route to the nearest room with no smell, or else to an ambush.
func (s *stalker) stepBack() {
	for _, room := range s.reach() {
		if s.wumpus.sum(s.exits[room]) < 0.01 {
			s.routeTo(s.room, room)
			return
		}
	}
	s.post()
}

// post plans a route to the best room in which to wait for the Wumpus to roam.
func (s *stalker) post() {
	s.settle()
	s.posted = true
	rooms := s.reach()
	if len(rooms) == 1 {
		return
	}
	best, most := s.room, -1.0
	for _, room := range rooms {
		if s.steps[room] > s.deathmatch-s.round+1 {
			break
		}
		if value := s.ambushValue(room, &s.wumpus, max(s.arrows, 1)); value > most {
			best, most = room, value
		}
	}
	s.routeTo(s.room, best)
}
