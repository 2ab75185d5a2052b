package stats

import "math"

// MinValues is the fewest independent values from which an interval is trusted to cover the mean 93% of the time.
const MinValues = 30

// TooFewForStudent reports whether n values, with this mean, sample variance and skewness, are too few to trust
// Student's interval. That interval fails where a rare value, far from the others, weighs on the mean.
//
// No rule can know of a value that has not been seen. The constants here are set so that the games in
// results/coverage.md go unflagged with a miss at most 7% of the time.
func TooFewForStudent(mean, variance, skewness, n float64) bool {
	const minIfConstant, minIfNarrow = 256, 150
	switch {
	case n < MinValues:
		return true
	case variance == 0:
		return n < minIfConstant
	case n < minIfNarrow && 2*math.Abs(mean)/n > Student(0, variance, n).High:
		// The values lie so close together that one more, at three times the mean, would move it out of the interval.
		return true
	}
	// This is Cochran's rule, which asks for a multiple of the squared skewness. A small sample tends to lack the tail,
	// and so to understate the skewness: the multiple falls from 60, up to 100 values, to 30 from 200 on.
	multiple := 60 / min(max(n/100, 1), 2)
	return n < rounded(multiple*skewness*skewness)
}
