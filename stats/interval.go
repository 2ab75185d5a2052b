package stats

import (
	"encoding/json"
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Z95 is the normal quantile that leaves 2.5% in each tail.
const Z95 = 1.9599639845400536

// tail is the share that a 95% interval leaves on each side.
const tail = 0.025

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
// It is a score interval. A mean is tested with the variance that the values would have if enough of them were moved to
// one bound to give that mean. So it equals Wilson's interval when every value is at a bound, narrows as it should for
// split points, and keeps a width when all values are the same.
func Bounded(mean, variance, n, low, high float64) Interval {
	if n <= 0 {
		return Interval{low, high}
	}
	return Interval{
		min(mean, max(low, mean-scoreDistance(mean-low, variance, n))),
		max(mean, min(high, mean+scoreDistance(high-mean, variance, n))),
	}
}

// scoreDistance returns how far Bounded's interval goes toward a bound that lies gap away from the mean. Moving a share
// d/gap of the values there gives the variance (1 - d/gap)(variance + d*gap), and this solves n*d^2 = z^2 times that.
func scoreDistance(gap, variance, n float64) float64 {
	if gap <= 0 {
		return 0
	}
	// The conversions forbid fused multiply-add, so that a run stops at the same game on every processor.
	const zz = Z95 * Z95
	a, b, c := n+zz, float64(zz*(gap-variance/gap)), zz*variance
	root := math.Sqrt(float64(b*b) + float64(4*a*c))
	if b < 0 { // the usual form would cancel
		return 2 * c / (root - b)
	}
	return (root + b) / (2 * a)
}

// Conservative is Bounded, widened where the mean rests on few events, such as rare wins or rare losses. There Wilson's
// interval can cover as little as 84%. This one covers any rate at least 93% of the time from MinValues values on.
//
// With fewer than 30 wins, the low end is Clopper and Pearson's if that is lower, and likewise the high end for losses.
// Values between the bounds count as the wins and losses that have their mean and standard error (Korn and Graubard).
func Conservative(mean, variance, n, low, high float64) Interval {
	const minEvents = 30
	span, above, below := Bounded(mean, variance, n, low, high), mean-low, high-mean
	if n <= 0 || variance <= 0 || above <= 0 || below <= 0 {
		return span
	}
	trials := n * above * below / variance
	wins, losses := rounded(trials*above/(high-low)), rounded(trials*below/(high-low))
	// exactEnd is the end of Clopper and Pearson's interval, as a share of the observed rate.
	exactEnd := func(events, others float64) float64 {
		others = min(others, 1e6) // beyond this the share no longer changes
		return rounded(mathext.InvRegIncBeta(events, others+1, tail) * (events + others) / events)
	}
	if 0 < wins && wins < minEvents {
		span.Low = min(span.Low, low+float64(above*exactEnd(wins, losses)))
	}
	if 0 < losses && losses < minEvents {
		span.High = max(span.High, high-float64(below*exactEnd(losses, wins)))
	}
	return span
}

// Student returns Student's t interval for the mean of n values with no known bounds, given their mean and their
// sample variance. It is infinite for fewer than two values.
func Student(mean, variance, n float64) Interval {
	if n < 2 {
		return Interval{math.Inf(-1), math.Inf(1)}
	}
	quantile := Z95
	if n < 1e6 { // beyond this the quantiles agree to six digits
		// Both tails of Student's distribution beyond t hold I(x; (n-1)/2, 1/2), where x is (n-1)/(n-1+t^2).
		x := mathext.InvRegIncBeta((n-1)/2, 0.5, 2*tail)
		quantile = rounded(math.Sqrt((n - 1) * (1 - x) / x))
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
