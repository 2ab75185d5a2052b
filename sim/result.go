package sim

import (
	"fmt"
	"slices"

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
	Caveats

	// Precision is what was asked for, if anything, and PrecisionMet whether every interval is that narrow, and trusted.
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

	// These alone differ between two runs of one job.
	Workers        int     `json:"workers"`
	Seconds        float64 `json:"seconds"`
	GamesPerSecond float64 `json:"games_per_second"`
	Costs          []Cost  `json:"costs,omitempty"`
}

// Caveats say how far a result's intervals can be trusted.
type Caveats struct {
	// FewGames says that there are too few games for some interval to cover the truth 93% of the time, and FewGamesFor
	// names those figures, in words for people.
	FewGames    bool     `json:"few_games"`
	FewGamesFor []string `json:"few_games_for,omitempty"`
	// NoVariation says that there were several deals, and that all gave the same results.
	NoVariation bool `json:"no_variation,omitempty"`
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
	Faults     uint64        `json:"faults"`
	FaultKinds []FaultCount  `json:"fault_kinds,omitempty"`
	Fates      []Share       `json:"fates,omitempty"`
	Roles      []RoleResult  `json:"roles,omitempty"`
	Counts     *CountsResult `json:"counts,omitempty"`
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
		Caveats:         t.caveats(info),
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
	all := s.Total()
	games := all.Score.Count()
	result := SeatResult{
		Bot: member.Name, FullView: member.FullView, Estimate: all.estimate(info, games),
		FaultKinds: append([]FaultCount(nil), s.Faults...), Fates: shares(info.Fates, s.Fates), Counts: s.CountsResult(),
	}
	for _, faults := range s.Faults {
		result.Faults += faults.Count
	}
	for i, name := range info.Roles {
		result.Roles = append(result.Roles, RoleResult{name, s.Roles[i].Score.Count(), s.Roles[i].estimate(info, games)})
	}
	return result
}

func (i *Info) hasBounds() bool { return i.MinScore < i.MaxScore }

// sampleSize returns how many independent games a role's share of a run is worth. The deal may decide the role, which
// then meets only that share of a pool.
func (r RoleTally) sampleSize(info *Info, runGames uint64) float64 {
	return float64(r.Score.Count()) * (stats.Independent(runGames, info.Pool) / float64(max(runGames, 1)))
}

func (r RoleTally) estimate(info *Info, runGames uint64) Estimate {
	games, n := float64(max(r.Score.Count(), 1)), r.sampleSize(info, runGames)
	mean, variance, rate := r.Score.Mean(info.Unit), r.Score.Variance(info.Unit), float64(r.Wins)/games
	e := Estimate{
		MeanScore: mean, SDScore: r.Score.SD(info.Unit),
		Wins: r.Wins, WinRate: rate, WinCI95: stats.Conservative(rate, rate*(1-rate), n, 0, 1),
	}
	if info.hasBounds() {
		e.CI95 = stats.Conservative(mean, variance*(games-1)/games, n, info.MinScore, info.MaxScore)
	} else {
		e.CI95 = stats.Student(mean, variance, n)
	}
	return e
}

func (r RoleTally) tooFew(info *Info, runGames uint64) bool {
	n := r.sampleSize(info, runGames)
	if info.hasBounds() {
		return n < stats.MinValues
	}
	return stats.TooFewForStudent(r.Score.Mean(info.Unit), r.Score.Variance(info.Unit), r.Cubes.Skewness(r.Score), n)
}

func (t *Tally) caveats(info *Info) Caveats {
	games, n := t.Games(), stats.Independent(t.Games(), info.Pool)
	oneEnding := slices.ContainsFunc(t.Endings, func(ending Occurrences) bool { return ending.Count == games })
	c := Caveats{NoVariation: games > 1 && oneEnding && t.Length.Variance(1) == 0}
	for i := range t.Seats {
		all := t.Seats[i].Total()
		c.NoVariation = c.NoVariation && all.Score.Variance(1) == 0 && all.Wins%games == 0
		if all.tooFew(info, games) {
			c.FewGamesFor = append(c.FewGamesFor, fmt.Sprintf("seat %d's mean score", i))
		}
		for r, name := range info.Roles {
			if role := t.Seats[i].Roles[r]; role.Score.Count() > 0 && role.tooFew(info, games) {
				c.FewGamesFor = append(c.FewGamesFor, fmt.Sprintf("seat %d as %s", i, name))
			}
		}
	}
	if stats.TooFewForStudent(t.Length.Mean(1), t.Length.Variance(1), t.Lengths.Skewness(), n) {
		c.FewGamesFor = append(c.FewGamesFor, "the mean "+info.lengthUnit())
	}
	if n < stats.MinValues {
		c.FewGamesFor = []string{"every figure"}
	}
	c.FewGames = c.FewGamesFor != nil
	return c
}

// maxHalfWidth returns the largest half-width among the intervals of the seats' mean scores and win rates, and of the mean
// length where that is the game's measure.
func (t *Tally) maxHalfWidth(info *Info) float64 {
	var widest float64
	if info.Measure == ShorterLength {
		widest = t.lengthInterval(info).HalfWidth()
	}
	for seat := range t.Seats {
		e := t.Seats[seat].Total().estimate(info, t.Games())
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
