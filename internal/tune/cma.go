package tune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A strategy is the state of CMA-ES, with the constants of Hansen's "The CMA Evolution Strategy: A Tutorial". It draws
// through the Cholesky factor of the covariance, and keeps the path of the step size in that factor's coordinates.
type strategy struct {
	mean       point
	step       float64
	covariance *mat.SymDense
	factor     mat.TriDense
	weights    []float64
	stepPath   []float64
	shapePath  []float64
}

// cmaSearch races each generation for the better half, which are the parents of the next.
func cmaSearch(s *search) ([]point, error) {
	generations, size := s.rootOfBudget(0.1, 4, 100), s.rootOfBudget(0.11, 8, 64)
	c := newStrategy(s.start, size/2)
	var path []point
	for g := range generations {
		points := make([]point, size)
		for i := range points {
			points[i] = c.draw(s.normal)
		}
		ranked, err := s.race(points, s.budget/uint64(generations-g), size/4)
		if err != nil {
			return nil, err
		}
		c.update(ranked)
		path = append(path, slices.Clone(c.mean))
	}
	return finalistsOf(path), nil
}

func newStrategy(start point, parents int) *strategy {
	n := len(start)
	c := &strategy{
		mean: slices.Clone(start), step: 0.25, covariance: mat.NewSymDense(n, nil), stepPath: make([]float64, n), shapePath: make([]float64, n),
	}
	for i := range n {
		c.covariance.SetSym(i, i, 1)
	}
	for rank := range parents {
		c.weights = append(c.weights, math.Log((float64(parents)+0.5)/float64(rank+1)))
	}
	floats.Scale(1/floats.Sum(c.weights), c.weights)
	c.factorize()
	return c
}

func (c *strategy) factorize() {
	var cholesky mat.Cholesky
	if cholesky.Factorize(c.covariance) { // or else rounding has spoilt it, and the last factor stands
		cholesky.LTo(&c.factor)
	}
}

// draw returns a point that may be out of range, and then plays as the nearest within it.
func (c *strategy) draw(normal func() float64) point {
	noise, at := make([]float64, len(c.mean)), slices.Clone(c.mean)
	for i := range at {
		noise[i] = normal()
		for j := range i + 1 {
			at[i] += c.step * c.factor.At(i, j) * noise[j]
		}
	}
	return at
}

func (c *strategy) update(ranked []point) {
	size := len(c.mean)
	n, mass := float64(size), 1/floats.Dot(c.weights, c.weights)
	stepRate, shapeRate := (mass+2)/(n+mass+5), (4+mass/n)/(n+4+2*mass/n)
	rankOne := 2 / ((n+1.3)*(n+1.3) + mass)
	rankMany := min(1-rankOne, 2*(mass-2+1/mass)/((n+2)*(n+2)+mass))

	shift := make([]float64, size)
	c.covariance.ScaleSym(1-rankOne-rankMany, c.covariance)
	for rank, weight := range c.weights {
		offset := floats.SubTo(make([]float64, size), ranked[rank], c.mean)
		floats.Scale(1/c.step, offset)
		floats.AddScaled(shift, weight, offset)
		c.covariance.SymRankOne(c.covariance, rankMany*weight, mat.NewVecDense(size, offset))
	}
	whitened := slices.Clone(shift)
	for i := range size {
		for j := range i {
			whitened[i] -= c.factor.At(i, j) * whitened[j]
		}
		whitened[i] /= c.factor.At(i, i)
		c.mean[i] = clamp(c.mean[i] + c.step*shift[i])
		c.stepPath[i] = (1-stepRate)*c.stepPath[i] + math.Sqrt(stepRate*(2-stepRate)*mass)*whitened[i]
		c.shapePath[i] = (1-shapeRate)*c.shapePath[i] + math.Sqrt(shapeRate*(2-shapeRate)*mass)*shift[i]
	}
	c.covariance.SymRankOne(c.covariance, rankOne, mat.NewVecDense(size, c.shapePath))
	c.factorize()
	expected := math.Sqrt(n) * (1 - 1/(4*n) + 1/(21*n*n))
	damping := 1 + stepRate + 2*max(0, math.Sqrt((mass-1)/(n+1))-1)
	const minStep, maxStep = 1e-4, 0.5
	c.step = min(max(c.step*math.Exp(stepRate/damping*(floats.Norm(c.stepPath, 2)/expected-1)), minStep), maxStep)
}
