package doom

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/playout/playout/sim"
)

// An encoder writes one part of an observation into a record of zeros.
type encoder func(obs *Observation, record []byte)

func (r *rules) view(full bool) *sim.View[Observation, Buttons] {
	v := &sim.View[Observation, Buttons]{Discrete: r.discrete()}
	parts := []encoder{r.declareVariables(&v.Observation)}
	switch r.settings.Sense {
	case SenseObjects:
		parts = append(parts, r.declareObjects(&v.Observation))
	case SenseRays:
		parts = append(parts, r.declareRays(&v.Observation))
	case SenseFrame:
		parts = append(parts, r.declareFrame(&v.Observation))
	}
	if full {
		parts = append(parts, r.declareState(&v.Observation))
	}
	size := v.Observation.Size
	v.Encode = func(obs *Observation, record []byte) {
		clear(record[:size])
		for _, encode := range parts {
			encode(obs, record)
		}
	}

	v.Action.Add(buttonsField("the buttons to hold down; those that do not work are ignored"))
	v.Decode = func(record []byte) (held Buttons, err error) {
		for i, down := range record[:len(buttonNames)] {
			if down > 1 {
				return 0, v.Action.Check(record)
			}
			held |= Buttons(down) << i
		}
		return held, nil
	}
	return v
}

func buttonsField(doc string) sim.Field {
	return sim.Field{Name: "buttons", Type: sim.Bool, Shape: []int{len(buttonNames)}, Rows: slices.Clone(buttonNames), Doc: doc}
}

func putInt(record []byte, offset, value int) {
	binary.LittleEndian.PutUint32(record[offset:], uint32(value))
}

func putFloat(record []byte, offset int, value float64) {
	binary.LittleEndian.PutUint64(record[offset:], math.Float64bits(value))
}

func (r *rules) declareVariables(l *sim.Layout) encoder {
	variable := func(name string, most int32, doc string) int {
		return l.Add(sim.Field{Name: name, Type: sim.Int32, Max: float64(most), Doc: doc}).Offset
	}
	reward := l.Add(sim.Field{Name: "reward", Type: sim.Float64, Doc: "the reward of the last step"}).Offset
	tic := variable("tic", r.lastTic, "the tics played so far")
	health := variable("health", fullHealth, "your health")
	ammo := variable("ammo", maxBullets, "your bullets or rockets")
	kills := variable("kills", r.lastTic, "the monsters that have died, whoever killed them")
	buttons := l.Add(buttonsField("the buttons that work")).Offset
	return func(obs *Observation, record []byte) {
		putFloat(record, reward, obs.Reward)
		putInt(record, tic, obs.Tic)
		putInt(record, health, obs.Health)
		putInt(record, ammo, obs.Ammo)
		putInt(record, kills, obs.Kills)
		working := record[buttons:][:len(buttonNames)]
		for i := range working {
			working[i] = uint8(obs.Buttons >> i & 1)
		}
	}
}

// maxThings bounds the living monsters, missiles and items that a scenario can hold at once.
func (r *rules) maxThings() int {
	const (
		// An imp winds up for 16 tics before each fireball, which flies at least 10 units a tic for at most 960.
		maxFireballs = 960/10/16 + 1
		// The imps of take_cover are 40 wide, stand on a line of 632, and never move.
		maxImps = 632/40 + 1
	)
	switch r.settings.Scenario {
	case Basic, MyWayHome:
		return 1
	case DeadlyCorridor:
		return maxPosts + 1
	case DefendTheCenter:
		return circlePosts
	case DefendTheLine:
		return maxPosts + 3*maxFireballs
	case HealthGathering:
		return min(firstMedkits+int(r.lastTic)/medkitPeriod, maxMedkits)
	case PredictPosition:
		return 2
	default:
		return maxImps * (1 + maxFireballs)
	}
}

// An arrays declares fields that share a shape, and the start of their names and docs.
type arrays struct {
	layout *sim.Layout
	common sim.Field
}

func (a arrays) add(f sim.Field) (offset int) {
	f.Name, f.Doc = a.common.Name+"_"+f.Name, a.common.Doc+": "+f.Doc
	f.Shape, f.Count = a.common.Shape, a.common.Count
	return a.layout.Add(f).Offset
}

func (a arrays) addFloat(name string, least, most float64, doc string) (offset int) {
	return a.add(sim.Field{Name: name, Type: sim.Float64, Min: least, Max: most, Doc: doc})
}

func (a arrays) addKind() (offset int) {
	return a.add(sim.Field{Name: "kind", Type: sim.Uint8, Values: KindNames(), Doc: "what it is"})
}

