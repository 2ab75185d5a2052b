package warrior

import (
	"encoding/binary"
	"slices"

	"github.com/playout/playout/sim"
)

// A flatView knows where each part of an observation lies in its record.
type flatView struct {
	size                               int
	turn, health, torch, distance      int
	stairsDirection, width, height     int
	dark, abilities, contents          int
	heardCount, heardWay, heardSteps   int
	feel, look, listen                 spaceArray
	full                               bool
	points, stairs, warrior, unitCount int
	unitFacing, unitHealth, unitTimer  int
	units                              spaceArray
}

// A spaceArray holds the offsets of the fields that describe some spaces.
type spaceArray struct{ x, y, kind, stairs, bound, ticking int }

// In the view, a space's kind is 0 if it was not sensed, then 1 + its Kind, and last a wall.
const wallCode = 2 + uint8(Captive)

// newView has the same shapes on all floors, so that a policy that learned on some can play any.
func newView(full bool) *sim.View[Observation, Action] {
	v, flat := &sim.View[Observation, Action]{Discrete: newDiscrete()}, &flatView{full: full}
	flat.declareSenses(&v.Observation)
	if full {
		flat.declareState(&v.Observation)
	}
	flat.size, v.Encode = v.Observation.Size, flat.encode

	v.Action.Add(sim.Field{
		Name: "action", Type: sim.Uint8, Values: slices.Clone(abilityNames[:Light+1]),
		Doc: "what to do; an action that you do not own wastes the turn",
	})
	v.Action.Add(directionField("direction", "which way, for an action that is aimed"))
	v.Decode = func(record []byte) (Action, error) {
		action := Action{Ability(record[0]), Direction(record[1])}
		if action.Do > Light || action.Toward > Left {
			return Action{}, v.Action.Check(record)
		}
		if !action.Do.aimed() {
			action.Toward = Forward
		}
		return action, nil
	}
	return v
}

func directionField(name, doc string) sim.Field {
	return sim.Field{Name: name, Type: sim.Uint8, Values: slices.Clone(directionNames), Doc: doc}
}

func (v *flatView) declareSenses(l *sim.Layout) {
	const maxSteps = 2 * MaxSide
	small := func(name string, most int, doc string) int {
		return l.Add(sim.Field{Name: name, Type: sim.Uint8, Max: float64(most), Doc: doc}).Offset
	}
	v.turn = l.Add(sim.Field{Name: "turn", Type: sim.Int16, Max: TurnLimit, Doc: "the turn to be played, from 1"}).Offset
	v.health = small("health", MaxHealth, "your health; like every sense, it is 0 unless you own it")
	v.torch = small("torch", TorchTurns, "the turns, this one included, in which the torch burns")
	v.distance = small("distance", maxSteps, "the steps to the stairs, ignoring units")
	v.stairsDirection = l.Add(directionField("direction_of_stairs", "the way to the stairs, ignoring units")).Offset
	v.width = small("width", MaxSide, "the floor's extent from west to east")
	v.height = small("height", MaxSide, "its extent from north to south")
	v.dark = l.Add(sim.Field{Name: "dark", Type: sim.Bool, Doc: "the dark rules hold, so every x and y is 0"}).Offset
	v.abilities = l.Add(sim.Field{
		Name: "abilities", Type: sim.Bool, Shape: []int{int(abilityCount)}, Rows: slices.Clone(abilityNames),
		Doc: "the actions and senses that you own",
	}).Offset
	v.contents = l.Add(sim.Field{
		Name: "contents", Type: sim.Uint8, Shape: []int{int(Captive)}, Rows: unitWords(), Max: MaxUnits,
		Doc: "the units that the floor had at the start",
	}).Offset
	v.feel = declareSpaces(l, sim.Field{
		Name: "feel", Shape: []int{4}, Rows: slices.Clone(directionNames), Doc: "the adjacent square in each direction",
	})
	v.look = declareSpaces(l, sim.Field{
		Name: "look", Shape: []int{4, Range}, Rows: slices.Clone(directionNames),
		Doc: "the next squares in each direction, nearest first",
	})
	v.heardCount = small("listen_count", MaxUnits, "how many units you hear")
	heard := sim.Field{Name: "listen", Shape: []int{MaxUnits}, Count: "listen_count", Doc: "each unit that you hear"}
	v.listen = declareSpaces(l, heard)
	v.heardWay = addPart(l, heard, directionField("direction", "the way to it, with direction_of"))
	v.heardSteps = addPart(l, heard,
		sim.Field{Name: "distance", Type: sim.Uint8, Max: maxSteps, Doc: "the steps to it, with distance_of"})
}

