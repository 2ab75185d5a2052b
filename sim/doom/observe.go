package doom

import "math"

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
		obs.Objects, obs.Frame = e.appendObjects(obs.Objects), nil
	case SenseRays:
		obs.Rays, obs.Frame = e.castRays(obs.Rays), nil
	case SenseFrame:
		if obs.Frame == nil {
			obs.Frame = &Frame{}
		}
		e.Render(obs.Frame, s.Width, s.Height)
	}
}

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

// visibles yields each thing that the senses can pick up.
func (e *Env) visibles(yield func(Kind, vec) bool) {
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

// gaze returns the direction in which the player looks and shoots, with a length of exactly 1.
func (e *Env) gaze() point {
	ahead := e.player.facing.heading()
	scale := 1 / ahead.length()
	return point{float64(float64(ahead.x) * scale), float64(float64(ahead.y) * scale)}
}

func (e *Env) appendObjects(objects []Object) []Object {
	eye, ahead, edge := e.player.at, e.gaze(), e.rules.viewEdge
	for kind, at := range e.visibles {
		p := at.minus(eye).point().seenAlong(ahead)
		if edge.cross(point{p.x, math.Abs(p.y)}) > 0 || !e.level.inSight(eye, at) {
			continue
		}
		object := Object{kind, math.Sqrt(p.dot(p)), degreesOf(p.x, p.y)}
		objects = append(objects, object)
		i := len(objects) - 1
		for ; i > 0 && objects[i-1].Distance > object.Distance; i-- {
			objects[i] = objects[i-1]
		}
		objects[i] = object
	}
	return objects
}
