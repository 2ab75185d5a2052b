package match_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/playout/playout/internal/testkit/toygame"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
	"github.com/playout/playout/sim/wumpus"
)

// jackpot has a score with no bounds, which is small but for 1 game in 100.
func jackpot(bots int) *toygame.Game {
	game := toygame.Coin(make([]float64, bots)...)
	game.Traits.MaxScore = 0
	game.Score = func(_, luck *rng.Stream, _ []float64, out *sim.Outcome) {
		if out.Length, out.Seats[0].Score = luck.Below(9), int64(luck.Below(9)); luck.Below(100) == 0 {
			out.Seats[0].Score = 1000
		}
	}
	return game
}

// The precision here is met from the first look, so only the lack of games keeps the jobs going.
func TestPrecisionDoesNotStopWhileGamesAreFew(t *testing.T) {
	const precision = 100
	for limit, few := range map[uint64]bool{600: true, 0: false} {
		run, err := sim.Run(t.Context(), sim.Job{Arena: jackpot(1), Games: limit, Precision: precision}, 2)
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range []match.Overview{
			{Deals: run.Games, Caveats: run.Caveats, PrecisionMet: run.PrecisionMet},
			compare(t, jackpot(2), match.CompareOptions{Games: 2 * limit, Precision: precision}, 2).Overview,
			rank(t, jackpot(2), match.TournamentOptions{Games: 2 * limit, Precision: precision}).Overview,
		} {
			if o.FewGames != few || *o.PrecisionMet == few || o.Deals < 600 || o.Deals > 4000 {
				t.Errorf("with a limit of %d: %d deals, %+v, precision met: %v", limit, o.Deals, o.Caveats, *o.PrecisionMet)
			}
		}
	}
}

func TestATallyStoredWithoutCubesGoesOn(t *testing.T) {
	options := match.TournamentOptions{Games: 20_000}
	tournament, err := match.NewTournament(jackpot(2), options)
	if err != nil {
		t.Fatal(err)
	}
	runner := sim.NewRunner(tournament, 2)
	defer runner.Close()
	first, err := runner.Range(t.Context(), 0, 100)
	if err != nil {
		t.Fatal(err)
	}
	plan, text := tournament.Plan(), asJSON(t, first)
	plan.From = &sim.Progress[*match.Tally]{Next: 100}
	stored := regexp.MustCompile(`,"cubes":"\d+"`).ReplaceAllString(text, "")
	if err := json.Unmarshal([]byte(stored), &plan.From.Tally); err != nil || stored == text || tournament.CheckTally(plan.From.Tally) != nil {
		t.Fatal(stored, err)
	}
	at, err := runner.Run(t.Context(), plan)
	want := rank(t, jackpot(2), options)
	want.Workers, want.Seconds, want.GamesPerSecond = 0, 0, 0
	if got := asJSON(t, tournament.Result(at.Tally)); err != nil || got != asJSON(t, want) {
		t.Errorf("got\n%s\nwant\n%s (%v)", got, asJSON(t, want), err)
	}
}

func TestNoVariationIsToldFromATie(t *testing.T) {
	bySeat := toygame.Duel(1, 2)
	bySeat.Score = func(_, _ *rng.Stream, skills []float64, out *sim.Outcome) {
		out.Length, out.Seats[0].Score = int(skills[0]), 1
	}
	for name, c := range map[string]struct {
		arena sim.Arena
		want  bool
	}{
		"the first seat always wins": {bySeat, true},
		"one bot always wins":        {bySkill(toygame.Duel(1, 0)), true},
		"a bot ties with its copy":   {wumpusArena(wumpus.PVP, 2, wumpus.Random(), wumpus.Random()), false},
		"equal bots, with chance":    {toygame.Duel(0, 0), false},
	} {
		if got := compare(t, c.arena, match.CompareOptions{Games: 256}, 1).NoVariation; got != c.want {
			t.Errorf("%s: no_variation is %v", name, got)
		}
	}
}
