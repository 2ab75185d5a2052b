package sim

import (
	"github.com/playout/playout/stats"
)

// ResultFormat is the version of a Result's JSON.
const ResultFormat = 1

// A Result is a tally read as means, rates and 95% intervals.
type Result struct {
	Format      int    `json:"format"`
	Game        string `json:"game"`
	Variant     string `json:"variant"`
	Rules       int    `json:"rules"`
	Seed        uint64 `json:"seed"`
	Games       uint64 `json:"games"`
	Digest      Digest `json:"digest"`
	ResumedFrom uint64 `json:"resumed_from"`
	Partial     bool   `json:"partial"` // the run was cut short

	// Precision is what was asked for, if anything, and PrecisionMet whether every interval is that narrow.
	Precision    float64 `json:"precision,omitempty"`
	PrecisionMet *bool   `json:"precision_met,omitempty"`
	Pool         uint64  `json:"pool,omitempty"` // the number of different deals, where they recur

	LengthUnit      string          `json:"length_unit"`
	MeanLength      float64         `json:"mean_length"`
	SDLength        float64         `json:"sd_length"`
	LengthCI95      stats.Interval  `json:"length_ci95"`
	LengthQuantiles Quantiles       `json:"length_quantiles"`
	Lengths         stats.Histogram `json:"lengths"`
	Endings         []Share         `json:"endings"`
	BestScore       *float64        `json:"best_score,omitempty"`
	Seats           []SeatResult    `json:"seats"`

	// These three alone differ between two runs of one job.
	Workers        int     `json:"workers"`
	Seconds        float64 `json:"seconds"`
	GamesPerSecond float64 `json:"games_per_second"`
}

// Quantiles sketches a distribution.
type Quantiles struct {
	Min    int `json:"min"`
	P5     int `json:"p5"`
	P25    int `json:"p25"`
	Median int `json:"median"`
	P75    int `json:"p75"`
	P95    int `json:"p95"`
	P99    int `json:"p99"`
	Max    int `json:"max"`
}

// A Share is how often one ending or fate came about, with the first game that shows it.
type Share struct {
	Name string  `json:"name"`
	Rate float64 `json:"rate"`
	Occurrences
}

// An Estimate is a mean score and a win rate, with their intervals.
type Estimate struct {
	MeanScore float64        `json:"mean_score"`
	SDScore   float64        `json:"sd_score"`
	CI95      stats.Interval `json:"ci95"`
	Wins      uint64         `json:"wins"`
	WinRate   float64        `json:"win_rate"`
	WinCI95   stats.Interval `json:"win_ci95"`
}

// A SeatResult is how one seat, or one bot, did.
type SeatResult struct {
	Bot      string `json:"bot"`
	FullView bool   `json:"full_view"`
	Estimate
	Faults     uint64       `json:"faults"`
	FaultKinds []FaultCount `json:"fault_kinds,omitempty"`
	Fates      []Share      `json:"fates,omitempty"`
	Roles      []RoleResult `json:"roles,omitempty"`
}

// A RoleResult is how a seat did in the games where it had one role.
type RoleResult struct {
	Role  string `json:"role"`
	Games uint64 `json:"games"`
	Estimate
}

// Result reads the tally of a run in which the arena's entrants sat in order.
func (t *Tally) Result(arena Arena, seed uint64) *Result {
	info, at := arena.Info(), t.Lengths.Quantile
	result := &Result{
		Format: ResultFormat, Game: info.Name, Variant: info.Variant, Rules: info.Rules, Seed: seed,
		Games: t.Games(), Digest: t.Digest, Pool: info.Pool, BestScore: info.BestScore,
		LengthUnit: info.lengthUnit(), MeanLength: t.Length.Mean(1), SDLength: t.Length.SD(1),
		LengthCI95:      t.lengthInterval(info),
		LengthQuantiles: Quantiles{at(0), at(0.05), at(0.25), at(0.5), at(0.75), at(0.95), at(0.99), at(1)},
		Endings:         shares(info.Endings, t.Endings),
	}
	result.Lengths.Merge(t.Lengths)
	for seat, member := range arena.Roster()[:len(t.Seats)] {
		result.Seats = append(result.Seats, t.Seats[seat].Result(info, member))
	}
	return result
}

func (t *Tally) lengthInterval(info *Info) stats.Interval {
	return stats.Student(t.Length.Mean(1), t.Length.Variance(1), stats.Independent(t.Games(), info.Pool))
}

// Result reads the tally of one seat, taking its games to be independent.
func (s *SeatTally) Result(info *Info, member Member) SeatResult {
	result := SeatResult{
		Bot: member.Name, FullView: member.FullView, Estimate: s.Total().estimate(info),
		FaultKinds: append([]FaultCount(nil), s.Faults...), Fates: shares(info.Fates, s.Fates),
	}
	for _, faults := range s.Faults {
		result.Faults += faults.Count
	}
	for i, name := range info.Roles {
		result.Roles = append(result.Roles, RoleResult{name, s.Roles[i].Score.Count(), s.Roles[i].estimate(info)})
	}
	return result
}

func (r RoleTally) estimate(info *Info) Estimate {
	games := float64(max(r.Score.Count(), 1))
	worth := stats.Independent(r.Score.Count(), info.Pool)
	mean, variance, rate := r.Score.Mean(info.Unit), r.Score.Variance(info.Unit), float64(r.Wins)/games
	e := Estimate{
		MeanScore: mean, SDScore: r.Score.SD(info.Unit),
		Wins: r.Wins, WinRate: rate, WinCI95: stats.Bounded(rate, rate*(1-rate), worth, 0, 1),
	}
	if info.MinScore < info.MaxScore {
		e.CI95 = stats.Bounded(mean, variance*(games-1)/games, worth, info.MinScore, info.MaxScore)
	} else {
		e.CI95 = stats.Student(mean, variance, worth)
	}
	return e
}

// widest returns the largest half-width among the intervals of the seats' mean scores and win rates, and of the mean
// length where that is the game's measure.
func (t *Tally) widest(info *Info) float64 {
	var widest float64
	if info.Measure == ShorterLength {
		widest = t.lengthInterval(info).HalfWidth()
	}
	for seat := range t.Seats {
		e := t.Seats[seat].Total().estimate(info)
		widest = max(widest, e.CI95.HalfWidth(), e.WinCI95.HalfWidth())
	}
	return widest
}

func shares(names []string, kinds []Occurrences) []Share {
	list, games := []Share{}, total(kinds)
	for i, name := range names {
		if kinds[i].Count > 0 {
			list = append(list, Share{name, float64(kinds[i].Count) / float64(games), kinds[i]})
		}
	}
	return list
}
