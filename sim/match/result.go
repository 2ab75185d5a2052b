package match

import (
	"cmp"
	"fmt"
	"time"

	"github.com/playout/playout/internal/measure"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/stats"
)

// An Overview is what the results of a comparison and of a tournament share.
type Overview struct {
	Format      int        `json:"format"`
	Game        string     `json:"game"`
	Variant     string     `json:"variant"`
	Rules       int        `json:"rules"`
	Seed        uint64     `json:"seed"`
	Seats       int        `json:"seat_count"`
	Games       uint64     `json:"games"`
	Deals       uint64     `json:"deals"`
	Digest      sim.Digest `json:"digest"`
	ResumedFrom uint64     `json:"resumed_from"`
	Partial     bool       `json:"partial"` // the match was cut short
	sim.Caveats

	// Precision is what was asked for, if anything, and PrecisionMet whether the intervals are that narrow, and trusted.
	Precision    float64 `json:"precision,omitempty"`
	PrecisionMet *bool   `json:"precision_met,omitempty"`
	Pool         uint64  `json:"pool,omitempty"` // the number of different deals, where it is limited

	// Measure names the figure by which bots are judged: "score", or the unit of a game's length.
	Measure       string `json:"measure"`
	LowerIsBetter bool   `json:"lower_is_better"`

	LengthUnit      string          `json:"length_unit"`
	MeanLength      float64         `json:"mean_length"`
	LengthQuantiles sim.Quantiles   `json:"length_quantiles"`
	Lengths         stats.Histogram `json:"lengths"`
	Endings         []sim.Share     `json:"endings"`

	// These alone differ between two runs of one match.
	Workers        int        `json:"workers"`
	Seconds        float64    `json:"seconds"`
	GamesPerSecond float64    `json:"games_per_second"`
	Costs          []sim.Cost `json:"costs,omitempty"`
}

// SetTiming records how long the games took, leaving out those that came from a checkpoint.
func (o *Overview) SetTiming(workers int, elapsed time.Duration) {
	o.Workers, o.Seconds = workers, elapsed.Seconds()
	if elapsed > 0 {
		o.GamesPerSecond = float64(o.Games-o.ResumedFrom) / o.Seconds
	}
}

// A BotResult is how one entrant did, in all its seats.
type BotResult struct {
	Bot      string         `json:"bot"` // with " #2" and so on added where a name is entered again
	Entrant  int            `json:"entrant"`
	FullView bool           `json:"full_view"`
	Games    uint64         `json:"games"` // a game counts once for each seat that the bot had in it
	Estimate                // of the measure
	WinRate  float64        `json:"win_rate"`
	WinCI95  stats.Interval `json:"win_ci95"`
	Roles    []RoleResult   `json:"roles,omitempty"`

	Faults     uint64        `json:"faults"`
	FaultKinds []FaultResult `json:"fault_kinds,omitempty"`

	Counts *sim.CountsResult `json:"counts,omitempty"` // its examples are serial numbers
}

// A RoleResult is a bot's measure in the games where it had one role.
type RoleResult struct {
	Role  string `json:"role"`
	Games uint64 `json:"games"`
	Estimate
}

// A FaultResult counts one kind of fault, with the first game that shows it.
type FaultResult struct {
	sim.FaultCount
	Game
}

// bySeat lets a tally of games be read whoever sat in its seats.
type bySeat struct{ sim.Arena }

func (a bySeat) Roster() []sim.Member { return make([]sim.Member, a.Info().Seats) }

func (s *Schedule) overview(t *Tally, widest float64) Overview {
	games := t.Games.Result(bySeat{s.arena}, s.seed)
	o := Overview{
		Format: ResultFormat, Game: games.Game, Variant: games.Variant, Rules: games.Rules, Seed: s.seed,
		Seats: s.info.Seats, Games: games.Games, Deals: t.Deals(), Digest: games.Digest, Pool: games.Pool, Measure: "score",
		LengthUnit: games.LengthUnit, MeanLength: games.MeanLength, LengthQuantiles: games.LengthQuantiles,
		Lengths: games.Lengths, Endings: games.Endings, Caveats: s.caveats(t),
	}
	if measure.Sign(s.info) < 0 {
		o.Measure, o.LowerIsBetter = games.LengthUnit, true
	}
	if s.precision > 0 {
		o.Precision, o.PrecisionMet = s.precision, new(s.precisionMet(t, widest))
	}
	return o
}

// botNames tells apart the entrants that share a name.
func (s *Schedule) botNames() []string {
	names, entered := make([]string, s.entrants), map[string]int{}
	for bot, member := range s.arena.Roster() {
		names[bot] = cmp.Or(member.Name, "bot")
		if entered[member.Name]++; entered[member.Name] > 1 {
			names[bot] += fmt.Sprint(" #", entered[member.Name])
		}
	}
	return names
}

func (s *Schedule) botResults(t *Tally) []BotResult {
	results, names := make([]BotResult, s.entrants), s.botNames()
	for bot, member := range s.arena.Roster() {
		tally := &t.Bots[bot]
		wins := s.share(t, tally.Wins, s.turns[bot])
		r := BotResult{
			Bot: names[bot], Entrant: bot, FullView: member.FullView, Games: t.Deals() * uint64(s.turns[bot]),
			Estimate: s.estimate(t, s.botSample(t, bot)), WinRate: wins.Mean, WinCI95: wins.CI95, Counts: tally.Games.CountsResult(),
		}
		for role, name := range s.info.Roles {
			if games := tally.Games.Roles[role].Score.Count(); games > 0 {
				r.Roles = append(r.Roles, RoleResult{name, games, s.estimate(t, s.roleSample(t, tally.Roles[role]))})
			}
		}
		for _, faults := range tally.Games.Faults {
			r.Faults += faults.Count
			r.FaultKinds = append(r.FaultKinds, FaultResult{faults, s.Game(faults.Example)})
		}
		results[bot] = r
	}
	return results
}
