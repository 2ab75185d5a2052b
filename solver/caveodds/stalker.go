package caveodds

import (
	"github.com/playout/playout/board"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/wumpus"
)

// StalkerParams are the judgements of the stalker that are open to tuning.
type StalkerParams struct {
	// Alone:
	Sure       float64 // the chance of a hit at which it shoots a Wumpus that keeps still
	FreeRun    float64 // the chance of a win that it expects beyond a risky room; higher is bolder
	ChartWorth float64 // what a chart of the whole cave adds to the chance of a win without taking such a risk
	BatRisk    float64 // how much bats count as a pit
	Reserve    int     // the arrows that it does not spend on making the Wumpus move
	Margin     int     // the rounds kept for walking to an ambush

	// In a race, in place of the first two:
	RaceSure, RaceFreeRun float64

	// Against players, each as the chance of death that it is worth:
	Kill    float64 // killing a rival
	Explore float64 // a step toward an unvisited room
	Pursue  float64 // being next to a rival who keeps still
	Fear    float64 // being next to one who may shoot
	MinHit  float64 // and the least chance of a hit for which it spends its last arrow
}

// DefaultStalker returns the parameters of Stalker.
func DefaultStalker() StalkerParams {
	return StalkerParams{
		Sure: 0.875, FreeRun: 0.9062, ChartWorth: 0.027, BatRisk: 0.1645, Reserve: 3, Margin: 7, RaceSure: 0.2, RaceFreeRun: 1.15,
		Kill: 0.1, Explore: 0.008, Pursue: 0.02, Fear: 0.3, MinHit: 0.1,
	}
}

// Stalker returns a stronger bot than Hunter. It follows the Wumpus and its rivals with Bayes filters, and values each place to
// lie in wait by where the Wumpus would come from. It uses the settings' counts, but not a fixed cave's tunnels.
func Stalker(settings wumpus.Settings) wumpus.Entrant { return DefaultStalker().Entrant(settings) }

// Entrant is Stalker with these parameters.
func (p StalkerParams) Entrant(settings wumpus.Settings) wumpus.Entrant {
	if settings.Mode == wumpus.PVE {
		p.Sure, p.FreeRun = p.RaceSure, p.RaceFreeRun
	}
	return wumpus.Entrant{Name: "stalker", New: func() wumpus.Bot {
		rooms := settings.Rooms
		return &stalker{
			StalkerParams: p, mode: settings.Mode, deathmatch: settings.Deathmatch(), roundCap: settings.RoundCap,
			numbers: make([]int, rooms), chart: newChart(rooms), walk: walk{rooms: rooms, links: make([][]int, 0, rooms)},
			pits: newHazard(rooms, settings.Pits), bats: newHazard(rooms, settings.Bats), lastIn: make([]int, rooms),
			wumpus: newBelief(rooms), lairs: board.NewSet(rooms), rivals: rivals{walker: newBelief(rooms), sitter: newBelief(rooms)},
			next: newBelief(rooms), ahead: [2]belief{newBelief(rooms), newBelief(rooms)}, goals: board.NewSet(rooms), steps: make([]int, rooms),
		}
	}}
}

// A stalker numbers rooms in the order in which it sees them, so that its work grows with its chart and not with the cave.
// Only Act, learn and number know the cave's own numbers.
type stalker struct {
	StalkerParams
	mode                 wumpus.Mode
	deathmatch, roundCap int
	numbers              []int // one more than its own number, for each of the cave's rooms; 0 if unseen
	names                []int // the reverse

	chart
	walk       walk
	pits, bats hazard
	weighed    bool  // the hazards' odds are up to date
	lastIn     []int // the round in which the stalker was last in each room
	rivals

	wumpus    belief
	unmoved   bool      // it is where it was dealt, which is never with a pit or bats
	located   bool      // it was smelled, and is not known to have moved since
	lairs     board.Set // the rooms that it is then too likely to be in to walk through
	lastSmell int       // the round

	room, round, arrows int
	last                wumpus.Action
	posted              bool // it has chosen its ambush

	// Working space.
	next        belief
	ahead       [2]belief
	goals       board.Set
	list, steps []int
}

func (s *stalker) Reset(int, rng.Stream) {
	clear(s.numbers)
	s.names = s.names[:0]
	s.forget()
	s.walk.reset()
	s.pits.reset()
	s.bats.reset()
	s.resetRivals()
	s.wumpus.reset()
	s.lairs.Clear()
	s.unmoved, s.located, s.posted = true, false, false
	s.round, s.lastSmell, s.last = 0, -wumpus.MaxRoundCap, wumpus.Wait()
}

func (s *stalker) Act(obs *wumpus.Observation) wumpus.Action {
	s.round++
	if s.posted && len(s.route) == 0 && s.round <= s.deathmatch && s.mode == wumpus.SP && s.last == wumpus.Wait() {
		return s.last // nothing can have changed
	}
	s.learn(obs)
	switch {
	case !s.mode.HuntsWumpus() || s.arrows == 0 && s.round > s.deathmatch:
		s.last = s.outlive(obs)
	case s.round > s.deathmatch:
		s.last = s.ambush(obs.Wumpus)
	default:
		s.last = s.search(obs.Wumpus)
	}
	action := s.last
	if action != wumpus.Wait() {
		action.Room = s.names[action.Room]
	}
	return action
}

