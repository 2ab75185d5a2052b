package gym

import (
	"encoding/binary"
	"math"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/doom"
)

// listedObjects is how many of the nearest objects an observation holds.
const listedObjects = 16

var order = binary.LittleEndian

// A field is one array of an observation, or of its info. Its type is named as numpy does.
type field struct {
	Name  string `json:"name"`
	Type  string `json:"dtype"`
	Shape []int  `json:"shape"`
	// The bounds of an observation's values, along its last axis. Other fields have none.
	Low  []float64 `json:"low,omitempty"`
	High []float64 `json:"high,omitempty"`

	doc string
	put func(row []byte, e *engine) // nil for a plane, since all of those are drawn at once
}

var fieldTypes = map[string]sim.FieldType{"<f8": sim.Float64, "<f4": sim.Float32, "<i4": sim.Int32, "u1": sim.Uint8}

func putFloat(row []byte, index int, value float64) {
	order.PutUint32(row[4*index:], math.Float32bits(float32(value)))
}

var infoFields = []field{
	{Name: "reward", Type: "<f8", Shape: []int{}, doc: "of the last step", put: func(row []byte, e *engine) {
		order.PutUint64(row, math.Float64bits(e.obs.Reward))
	}},
	{Name: "tic", Type: "<i4", Shape: []int{}, doc: "the tics played", put: func(row []byte, e *engine) { order.PutUint32(row, uint32(e.obs.Tic)) }},
	{Name: "ending", Type: "u1", Shape: []int{}, doc: "0 while it runs", put: func(row []byte, e *engine) { row[0] = byte(e.Ending()) }},
}

// fieldsOf lists an observation's fields, with the planes last.
func fieldsOf(s *doom.Settings, o *Options, planes []plane) []field {
	const maxAmmo, maxHealth = 200, 100
	zero, lastKind := []float64{0}, float64(len(doom.KindNames())-1)
	fields := []field{{"gamevariables", "<f4", []int{3}, zero, []float64{maxHealth, maxAmmo, doom.MaxTimeout}, "health, ammunition and kills", putVariables}}
	if len(s.Variables) > 0 {
		fields[0] = field{"gamevariables", "<f4", []int{len(s.Variables)}, []float64{-math.MaxFloat32}, []float64{math.MaxFloat32}, "as --variables lists them", putChosenVariables}
	}
	if s.Sense == doom.SenseRays {
		return append(fields,
			field{"ray_distances", "<f4", []int{s.Rays}, zero, []float64{doom.MaxDistance}, "how far each ray goes, from the left", putRayDistances},
			field{"ray_kinds", "u1", []int{s.Rays}, zero, []float64{lastKind}, "what each ray meets", putRayKinds})
	}
	if s.Sense == doom.SenseObjects || o.has("objects") {
		low, high := []float64{0, 0, -180}, []float64{lastKind, doom.MaxDistance, 180}
		fields = append(fields, field{"objects", "<f4", []int{listedObjects, 3}, low, high, "kind, distance and bearing of the nearest in view", putObjects})
	}
	for _, p := range planes {
		f := field{p.name, "u1", []int{s.Height, s.Width, p.channels * p.stack}, zero, []float64{math.MaxUint8}, "a plane of the frame", nil}
		switch {
		case p.first:
			f.Shape = []int{f.Shape[2], s.Height, s.Width}
		case o.Channels == "" && p.channels == 1:
			// With a channel axis labels have the bounds of an image, by which libraries choose a convolutional network.
			if f.Shape = f.Shape[:2]; p.drawn == doom.PlaneLabels {
				f.High = []float64{lastKind}
			}
		}
		fields = append(fields, f)
	}
	return fields
}

func putVariables(row []byte, e *engine) {
	putFloat(row, 0, float64(e.obs.Health))
	putFloat(row, 1, float64(e.obs.Ammo))
	putFloat(row, 2, float64(e.obs.Kills))
}

func putChosenVariables(row []byte, e *engine) {
	for i, variable := range e.settings.Variables {
		putFloat(row, i, e.Variable(variable))
	}
}

func putRayDistances(row []byte, e *engine) {
	for i, ray := range e.obs.Rays {
		putFloat(row, i, ray.Distance)
	}
}

func putRayKinds(row []byte, e *engine) {
	for i, ray := range e.obs.Rays {
		row[i] = byte(ray.Kind)
	}
}

func putObjects(row []byte, e *engine) {
	clear(row)
	e.obs.Objects = e.Objects(e.obs.Objects)
	for i, object := range e.obs.Objects[:min(len(e.obs.Objects), listedObjects)] {
		putFloat(row, 3*i, float64(object.Kind))
		putFloat(row, 3*i+1, object.Distance)
		putFloat(row, 3*i+2, object.Bearing)
	}
}
