package match_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/playout/playout/internal/testkit/toygame"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
	"github.com/playout/playout/sim/wumpus"
)

func rank(t *testing.T, arena sim.Arena, options match.TournamentOptions) *match.TournamentResult {
	t.Helper()
	result, err := match.Rank(t.Context(), arena, options, 2)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestATournamentFindsKnownRatings(t *testing.T) {
	elo := []float64{-50, 50, 0, 0}
	result := rank(t, toygame.Duel(elo...), match.TournamentOptions{})
	for i, s := range result.Standings {
		if want := [][2]int{{1, 1}, {2, 3}, {2, 3}, {4, 4}}[i]; math.Abs(s.Rating-elo[s.Entrant]) > 4 || s.RankRange != want || s.Rank != i+1 {
			t.Errorf("standing %d is %s", i, asJSON(t, s))
		}
	}
	best, worst := result.HeadToHead[0][3], result.HeadToHead[3][0]
	if !best.CI95.Contains(0.64) || math.Abs(best.Mean+worst.Mean-1) > 1e-12 || result.HeadToHead[1][1] != nil {
		t.Errorf("100 Elo gave %+v and %+v", best, worst)
	}
	if got := result.Standings[1].NotSeparatedFrom; !slices.Equal(got, []string{result.Standings[2].Bot}) {
		t.Errorf("the second is not separated from %v", got)
	}
}

func TestShorterGamesRankHigher(t *testing.T) {
	result := rank(t, bySkill(toygame.Race(9, 3, 3)), match.TournamentOptions{Games: 30})
	last := result.Standings[2]
	if result.Standings[1].Rank != 1 || last.Bot != "bot0" || last.Rank != 3 || last.Rating >= 0 || result.HeadToHead[0][2].Mean != 1 {
		t.Error(asJSON(t, result))
	}
}

// In this game the deal alone decides, so every game that shares a deal is the same observation again.
func TestIntervalsAllowForSharedDealsAndPools(t *testing.T) {
	const trials = 800
	for _, pool := range []uint64{0, 40} {
		game := toygame.Coin(0, 0, 0, 0)
		game.Traits.Seats, game.Traits.Pool, game.Traits.Roles = 3, pool, []string{"one", "other"}
		game.Score = func(deal, luck *rng.Stream, _ []float64, out *sim.Outcome) {
			score := int64(deal.Below(2))
			for seat := range out.Seats {
				out.Seats[seat].Score, out.Seats[seat].Role = score, uint8(luck.Below(2))
			}
		}
		var covered [2]int
		for seed := range uint64(trials) {
			s := rank(t, game, match.TournamentOptions{Seed: seed, Games: 960}).Standings[0]
			for i, e := range []match.Estimate{s.Estimate, s.Roles[0].Estimate} {
				if e.CI95.Contains(0.5) {
					covered[i]++
				}
			}
		}
		if slices.Min(covered[:]) < trials*93/100 || slices.Max(covered[:]) > trials*98/100 {
			t.Errorf("pool %d: of %d, the intervals of the mean and of a role held in %v", pool, trials, covered)
		}
	}
}

func TestEqualBotsAreSeldomSeparated(t *testing.T) {
	const trials = 300
	for _, game := range []*toygame.Game{toygame.Coin(slices.Repeat([]float64{0.4}, 8)...), toygame.Duel(make([]float64, 8)...)} {
		wrong := 0
		for seed := range uint64(trials) {
			result := rank(t, game, match.TournamentOptions{Seed: seed, Games: 1600})
			if slices.ContainsFunc(result.Standings, func(s match.Standing) bool { return s.RankRange != [2]int{1, 8} }) {
				wrong++
			}
		}
		if wrong > trials/20 {
			t.Errorf("with %d seats, %d of %d tournaments separated equal bots", game.Traits.Seats, wrong, trials)
		}
	}
}

func TestStandingsAgreeWithTheReplaysOfTheirGames(t *testing.T) {
	arena := wumpusArena(wumpus.AU, 3, wumpus.Random(), wumpus.Cautious(), wumpus.Random(), wumpus.Cautious())
	options := match.TournamentOptions{Seed: 2, Games: 120}
	tournament, err := match.NewTournament(arena, options)
	if err != nil {
		t.Fatal(err)
	}
	type botInRole struct {
		bot  int
		role string
	}
	points, games := map[botInRole]float64{}, map[botInRole]float64{}
	for serial := range options.Games {
		game := tournament.Game(serial)
		replay, err := arena.Replay(t.Context(), options.Seed, game.Deal, game.Seating)
		if err != nil {
			t.Fatal(err)
		}
		for seat, bot := range game.Seating {
			points[botInRole{bot, replay.Seats[seat].Role}] += replay.Seats[seat].Score
			games[botInRole{bot, replay.Seats[seat].Role}]++
		}
	}
	for _, s := range rank(t, arena, options).Standings {
		var total float64
		for _, role := range s.Roles {
			key := botInRole{s.Entrant, role.Role}
			if total += points[key]; float64(role.Games) != games[key] || math.Abs(role.Mean-points[key]/games[key]) > 1e-12 {
				t.Errorf("%s has %+v, but its replays %v of %v", s.Bot, role, points[key], games[key])
			}
		}
		if len(s.Roles) != 2 || math.Abs(s.Mean-total/float64(s.Games)) > 1e-12 {
			t.Errorf("%s, but its replays have %v points", asJSON(t, s), total)
		}
	}
}

func TestShardsMergeThroughJSON(t *testing.T) {
	tournament, err := match.NewTournament(wumpusArena(wumpus.AU, 4, wumpus.Random(), wumpus.Cautious()), match.TournamentOptions{})
	if err != nil {
		t.Fatal(err)
	}
	runner := sim.NewRunner(tournament, 2)
	defer runner.Close()
	work := func(first, end uint64) (read *match.Tally) {
		tally, err := runner.Range(t.Context(), first, end)
		if err == nil {
			err = json.Unmarshal([]byte(asJSON(t, tally)), &read)
		}
		if err != nil {
			t.Fatal(err)
		}
		return read
	}
	merged := work(170, 300)
	merged.Merge(work(0, 170))
	if whole := work(0, 300); asJSON(t, merged) != asJSON(t, whole) || tournament.CheckTally(merged) != nil {
		t.Errorf("two shards gave\n%s\nbut one gave\n%s", asJSON(t, merged), asJSON(t, whole))
	}
	if merged.Pairs[0].Difference.Add(1); tournament.CheckTally(merged) == nil {
		t.Error("a tally with a deal too many for one pair passed its check")
	}
}

func TestRatingIntervalsAreNarrowOrOpen(t *testing.T) {
	elo := []float64{-50, 50, 0, 0}
	for _, s := range rank(t, toygame.Duel(elo...), match.TournamentOptions{}).Standings {
		if !s.RatingCI95.Contains(s.Rating) || s.RatingCI95.HalfWidth() < 1 || s.RatingCI95.HalfWidth() > 4 {
			t.Errorf("a rating of %v is %v, in %v", elo[s.Entrant], s.Rating, s.RatingCI95)
		}
	}
	// The ratings of a field with an unbeaten bot spread for ever, and the intervals of few games must allow for it.
	unbeaten := bySkill(toygame.Race(3, 9, 15))
	few, many := rank(t, unbeaten, match.TournamentOptions{Games: 120}), rank(t, unbeaten, match.TournamentOptions{Games: 12_000})
	for i, s := range few.Standings {
		if !s.RatingCI95.Contains(many.Standings[i].Rating) || math.IsInf(s.RatingCI95.Low, 0) != (i > 0) || math.IsInf(s.RatingCI95.High, 0) != (i < 2) {
			t.Errorf("standing %d has %v, and later a rating of %v", i, s.RatingCI95, many.Standings[i].Rating)
		}
	}
}

func TestAGauntletPlaysOneBotsTables(t *testing.T) {
	gauntlet, err := match.NewGauntlet(toygame.Duel(-100, 100, 0, -200), 2, match.TournamentOptions{Games: 6000})
	if err != nil {
		t.Fatal(err)
	}
	runner := sim.NewRunner(gauntlet, 2)
	defer runner.Close()
	at, err := runner.Run(t.Context(), gauntlet.Plan())
	if err != nil || gauntlet.CheckTally(at.Tally) != nil || gauntlet.GamesPerDeal() != 6 {
		t.Fatalf("%d games in a deal: %v", gauntlet.GamesPerDeal(), err)
	}
	for i, s := range gauntlet.Result(at.Tally).Standings {
		var ended uint64
		for _, ending := range s.Endings {
			ended += ending.Count
		}
		if games := []uint64{2000, 6000, 2000, 2000}[i]; s.Entrant != []int{1, 2, 0, 3}[i] || s.Games != games || ended != games || len(s.NotSeparatedFrom) > 0 {
			t.Errorf("standing %d is %s", i, asJSON(t, s))
		}
	}
	if _, err := match.NewGauntlet(toygame.Coin(0, 0), 0, match.TournamentOptions{}); err == nil {
		t.Error("a gauntlet is held where bots never meet")
	}
}
