package tune

import (
	"math"
	"slices"
)

// spsaSearch is Spall's simultaneous perturbation, with his exponents. A step averages several pairs of opposite
// perturbations, and is scaled by the size of recent differences, so that no gain needs setting for each game.
func spsaSearch(s *search) ([]point, error) {
	const pairs, firstReach, firstStep = 4, 0.2, 0.15
	steps, at := s.rootOfBudget(0.3, 6, 200), slices.Clone(s.start)
	var path []point
	var meanSquare float64
	for k := range steps {
		reach := firstReach / math.Pow(float64(k+1), 0.101)
		var points []point
		for range pairs {
			up, down := slices.Clone(at), slices.Clone(at)
			for i := range at {
				// Choices and small whole ranges must be able to reach a neighbour.
				shift := max(reach, s.Params[i].cell()/2) * float64(2*s.random.Below(2)-1)
				up[i], down[i] = at[i]+shift, at[i]-shift
			}
			points = append(points, up, down)
		}
		samples, err := s.play(points, s.budget/uint64(steps-k))
		if err != nil {
			return nil, err
		}
		slope := make([]float64, len(at))
		for pair := range pairs {
			difference := samples[2*pair].mean - samples[2*pair+1].mean
			meanSquare += (difference*difference - meanSquare) / float64(min(k*pairs+pair+1, 10*pairs))
			for i := range slope {
				slope[i] += difference * math.Copysign(1, points[2*pair][i]-at[i]) / pairs
			}
		}
		stability := float64(steps) / 10
		gain := firstStep * math.Pow((1+stability)/(float64(k+1)+stability), 0.602)
		for i := 0; i < len(at) && meanSquare > 0; i++ {
			at[i] = clamp(at[i] + gain*slope[i]/math.Sqrt(meanSquare))
		}
		path = append(path, slices.Clone(at))
	}
	return finalistsOf(path), nil
}

// finalistsOf returns the end of a noisy path, and its means over the last stretches.
func finalistsOf(path []point) []point {
	n := len(path)
	return []point{meanPoint(path[n*3/4:]), meanPoint(path[n/2:]), path[n-1]}
}

// cell returns the share of the range that one value takes, or 0 for a real parameter.
func (p *Param) cell() float64 {
	switch p.Kind {
	case Choice:
		return 1 / float64(len(p.Choices))
	case Whole:
		return 1 / (p.High - p.Low + 1)
	}
	return 0
}