func (v *flatView) declareState(l *sim.Layout) {
	small := func(name string, most int, doc string) int {
		return l.Add(sim.Field{Name: name, Type: sim.Uint8, Max: float64(most), Doc: doc}).Offset
	}
	facing := func(name string) sim.Field {
		return sim.Field{Name: name, Type: sim.Uint8, Values: slices.Clone(facingNames), Doc: "the point of the compass faced"}
	}
	v.points = l.Add(sim.Field{
		Name: "warrior_points", Type: sim.Int32, Max: MaxUnits * MaxPoints, Doc: "what kills and rescues have earned",
	}).Offset
	v.warrior = small("warrior_x", MaxSide-1, "your square, eastward from 0")
	small("warrior_y", MaxSide-1, "your square, southward from 0")
	l.Add(facing("warrior_facing"))
	small("warrior_health", MaxHealth, "your health, whether or not you own that sense")
	v.stairs = small("stairs_x", MaxSide-1, "the stairs, eastward from 0")
	small("stairs_y", MaxSide-1, "the stairs, southward from 0")
	v.unitCount = small("unit_count", MaxUnits, "how many units are on the floor")
	units := sim.Field{Name: "unit", Shape: []int{MaxUnits}, Count: "unit_count", Doc: "each unit, in acting order"}
	v.units = declareSpaces(l, units)
	v.unitFacing = addPart(l, units, facing("facing"))
	v.unitHealth = addPart(l, units,
		sim.Field{Name: "health", Type: sim.Uint8, Max: float64(ThickSludge.MaxHealth()), Doc: "its health"})
	v.unitTimer = addPart(l, units,
		sim.Field{Name: "timer", Type: sim.Int16, Max: TurnLimit, Doc: "the turns until its bomb goes off, if it ticks"})
}

func unitWords() (words []string) {
	for kind := Sludge; kind <= Captive; kind++ {
		words = append(words, kinds[kind].word)
	}
	return words
}

// addPart adds a field that takes its shape, and the start of its name and doc, from a group.
func addPart(l *sim.Layout, group, part sim.Field) (offset int) {
	part.Name, part.Doc = group.Name+"_"+part.Name, group.Doc+": "+part.Doc
	part.Shape, part.Count, part.Rows = group.Shape, group.Count, group.Rows
	return l.Add(part).Offset
}

func declareSpaces(l *sim.Layout, group sim.Field) spaceArray {
	coordinate := func(name, doc string) int {
		return addPart(l, group, sim.Field{Name: name, Type: sim.Int16, Min: -Range, Max: MaxSide - 1 + Range, Doc: doc})
	}
	flag := func(name, doc string) int { return addPart(l, group, sim.Field{Name: name, Type: sim.Bool, Doc: doc}) }
	return spaceArray{
		kind: addPart(l, group, sim.Field{
			Name: "kind", Type: sim.Uint8, Doc: "what is there",
			Values: slices.Concat([]string{"unknown", "empty"}, unitWords(), []string{"wall"}),
		}),
		stairs:  flag("stairs", "the stairs are there"),
		bound:   flag("bound", "the unit is bound"),
		ticking: flag("ticking", "the unit has a bomb"),
		x:       coordinate("x", "its place, eastward from 0"),
		y:       coordinate("y", "its place, southward from 0"),
	}
}

