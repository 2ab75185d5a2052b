package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Anytime returns an interval for the mean of n values, given their mean and sample variance, that may be looked at
// again and again: the chance that it ever misses is about miss at most. It is infinite for fewer than two values.
//
// It is Robbins's normal-mixture boundary (1970) with the observed variance, so its guarantee is asymptotic. Two
// imagined values that lie reach away from the mean keep it honest about rare events that have not yet been seen.
func Anytime(mean, variance, n, reach, miss float64) Interval {
	if n < 2 {
		return Interval{math.Inf(-1), math.Inf(1)}
	}
	const prior = 100 // the boundary is tightest near 8 times this many values
	z := rounded(math.Sqrt((1 + prior/n) * math.Log((1+n/prior)/(miss*miss))))
	half := float64(z * standardError(variance, n, reach))
	return Interval{mean - half, mean + half}
}

func standardError(variance, n, reach float64) float64 {
	return math.Sqrt((variance + 2*reach*reach/n) / n)
}

// PValue returns the two-sided p-value of Student's t test that n values have a mean of 0. Its arguments are those of
// Anytime.
func PValue(mean, variance, n, reach float64) float64 {
	if n < 2 || mean == 0 {
		return 1
	}
	t := math.Abs(mean) / standardError(variance, n, reach)
	if math.IsInf(t, 0) {
		return 0
	}
	freedom := min(n-1, 1e6)
	return mathext.RegIncBeta(freedom/2, 0.5, freedom/(t*t+freedom))
}

// Holm tells which of several tests are significant, such that the chance of any false finding is at most alpha
// (Holm, 1979).
func Holm(pValues []float64, alpha float64) []bool {
	order := make([]int, len(pValues))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(pValues[a], pValues[b]) })
	significant := make([]bool, len(pValues))
	for passed, test := range order {
		if pValues[test] > alpha/float64(len(order)-passed) {
			break
		}
		significant[test] = true
	}
	return significant
}
