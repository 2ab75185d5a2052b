package caveodds

import "github.com/playout/playout/board"

// A hazard is what is known of the pits, or of the bats, which never move.
type hazard struct {
	count    int
	free     board.Set // rooms proved to have none
	found    board.Set // rooms proved to have one
	warnings []int     // visited rooms where it was sensed

	odds     []float64 // for the rooms next to a warning; set by weigh
	prior    float64
	suspects []int
	spare    board.Set
}

func newHazard(rooms, count int) hazard {
	return hazard{
		count: count, free: board.NewSet(rooms), found: board.NewSet(rooms), odds: make([]float64, rooms),
		spare: board.NewSet(rooms),
	}
}

func (h *hazard) reset() {
	h.free.Clear()
	h.found.Clear()
	h.warnings = h.warnings[:0]
}

func (h *hazard) sense(room int, around board.Set, sensed bool) {
	h.free.Add(room)
	if sensed {
		h.warnings = append(h.warnings, room)
	} else {
		h.free.AddAll(around)
	}
}

// weigh works out the odds. Each warning says that at least one of its suspects has the hazard; unless a proved one
// explains it, it multiplies a suspect's odds by one over the chance that another suspect would explain it.
// That is exact while warnings share no suspects.
func (h *hazard) weigh(c *chart) {
	for _, room := range h.warnings {
		if h.suspect(c, room); len(h.suspects) == 1 {
			h.found.Add(h.suspects[0])
		}
	}
	open := len(h.odds) - h.free.Count() - h.found.Count()
	h.prior = min(float64(h.count-h.found.Count())/float64(max(open, 1)), 0.99)
	for _, room := range h.warnings {
		for _, exit := range c.exits[room] {
			h.odds[exit] = h.prior / (1 - h.prior)
		}
	}
	for _, room := range h.warnings {
		if h.prior == 0 || c.around[room].Meets(h.found) {
			continue
		}
		h.suspect(c, room)
		othersFree := 1.0
		for range len(h.suspects) - 1 {
			othersFree = float64(othersFree * (1 - h.prior))
		}
		for _, suspect := range h.suspects {
			h.odds[suspect] /= 1 - othersFree
		}
	}
}

func (h *hazard) suspect(c *chart, warning int) {
	h.spare.Assign(c.around[warning])
	h.spare.RemoveAll(h.free)
	h.suspects = h.spare.AppendTo(h.suspects[:0])
}

// chance returns how likely a room on the chart is to have the hazard, after weigh.
func (h *hazard) chance(room int) float64 {
	switch {
	case h.free.Has(room):
		return 0
	case h.found.Has(room):
		return 1
	}
	return h.odds[room] / (1 + h.odds[room])
}
