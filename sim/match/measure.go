package match

import (
	"cmp"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/stats"
)

// measure returns the figure by which a seat is judged, in units.
func (s *Schedule) measure(out *sim.Outcome, seat int) int64 {
	switch s.info.Measure {
	case sim.ShorterLength:
		return int64(out.Length)
	case sim.DuelResult:
		return int64(1 + cmp.Compare(out.Seats[seat].Score, out.Seats[1-seat].Score))
	default:
		return out.Seats[seat].Score
	}
}

// unit returns how many units of the measure make one point.
func (s *Schedule) unit() int64 {
	switch s.info.Measure {
	case sim.ShorterLength:
		return 1
	case sim.DuelResult:
		return 2
	default:
		return max(s.info.Unit, 1)
	}
}

// bounds returns the least and the most that the measure can be, if that is known.
func (s *Schedule) bounds() (low, high float64, known bool) {
	if s.info.Measure == sim.DuelResult {
		return 0, 1, true
	}
	return s.info.MinScore, s.info.MaxScore, s.info.Measure == sim.HigherScore && s.info.MinScore < s.info.MaxScore
}

// sign is 1 where more of the measure is better, and -1 where less is.
func (s *Schedule) sign() int {
	if s.info.Measure == sim.ShorterLength {
		return -1
	}
	return 1
}

func (s *Schedule) isDuel() bool { return s.info.Measure == sim.DuelResult && s.entrants == 2 }

// dealUnit turns a bot's sum over one deal into its mean for a game, in points.
func (s *Schedule) dealUnit(bot int) int64 { return s.unit() * s.turns[bot] }

// worth returns how many independent deals a tally is worth.
func (s *Schedule) worth(t *Tally) float64 { return stats.Independent(t.Deals(), s.info.Pool) }

// gameSD returns the standard deviation of the measure between single games.
func (s *Schedule) gameSD(t *Tally, bot int) float64 {
	if s.info.Measure == sim.ShorterLength {
		return t.Bots[bot].Measure.SD(s.dealUnit(bot))
	}
	return t.Bots[bot].Games.Total().Score.SD(s.info.Unit)
}

// reach returns how far apart two bots might be on a deal that has not been seen. Without bounds it is a guess.
func (s *Schedule) reach(t *Tally, a, b int) float64 {
	if low, high, known := s.bounds(); known {
		return high - low
	}
	return 2 * max(s.gameSD(t, a), s.gameSD(t, b))
}

// An Estimate is a mean with its 95% interval, which allows for games that share a deal.
type Estimate struct {
	Mean float64        `json:"mean"`
	CI95 stats.Interval `json:"ci95"`
}

// estimate takes the mean and the sample variance of a value for each deal, on the scale of the measure.
func (s *Schedule) estimate(t *Tally, mean, variance float64) Estimate {
	if low, high, known := s.bounds(); known {
		return s.bounded(t, mean, variance, low, high)
	}
	return Estimate{mean, stats.Student(mean, variance, s.worth(t))}
}

func (s *Schedule) bounded(t *Tally, mean, variance, low, high float64) Estimate {
	deals := float64(max(t.Deals(), 1))
	return Estimate{mean, stats.Bounded(mean, variance*(deals-1)/deals, s.worth(t), low, high)}
}

func (s *Schedule) share(t *Tally, sums stats.Moments, whole int64) Estimate {
	return s.bounded(t, sums.Mean(whole), sums.Variance(whole), 0, 1)
}

func (s *Schedule) botEstimate(t *Tally, bot int) Estimate {
	sums, unit := t.Bots[bot].Measure, s.dealUnit(bot)
	return s.estimate(t, sums.Mean(unit), sums.Variance(unit))
}

// roleEstimate is the ratio of the measure to the turns, with its variance by the delta method.
func (s *Schedule) roleEstimate(t *Tally, role roleTally) Estimate {
	unit := s.unit()
	turns := role.Turns.Mean(unit)
	ratio := role.Measure.Mean(unit) / turns
	ofMeasure, ofTurns := role.Measure.Variance(unit), role.Turns.Variance(unit)
	twiceCovariance := role.Total.Variance(unit) - ofMeasure - ofTurns
	return s.estimate(t, ratio, max(ofMeasure-ratio*twiceCovariance+ratio*ratio*ofTurns, 0)/(turns*turns))
}
