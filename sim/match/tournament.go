package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/playout/playout/internal/measure"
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
	return newTournament(arena, options, func([]int) bool { return true })
}

// NewGauntlet returns a tournament of only those tables at which one entrant sits. Every other must share one with it.
func NewGauntlet(arena sim.Arena, entrant int, options TournamentOptions) (*Tournament, error) {
	return newTournament(arena, options, func(seating []int) bool { return slices.Contains(seating, entrant) })
}

func newTournament(arena sim.Arena, options TournamentOptions, plays func(seating []int) bool) (*Tournament, error) {
	bots := len(arena.Roster())
	if bots < 1 || bots > MaxBots {
		return nil, fmt.Errorf("a tournament takes 1 to %d bots, not %d", MaxBots, bots)
	}
	seatings := slices.DeleteFunc(balancedSeatings(bots, arena.Info().Seats), func(seating []int) bool { return !plays(seating) })
	if len(seatings) == 0 {
		return nil, errors.New("the bot of the gauntlet is not among the entrants")
	}
	s, err := newSchedule(arena, options.Seed, options.Games, options.Precision, seatings, bots)
	if err != nil {
		return nil, err
	}
	if s.ranks = true; slices.Contains(s.turns, 0) {
		return nil, errors.New("some entrants never share a table with the bot of the gauntlet")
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
	// Excluded names the bots that could not play, and Gauntlet the bot whose tables alone were played. So are these.
	Excluded []Exclusion `json:"excluded"`
	Gauntlet string      `json:"gauntlet,omitempty"`
}

// An Exclusion is why a bot was taken out of a tournament.
type Exclusion struct {
	Bot    string `json:"bot"`
	Reason string `json:"reason"`
	Replay string `json:"replay,omitempty"` // a command that shows a game in which it faulted
}

// An EndingResult counts a bot's games that had one ending, and that it won or did not win. Its Game is the first of them.
type EndingResult struct {
	Name  string `json:"name"`
	Won   bool   `json:"won"`
	Count uint64 `json:"count"`
	Game
}

// A Standing is one row of a leaderboard.
type Standing struct {
	Rank int `json:"rank"` // from 1; equal means share a rank
	BotResult
	// Rating is in Elo, fitted to the head-to-head table, with a mean of 0.
	Rating float64 `json:"rating"`
	// RatingCI95 is for the rating that endless games would give. It has an infinite end if some bots lost nothing to the rest.
	RatingCI95 stats.Interval `json:"rating_ci95"`
	// NotSeparatedFrom names the bots whose order with this one the evidence leaves open, and RankRange is the best and
	// the worst rank that this allows. The chance that any two bots are separated wrongly is at most 5%.
	NotSeparatedFrom []string `json:"not_separated_from"`
	RankRange        [2]int   `json:"rank_range"`

	Endings []EndingResult `json:"endings,omitempty"` // the most frequent first
	Fates   []sim.Share    `json:"fates,omitempty"`
	// Name and Author are how the bot wishes to be shown. They are for the caller to fill in.
	Name   string `json:"name,omitempty"`
	Author string `json:"author,omitempty"`
}

// Result reads a tally of the tournament's deals.
func (t *Tournament) Result(tally *Tally) *TournamentResult {
	r := &TournamentResult{Overview: t.overview(tally, t.maxHalfWidth(tally)), Excluded: []Exclusion{}}
	// lead is above 0 if a did better than b.
	lead := func(a, b int) int {
		if a == b {
			return 0
		}
		return measure.Sign(t.info) * cmp.Compare(b, a) * cmp.Compare(tally.Pairs[pairOf(a, b)].Difference.Mean(1), 0)
	}
	bots, points, separated := t.botResults(tally), t.points(tally), t.separated(tally)
	ratings := stats.Ratings(points)
	spans := t.ratingIntervals(tally, points, ratings)
	slices.SortStableFunc(bots, func(a, b BotResult) int { return lead(b.Entrant, a.Entrant) })
	for _, bot := range bots {
		me := bot.Entrant
		standing := Standing{
			Rank: 1, BotResult: bot, Rating: ratings[me], RatingCI95: spans[me], NotSeparatedFrom: []string{}, RankRange: [2]int{1, len(bots)},
			Endings: t.endings(&tally.Bots[me]), Fates: tally.Bots[me].Games.Result(t.info, sim.Member{}).Fates,
		}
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

func (t *Tournament) endings(bot *botTally) (list []EndingResult) {
	for at, games := range bot.Endings {
		if games.Count > 0 {
			list = append(list, EndingResult{t.info.Endings[at/2], at%2 == 1, games.Count, t.Game(games.Example)})
		}
	}
	slices.SortStableFunc(list, func(a, b EndingResult) int { return cmp.Compare(b.Count, a.Count) })
	return list
}

// separated tests the paired difference of every pair of bots.
func (t *Tournament) separated(tally *Tally) []bool {
	pValues := make([]float64, len(tally.Pairs))
	for a := range t.entrants {
		for b := range a {
			weight, _ := t.pairWeights(a, b)
			difference, unit := tally.Pairs[pairOf(a, b)].Difference, weight*t.dealUnit(a)
			// A deal's value is a mean over many games. At one game's reach, large tournaments could separate nobody.
			reach := t.maxDifference(tally, a, b) / math.Sqrt(float64(min(t.turns[a], t.turns[b])))
			pValues[pairOf(a, b)] = stats.PValue(difference.Mean(unit), difference.Variance(unit), t.sampleSize(tally), reach)
		}
	}
	return stats.Holm(pValues, defaultErrorRate)
}
