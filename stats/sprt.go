package stats

import (
	"math"
	"slices"
)

// An SPRT is a sequential probability ratio test of H0, that a player is Elo0 ahead, against H1, that it is Elo1 ahead.
// It is the generalized test of Michel Van den Bergh's notes, which chess engine testers use.
type SPRT struct {
	Elo0, Elo1 float64
	Normalized bool    // the hypotheses are in normalized Elo, not logistic Elo
	Alpha      float64 // the chance of accepting H1 when H0 holds
	Beta       float64 // the chance of accepting H0 when H1 holds
}

// A Decision is what an SPRT makes of the results so far.
type Decision uint8

// The decisions.
const (
	Continue Decision = iota
	AcceptH0
	AcceptH1
)

// Bounds returns the log-likelihood ratios at which H0 and H1 are accepted.
func (s SPRT) Bounds() (lower, upper float64) {
	return rounded(math.Log(s.Beta / (1 - s.Alpha))), rounded(math.Log((1 - s.Beta) / s.Alpha))
}

// Decide compares the log-likelihood ratio with its bounds.
func (s SPRT) Decide(record Record) Decision {
	lower, upper := s.Bounds()
	switch llr := s.LLR(record); {
	case llr >= upper:
		return AcceptH1
	case llr <= lower:
		return AcceptH0
	}
	return Continue
}

// LLR returns the log of the ratio between the record's best likelihoods under H1 and under H0.
func (s SPRT) LLR(record Record) float64 {
	// An outcome that has not been seen must stay possible, or no distribution might obey a hypothesis.
	const unseen = 0.001
	shares, total := make([]float64, len(record)), 0.0
	for i, count := range record {
		shares[i] = max(float64(count), unseen)
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	under0, under1 := s.likeliest(record, shares, s.Elo0), s.likeliest(record, shares, s.Elo1)
	var llr float64
	for i, share := range shares {
		llr += share * math.Log(under1[i]/under0[i])
	}
	return rounded(total * llr)
}

// likeliest returns the distribution that best explains the observed shares among those that are elo ahead.
func (s SPRT) likeliest(record Record, shares []float64, elo float64) []float64 {
	excess := make([]float64, len(shares))
	if !s.Normalized {
		for i := range excess {
			excess[i] = record.score(i) - ScoreOfElo(elo)
		}
		return tilt(shares, excess)
	}
	// This constraint depends on the distribution's own spread, so it is solved again until it stops moving.
	lead := elo * math.Sqrt(record.gamesEach()) / normalizedScale
	fit := slices.Repeat([]float64{1 / float64(len(shares))}, len(shares))
	for range 100 {
		mean, variance := record.spread(fit)
		sd := math.Sqrt(variance)
		for i := range excess {
			z := (record.score(i) - mean) / sd
			excess[i] = record.score(i) - 0.5 - lead*sd/2*(1+z*z)
		}
		next := tilt(shares, excess)
		if slices.EqualFunc(fit, next, func(a, b float64) bool { return math.Abs(a-b) < 1e-13 }) {
			return next
		}
		fit = next
	}
	return fit
}

// tilt returns the likeliest distribution under which excess has a mean of 0. It is shares/(1 + t*excess), for the
// Lagrange multiplier t, which bisection finds.
func tilt(shares, excess []float64) []float64 {
	low, high := -1/slices.Max(excess), -1/slices.Min(excess)
	fit := make([]float64, len(shares))
	for range 64 {
		t, mean := (low+high)/2, 0.0
		for i, share := range shares {
			fit[i] = share / max(1+t*excess[i], 1e-300)
			mean += fit[i] * excess[i]
		}
		if mean > 0 {
			low = t
		} else {
			high = t
		}
	}
	return fit
}

// rounded hides the last bits of a figure that decides when to stop, since they differ between processors.
func rounded(x float64) float64 { return math.Round(x*1e6) / 1e6 }
