package tune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A model is a Gaussian process for the measure. Its kernel is a sum of one curve for each parameter, which few samples
// can pin down, and a joint term for parameters that act together. All are Matérn 3/2, which is rough enough for steps.
//
// The noise of a round is not taken as independent: its covariance comes from the blocks of deals. So two candidates
// that play most deals alike are compared as exactly as they were measured.
type model struct {
	ordered []bool
	// logs are the logarithms of the hyperparameters: for each parameter the variance of its curve, then for each its
	// weight in the joint term's squared distance, then the variance of that term, and last that of each sample's own.
	logs, strides, lastSlope []float64

	sites         []site
	values        []float64 // less the centre, and over the scale
	centre, scale float64
	noise         *mat.SymDense

	hyper    []float64
	cholesky mat.Cholesky
	weights  []float64
}

const (
	curveLength = 0.15 // of the range, over which one parameter's effect changes
	// unlike is how far apart two choices are that have no order.
	unlike = 0.4
	// shrinkage is the weight of independent noise in a round's covariance, which is only an estimate.
	shrinkage = 0.2
	// misfit is the share of a sample's shortfall from the best that counts as noise, so that the cliffs around bad
	// values do not make the model expect them among good ones.
	misfit = 0.1
)

// A site is a point with what makes its kernel quick: exp(-|a-b|) is the lesser of up(a)down(b) and up(b)down(a).
type site struct{ at, up, down []float64 }

func siteOf(at point) site {
	s := site{at, make([]float64, len(at)), make([]float64, len(at))}
	for i, position := range at {
		s.up[i] = math.Exp(position / curveLength)
		s.down[i] = 1 / s.up[i]
	}
	return s
}

func newModel(params []Param) *model {
	m := &model{}
	for _, p := range params {
		m.ordered = append(m.ordered, p.isOrdered())
	}
	for i := range 2*len(params) + 2 {
		m.logs, m.strides, m.lastSlope = append(m.logs, m.prior(i)), append(m.strides, 0.5), append(m.lastSlope, 0)
	}
	return m
}

// prior returns the likeliest logarithm of a hyperparameter.
func (m *model) prior(i int) float64 {
	switch n := len(m.ordered); {
	case i < n:
		return math.Log(0.15 / float64(n))
	case i < 2*n:
		return math.Log(20 / float64(n))
	case i == 2*n:
		return math.Log(0.3)
	}
	return math.Log(0.003)
}

var unlikeCurve = (1 + unlike/curveLength) * math.Exp(-unlike/curveLength)

// term returns the distance between two sites in one parameter, and the correlation of its curve.
func (m *model) term(a, b *site, i int) (distance, curve float64) {
	distance = math.Abs(a.at[i] - b.at[i])
	if !m.ordered[i] && distance > 0 {
		return unlike, unlikeCurve
	}
	return distance, (1 + distance*(1/curveLength)) * min(a.up[i]*b.down[i], b.up[i]*a.down[i])
}

func (m *model) kernel(a, b *site) float64 {
	n := len(m.ordered)
	sum, squared := 1.0, 0.0 // the 1 is for the unknown level
	for i := range n {
		distance, curve := m.term(a, b, i)
		sum += m.hyper[i] * curve
		squared += m.hyper[n+i] * distance * distance
	}
	r := math.Sqrt(squared)
	return sum + m.hyper[2*n]*(1+r)*math.Exp(-r)
}

// fit takes the samples, in the order of their rounds, and improves the hyperparameters by some steps of Rprop.
func (m *model) fit(samples []sample, steps int) {
	m.take(samples)
	for range steps {
		m.solve()
		for i, slope := range m.slopes() {
			const priorSD = 2
			slope -= (m.logs[i] - m.prior(i)) / (priorSD * priorSD)
			if slope*m.lastSlope[i] > 0 {
				m.strides[i] = min(m.strides[i]*1.3, 1)
			} else if slope*m.lastSlope[i] < 0 {
				m.strides[i] = max(m.strides[i]/2, 0.1)
			}
			m.logs[i], m.lastSlope[i] = m.logs[i]+math.Copysign(m.strides[i], slope), slope
		}
	}
	m.solve()
}

func (m *model) take(samples []sample) {
	m.sites, m.values = nil, nil
	for _, s := range samples {
		m.sites, m.values = append(m.sites, siteOf(s.at)), append(m.values, s.mean)
	}
	n := len(samples)
	m.centre = floats.Sum(m.values) / float64(n)
	floats.AddConst(-m.centre, m.values)
	if m.scale = floats.Norm(m.values, 2) / math.Sqrt(float64(n)); m.scale <= 1e-9*math.Abs(m.centre) {
		m.scale = 1
	}
	floats.Scale(1/m.scale, m.values)
	m.noise = mat.NewSymDense(n, nil)
	for first, end := 0, 0; first < n; first = end {
		for end < n && samples[end].round == samples[first].round {
			end++
		}
		m.addNoise(first, samples[first:end])
	}
}

// addNoise fills in the covariance of the means of one round.
func (m *model) addNoise(first int, round []sample) {
	blocks := float64(len(round[0].blocks))
	offsets, common, best := make([][]float64, len(round)), make([]float64, int(blocks)), math.Inf(-1)
	for i, s := range round {
		offsets[i], best = slices.Clone(s.blocks), max(best, s.mean)
		floats.AddConst(-s.mean, offsets[i])
		floats.Scale(1/m.scale/math.Sqrt(blocks*max(blocks-1, 1)), offsets[i])
		floats.AddScaled(common, 1/float64(len(round)), offsets[i])
	}
	// The target of the shrinkage has the luck of the deals, which all share, and an equal part of the rest for each.
	shared, own := floats.Dot(common, common), 0.0
	for _, offset := range offsets {
		own += math.Pow(floats.Distance(offset, common, 2), 2) / float64(max(len(round)-1, 1))
	}
	weight := min(max(shrinkage, 0.5*float64(len(round))/blocks), 1)
	for i, s := range round {
		for j := range i + 1 {
			covariance := (1-weight)*floats.Dot(offsets[i], offsets[j]) + weight*shared
			if i == j {
				shortfall := misfit * (best - s.mean) / m.scale
				covariance += weight*own + shortfall*shortfall
			}
			m.noise.SetSym(first+i, first+j, covariance)
		}
	}
}

