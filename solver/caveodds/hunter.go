// Package caveodds holds hunter and stalker, the strong WumpusWars bots. They chart the cave, keep the odds of pits, bats, the
// Wumpus and other players from what they have sensed, and take a risk only where waiting is worse.
package caveodds

import (
	"github.com/playout/playout/board"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/wumpus"
)

// Hunter returns the bot for games with these settings. It uses their counts, but not a fixed cave's tunnels.
func Hunter(settings wumpus.Settings) wumpus.Entrant { return DefaultHunter().Entrant(settings) }

// HunterParams are the judgements of the hunter that are open to tuning.
type HunterParams struct {
	PitRisk      float64 // the highest chance of a pit that beats lying in wait
	BatRisk      float64 // how much bats count as a pit: they do no harm, but may drop it where it cannot move
	UnseenShots  float64 // the chance, in a round, that another player's arrow has moved the Wumpus
	ReturnRounds int     // kept in hand for walking back to the Wumpus before it starts to roam
}

// DefaultHunter returns the parameters of Hunter.
func DefaultHunter() HunterParams {
	// An ambush wins about 65% of the time and a free run of the cave about 85%, which puts PitRisk near 1 - 65/85.
	return HunterParams{PitRisk: 0.22, BatRisk: 0.05, UnseenShots: 0.05, ReturnRounds: 10}
}

// Entrant is Hunter with these parameters.
func (p HunterParams) Entrant(settings wumpus.Settings) wumpus.Entrant {
	return wumpus.Entrant{Name: "hunter", New: func() wumpus.Bot {
		rooms := settings.Rooms
		return &hunter{
			HunterParams: p, mode: settings.Mode, deathmatch: settings.Deathmatch(), roundCap: settings.RoundCap,
			chart: newChart(rooms), pits: newHazard(rooms, settings.Pits), bats: newHazard(rooms, settings.Bats),
			wumpus: newTrail(rooms), rivals: make([]float64, rooms), shotIn: make([]int, rooms),
			goals: board.NewSet(rooms),
		}
	}}
}

type hunter struct {
	HunterParams
	mode                 wumpus.Mode
	deathmatch, roundCap int

	chart
	pits, bats hazard
	wumpus     trail
	rivals     []float64 // the odds of a player who keeps still in each room
	shotIn     []int     // the round of the last shot into each room
	random     rng.Stream
	round      int
	last       wumpus.Action
	stuck      bool // nothing is worth walking to, until something new is sensed

	goals board.Set
	rooms []int
}

func (h *hunter) Reset(_ int, random rng.Stream) {
	h.forget()
	h.pits.reset()
	h.bats.reset()
	h.wumpus.reset()
	clear(h.shotIn)
	if !h.mode.HuntsWumpus() {
		for room := range h.rivals {
			h.rivals[room] = 1
		}
	}
	h.random, h.round, h.last, h.stuck = random, 0, wumpus.Wait(), false
}

func (h *hunter) Act(obs *wumpus.Observation) wumpus.Action {
	h.round++
	if h.stuck && !obs.Wumpus && h.mode == wumpus.SP && h.last == wumpus.Wait() {
		return h.last
	}
	h.learn(obs)
	if h.mode.HuntsWumpus() {
		h.last = h.huntWumpus(obs)
	} else {
		h.last = h.outlive(obs)
	}
	if h.last.Shoot {
		h.shotIn[h.last.Room] = h.round
		h.route = h.route[:0]
	}
	return h.last
}

func (h *hunter) learn(obs *wumpus.Observation) {
	if !h.last.Shoot && h.last != wumpus.Wait() && obs.Room != h.last.Room {
		h.bats.found.Add(h.last.Room)
		h.pits.free.Add(h.last.Room)
		h.wumpus.odds[h.last.Room] = 0
		h.route = h.route[:0]
	}
	if h.last.Shoot && h.mode.HuntsWumpus() {
		h.wumpus.odds[h.last.Room] = 0
	}
	switch {
	case h.last.Shoot || h.round > h.deathmatch+1:
		h.wumpus.spread(&h.chart, 1)
		h.stuck = false
	case h.mode != wumpus.SP:
		h.wumpus.spread(&h.chart, h.UnseenShots)
	}
	if !h.visited.Has(obs.Room) {
		h.visit(obs.Room, obs.LegalMoves)
		h.pits.sense(obs.Room, h.around[obs.Room], obs.Pits)
		h.bats.sense(obs.Room, h.around[obs.Room], obs.Bats)
		h.stuck = false
	}
	h.wumpus.sense(&h.chart, obs.Room, obs.Wumpus)
	if obs.Wumpus {
		h.route = h.route[:0]
	}
}

// explore plans a route to the nearest unvisited room that is proved free of pits and bats.
func (h *hunter) explore(from int) bool {
	h.goals.Assign(h.frontier)
	h.goals.Keep(h.pits.free)
	h.goals.Keep(h.bats.free)
	h.goals.RemoveAll(h.wumpus.lairs)
	if h.goals.Meets(h.around[from]) {
		h.goals.Keep(h.around[from])
		h.route = append(h.route[:0], h.goals.Nth(0))
		return true
	}
	return h.goals.Count() > 0 && h.plan(from, h.goals, h.wumpus.lairs)
}

// venture plans a route to the room that is best to try when none is proved safe, if its chance of a pit is at most
// the given one.
func (h *hunter) venture(from int, maxPitChance float64) bool {
	h.goals.Clear()
	h.plan(from, h.goals, h.wumpus.lairs)
	h.seen.Keep(h.frontier)
	h.seen.RemoveAll(h.wumpus.lairs)
	h.rooms = h.seen.AppendTo(h.rooms[:0])
	h.pits.weigh(&h.chart)
	h.bats.weigh(&h.chart)
	best, leastRisk := -1, 2.0
	for _, room := range h.rooms {
		pit := h.pits.chance(room)
		if risk := pit + float64(h.BatRisk*h.bats.chance(room)); pit <= maxPitChance && risk < leastRisk {
			best, leastRisk = room, risk
		}
	}
	if best < 0 {
		return false
	}
	h.routeTo(from, best)
	return true
}
