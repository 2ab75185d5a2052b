package match

import (
	"github.com/playout/playout/internal/measure"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/stats"
)

func (s *Schedule) isDuel() bool { return s.info.Measure == sim.DuelResult && s.entrants == 2 }

// dealUnit turns a bot's sum over one deal into its mean for a game, in points.
func (s *Schedule) dealUnit(bot int) int64 { return measure.Unit(s.info) * s.turns[bot] }

// sampleSize returns how many independent deals a tally is worth.
func (s *Schedule) sampleSize(t *Tally) float64 { return stats.Independent(t.Deals(), s.info.Pool) }

// gameSD returns the standard deviation of the measure between single games.
func (s *Schedule) gameSD(t *Tally, bot int) float64 {
	if s.info.Measure == sim.ShorterLength {
		return t.Bots[bot].Measure.SD(s.dealUnit(bot))
	}
	return t.Bots[bot].Games.Total().Score.SD(s.info.Unit)
}

// maxDifference returns how far apart two bots might be on a deal that has not been seen. Without bounds it is a guess.
func (s *Schedule) maxDifference(t *Tally, a, b int) float64 {
	if low, high, known := measure.Bounds(s.info); known {
		return high - low
	}
	return 2 * max(s.gameSD(t, a), s.gameSD(t, b))
}

// An Estimate is a mean with its 95% interval, which allows for games that share a deal.
type Estimate struct {
	Mean float64        `json:"mean"`
	CI95 stats.Interval `json:"ci95"`
}

// A sample is what an interval is drawn from: the mean and the sample variance of a value for each deal, and the number
// of independent deals that those are worth.
type sample struct{ mean, variance, n float64 }

func (s *Schedule) sampleOf(t *Tally, sums stats.Moments, unit int64) sample {
	return sample{sums.Mean(unit), sums.Variance(unit), s.sampleSize(t)}
}

// varianceInflation allows for stopping at a verdict, which tends to come when the means are off. Ordinary intervals then
// cover as little as 89%. The factor is empirical: see results/coverage.md.
func (s *Schedule) varianceInflation() float64 {
	if s.untilVerdict {
		return 1.5
	}
	return 1
}

// estimate takes a sample on the scale of the measure.
func (s *Schedule) estimate(t *Tally, of sample) Estimate {
	if low, high, known := measure.Bounds(s.info); known {
		return s.bounded(t, of, low, high)
	}
	return Estimate{of.mean, stats.Student(of.mean, of.variance*s.varianceInflation(), of.n)}
}

func (s *Schedule) bounded(t *Tally, of sample, low, high float64) Estimate {
	deals := float64(max(t.Deals(), 1))
	return Estimate{of.mean, stats.Conservative(of.mean, of.variance*(deals-1)/deals, of.n/s.varianceInflation(), low, high)}
}

func (s *Schedule) share(t *Tally, sums stats.Moments, whole int64) Estimate {
	return s.bounded(t, s.sampleOf(t, sums, whole), 0, 1)
}

func (s *Schedule) botSample(t *Tally, bot int) sample {
	return s.sampleOf(t, t.Bots[bot].Measure, s.dealUnit(bot))
}

// roleSample has the ratio of the measure to the turns, with its variance by the delta method.
func (s *Schedule) roleSample(t *Tally, role roleTally) sample {
	unit := measure.Unit(s.info)
	turns := role.Turns.Mean(unit)
	ratio := role.Measure.Mean(unit) / turns
	ofMeasure, ofTurns := role.Measure.Variance(unit), role.Turns.Variance(unit)
	twiceCovariance := role.Total.Variance(unit) - ofMeasure - ofTurns
	variance := max(ofMeasure-float64(ratio*twiceCovariance)+float64(ratio*ratio*ofTurns), 0) / (turns * turns)
	// Only the deals that give the bot this role are evidence. Their share is at least this (Cauchy-Schwarz), and
	// scaling the variance with it keeps the standard error.
	share := turns * turns / (float64(turns*turns) + ofTurns)
	return sample{ratio, variance * share, s.sampleSize(t) * share}
}