func (m *model) solve() {
	m.hyper = m.hyper[:0]
	for _, log := range m.logs {
		m.hyper = append(m.hyper, math.Exp(log))
	}
	n := len(m.sites)
	k := mat.NewSymDense(n, nil)
	for i := range n {
		for j := i; j < n; j++ {
			k.SetSym(i, j, m.kernel(&m.sites[i], &m.sites[j])+m.noise.At(i, j))
		}
	}
	factorize(&m.cholesky, k, m.hyper[len(m.hyper)-1])
	m.weights = make([]float64, n)
	_ = m.cholesky.SolveVecTo(mat.NewVecDense(n, m.weights), mat.NewVecDense(n, m.values)) // it only warns of the condition
}

// factorize adds to the diagonal until the matrix is positive definite in spite of rounding.
func factorize(cholesky *mat.Cholesky, k *mat.SymDense, jitter float64) {
	for jitter = max(jitter, 1e-8); ; jitter *= 10 {
		for i := range k.SymmetricDim() {
			k.SetSym(i, i, k.At(i, i)+jitter)
		}
		if cholesky.Factorize(k) || math.IsInf(jitter, 0) {
			return
		}
	}
}

// slopes returns the gradient of the log marginal likelihood in the logs.
func (m *model) slopes() []float64 {
	var inverse mat.SymDense
	_ = m.cholesky.InverseTo(&inverse) // as in solve
	n, slopes := len(m.ordered), make([]float64, len(m.logs))
	squares := make([]float64, n)
	for a := range m.sites {
		for b := a; b < len(m.sites); b++ {
			weight, squared := m.weights[a]*m.weights[b]-inverse.At(a, b), 0.0
			if a == b {
				weight /= 2
				slopes[2*n+1] += weight
			}
			for i := range n {
				distance, curve := m.term(&m.sites[a], &m.sites[b], i)
				slopes[i] += weight * curve
				squares[i] = distance * distance
				squared += m.hyper[n+i] * squares[i]
			}
			r := math.Sqrt(squared)
			weight *= math.Exp(-r)
			slopes[2*n] += weight * (1 + r)
			floats.AddScaled(slopes[n:2*n], -weight*m.hyper[2*n]/2, squares)
		}
	}
	floats.Mul(slopes, m.hyper)
	return slopes
}

// predict returns the posterior mean at a point, in the samples' own scale.
func (m *model) predict(at point) float64 {
	s, sum := siteOf(at), 0.0
	for i := range m.sites {
		sum += m.weights[i] * m.kernel(&s, &m.sites[i])
	}
	return m.centre + m.scale*sum
}

// along returns the posterior mean at a point as a function of one parameter's position. Each call is quicker than
// predict by a factor of the number of parameters.
func (m *model) along(at point, param int) func(position float64) float64 {
	n, s := len(m.ordered), siteOf(slices.Clone(at))
	rest, squared := 0.0, make([]float64, len(m.sites))
	for j := range m.sites {
		rest += m.weights[j]
		for i := range n {
			if distance, curve := m.term(&s, &m.sites[j], i); i != param {
				rest += m.weights[j] * m.hyper[i] * curve
				squared[j] += m.hyper[n+i] * distance * distance
			}
		}
	}
	return func(position float64) float64 {
		s.at[param], s.up[param], s.down[param] = position, math.Exp(position/curveLength), math.Exp(-position/curveLength)
		sum := rest
		for j := range m.sites {
			distance, curve := m.term(&s, &m.sites[j], param)
			r := math.Sqrt(squared[j] + m.hyper[n+param]*distance*distance)
			sum += m.weights[j] * (m.hyper[param]*curve + m.hyper[2*n]*(1+r)*math.Exp(-r))
		}
		return m.centre + m.scale*sum
	}
}

// posterior returns a function that draws the measure at all of some points together.
func (m *model) posterior(points []point, normal func() float64) func() []float64 {
	n, sites := len(points), make([]site, len(points))
	cross, covariance, means := mat.NewDense(len(m.sites), n, nil), mat.NewSymDense(n, nil), make([]float64, n)
	for i, at := range points {
		sites[i] = siteOf(at)
		for j := range m.sites {
			k := m.kernel(&sites[i], &m.sites[j])
			cross.Set(j, i, k)
			means[i] += k * m.weights[j]
		}
		for j := range i + 1 {
			covariance.SetSym(j, i, m.kernel(&sites[i], &sites[j]))
		}
	}
	var whitened mat.Dense
	_ = whitened.Solve(m.cholesky.RawU().TTri(), cross) // as in solve
	covariance.SymRankK(covariance, -1, whitened.T())
	var cholesky mat.Cholesky
	factorize(&cholesky, covariance, 0)
	return func() []float64 {
		noise := mat.NewVecDense(n, nil)
		for i := range n {
			noise.SetVec(i, normal())
		}
		var draw mat.VecDense
		draw.MulVec(cholesky.RawU().TTri(), noise)
		return floats.AddTo(make([]float64, n), means, draw.RawVector().Data)
	}
}
