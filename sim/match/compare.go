package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/playout/playout/internal/measure"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/stats"
)

// CompareOptions say how far a comparison goes. The zero value plays until there is a verdict.
type CompareOptions struct {
	Seed  uint64
	Games uint64 // the most to play, or 0 for no limit
	// Precision, if above 0, replaces the stopping rule: play until the difference is known to within this.
	Precision float64
	Test
}

// A Test sets how sure a verdict must be. A field that is 0 takes its default.
type Test struct {
	// Margin is the least difference that matters. In a duel it is in Elo, and 10 by default. Elsewhere it is in the
	// game's measure, and by default 1% of the range of scores or, where that is unknown, 2% of their standard deviation.
	Margin float64 `json:"margin,omitempty"`
	// Normalized makes the margin of a duel count in normalized Elo.
	Normalized bool `json:"normalized,omitempty"`
	// Alpha bounds the chance of naming a winner between equal bots. It is 0.05 by default.
	Alpha float64 `json:"alpha,omitempty"`
	// Beta bounds the chance of calling bots equal that differ by the margin or more. It is 0.05 by default.
	Beta float64 `json:"beta,omitempty"`
}

const (
	defaultErrorRate = 0.05
	defaultEloMargin = 10
	maxEloMargin     = 100
	// minDealsForVerdict deals are the first look. Without bounds on the score, it takes more to trust a lack of surprises.
	minDealsForVerdict = 32
	minDealsForEqual   = 256
)

// A Verdict answers whether A is better than B.
type Verdict string

// The verdicts.
const (
	AIsBetter Verdict = "a"
	BIsBetter Verdict = "b"
	Equal     Verdict = "equal" // they differ by less than the margin
	Undecided Verdict = "undecided"
)

// A Comparison measures an arena's first entrant, A, against its second, B. Any other entrants fill further seats; where
// the game has just two, A and B take turns against them.
type Comparison struct {
	*Schedule
	test Test
}

// Compare runs a comparison with the given number of workers, or one for each core if that is 0. If it is cancelled
// or a bot panics, it returns the error together with the result so far, marked as partial.
func Compare(ctx context.Context, arena sim.Arena, options CompareOptions, workers int) (*ComparisonResult, error) {
	c, err := NewComparison(arena, options)
	if err != nil {
		return nil, err
	}
	tally, stamp, err := c.run(ctx, c.Plan(), workers)
	result := c.Result(tally)
	stamp(&result.Overview)
	return result, err
}

// NewComparison returns a comparison as a task for a sim.Runner.
func NewComparison(arena sim.Arena, options CompareOptions) (*Comparison, error) {
	entrants, seats := len(arena.Roster()), arena.Info().Seats
	switch {
	case entrants < 2:
		return nil, errors.New("a comparison needs two bots")
	case entrants > 2 && seats == 1:
		return nil, errors.New("the game has one seat, so there is nobody to play against")
	case entrants > seats && seats > 2:
		return nil, fmt.Errorf("the game has %d seats, too few for two bots and %d others", seats, entrants-2)
	}
	s, err := newSchedule(arena, options.Seed, options.Games, options.Precision, pairedSeatings(entrants, seats), 2)
	if err != nil {
		return nil, err
	}
	// A deal that comes again is no new evidence, and a sequential test must not count it as such.
	s.deals = min(cmp.Or(s.deals, s.unlimited()), cmp.Or(s.info.Pool, s.unlimited()))
	s.untilVerdict = options.Precision == 0
	test := options.Test
	test.Alpha, test.Beta = cmp.Or(test.Alpha, defaultErrorRate), cmp.Or(test.Beta, defaultErrorRate)
	return &Comparison{s, test}, test.check(s.isDuel())
}

func (t Test) check(duel bool) error {
	isRate := func(rate float64) bool { return rate >= 1e-12 && rate < 0.5 }
	switch {
	case !isRate(t.Alpha) || !isRate(t.Beta):
		return fmt.Errorf("alpha is %v and beta is %v: each must be at least 1e-12 and below 0.5", t.Alpha, t.Beta)
	case t.Margin < 0 || math.IsNaN(t.Margin) || math.IsInf(t.Margin, 0):
		return fmt.Errorf("the margin is %v: it must be a number above 0", t.Margin)
	case duel && t.Margin > maxEloMargin:
		return fmt.Errorf("the margin is %v Elo: it must be at most %d", t.Margin, maxEloMargin)
	case !duel && t.Normalized:
		return errors.New("normalized Elo is only for two bots in a duel")
	}
	return nil
}

// Plan returns the plan that runs the whole comparison.
func (c *Comparison) Plan() sim.Plan[*Tally] {
	return sim.Plan[*Tally]{End: c.deals, Settled: func(t *Tally) bool {
		if c.precision > 0 {
			return t.Deals() >= minDealsForEqual && c.precisionMet(t, c.interval(t, defaultErrorRate).HalfWidth())
		}
		return c.verdict(t) != Undecided
	}}
}

// interval is one for A minus B that holds whenever the comparison stops.
func (c *Comparison) interval(t *Tally, miss float64) stats.Interval {
	difference, unit := t.Pairs[0].Difference, c.dealUnit(0)
	span := stats.Anytime(difference.Mean(unit), difference.Variance(unit), c.sampleSize(t), c.maxDifference(t, 0, 1), miss)
	if low, high, known := measure.Bounds(c.info); known {
		return stats.Interval{Low: max(span.Low, low-high), High: min(span.High, high-low)}
	}
	return span
}

