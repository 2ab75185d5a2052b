package caveodds

// rivals is what the stalker makes of the other players. It cannot tell them apart, so it keeps two accounts.
type rivals struct {
	walker belief // one who walks at random, but stops to shoot when it senses somebody
	sitter belief // those who keep still; its total may be above 1

	quiver float64 // the chance that a walker has arrows, which it spends while the two sense each other
	armed  float64 // the same while a rival is sensed, and else 0
}

func (r *rivals) resetRivals() {
	r.walker.reset()
	r.sitter.reset()
	r.quiver, r.armed = 1, 0
}

// visit takes in a new room. Its exits from the number known on are new too.
func (r *rivals) visit(c *chart, room, known int) {
	for _, exit := range c.exits[room] {
		// What lay behind the room was sensed from the one before, and that is all there is to know of these.
		if exit >= known && r.sitter.behind[room] > 0 {
			r.walker.in[exit], r.sitter.in[exit] = 0, 0
		}
	}
	r.walker.visit(c, room)
	r.sitter.visit(c, room)
}

// exposure returns the cost of being in a room that a rival may shoot into.
func (s *stalker) exposure(room int) float64 {
	return float64(s.Fear * s.armed * s.walker.near(&s.walk, room))
}

// senseRivals moves the walker, and takes in whether anyone is within two tunnels.
func (s *stalker) senseRivals(sensed bool) {
	const (
		stops, keepsArrows, findsArrows = 0.95, 0.9, 0.1
		arrivals                        = 1.2        // walkers behind an unvisited room, for each room there
		ruledOut, least                 = 1e-3, 1e-5 // not 0, since a walker may turn sitter
	)
	s.walk.step(&s.walker, &s.next)
	s.walker.blend(&s.next, 1-float64(s.armed*stops))
	exits, near := s.exits[s.room], s.withinTwo()
	walkerNear, sitterNear := s.walker.sum(near), s.sitter.sum(near)
	for _, exit := range exits {
		share := s.walk.stubs[exit] / float64(s.walk.rooms)
		s.walker.behind[exit] += float64(share * arrivals)
		if s.sitter.behind[exit] == 0 {
			s.sitter.behind[exit] = share
		}
		walkerNear += s.walker.behind[exit]
		sitterNear += s.sitter.behind[exit]
	}
	walkerRatio, sitterRatio := ruledOut, ruledOut
	if sensed {
		sitterNear, walkerNear = min(sitterNear, 1), min(walkerNear, 1)
		walkerRatio = 1 / max(sitterNear, ruledOut)
		sitterRatio = 1 / max(1-float64((1-sitterNear)*(1-walkerNear)), ruledOut)
		s.armed, s.quiver = s.quiver, float64(s.quiver*keepsArrows)
	} else {
		s.armed, s.quiver = 0, s.quiver+float64(findsArrows*(1-s.quiver))
	}
	for _, room := range near {
		s.walker.in[room] *= walkerRatio
		if s.sitter.in[room] = max(s.sitter.in[room]*sitterRatio, least); s.habitable(room) == 0 {
			s.walker.in[room], s.sitter.in[room] = 0, 0
		}
	}
	for _, exit := range exits {
		if !s.visited.Has(exit) {
			s.walker.behind[exit] *= walkerRatio
			s.sitter.behind[exit] = max(s.sitter.behind[exit]*sitterRatio, least)
		}
	}
	s.walker.scale(1 / max(s.walker.total(), 1e-300))
}

// withinTwo lists the rooms on the chart that are known to be at most two tunnels away.
func (s *stalker) withinTwo() []int {
	s.goals.Assign(s.around[s.room])
	for _, exit := range s.exits[s.room] {
		for _, room := range s.walk.links[exit] {
			s.goals.Add(room)
		}
	}
	s.list = s.goals.AppendTo(s.list[:0])
	return s.list
}
