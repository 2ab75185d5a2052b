package tune

import (
	"slices"

	"github.com/playout/playout/internal/measure"
	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/stats"
)

// check plays the best values and the starting ones on deals that the search has not met.
func (s *search) check(best point, deals uint64) (*Result, error) {
	var start []string
	for _, p := range s.Params {
		start = append(start, p.Start)
	}
	values, seats := s.values(best), uint64(s.info.Seats)
	round := &trial.Round{Candidates: [][]string{values, start}, Deals: deals, Blocks: int(min(deals, trial.MaxBlocks)), Check: true}
	unchanged := slices.Equal(values, start)
	if unchanged {
		round.Candidates = round.Candidates[:1]
	}
	tally, err := s.playRound(round)
	if err != nil {
		return nil, err
	}
	r := &Result{
		Format: ResultFormat, Verdict: Unchanged, Best: map[string]any{}, Measure: "score", Game: s.info.Name, Variant: s.info.Variant,
		Rules: s.info.Rules, Seed: s.Seed, Method: s.Method, Games: s.spent * seats, CheckGames: round.Size() * seats, CheckDeals: deals,
		Rounds: s.rounds, Faults: s.faults, search: s, best: best,
	}
	if s.info.Measure == sim.ShorterLength {
		r.Measure, r.LowerIsBetter = s.info.LengthUnit, true
	}
	if s.estimate(r, round, tally); unchanged {
		r.CI95 = stats.Interval{}
	} else if gain := s.sign() * r.Difference; r.CI95.Contains(0) {
		r.Verdict = Undecided
	} else if gain > 0 {
		r.Verdict = Better
	} else {
		r.Verdict = Worse
	}
	for i, p := range s.Params {
		result := ParamResult{Name: p.Name, Range: p.Range(), Param: p, BestValue: values[i]}
		result.Start, _ = p.Typed(p.Start) // both are written by this package
		result.Best, _ = p.Typed(result.BestValue)
		r.Params, r.Best[p.Name] = append(r.Params, result), result.Best
	}
	return r, nil
}

func (s *search) estimate(r *Result, round *trial.Round, tally *trial.Tally) {
	best, start := tally.Sums[:round.Blocks], tally.Sums[len(tally.Sums)-round.Blocks:]
	unit, deals := trial.Unit(s.info), float64(round.Deals)
	for block := range best {
		r.Mean, r.StartMean = r.Mean+float64(best[block]), r.StartMean+float64(start[block])
	}
	r.Difference, r.Mean, r.StartMean = (r.Mean-r.StartMean)/unit/deals, r.Mean/unit/deals, r.StartMean/unit/deals
	var variance float64 // of one deal's difference
	for block := range best {
		size := float64(round.BlockSize(block))
		off := float64(best[block]-start[block])/unit - float64(size*r.Difference)
		variance += off * off / size / float64(round.Blocks-1)
	}
	r.CI95 = stats.Student(r.Difference, variance, deals)
	if low, high, known := measure.Bounds(s.info); known {
		// This one allows for differences that are too rare to have shown their variance.
		r.CI95 = stats.Bounded(r.Difference, variance, deals, low-high, high-low)
	}
}
