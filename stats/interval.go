package stats

import (
	"encoding/json"
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Z95 is the normal quantile that leaves 2.5% in each tail.
const Z95 = 1.9599639845400536

// An Interval is a 95% confidence interval. In JSON it is [low, high], with null for an end that is infinite.
type Interval struct{ Low, High float64 }

// HalfWidth returns the interval's "plus or minus".
func (i Interval) HalfWidth() float64 { return (i.High - i.Low) / 2 }

// Contains reports whether the value lies in the interval.
func (i Interval) Contains(value float64) bool { return i.Low <= value && value <= i.High }

// MarshalJSON writes [low, high].
func (i Interval) MarshalJSON() ([]byte, error) {
	var ends [2]*float64
	for at, end := range [2]float64{i.Low, i.High} {
		if !math.IsInf(end, 0) {
			ends[at] = &end
		}
	}
	return json.Marshal(ends)
}

// UnmarshalJSON reads [low, high].
func (i *Interval) UnmarshalJSON(data []byte) error {
	ends := [2]float64{math.Inf(-1), math.Inf(1)} // null leaves a number as it is
	if err := json.Unmarshal(data, &ends); err != nil {
		return err
	}
	*i = Interval{ends[0], ends[1]}
	return nil
}

// Wilson returns the score interval for a rate of wins (Wilson, 1927).
func Wilson(wins, games uint64) Interval {
	if games == 0 {
		return Interval{0, 1}
	}
	rate := float64(wins) / float64(games)
	return Bounded(rate, rate*(1-rate), float64(games), 0, 1)
}

// Bounded returns an interval for the mean of n values that lie between low and high, given their mean and their
// variance with divisor n.
//
// It is Wilson's formula with the observed variance in place of p(1-p). So it equals Wilson's interval when every
// value is at a bound, narrows as it should for split points, and keeps a width when all values are the same.
func Bounded(mean, variance, n, low, high float64) Interval {
	if n <= 0 {
		return Interval{low, high}
	}
	// The conversions forbid fused multiply-add, so that a run stops at the same game on every processor.
	const zz = Z95 * Z95
	reach := (high - low) / 2
	centre := (float64(n*mean) + float64(zz*(low+reach))) / (n + zz)
	half := Z95 * math.Sqrt(float64(n*variance)+float64(zz*reach*reach)) / (n + zz)
	return Interval{min(mean, max(low, centre-half)), max(mean, min(high, centre+half))}
}

// Student returns Student's t interval for the mean of n values with no known bounds, given their mean and their
// sample variance. It is infinite for fewer than two values.
func Student(mean, variance, n float64) Interval {
	if n < 2 {
		return Interval{math.Inf(-1), math.Inf(1)}
	}
	quantile := Z95
	if n < 1e6 { // beyond this the quantiles agree to six digits
		// Rounding hides the last bits, which differ between processors.
		quantile = math.Round(distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)*1e6) / 1e6
	}
	half := float64(quantile * math.Sqrt(variance/n))
	return Interval{mean - half, mean + half}
}

// Independent returns how many independent games a run is worth when game g meets deal g mod pool (0 for no pool).
//
// It treats the games on one deal as one observation repeated, which is exact for a bot without randomness and errs
// on the wide side otherwise: Kish's effective sample size, n^2 over the sum of the squared repeats.
func Independent(games, pool uint64) float64 {
	if pool == 0 || games <= pool {
		return float64(games)
	}
	repeats, oneMore := float64(games/pool), float64(games%pool)
	squares := float64(oneMore*(repeats+1)*(repeats+1)) + float64((float64(pool)-oneMore)*repeats*repeats)
	return float64(games) * float64(games) / squares
}