// number returns the stalker's own number for a room, and puts the room on the chart if it is new.
func (s *stalker) number(name int) int {
	if s.numbers[name] == 0 {
		room := len(s.names)
		s.names = append(s.names, name)
		s.numbers[name] = room + 1
		s.wumpus.addRoom(s.walk.dark())
		s.walker.addRoom(s.walk.dark())
		s.sitter.addRoom(s.walk.dark())
		s.walk.addRoom()
		s.lastIn[room] = 0
	}
	return s.numbers[name] - 1
}

func (s *stalker) learn(obs *wumpus.Observation) {
	if s.last != wumpus.Wait() {
		if s.mode.HuntsWumpus() || !s.last.Shoot {
			s.wumpus.in[s.last.Room] = 0
		}
		if !s.last.Shoot && s.names[s.last.Room] != obs.Room {
			s.bats.found.Add(s.last.Room)
			s.pits.free.Add(s.last.Room)
			s.route, s.weighed, s.posted = s.route[:0], false, false
		}
	}
	// The Wumpus moved after the stalker did, so the new room's tunnels are charted first.
	s.room, s.arrows = s.number(obs.Room), obs.Arrows
	s.lastIn[s.room] = s.round
	isNew := !s.visited.Has(s.room)
	if isNew {
		s.chartRoom(obs)
	}
	const unseenShots = 0.03 // the chance, in a round, that another player's arrow has moved it
	switch {
	case s.last.Shoot || s.round > s.deathmatch+1:
		s.walk.step(&s.wumpus, &s.next)
		s.wumpus, s.next = s.next, s.wumpus
		s.unmoved, s.located = false, false
	case s.mode != wumpus.SP && s.round > 1:
		s.walk.step(&s.wumpus, &s.next)
		s.wumpus.blend(&s.next, unseenShots)
		s.unmoved = false
	case s.unmoved && !isNew:
		return
	}
	s.smell(obs.Wumpus)
}

func (s *stalker) chartRoom(obs *wumpus.Observation) {
	s.list = s.list[:0]
	known := len(s.names)
	for _, name := range obs.LegalMoves {
		s.list = append(s.list, s.number(name))
	}
	s.chart.visit(s.room, s.list)
	s.walk.visit(&s.chart, s.room)
	s.wumpus.visit(&s.chart, s.room)
	s.rivals.visit(&s.chart, s.room, known)
	s.pits.sense(s.room, s.around[s.room], obs.Pits)
	s.bats.sense(s.room, s.around[s.room], obs.Bats)
	s.weighed = false
}

func (s *stalker) smell(smelled bool) {
	exits := s.exits[s.room]
	s.wumpus.sense(s.room, exits, smelled, &s.next)
	if smelled {
		s.located, s.lastSmell, s.route = true, s.round, s.route[:0]
	}
	if s.unmoved && !s.located {
		return // the odds are even, and their total is of no use yet
	}
	if s.unmoved {
		s.weighLairs()
	}
	total := s.wumpus.total()
	if total < 1e-12 { // the model of the unseen tunnels, or of other players' shots, was wrong
		if !smelled {
			s.wumpus.dark = 1
		}
		for room := range s.wumpus.in {
			if room != s.room && s.around[s.room].Has(room) == smelled {
				s.wumpus.in[room] = 1
			}
		}
		total = s.wumpus.total()
	}
	s.wumpus.scale(1 / total)
	s.lairs.Clear()
	if s.located {
		const negligible = 0.02
		for room, chance := range s.wumpus.in {
			if chance > negligible {
				s.lairs.Add(room)
			}
		}
	}
}

// weighLairs gives each room that an unmoved Wumpus can be in the chance that it has neither a pit nor bats.
func (s *stalker) weighLairs() {
	s.weigh()
	for room, chance := range s.wumpus.in {
		if chance > 0 {
			s.wumpus.in[room] = s.habitable(room)
		}
	}
}

func (s *stalker) habitable(room int) float64 {
	return float64((1 - s.pits.chance(room)) * (1 - s.bats.chance(room)))
}

func (s *stalker) weigh() {
	if !s.weighed {
		s.pits.weigh(&s.chart)
		s.bats.weigh(&s.chart)
		s.weighed = true
	}
}

// explore plans a route to the nearest unvisited room that is safe.
func (s *stalker) explore() bool {
	s.goals.Assign(s.frontier)
	s.goals.Keep(s.pits.free)
	s.goals.Keep(s.bats.free)
	s.goals.RemoveAll(s.lairs)
	return s.goals.Count() > 0 && s.plan(s.room, s.goals, s.lairs)
}

// reach returns the rooms that can be walked to, nearest first and starting with its own, and sets their steps.
func (s *stalker) reach() []int {
	s.goals.Clear()
	s.plan(s.room, s.goals, s.lairs)
	s.steps[s.room] = 0
	for _, room := range s.queue[1:] {
		s.steps[room] = s.steps[s.cameFrom[room]] + 1
	}
	return s.queue
}
