package tune

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/playout/playout/rng"
)

func fitted() *model {
	random, m := rng.New(1), newModel([]Param{{Kind: Real}, {Kind: Real}, {Kind: Choice}})
	var samples []sample
	for i := range 30 {
		s := sample{at: point{random.Float64(), random.Float64(), float64(random.Below(3)) / 3}, round: i / 10}
		for range 16 {
			s.blocks = append(s.blocks, s.at[0]*s.at[1]+random.Float64())
		}
		s.mean = floats.Sum(s.blocks) / 16
		samples = append(samples, s)
	}
	m.fit(samples, 2)
	return m
}

func TestSlopesAreThoseOfTheLikelihood(t *testing.T) {
	m := fitted()
	likelihood := func(i int, shift float64) float64 {
		m.logs[i] += shift
		m.solve()
		m.logs[i] -= shift
		return -(floats.Dot(m.values, m.weights) + m.cholesky.LogDet()) / 2
	}
	for i, slope := range m.slopes() {
		if want := (likelihood(i, 1e-5) - likelihood(i, -1e-5)) / 2e-5; math.Abs(slope-want) > 1e-5 {
			t.Errorf("slope %d is %v, want %v", i, slope, want)
		}
	}
}

func TestAlongAgreesWithPredict(t *testing.T) {
	m := fitted()
	for i := range 3 {
		at := point{0.2, 0.7, 0}
		got := m.along(at, i)(2.0 / 3)
		if at[i] = 2.0 / 3; math.Abs(got-m.predict(at)) > 1e-9 {
			t.Errorf("along %d gives %v, want %v", i, got, m.predict(at))
		}
	}
}
