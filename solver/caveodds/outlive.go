package caveodds

import "github.com/playout/playout/sim/wumpus"

// outlive plays the modes in which the quarry is the other players.
func (h *hunter) outlive(obs *wumpus.Observation) wumpus.Action {
	best := h.senseRivals(obs)
	if obs.Others && obs.Arrows > 0 && !obs.Wumpus {
		if target := likeliest(h.rivals, obs.LegalMoves); h.rivals[target] >= best {
			h.rivals[target] = 0
			return wumpus.Shoot(target)
		}
	}
	return h.roam(obs)
}

// senseRivals updates the odds of the rooms known to be within two tunnels, and returns the highest of them.
// None is ruled out for good, since a rival may move.
func (h *hunter) senseRivals(obs *wumpus.Observation) (highest float64) {
	const least, most, evidence = 0.01, 1e12, 4
	h.goals.Assign(h.around[obs.Room])
	for _, exit := range obs.LegalMoves {
		if h.visited.Has(exit) {
			h.goals.AddAll(h.around[exit])
		}
	}
	h.rooms = h.goals.AppendTo(h.rooms[:0])
	for _, room := range h.rooms {
		if obs.Others {
			h.rivals[room] = min(max(h.rivals[room], least)*evidence, most)
		} else {
			h.rivals[room] = least
		}
		highest = max(highest, h.rivals[room])
	}
	return highest
}

// roam keeps moving through safe rooms. That finds arrows and rivals, and leaves a room behind that the Wumpus cannot
// have reached, to fall back to.
func (h *hunter) roam(obs *wumpus.Observation) wumpus.Action {
	if obs.Wumpus {
		return h.dodge(obs)
	}
	if len(h.route) > 0 || h.explore(obs.Room) {
		return wumpus.Move(h.step())
	}
	h.goals.Assign(h.around[obs.Room])
	h.goals.Keep(h.pits.free)
	if h.goals.Meets(h.visited) && h.random.Below(16) > 0 { // now and then it lets bats show it another part of the cave
		h.goals.Keep(h.visited)
	}
	if choices := h.goals.Count(); choices > 0 {
		return wumpus.Move(h.goals.Nth(h.random.Below(choices)))
	}
	return wumpus.Wait()
}

// dodge takes the exit least likely to kill, unless staying next to the Wumpus is safer.
func (h *hunter) dodge(obs *wumpus.Observation) wumpus.Action {
	action, leastRisk := wumpus.Wait(), 1/typicalExits
	if h.round <= h.deathmatch {
		leastRisk = 0.1 // it moves only for an arrow, but the hunter would be held here until then
	}
	h.pits.weigh(&h.chart)
	for _, exit := range obs.LegalMoves {
		if risk := h.wumpus.odds[exit] + h.pits.chance(exit); risk < leastRisk {
			action, leastRisk = wumpus.Move(exit), risk
		}
	}
	return action
}
