package tune

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// maxSamples bounds the time that a model takes, which grows with their cube.
const maxSamples = 480

// modelSearch fits a model to all rounds so far, and fills the next by Thompson sampling: a candidate is chosen with
// the chance that it is the best.
func modelSearch(s *search) ([]point, error) {
	candidates := s.rootOfBudget(1.3, 24, maxSamples)
	size := min(max(candidates/14, 6), 24)
	rounds, best := candidates/size, s.start
	s.model = newModel(s.Params)
	// The first round is two in one: all over the ranges, and near the start, which is often much better than that.
	points := append([]point{s.start}, s.spread(size)...)
	for range size - 1 {
		points = append(points, s.mutate(s.start))
	}
	budget := 2 * s.budget / uint64(rounds)
	for round := 1; ; round++ {
		if _, err := s.play(s.distinct(points), budget); err != nil {
			return nil, err
		}
		s.model.fit(s.samples, 3)
		leaders := s.leaders(size / 2)
		if best = s.climb(best); s.model.predict(leaders[0]) > s.model.predict(best) {
			best = s.climb(leaders[0])
		}
		if round == rounds-1 {
			return append([]point{best}, leaders[:min(len(leaders), 4)]...), nil
		}
		points, budget = s.propose(best, leaders, size), s.budget/uint64(rounds-1-round)
	}
}

// leaders returns the candidates so far of which the model thinks most.
func (s *search) leaders(n int) []point {
	predictions, order := make([]float64, len(s.samples)), sim.InOrder(len(s.samples))
	for i, sample := range s.samples {
		predictions[i] = s.model.predict(sample.at)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(predictions[b], predictions[a]) })
	var points []point
	for _, i := range order[:min(len(order), 4*n)] {
		points = append(points, s.samples[i].at)
	}
	points = s.distinct(points)
	return points[:min(len(points), n)]
}

// climb follows the model uphill, one parameter at a time.
func (s *search) climb(from point) point {
	const sweeps, steps = 2, 16
	at := slices.Clone(from)
	for sweep := range sweeps * len(at) {
		i := sweep % len(at)
		p, curve := &s.Params[i], s.model.along(at, i)
		positions := []float64{at[i] - 0.01, at[i] + 0.01, at[i] - 0.03, at[i] + 0.03}
		for step := range steps + 1 {
			positions = append(positions, float64(step)/steps)
		}
		height := curve(at[i])
		for _, position := range positions {
			position = p.Position(p.At(position))
			if there := curve(position); there > height {
				at[i], height = position, there
			}
		}
	}
	return at
}

// simplify puts back the starting value of each parameter whose change the model thinks nearly worthless.
func (s *search) simplify(best point) point {
	const share = 0.03 // of the gain, that all such changes together may be worth
	top := s.model.predict(best)
	at, floor := slices.Clone(best), top-share*max(top-s.model.predict(s.start), 0)
	losses, order := make([]float64, len(at)), sim.InOrder(len(at))
	for i := range at {
		losses[i] = top - s.model.along(best, i)(s.start[i])
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(losses[a], losses[b]) })
	for _, i := range order {
		if s.model.along(at, i)(s.start[i]) >= floor {
			at[i] = s.start[i]
		}
	}
	return at
}

// mutate changes some of a point's parameters, by steps of any size from slight to the whole range.
func (s *search) mutate(from point) point {
	at, order := slices.Clone(from), sim.InOrder(len(from))
	rng.Shuffle(&s.random, order)
	reach := 0.03 * math.Pow(15, s.random.Float64())
	for _, i := range order[:int(math.Pow(float64(len(at)+1), s.random.Float64()))] {
		if p := &s.Params[i]; !p.isOrdered() || s.random.Below(4) == 0 {
			at[i] = s.random.Float64()
		} else {
			at[i] = clamp(at[i] + max(reach, p.cell())*s.normal())
		}
	}
	return at
}

// propose returns the best so far, and the winners of draws from the model among many variations.
func (s *search) propose(best point, leaders []point, size int) []point {
	const poolSize = 200
	pool := append([]point{best}, s.spread(poolSize/8)...)
	for len(pool) < poolSize {
		parent := best
		if s.random.Below(3) == 0 {
			parent = rng.Pick(&s.random, leaders)
		}
		pool = append(pool, s.mutate(parent))
	}
	pool = s.distinct(pool)
	draw, chosen := s.model.posterior(pool, s.normal), []int{0}
	for len(chosen) < min(size, len(pool)) {
		heights := draw()
		for _, i := range chosen {
			heights[i] = math.Inf(-1)
		}
		chosen = append(chosen, floats.MaxIdx(heights))
	}
	points := make([]point, len(chosen))
	for i, index := range chosen {
		points[i] = pool[index]
	}
	return points
}
