package doom

import (
	"math"
	"slices"
)

// An Observation is what the player knows: the game variables, and one of Objects, Rays and Frame as
// Settings.Sense says.
type Observation struct {
	Tic     int     `json:"tic"` // tics played so far
	Health  int     `json:"health"`
	Ammo    int     `json:"ammo"`
	Kills   int     `json:"kills"`   // monsters that have died, whoever killed them
	Reward  float64 `json:"reward"`  // of the last step
	Buttons Buttons `json:"buttons"` // those that work

	Objects []Object `json:"objects"` // nearest first
	Rays    []Ray    `json:"rays"`    // from left to right
	Frame   *Frame   `json:"frame,omitempty"`
	State   *State   `json:"state,omitempty"` // only in the full view

	// Source is for an engine that wraps an Env, and has a flat view of its own that reads more than this holds.
	Source any `json:"-"`
}

// An Object is a living monster, a missile or an item whose centre is in the field of view and not behind a wall.
type Object struct {
	Kind     Kind    `json:"kind"`
	Distance float64 `json:"distance"` // between centres
	Bearing  float64 `json:"bearing"`  // in degrees to the left of straight ahead
}

// State is the true state, through walls.
type State struct {
	Player Thing   `json:"player"`
	Things []Thing `json:"things"` // living monsters, then missiles, then items; each group oldest first
}

