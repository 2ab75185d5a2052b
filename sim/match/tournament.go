package match

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/stats"
)

// MaxBots is the most entrants of a tournament. Its tally and its schedule grow with the square of their number.
const MaxBots = 500

// By default a tournament plays about defaultGames, but no fewer than minDeals deals.
const (
	defaultGames = 100_000
	minDeals     = 200
)

// TournamentOptions say how far a tournament goes.
type TournamentOptions struct {
	Seed uint64
	// Games is rounded down to whole deals. If it is 0, there is no limit with a Precision, and otherwise about 100,000
	// games are played, or 200 deals if those are more.
	Games uint64
	// Precision, if above 0, ends the tournament once every bot's 95% interval reaches no further than this.
	Precision float64
}

// A Tournament ranks all the entrants of an arena. With fewer entrants than seats, each has several seats at once.
type Tournament struct{ *Schedule }

// Rank runs a tournament with the given number of workers, or one for each core if that is 0. If it is cancelled or a
// bot panics, it returns the error together with the result so far, marked as partial.
func Rank(ctx context.Context, arena sim.Arena, options TournamentOptions, workers int) (*TournamentResult, error) {
	t, err := NewTournament(arena, options)
	if err != nil {
		return nil, err
	}
	tally, stamp, err := t.run(ctx, t.Plan(), workers)
	result := t.Result(tally)
	stamp(&result.Overview)
	return result, err
}

// NewTournament returns a tournament as a task for a sim.Runner.
func NewTournament(arena sim.Arena, options TournamentOptions) (*Tournament, error) {
	bots := len(arena.Roster())
	if bots < 1 || bots > MaxBots {
		return nil, fmt.Errorf("a tournament takes 1 to %d bots, not %d", MaxBots, bots)
	}
	s, err := newSchedule(arena, options.Seed, options.Games, options.Precision, balancedSeatings(bots, arena.Info().Seats), bots)
	if err != nil {
		return nil, err
	}
	if s.deals == 0 {
		s.deals = max(defaultGames/s.GamesPerDeal(), minDeals)
		if s.precision > 0 {
			s.deals = s.unlimited()
		}
		s.deals = min(s.deals, cmp.Or(s.info.Pool, s.deals)) // deals that recur cannot narrow the intervals
	}
	return &Tournament{s}, nil
}

// Plan returns the plan that runs the whole tournament.
func (t *Tournament) Plan() sim.Plan[*Tally] {
	plan := sim.Plan[*Tally]{End: t.deals}
	if t.precision > 0 {
		plan.Settled = func(tally *Tally) bool {
			return tally.Deals() >= minDeals && t.precisionMet(tally, t.maxHalfWidth(tally))
		}
	}
	return plan
}

func (t *Tournament) maxHalfWidth(tally *Tally) (widest float64) {
	for bot := range t.entrants {
		widest = max(widest, t.estimate(tally, t.botSample(tally, bot)).CI95.HalfWidth())
	}
	return widest
}

// A TournamentResult is a leaderboard.
type TournamentResult struct {
	Overview
	Standings []Standing `json:"standings"` // best first
	// HeadToHead[i][j] is the share of their meetings in which standing i did better than standing j, with a tie
	// counted as half. In a game of one seat, two bots meet by playing the same deal. It is nil where i is j.
	HeadToHead [][]*Estimate `json:"head_to_head"`
	// Declined names bots that were entered but do not play this game. It is for the caller to fill in.
	Declined []string `json:"declined,omitempty"`
}

// A Standing is one row of a leaderboard.
type Standing struct {
	Rank int `json:"rank"` // from 1; equal means share a rank
	BotResult
	// Rating is in Elo, fitted to the head-to-head table, with a mean of 0.
	Rating float64 `json:"rating"`
	// NotSeparatedFrom names the bots whose order with this one the evidence leaves open, and RankRange is the best and
	// the worst rank that this allows. The chance that any two bots are separated wrongly is at most 5%.
	NotSeparatedFrom []string `json:"not_separated_from"`
	RankRange        [2]int   `json:"rank_range"`
}

// Result reads a tally of the tournament's deals.
func (t *Tournament) Result(tally *Tally) *TournamentResult {
	r := &TournamentResult{Overview: t.overview(tally, t.maxHalfWidth(tally))}
	// lead is above 0 if a did better than b.
	lead := func(a, b int) int {
		if a == b {
			return 0
		}
		return t.sign() * cmp.Compare(b, a) * cmp.Compare(tally.Pairs[pairOf(a, b)].Difference.Mean(1), 0)
	}
	bots, ratings, separated := t.botResults(tally), t.ratings(tally), t.separated(tally)
	slices.SortStableFunc(bots, func(a, b BotResult) int { return lead(b.Entrant, a.Entrant) })
	for _, bot := range bots {
		me := bot.Entrant
		standing := Standing{Rank: 1, BotResult: bot, Rating: ratings[me], NotSeparatedFrom: []string{}, RankRange: [2]int{1, len(bots)}}
		row := make([]*Estimate, len(bots))
		for column, rival := range bots {
			if rival.Entrant == me {
				continue
			}
			row[column] = new(t.headToHead(tally, me, rival.Entrant))
			behind := lead(me, rival.Entrant) < 0
			if behind {
				standing.Rank++
			}
			switch {
			case !separated[pairOf(me, rival.Entrant)]:
				standing.NotSeparatedFrom = append(standing.NotSeparatedFrom, rival.Bot)
			case behind:
				standing.RankRange[0]++
			default:
				standing.RankRange[1]--
			}
		}
		r.Standings, r.HeadToHead = append(r.Standings, standing), append(r.HeadToHead, row)
	}
	return r
}

func (t *Tournament) meetingsOf(a, b int) int64 { return max(t.meetings[pairOf(a, b)], 1) }

func (t *Tournament) headToHead(tally *Tally, a, b int) Estimate {
	e := t.share(tally, tally.Pairs[pairOf(a, b)].HalfPoints, 2*t.meetingsOf(a, b))
	if a > b {
		return Estimate{1 - e.Mean, stats.Interval{Low: 1 - e.CI95.High, High: 1 - e.CI95.Low}}
	}
	return e
}

func (t *Tournament) ratings(tally *Tally) []float64 {
	points := make([][]float64, t.entrants)
	for a := range points {
		points[a] = make([]float64, t.entrants)
		for b := range a {
			deals := float64(tally.Deals())
			points[b][a] = tally.Pairs[pairOf(a, b)].HalfPoints.Mean(2) * deals
			points[a][b] = float64(t.meetingsOf(a, b))*deals - points[b][a]
		}
	}
	return stats.Ratings(points)
}

// separated tests the paired difference of every pair of bots.
func (t *Tournament) separated(tally *Tally) []bool {
	pValues, unit := make([]float64, len(tally.Pairs)), t.dealUnit(0)
	for a := range t.entrants {
		for b := range a {
			difference := tally.Pairs[pairOf(a, b)].Difference
			// A deal's value is a mean over many games. At one game's reach, large tournaments could separate nobody.
			reach := t.maxDifference(tally, a, b) / math.Sqrt(float64(t.turns[a]))
			pValues[pairOf(a, b)] = stats.PValue(difference.Mean(unit), difference.Variance(unit), t.sampleSize(tally), reach)
		}
	}
	return stats.Holm(pValues, defaultErrorRate)
}