// put writes a space that was sensed into a record of zeros.
func (a *spaceArray) put(record []byte, i int, s Space) {
	kind := 1 + uint8(s.Kind())
	if s.Wall() {
		kind = wallCode
	}
	record[a.kind+i] = kind
	if s&(stairsBit|boundBit|tickingBit) != 0 {
		record[a.stairs+i], record[a.bound+i], record[a.ticking+i] = bit(s.Stairs()), bit(s.Captive()), bit(s.Ticking())
	}
	if p, ok := s.Location(); ok {
		binary.LittleEndian.PutUint16(record[a.x+2*i:], uint16(p.X))
		binary.LittleEndian.PutUint16(record[a.y+2*i:], uint16(p.Y))
	}
}

// encode keeps to the bounds once the game is over too, for a learner's last observation.
func (v *flatView) encode(o *Observation, record []byte) {
	record = record[:v.size]
	clear(record)
	level := &o.floor.level
	binary.LittleEndian.PutUint16(record[v.turn:], uint16(min(o.Turn(), TurnLimit)))
	record[v.health], record[v.torch], record[v.distance] = uint8(max(o.Health(), 0)), uint8(o.Torch()), uint8(o.Distance())
	record[v.stairsDirection], record[v.dark] = uint8(o.DirectionOfStairs()), bit(level.Dark)
	record[v.width], record[v.height] = uint8(level.Width), uint8(level.Height)
	abilities, owned := record[v.abilities:][:abilityCount], level.Abilities|1<<None
	for a := range abilities {
		abilities[a], owned = uint8(owned&1), owned>>1
	}
	for i := range level.Units {
		record[v.contents+int(level.Units[i].Kind-Sludge)]++
	}
	for d := range Direction(4) {
		if o.owns(Feel) {
			v.feel.put(record, int(d), o.Feel(d))
		}
		if o.CanLook() {
			for i, space := range o.Look(d) {
				v.look.put(record, Range*int(d)+i, space)
			}
		}
	}
	var spaces [MaxUnits]Space
	heard := o.Listen(spaces[:0])
	record[v.heardCount] = uint8(len(heard))
	for i, space := range heard {
		v.listen.put(record, i, space)
		record[v.heardWay+i], record[v.heardSteps+i] = uint8(o.DirectionOf(space)), uint8(o.DistanceOf(space))
	}
	if v.full && o.fullView {
		v.encodeState(o.floor, o.state, record)
	}
}

func (v *flatView) encodeState(f *Floor, s *State, record []byte) {
	at, stairs := f.Position(s), f.level.Stairs
	binary.LittleEndian.PutUint32(record[v.points:], uint32(s.points))
	copy(record[v.warrior:], []byte{uint8(at.X), uint8(at.Y), uint8(s.facing), uint8(max(s.health, 0))})
	copy(record[v.stairs:], []byte{uint8(stairs.X), uint8(stairs.Y)})
	listed := 0
	for rest := s.present; rest != 0; rest &= rest - 1 {
		i := lowest(rest)
		v.units.put(record, listed, f.spaceOf(s, f.units[i].cell))
		record[v.unitFacing+listed], record[v.unitHealth+listed] = uint8(f.level.Units[i].Facing&3), uint8(s.UnitHealth(i))
		if bomb := f.units[i].bomb; bomb > 0 {
			binary.LittleEndian.PutUint16(record[v.unitTimer+2*listed:], uint16(max(bomb-s.Turn(), 0)))
		}
		listed++
	}
	record[v.unitCount] = uint8(listed)
}

func newDiscrete() *sim.Discrete[Observation, Action] {
	actions := append([]Action{{}}, (ReleasedAbilities | DarkAbilities).Actions()...)
	return &sim.Discrete[Observation, Action]{
		Count: len(actions),
		Doc: "0 does nothing; 1 to 32 are walk, attack, shoot, rescue, bind, pivot, detonate and throw, " +
			"each forward, right, backward and left; 33 rests and 34 lights the torch",
		Action: func(_ *Observation, number int) Action { return actions[number] },
		Mask: func(o *Observation, mask []byte) {
			owned := o.Abilities() | 1<<None
			for i, action := range actions {
				mask[i] = bit(owned.Has(action.Do))
			}
		},
	}
}

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}
