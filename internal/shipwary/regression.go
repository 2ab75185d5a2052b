package shipwary

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/playout/playout/sim/battleship"
)

// A Regression is a least-squares fit in the making.
type Regression struct{ xx, xy []float64 }

// Add takes one sample.
func (r *Regression) Add(x []float64, y float64) {
	size := len(x)
	if r.xx == nil {
		r.xx, r.xy = make([]float64, size*size), make([]float64, size)
	}
	for i, a := range x {
		if a == 0 {
			continue
		}
		r.xy[i] += a * y
		rest := x[i:]
		row := r.xx[i*size+i:][:len(rest)]
		for j, b := range rest {
			row[j] += a * b
		}
	}
}

// fade lessens the weight of the samples so far.
func (r *Regression) fade(keep float64) {
	for _, sums := range [][]float64{r.xx, r.xy} {
		for i := range sums {
			sums[i] *= keep
		}
	}
}

// Solve pulls each coefficient toward 0 with the strength of ridge. With no samples it leaves fit as it is.
func (r *Regression) Solve(fit []float64, ridge float64) {
	size := len(r.xy)
	if size == 0 {
		return
	}
	xx := slices.Clone(r.xx)
	for i := range size {
		xx[i*size+i] += ridge
	}
	var factors mat.Cholesky
	if factors.Factorize(mat.NewSymDense(size, xx)) {
		_ = factors.SolveVecTo(mat.NewVecDense(size, fit), mat.NewVecDense(size, r.xy)) // only warns of conditioning
	}
}

// A CostModel learns from games how many shots a layout costs one shooter.
type CostModel struct {
	table *table
	fit   Regression
}

// NewCostModel returns a model that has seen no games, for valid rules.
func NewCostModel(rules battleship.Rules) *CostModel { return &CostModel{table: newTable(rules)} }

// Add takes one game.
func (m *CostModel) Add(fleet []battleship.Placement, shots int) {
	var x [layoutFeatures + 1]float64
	x[layoutFeatures] = 100 // an intercept, so large that the ridge leaves it free
	ships := make([]*placement, len(fleet))
	for i, p := range fleet {
		ships[i] = &m.table.placements[m.table.number(p)]
	}
	for i, p := range ships {
		x[shipFeature(p)]++
		for level := range enclosure(p, ships) {
			x[firstEnclosure+level]++
		}
		for _, earlier := range ships[:i] {
			for _, f := range m.table.pairFeatures(p, earlier) {
				x[f]++
			}
		}
	}
	m.fit.Add(x[:], float64(shots))
}

// Costs returns the shots that each feature adds.
func (m *CostModel) Costs() *Scores {
	const ridge = 200 // the variance of a game's length, over that of a feature's true cost
	var costs [layoutFeatures + 1]float64
	m.fit.Solve(costs[:], ridge)
	return (*Scores)(costs[:])
}

// Plus returns the sum of s and a multiple of other.
func (s *Scores) Plus(factor float64, other *Scores) *Scores {
	sum := *s
	for i, score := range other {
		sum[i] += float64(factor * score)
	}
	return &sum
}
