package warrior

// An Observation is the warrior's senses for one turn. They are free, and each is worked out only when it is called.
// A sense that he does not own gives its zero value.
type Observation struct {
	floor    *Floor
	state    *State
	fullView bool
}

// Observe returns what the warrior senses in a state. It is valid until that state changes.
func (f *Floor) Observe(s *State) Observation { return Observation{floor: f, state: s} }

// ObserveAll is Observe with the full view added. The dark rules have none, so there it is just Observe.
func (f *Floor) ObserveAll(s *State) Observation { return Observation{f, s, !f.level.Dark} }

// FullView returns the true floor and state, to a bot that has declared that it takes them.
func (o *Observation) FullView() (floor *Floor, state State, ok bool) {
	if !o.fullView {
		return nil, State{}, false
	}
	return o.floor, *o.state, true
}

// Turn returns the number of the turn to be played, from 1.
func (o *Observation) Turn() int { return int(o.state.turn) + 1 }

// Abilities returns what the warrior owns.
func (o *Observation) Abilities() Abilities { return o.floor.level.Abilities }

func (o *Observation) owns(a Ability) bool { return o.floor.level.Abilities.Has(a) }

// Dark reports whether the early design's rules hold.
func (o *Observation) Dark() bool { return o.floor.level.Dark }

// Size returns the floor's extent from west to east, and from north to south.
func (o *Observation) Size() (width, height int) { return o.floor.level.Width, o.floor.level.Height }

// A Census counts units, by Kind.
type Census [Captive + 1]int

// Contents counts the units that the floor had at the start.
func (o *Observation) Contents() (census Census) {
	for i := range o.floor.level.Units {
		census[o.floor.units[i].kind]++
	}
	return census
}

// Torch returns the number of turns, this one included, in which the torch burns.
func (o *Observation) Torch() int { return o.state.Torch() }

// Health returns the warrior's health.
func (o *Observation) Health() int {
	if !o.owns(Health) {
		return 0
	}
	return o.state.Health()
}

// Feel returns the adjacent square.
func (o *Observation) Feel(d Direction) Space {
	f, s := o.floor, o.state
	if !o.owns(Feel) {
		return 0
	}
	return f.spaceOf(s, int(s.cell)+f.stride[s.facing.Turn(d)]) & f.sensed
}

// CanLook reports whether Look works: the warrior owns it, and in the dark his torch burns.
func (o *Observation) CanLook() bool { return o.owns(Look) && (!o.Dark() || o.state.torch > 0) }

// Look returns the next squares in a direction, nearest first. Units and walls hide nothing.
func (o *Observation) Look(d Direction) (line [Range]Space) {
	if !o.CanLook() {
		return line
	}
	f, s := o.floor, o.state
	at, stride := int(s.cell), f.stride[s.facing.Turn(d)]
	for i := range line {
		at += stride
		line[i] = f.spaceOf(s, at) & f.sensed
	}
	return line
}

// Listen appends a Space for each unit that is heard. Under the released rules that is every unit, in acting order. In
// the dark it is those within Earshot, ordered by kind, and each Space tells only who the unit is.
func (o *Observation) Listen(heard []Space) []Space {
	f, s := o.floor, o.state
	if !o.owns(Listen) {
		return heard
	}
	if !o.Dark() {
		for rest := s.present; rest != 0; rest &= rest - 1 {
			heard = append(heard, f.spaceOf(s, f.units[lowest(rest)].cell))
		}
		return heard
	}
	var near Census
	here := f.Position(s)
	for rest := s.present; rest != 0; rest &= rest - 1 {
		if u := &f.level.Units[lowest(rest)]; here.Distance(u.At) <= Earshot {
			near[u.Kind]++
		}
	}
	for kind, count := range near {
		space := knownBit | Space(kind)
		if Kind(kind) == Captive {
			space |= boundBit
		}
		for range count {
			heard = append(heard, space)
		}
	}
	return heard
}

// DirectionOf returns the direction of a sensed square. Obstacles are ignored.
func (o *Observation) DirectionOf(space Space) Direction {
	if !o.owns(DirectionOf) {
		return 0
	}
	return o.directionOf(space.point())
}

// DirectionOfStairs returns the direction of the stairs. Obstacles are ignored.
func (o *Observation) DirectionOfStairs() Direction {
	if !o.owns(DirectionOfStairs) {
		return 0
	}
	return o.directionOf(o.floor.level.Stairs)
}

func (o *Observation) directionOf(p Point) Direction {
	return o.state.facing.DirectionOf(o.floor.Position(o.state).Bearing(p))
}

// DistanceOf returns the number of steps to a sensed square, ignoring units.
func (o *Observation) DistanceOf(space Space) int {
	if !o.owns(DistanceOf) {
		return 0
	}
	return o.floor.Position(o.state).Distance(space.point())
}

// Distance returns the number of steps to the stairs, ignoring units.
func (o *Observation) Distance() int {
	if !o.owns(Distance) {
		return 0
	}
	return o.floor.Position(o.state).Distance(o.floor.level.Stairs)
}