// A Thing is a square on the map.
type Thing struct {
	ID     int     `json:"id"`
	Kind   Kind    `json:"kind"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	VX     float64 `json:"vx"` // momentum, in units a tic; monsters walk without any
	VY     float64 `json:"vy"`
	Angle  float64 `json:"angle"`  // which way a body faces, in degrees from 0 up to 360
	Radius float64 `json:"radius"` // half of its side
	Health int     `json:"health"`
}

// Observe overwrites obs with what the player knows, and reuses its storage. There is only seat 0.
func (e *Env) Observe(_ int, obs *Observation) {
	s := &e.rules.settings
	e.Variables(obs)
	obs.Objects, obs.Rays, obs.State = obs.Objects[:0], obs.Rays[:0], nil
	switch s.Sense {
	case SenseObjects:
		obs.Objects, obs.Frame = e.listObjects(obs.Objects), nil
	case SenseRays:
		obs.Rays, obs.Frame = e.castRays(obs.Rays), nil
	case SenseFrame:
		if obs.Frame == nil {
			obs.Frame = &Frame{}
		}
		e.Render(obs.Frame, s.Width, s.Height)
	}
}

// Objects overwrites a list with the things in view, nearest first, whatever Settings.Sense is.
func (e *Env) Objects(list []Object) []Object { return e.listObjects(list) }

// Variables overwrites the game variables of obs, and leaves the rest.
func (e *Env) Variables(obs *Observation) {
	obs.Tic, obs.Health, obs.Ammo, obs.Kills = e.Tics(), int(max(e.player.health, 0)), int(e.weapon.ammo), int(e.kills)
	obs.Reward, obs.Buttons = toPoints(e.lastReward), e.rules.available
}

// ObserveAll is Observe with the true state added.
func (e *Env) ObserveAll(seat int, obs *Observation) {
	e.Observe(seat, obs)
	obs.State = e.State()
}

// State returns the true state. It is valid until State or ObserveAll is next called.
func (e *Env) State() *State {
	things := e.view.Things[:0]
	for i := range e.monsters {
		if m := &e.monsters[i]; m.alive() {
			things = append(things, m.thing())
		}
	}
	for _, m := range e.missiles {
		flying := body{at: m.at, velocity: m.velocity, radius: normalTraits[m.kind].radius, id: m.id, kind: m.kind}
		things = append(things, flying.thing())
	}
	for _, it := range e.items {
		things = append(things, Thing{
			ID: int(it.id), Kind: it.kind, X: it.at.x.units(), Y: it.at.y.units(), Radius: itemRadius.units(),
		})
	}
	e.view.Player, e.view.Things = e.player.thing(), things
	return &e.view
}

func (b *body) thing() Thing {
	return Thing{
		ID: int(b.id), Kind: b.kind, X: b.at.x.units(), Y: b.at.y.units(),
		VX: b.velocity.x.units(), VY: b.velocity.y.units(),
		Angle: b.facing.degrees(), Radius: b.radius.units(), Health: int(max(b.health, 0)),
	}
}

// sensedThings yields each thing that the senses can pick up.
func (e *Env) sensedThings(yield func(Kind, vec) bool) {
	for i := range e.monsters {
		if m := &e.monsters[i]; m.alive() && !yield(m.kind, m.at) {
			return
		}
	}
	for i := range e.missiles {
		if !yield(e.missiles[i].kind, e.missiles[i].at) {
			return
		}
	}
	for i := range e.items {
		if !yield(e.items[i].kind, e.items[i].at) {
			return
		}
	}
}

// headingScales holds, for each of the 8,192 headings, what brings its length to 1.
var headingScales = func() (scales [len(sines)]float64) {
	for i := range scales {
		scales[i] = 1 / angle(i<<3).heading().length()
	}
	return scales
}()

// viewDirection returns the direction in which the player looks and shoots, with a length of exactly 1.
func (e *Env) viewDirection() point {
	ahead, scale := e.player.facing.heading(), headingScales[e.player.facing>>3]
	return point{float64(float64(ahead.x) * scale), float64(float64(ahead.y) * scale)}
}

// listObjects overwrites a list with the things in view. It is most of what a bot costs over the bare engine.
//
//  1. It goes through the things as visibles does, but without a call for each, and keeps those in view.
//  2. It turns their places into distances and bearings. In a loop of their own, those long sums overlap.
//  3. It sorts them by distance, and keeps equals in their order.
func (e *Env) listObjects(objects []Object) []Object {
	eye, ahead, edge := e.player.at, e.viewDirection(), e.rules.viewEdge
	// Dividing by a power of two rounds nothing, so it can be done here once and not for each place.
	aheadX, aheadY := ahead.x/float64(one), ahead.y/float64(one)
	objects = slices.Grow(objects[:0], len(e.monsters)+len(e.missiles)+len(e.items))
	objects, count := objects[:cap(objects)], 0
	// These are small enough for the compiler to inline.
	locate := func(at vec) (forward, left float64, inCone bool) {
		x, y := float64(at.x-eye.x), float64(at.y-eye.y)
		forward, left = float64(aheadX*x)+float64(aheadY*y), float64(aheadX*y)-float64(aheadY*x)
		return forward, left, float64(edge.x*math.Abs(left)) <= float64(edge.y*forward)
	}
	keep := func(kind Kind, forward, left float64) {
		o := &objects[count]
		o.Kind, o.Distance, o.Bearing = kind, forward, left
		count++
	}
	for i := range e.monsters {
		m := &e.monsters[i]
		if forward, left, inCone := locate(m.at); inCone && m.alive() && e.level.inSight(eye, m.at) {
			keep(m.kind, forward, left)
		}
	}
	for i := range e.missiles {
		m := &e.missiles[i]
		if forward, left, inCone := locate(m.at); inCone && e.level.inSight(eye, m.at) {
			keep(m.kind, forward, left)
		}
	}
	for _, it := range e.items {
		if forward, left, inCone := locate(it.at); inCone && e.level.inSight(eye, it.at) {
			keep(it.kind, forward, left)
		}
	}
	objects = objects[:count]
	for i := range objects {
		o := &objects[i]
		p := point{o.Distance, o.Bearing}
		o.Distance, o.Bearing = math.Sqrt(p.dot(p)), degreesOf(p.x, p.y)
	}
	sortByDistance(objects)
	return objects
}

// sortByDistance moves fields one by one. Copying a whole object would stall, so soon after its fields were written.
func sortByDistance(objects []Object) {
	for i := 1; i < len(objects); i++ {
		o := &objects[i]
		kind, distance, bearing := o.Kind, o.Distance, o.Bearing
		for j := i - 1; j >= 0 && objects[j].Distance > distance; j-- {
			earlier := &objects[j]
			o.Kind, o.Distance, o.Bearing, o = earlier.Kind, earlier.Distance, earlier.Bearing, earlier
		}
		o.Kind, o.Distance, o.Bearing = kind, distance, bearing
	}
}