func (r *rules) declareObjects(l *sim.Layout) encoder {
	most := r.maxThings()
	count := l.Add(sim.Field{Name: "object_count", Type: sim.Int32, Max: float64(most), Doc: "how many things are in view"}).Offset
	list := arrays{l, sim.Field{Name: "object", Shape: []int{most}, Count: "object_count", Doc: "each thing in view, nearest first"}}
	kind := list.addKind()
	distance := list.addFloat("distance", 0, MaxDistance, "how far it is, between centres")
	bearing := list.addFloat("bearing", -180, 180, "its degrees to the left of straight ahead")
	return func(obs *Observation, record []byte) {
		putInt(record, count, len(obs.Objects))
		kinds := record[kind : kind+most]
		for i, object := range obs.Objects {
			kinds[i] = uint8(object.Kind)
			putFloat(record, distance+8*i, object.Distance)
			putFloat(record, bearing+8*i, object.Bearing)
		}
	}
}

func (r *rules) declareRays(l *sim.Layout) encoder {
	rays := arrays{l, sim.Field{Name: "ray", Shape: []int{r.settings.Rays}, Doc: "the first thing on each ray, from the left"}}
	kind, distance := rays.addKind(), rays.addFloat("distance", 0, MaxDistance, "how far it is")
	return func(obs *Observation, record []byte) {
		for i, ray := range obs.Rays {
			record[kind+i] = uint8(ray.Kind)
			putFloat(record, distance+8*i, ray.Distance)
		}
	}
}

func (r *rules) declareFrame(l *sim.Layout) encoder {
	height, width := r.settings.Height, r.settings.Width
	rgb := l.Add(sim.Field{Name: "rgb", Type: sim.Uint8, Shape: []int{height, width, 3}, Doc: "the colours, in rows from the top"})
	depth := l.Add(sim.Field{
		Name: "depth", Type: sim.Uint8, Shape: []int{height, width}, Doc: "the distance ahead, in steps of 8 units",
	})
	labels := l.Add(sim.Field{
		Name: "labels", Type: sim.Uint8, Shape: []int{height, width}, Values: KindNames(),
		Doc: "the thing shown; nothing for walls, floor and ceiling",
	})
	return func(obs *Observation, record []byte) {
		copy(record[rgb.Offset:], obs.Frame.RGB)
		copy(record[depth.Offset:], obs.Frame.Depth)
		copy(record[labels.Offset:], obs.Frame.Labels)
	}
}

func (r *rules) declareState(l *sim.Layout) encoder {
	most := r.maxThings()
	putPlayer := declareThings(arrays{l, sim.Field{Name: "player", Doc: "you"}})
	count := l.Add(sim.Field{Name: "thing_count", Type: sim.Int32, Max: float64(most), Doc: "how many other things there are"}).Offset
	putThing := declareThings(arrays{l, sim.Field{
		Name: "thing", Shape: []int{most}, Count: "thing_count", Doc: "each living monster, then missile, then item",
	}})
	return func(obs *Observation, record []byte) {
		putPlayer(record, 0, &obs.State.Player)
		things := obs.State.Things
		putInt(record, count, len(things))
		for i := range things {
			putThing(record, i, &things[i])
		}
	}
}

func declareThings(a arrays) (put func(record []byte, i int, t *Thing)) {
	x := a.addFloat("x", -MaxDistance, MaxDistance, "the place, to the east")
	y := a.addFloat("y", -MaxDistance, MaxDistance, "the place, to the north")
	vx := a.addFloat("vx", -MaxDistance, MaxDistance, "the momentum along x, in units a tic")
	vy := a.addFloat("vy", -MaxDistance, MaxDistance, "the momentum along y")
	facing := a.addFloat("angle", 0, 360, "the way faced, in degrees to the left of east")
	radius := a.addFloat("radius", 0, widestRadius.units(), "half of the side")
	id := a.add(sim.Field{Name: "id", Type: sim.Int32, Max: math.MaxInt32, Doc: "a number that lasts"})
	health := a.add(sim.Field{Name: "health", Type: sim.Int32, Max: math.MaxInt32, Doc: "the health"})
	kind := a.addKind()
	return func(record []byte, i int, t *Thing) {
		putFloat(record, x+8*i, t.X)
		putFloat(record, y+8*i, t.Y)
		putFloat(record, vx+8*i, t.VX)
		putFloat(record, vy+8*i, t.VY)
		putFloat(record, facing+8*i, t.Angle)
		putFloat(record, radius+8*i, t.Radius)
		putInt(record, id+4*i, t.ID)
		putInt(record, health+4*i, t.Health)
		record[kind+i] = uint8(t.Kind)
	}
}

func (r *rules) discrete() *sim.Discrete[Observation, Buttons] {
	choices := []Buttons{0}
	for _, button := range r.settings.Buttons {
		for _, held := range choices {
			choices = append(choices, held|button)
		}
	}
	allLegal := slices.Repeat([]byte{1}, len(choices))
	return &sim.Discrete[Observation, Buttons]{
		Count:  len(choices),
		Doc:    "the bits of the number, lowest first, hold down " + r.settings.Buttons.String(),
		Action: func(_ *Observation, number int) Buttons { return choices[number] },
		Mask:   func(_ *Observation, mask []byte) { copy(mask, allLegal) },
	}
}
