package tune

import (
	"math"
	"slices"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/stats"
)

// ResultFormat is the version of the JSON of a Result.
const ResultFormat = 1

// A Verdict says what the check showed of the best values.
type Verdict string

// The verdicts.
const (
	Better    Verdict = "better"
	Worse     Verdict = "worse"
	Undecided Verdict = "undecided"
	Unchanged Verdict = "unchanged" // the best values are the starting ones
)

// A Result is what a search found. Its means and intervals come from the check alone.
type Result struct {
	Format  int            `json:"format"`
	Verdict Verdict        `json:"verdict"`
	Best    map[string]any `json:"best"`
	Bot     string         `json:"bot"`
	// Difference is the mean measure with the best values, minus that with the starting ones.
	Difference    float64        `json:"difference"`
	CI95          stats.Interval `json:"ci95"`
	Mean          float64        `json:"mean"`
	StartMean     float64        `json:"start_mean"`
	Measure       string         `json:"measure"`
	LowerIsBetter bool           `json:"lower_is_better"`

	Game       string        `json:"game"`
	Variant    string        `json:"variant"`
	Rules      int           `json:"rules"`
	Seed       uint64        `json:"seed"`
	StartBot   string        `json:"start_bot"`
	Against    []string      `json:"against"`
	Method     string        `json:"method"`
	Games      uint64        `json:"games"`
	CheckGames uint64        `json:"check_games"`
	CheckDeals uint64        `json:"check_deals"`
	Rounds     int           `json:"rounds"`
	Candidates int           `json:"candidates"`
	Params     []ParamResult `json:"params"`
	// Faults counts the games that candidates forfeited, and FaultyBot is the first that did.
	Faults    uint64  `json:"faults"`
	FaultyBot string  `json:"faulty_bot,omitempty"`
	Seconds   float64 `json:"seconds"`

	// Trials are for a picture of the search. The best of their means is lucky, and no estimate of anything.
	Trials []Trial `json:"-"`
	search *search
	best   point
}

// A ParamResult says what became of one parameter, and how much it matters.
type ParamResult struct {
	Name  string `json:"name"`
	Range string `json:"range"`
	Start any    `json:"start"`
	Best  any    `json:"best"`
	// Effect is how far the measure moves over the range, with the others at their best, in a model of the search's games.
	Effect float64 `json:"effect"`
	// Importance is the effect's share of all the effects.
	Importance float64 `json:"importance"`

	Param     Param        `json:"-"`
	BestValue string       `json:"-"`
	Curve     [][2]float64 `json:"-"` // positions, with the model's measure there minus that at the best value
}

// A Trial is one candidate in one round.
type Trial struct {
	Games     uint64 // played by the end of the round
	Positions []float64
	Mean      float64
}

// Describe fills in the texts of the bots, of which the first was tuned, the course of the search and the effects.
func (r *Result) Describe(bots []string) error {
	r.search.trace(r)
	r.search.measureEffects(r)
	ref, err := botref.Parse(bots[0])
	var best, faulty []botref.Assignment
	for i, p := range r.Params {
		best = append(best, botref.Assignment{Name: p.Name, Value: p.BestValue})
		if r.search.faulty != nil {
			faulty = append(faulty, botref.Assignment{Name: p.Name, Value: r.search.faulty[i]})
		}
	}
	if r.Bot, r.StartBot, r.Against = ref.With(best).Text, bots[0], bots[1:]; faulty != nil {
		r.FaultyBot = ref.With(faulty).Text
	}
	return err
}

func (s *search) trace(r *Result) {
	var games uint64
	var points []point
	for first, end := 0, 0; first < len(s.samples); first = end {
		for ; end < len(s.samples) && s.samples[end].round == s.samples[first].round; end++ {
			games += uint64(s.samples[end].deals) * uint64(s.info.Seats)
		}
		for _, sample := range s.samples[first:end] {
			r.Trials, points = append(r.Trials, Trial{games, sample.at, s.sign() * sample.mean}), append(points, sample.at)
		}
	}
	slices.SortFunc(points, slices.Compare)
	r.Candidates = len(slices.CompactFunc(points, slices.Equal))
}

// measureEffects asks a model of all the search's games, whichever method played them.
func (s *search) measureEffects(r *Result) {
	best := r.best
	if s.model == nil {
		s.model = newModel(s.Params)
		s.model.fit(s.thinned(), 8)
	}
	var total float64
	for i, p := range s.Params {
		result := &r.Params[i]
		const positions = 40
		curve, low, high := s.model.along(best, i), math.Inf(1), math.Inf(-1)
		for step := range positions + 1 {
			position := p.Position(p.At(float64(step) / positions))
			change := s.sign() * (curve(position) - curve(best[i]))
			result.Curve, low, high = append(result.Curve, [2]float64{position, change}), min(low, change), max(high, change)
		}
		// Less than this share of the samples' spread is what a model makes of a parameter that changes no game.
		const negligible = 0.002
		if result.Curve = slices.Compact(result.Curve); high-low > negligible*s.model.scale {
			result.Effect = high - low
		}
		total += result.Effect
	}
	for i := 0; i < len(r.Params) && total > 0; i++ {
		r.Params[i].Importance = r.Params[i].Effect / total
	}
}

// thinned returns whole rounds from all through the search, with about as many samples as a model can take.
func (s *search) thinned() []sample {
	every := len(s.samples)/(maxSamples+64) + 1
	return slices.DeleteFunc(slices.Clone(s.samples), func(x sample) bool { return x.round%every != 0 })
}
