package match_test

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/toygame"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
	"github.com/playout/playout/sim/wumpus"
)

func compare(t *testing.T, arena sim.Arena, options match.CompareOptions, workers int) *match.ComparisonResult {
	t.Helper()
	result, err := match.Compare(t.Context(), arena, options, workers)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// bySkill replaces a toy game's chance: each seat scores its skill, in as many steps.
func bySkill(game *toygame.Game) *toygame.Game {
	game.Score = func(_, _ *rng.Stream, skills []float64, out *sim.Outcome) {
		for seat, skill := range skills {
			out.Seats[seat].Score, out.Length = int64(skill), int(skill)
		}
	}
	return game
}

func TestFalseVerdictsStayWithinTheStatedRates(t *testing.T) {
	trials := 300
	if testing.Short() {
		trials = 60
	}
	winners, missed := []match.Verdict{match.AIsBetter, match.BIsBetter}, []match.Verdict{match.Equal, match.BIsBetter}
	for name, c := range map[string]struct {
		game          *toygame.Game
		margin, truth float64
		wrong         []match.Verdict
	}{
		"equal coins":           {toygame.Coin(0.4, 0.4), 0.05, 0, winners},
		"coins a margin apart":  {toygame.Coin(0.45, 0.4), 0.05, 0.05, missed},
		"equal rare wins":       {toygame.Coin(0.01, 0.01), 0.01, 0, winners},
		"rare wins against nil": {toygame.Coin(0.01, 0), 0.01, 0.01, missed},
		"equal races":           {toygame.Race(5, 5), 1, 0, winners},
		"races a margin apart":  {toygame.Race(4, 5), 1, -1, missed},
		"equal duellists":       {toygame.Duel(0, 0), 20, 0, winners},
		"a duel at the margin":  {toygame.Duel(20, 0), 20, 0.0575, missed},
	} {
		wrong, uncovered := 0, 0
		for seed := range uint64(trials) {
			result := compare(t, c.game, match.CompareOptions{Seed: seed, Test: match.Test{Margin: c.margin}}, 1)
			if slices.Contains(c.wrong, result.Verdict) || result.Verdict == match.Undecided {
				wrong++
			}
			if !result.CI95.Contains(c.truth) {
				uncovered++
			}
		}
		if most := trials / 20; wrong > most || uncovered > most {
			t.Errorf("%s: %d false verdicts and %d intervals that miss, of %d", name, wrong, uncovered, trials)
		}
	}
}

func TestLopsidedAndEvenComparisonsEndCleanly(t *testing.T) {
	for name, c := range map[string]struct {
		arena      sim.Arena
		normalized bool
		verdict    match.Verdict
		difference float64
	}{
		"all wins":              {bySkill(toygame.Duel(1, 0)), false, match.AIsBetter, 1},
		"all losses":            {bySkill(toygame.Duel(0, 1)), false, match.BIsBetter, -1},
		"all draws":             {bySkill(toygame.Duel(1, 1)), false, match.Equal, 0},
		"all wins, normalized":  {bySkill(toygame.Duel(1, 0)), true, match.AIsBetter, 1},
		"all draws, normalized": {bySkill(toygame.Duel(1, 1)), true, match.Equal, 0},
		"always ahead":          {toygame.Coin(1, 0), false, match.AIsBetter, 1},
		"never a point":         {toygame.Coin(0, 0), false, match.Equal, 0},
		"always shorter":        {bySkill(toygame.Race(3, 5)), false, match.AIsBetter, -2},
		"always as long":        {bySkill(toygame.Race(3, 3)), false, match.Equal, 0},
		"identical, alone":      {wumpusArena(wumpus.SP, 1, wumpus.Random(), wumpus.Random()), false, match.Equal, 0},
		"identical, in company": {wumpusArena(wumpus.AU, 3, wumpus.Random(), wumpus.Random(), wumpus.Cautious()), false, match.Equal, 0},
	} {
		result := compare(t, c.arena, match.CompareOptions{Test: match.Test{Normalized: c.normalized}}, 2)
		if result.Verdict != c.verdict || result.Difference != c.difference || result.Deals > 2000 || !result.CI95.Contains(c.difference) {
			t.Errorf("%s: %s", name, asJSON(t, result))
		}
		asJSON(t, result) // which an infinity or a NaN would fail
	}
}

func TestAComparisonStopsAtOneGameOnAnyNumberOfWorkers(t *testing.T) {
	for _, arena := range []sim.Arena{toygame.Duel(8, 0), wumpusArena(wumpus.PVE, 3, wumpus.Cautious(), wumpus.Random(), wumpus.Idle())} {
		var first string
		for _, workers := range []int{1, 2, 7} {
			result := compare(t, arena, match.CompareOptions{Seed: 3}, workers)
			result.Workers, result.Seconds, result.GamesPerSecond = 0, 0, 0
			if text := asJSON(t, result); first == "" {
				first = text
			} else if text != first {
				t.Errorf("%d workers gave\n%s\nbut one gave\n%s", workers, text, first)
			}
		}
	}
}

func TestInOneSeatEachPlaysTheGamesOfARun(t *testing.T) {
	bots := []wumpus.Entrant{wumpus.Cautious(), wumpus.Random()}
	result := compare(t, wumpusArena(wumpus.SP, 1, bots...), match.CompareOptions{Seed: 5, Games: 2001, Precision: 1e-9}, 2)
	for i, bot := range bots {
		run, err := sim.Run(t.Context(), sim.Job{Arena: wumpusArena(wumpus.SP, 1, bot), Seed: 5, Games: 1000}, 1)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := result.Bots[i], run.Seats[0]; got.Mean != want.MeanScore || math.Abs(got.CI95.Low-want.CI95.Low) > 1e-12 {
			t.Errorf("%s has %+v in the comparison, but %+v in a run", bot.Name, got.Estimate, want.Estimate)
		}
	}
}

func TestAComparisonMeetsEachDealOfAPoolOnce(t *testing.T) {
	game := toygame.Coin(0.5, 0.5)
	game.Traits.Pool = 50
	if result := compare(t, game, match.CompareOptions{Games: 10_000}, 2); result.Deals != 50 || result.Verdict != match.Undecided {
		t.Error(asJSON(t, result))
	}
}

func TestPrecisionPlaysOnPastAVerdict(t *testing.T) {
	result := compare(t, toygame.Coin(0.9, 0.1), match.CompareOptions{Precision: 0.02}, 2)
	if half := result.CI95.HalfWidth(); half > 0.02 || half < 0.019 || !*result.PrecisionMet || result.Verdict != match.AIsBetter {
		t.Error(asJSON(t, result))
	}
}

func TestBadComparisonsAreRefused(t *testing.T) {
	for want, c := range map[string]struct {
		arena   sim.Arena
		options match.CompareOptions
	}{
		"needs two bots":      {toygame.Coin(1), match.CompareOptions{}},
		"nobody to play":      {toygame.Coin(1, 1, 1), match.CompareOptions{}},
		"one deal takes 2":    {toygame.Coin(1, 1), match.CompareOptions{Games: 1}},
		"alpha is 0.5":        {toygame.Coin(1, 1), match.CompareOptions{Test: match.Test{Alpha: 0.5}}},
		"the margin is NaN":   {toygame.Coin(1, 1), match.CompareOptions{Test: match.Test{Margin: math.NaN()}}},
		"at most 100":         {toygame.Duel(1, 1), match.CompareOptions{Test: match.Test{Margin: 101}}},
		"only for two bots":   {toygame.Coin(1, 1), match.CompareOptions{Test: match.Test{Normalized: true}}},
		"the precision is -1": {toygame.Coin(1, 1), match.CompareOptions{Precision: -1}},
	} {
		if _, err := match.Compare(t.Context(), c.arena, c.options, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

type panicky struct{}

func (panicky) Reset(int, rng.Stream)                 {}
func (panicky) Act(*wumpus.Observation) wumpus.Action { panic("lost") }

func TestAPanicNamesItsSeating(t *testing.T) {
	broken := wumpus.Entrant{Name: "broken", New: func() wumpus.Bot { return panicky{} }}
	result, err := match.Compare(t.Context(), wumpusArena(wumpus.SP, 1, wumpus.Random(), broken), match.CompareOptions{}, 2)
	seated, _ := errors.AsType[*match.SeatingError](err)
	if _, panicked := errors.AsType[*sim.PanicError](err); !panicked || !slices.Equal(seated.Seating, []int{1}) || !result.Partial {
		t.Errorf("got %v with %s", err, asJSON(t, result))
	}
}