func (c *Comparison) margin(t *Tally) float64 {
	if c.isDuel() {
		return cmp.Or(c.test.Margin, defaultEloMargin)
	}
	// Without bounds the largest difference is taken as two standard deviations.
	return cmp.Or(c.test.Margin, c.maxDifference(t, 0, 1)/100)
}

// sprt tests "no lead" against a lead of the margin for A (side 1) or for B (side -1). The two sides share alpha.
func (c *Comparison) sprt(t *Tally, side float64) stats.SPRT {
	return stats.SPRT{Elo1: side * c.margin(t), Normalized: c.test.Normalized, Alpha: c.test.Alpha / 2, Beta: c.test.Beta}
}

func (c *Comparison) verdict(t *Tally) Verdict {
	if t.Deals() < minDealsForVerdict {
		return Undecided
	}
	span := c.interval(t, c.test.Alpha)
	aLeads, bLeads := span.Low > 0, span.High < 0
	if measure.Sign(c.info) < 0 {
		aLeads, bLeads = bLeads, aLeads
	}
	var equal bool
	if c.isDuel() {
		// A winner also waits for the interval, so that the two never contradict each other.
		forA, forB := c.sprt(t, 1).Decide(t.Duel[:]), c.sprt(t, -1).Decide(t.Duel[:])
		aLeads, bLeads = aLeads && forA == stats.AcceptH1, bLeads && forB == stats.AcceptH1
		equal = forA == stats.AcceptH0 && forB == stats.AcceptH0
	} else {
		span, margin := c.interval(t, c.test.Beta), c.margin(t)
		_, _, bounded := measure.Bounds(c.info)
		equal = -margin <= span.Low && span.High <= margin && (bounded || t.Deals() >= minDealsForEqual)
	}
	switch {
	case aLeads:
		return AIsBetter
	case bLeads:
		return BIsBetter
	case equal:
		return Equal
	}
	return Undecided
}

// A ComparisonResult is the answer of a comparison.
type ComparisonResult struct {
	Verdict Verdict `json:"verdict"`
	// Difference is A's mean measure minus B's. Its interval is valid although the comparison stops by itself.
	Difference float64        `json:"difference"`
	CI95       stats.Interval `json:"ci95"`
	Test       Test           `json:"test"` // with the defaults filled in
	// PairingGain is how many times as many games the same precision would take if each game had its own deal. It is
	// known for games of one seat, unless the difference never varied.
	PairingGain float64 `json:"pairing_gain,omitempty"`
	Overview
	Bots []BotResult `json:"bots"` // A, B, and then the others
	Duel *DuelResult `json:"duel,omitempty"`
	// DifferingDeals are a few on which A did best beside B, and then a few on which it did worst.
	DifferingDeals []DifferingDeal `json:"differing_deals,omitempty"`
}

// A DuelResult is the state of a duel's sequential test, from A's side.
type DuelResult struct {
	Pentanomial stats.Record `json:"pentanomial"`
	Score       float64      `json:"score"`
	// Elo is absent if one bot took every point. Its interval is that of the difference, converted.
	Elo     *float64       `json:"elo"`
	EloCI95 stats.Interval `json:"elo_ci95"`
	// The log-likelihood ratios of a lead for A, and for B, against none; and where each test ends.
	LLRForA   float64    `json:"llr_a"`
	LLRForB   float64    `json:"llr_b"`
	LLRBounds [2]float64 `json:"llr_bounds"`
	// FixedSample has the figures that chess engine testers print, where they are defined. They do not allow for the
	// stopping, so EloCI95 is the interval to trust.
	FixedSample *stats.Lead `json:"fixed_sample,omitempty"`
}

// Result reads a tally of the comparison's deals.
func (c *Comparison) Result(t *Tally) *ComparisonResult {
	span := c.interval(t, defaultErrorRate)
	r := &ComparisonResult{
		Verdict: c.verdict(t), Difference: t.Pairs[0].Difference.Mean(c.dealUnit(0)), CI95: span, Test: c.test,
		PairingGain: c.pairingGain(t), Overview: c.overview(t, span.HalfWidth()), Bots: c.botResults(t),
		DifferingDeals: c.differingDeals(t),
	}
	r.Test.Margin = c.margin(t)
	if c.isDuel() {
		r.Duel = c.duelResult(t, r)
	}
	return r
}

func (c *Comparison) pairingGain(t *Tally) float64 {
	paired := t.Pairs[0].Difference.Variance(c.dealUnit(0))
	if paired == 0 || c.info.Seats > 1 {
		return 0
	}
	a, b := c.gameSD(t, 0), c.gameSD(t, 1)
	return (a*a + b*b) / paired
}

func (c *Comparison) duelResult(t *Tally, r *ComparisonResult) *DuelResult {
	record := append(stats.Record(nil), t.Duel[:]...)
	elo := func(difference float64) float64 { return stats.EloOfScore((1 + difference) / 2) }
	d := &DuelResult{
		Pentanomial: record, Score: (1 + r.Difference) / 2, EloCI95: stats.Interval{Low: elo(r.CI95.Low), High: elo(r.CI95.High)},
		LLRForA: c.sprt(t, 1).LLR(record), LLRForB: c.sprt(t, -1).LLR(record),
	}
	d.LLRBounds[0], d.LLRBounds[1] = c.sprt(t, 1).Bounds()
	if math.Abs(r.Difference) < 1 {
		d.Elo = new(elo(r.Difference))
	}
	if lead, ok := record.Lead(); ok {
		d.FixedSample = &lead
	}
	return d
}
