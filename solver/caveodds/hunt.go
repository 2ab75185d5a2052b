package caveodds

import "github.com/playout/playout/sim/wumpus"

// huntWumpus plays the modes in which the Wumpus is mortal.
func (h *hunter) huntWumpus(obs *wumpus.Observation) wumpus.Action {
	if obs.Arrows == 0 {
		return h.roam(obs)
	}
	if h.round > h.deathmatch+1 {
		return h.ambush(obs)
	}
	lairs := h.wumpus.lairs.Count()
	timeLeft := min(h.deathmatch, h.roundCap)-h.round > h.ReturnRounds
	// Alone, it pays to look for a second smell that tells the lairs apart. In a race it does not.
	ready := lairs == 1 || lairs > 1 && (!timeLeft || h.mode == wumpus.PVE)
	switch {
	case ready && obs.Wumpus:
	case ready && h.stalk(obs.Room), len(h.route) > 0, !h.stuck && h.explore(obs.Room):
		return wumpus.Move(h.step())
	case obs.Wumpus:
	case lairs > 1 && h.stalk(obs.Room), !h.stuck && timeLeft && h.venture(obs.Room, h.PitRisk):
		return wumpus.Move(h.step())
	default:
		h.stuck = true
		return wumpus.Wait()
	}
	return wumpus.Shoot(likeliest(h.wumpus.odds, obs.LegalMoves))
}

// stalk plans a route to a visited room next to the Wumpus's likeliest lair.
func (h *hunter) stalk(from int) bool {
	h.rooms = h.wumpus.lairs.AppendTo(h.rooms[:0])
	lair := likeliest(h.wumpus.odds, h.rooms)
	h.goals.Clear()
	h.goals.Add(lair)
	h.wumpus.lairs.Remove(lair)
	found := h.plan(from, h.goals, h.wumpus.lairs) && len(h.route) > 1
	h.wumpus.lairs.Add(lair)
	if found {
		h.route = append(h.route[:0], h.route[1:]...)
	} else {
		h.route = h.route[:0]
	}
	return found
}

// ambush keeps still while the Wumpus roams: it must pass an adjacent room first, whereas a walker can meet it head on.
// After a miss it tends to come back by the exit that it was in, so the exit shot at longest ago is the best guess.
func (h *hunter) ambush(obs *wumpus.Observation) wumpus.Action {
	if !obs.Wumpus {
		h.stuck = true
		return wumpus.Wait()
	}
	best := obs.LegalMoves[0]
	for _, exit := range obs.LegalMoves {
		if h.shotIn[exit] < h.shotIn[best] {
			best = exit
		}
	}
	return wumpus.Shoot(best)
}
