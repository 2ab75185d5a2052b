package gym

import (
	"encoding/binary"
	"math"

	"github.com/playout/playout/sim/doom"
)

// listedObjects is how many of the nearest objects an observation holds.
const listedObjects = 16

// A field is one array of a batch, with a row for each environment. Its type is named as numpy does.
type field struct {
	Name  string `json:"name"`
	Type  string `json:"dtype"`
	Shape []int  `json:"shape"` // of one row
	// The bounds of an observation's values, along its last axis. Other fields have none.
	Low  []float64 `json:"low,omitempty"`
	High []float64 `json:"high,omitempty"`

	put func(row []byte, env *doom.Env, obs *doom.Observation)
}

var typeSizes = map[string]int{"<f8": 8, "<f4": 4, "<i4": 4, "u1": 1}

func (f *field) rowSize() int {
	size := typeSizes[f.Type]
	for _, side := range f.Shape {
		size *= side
	}
	return size
}

func putFloat(row []byte, index int, value float64) {
	binary.LittleEndian.PutUint32(row[4*index:], math.Float32bits(float32(value)))
}

// fieldsOf lists the widest types first, so that every array is aligned.
func fieldsOf(s *doom.Settings) []field {
	const maxAmmo, maxHealth = 200, 100
	fields := []field{
		{Name: "reward", Type: "<f8", Shape: []int{}, put: func(row []byte, _ *doom.Env, obs *doom.Observation) {
			binary.LittleEndian.PutUint64(row, math.Float64bits(obs.Reward))
		}},
		{Name: "tic", Type: "<i4", Shape: []int{}, put: func(row []byte, _ *doom.Env, obs *doom.Observation) {
			binary.LittleEndian.PutUint32(row, uint32(obs.Tic))
		}},
		{
			Name: "gamevariables", Type: "<f4", Shape: []int{3},
			Low: []float64{0}, High: []float64{maxHealth, maxAmmo, doom.MaxTimeout},
			put: func(row []byte, _ *doom.Env, obs *doom.Observation) {
				putFloat(row, 0, float64(obs.Health))
				putFloat(row, 1, float64(obs.Ammo))
				putFloat(row, 2, float64(obs.Kills))
			},
		},
	}
	return append(append(fields, senseFields(s)...), field{
		Name: "ending", Type: "u1", Shape: []int{},
		put: func(row []byte, env *doom.Env, _ *doom.Observation) { row[0] = byte(env.Ending()) },
	})
}

func senseFields(s *doom.Settings) []field {
	zero, lastKind := []float64{0}, float64(len(doom.KindNames())-1)
	switch s.Sense {
	case doom.SenseRays:
		return []field{
			{"ray_distances", "<f4", []int{s.Rays}, zero, []float64{doom.MaxDistance}, putRayDistances},
			{"ray_kinds", "u1", []int{s.Rays}, zero, []float64{lastKind}, putRayKinds},
		}
	case doom.SenseFrame:
		plane := func(name string, high float64, of func(*doom.Frame) []byte, channels ...int) field {
			return field{
				name, "u1", append([]int{s.Height, s.Width}, channels...), zero, []float64{high},
				func(row []byte, _ *doom.Env, obs *doom.Observation) { copy(row, of(obs.Frame)) },
			}
		}
		return []field{
			plane("screen", math.MaxUint8, func(f *doom.Frame) []byte { return f.RGB }, 3),
			plane("depth", math.MaxUint8, func(f *doom.Frame) []byte { return f.Depth }),
			plane("labels", lastKind, func(f *doom.Frame) []byte { return f.Labels }),
		}
	default:
		low, high := []float64{0, 0, -180}, []float64{lastKind, doom.MaxDistance, 180}
		return []field{{"objects", "<f4", []int{listedObjects, 3}, low, high, putObjects}}
	}
}

func putRayDistances(row []byte, _ *doom.Env, obs *doom.Observation) {
	for i, ray := range obs.Rays {
		putFloat(row, i, ray.Distance)
	}
}

func putRayKinds(row []byte, _ *doom.Env, obs *doom.Observation) {
	for i, ray := range obs.Rays {
		row[i] = byte(ray.Kind)
	}
}

func putObjects(row []byte, _ *doom.Env, obs *doom.Observation) {
	clear(row)
	for i, object := range obs.Objects[:min(len(obs.Objects), listedObjects)] {
		putFloat(row, 3*i, float64(object.Kind))
		putFloat(row, 3*i+1, object.Distance)
		putFloat(row, 3*i+2, object.Bearing)
	}
}
