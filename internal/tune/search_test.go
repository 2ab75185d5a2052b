package tune_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/playout/playout/internal/testkit/landscape"
	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/internal/tune"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func optionsFor(l landscape.Landscape, method string, games uint64) tune.Options {
	return tune.Options{Params: must(tune.ParseParams(nil, l.Declared())), Method: method, Games: games, Seed: 1}
}

func TestEachMethodClimbs(t *testing.T) {
	for _, method := range tune.Methods {
		var total float64
		for seed := range uint64(3) {
			result, recovered, err := landscape.Steps.Search(method, 40_000, seed)
			if err != nil || result.Verdict != tune.Better {
				t.Fatalf("%s: %v, %+v", method, err, result)
			}
			total += recovered / 3
		}
		if total < 0.6 || method == "model" && total < 0.8 {
			t.Errorf("%s recovers %.2f of the gain", method, total)
		}
	}
}

func TestEffectsTellWhatMatters(t *testing.T) {
	result, _, err := landscape.Ridge.Search("model", 40_000, 1)
	if err != nil || result.Describe([]string{"bot@x1=0.5,other=1"}) != nil {
		t.Fatal(err)
	}
	for _, p := range result.Params[2:] {
		if least := min(result.Params[0].Importance, result.Params[1].Importance); p.Importance > least/2 {
			t.Errorf("%s has the importance %.2f, and one that matters %.2f", p.Name, p.Importance, least)
		}
	}
}

// Were the check on the search's own deals, its interval would miss the true gain of 0 far more often.
func TestLuckIsNotClaimed(t *testing.T) {
	const runs = 300
	claims := 0
	for seed := range uint64(runs) {
		if result, _, _ := landscape.Flat.Search("random", 2000, seed); result.Verdict == tune.Better || result.CI95.Low > 0 {
			claims++
		}
	}
	if claims > runs/20 {
		t.Errorf("%d of %d searches claim a gain", claims, runs)
	}
}

func TestRoundsKeepToTheBudgetAndMeetNewDeals(t *testing.T) {
	for _, method := range tune.Methods {
		for _, games := range []uint64{400, 401, 1234, 5000} {
			var played, next uint64
			play := landscape.Cliffs.Player(1)
			result := must(tune.Run(t.Context(), landscape.Info, optionsFor(landscape.Cliffs, method, games),
				func(ctx context.Context, round *trial.Round) (*trial.Tally, error) {
					if !round.Check && round.First != next {
						t.Errorf("%s: a round starts at deal %d, want %d", method, round.First, next)
					}
					if err := round.Validate(); err != nil {
						return nil, err
					}
					played, next = played+round.Size(), next+round.Deals
					return play(ctx, round)
				}))
			if played != result.Games || played > games || result.CheckDeals < games*7/100 {
				t.Errorf("%s plays %d of %d games, reports %d, and checks %d deals", method, played, games, result.Games, result.CheckDeals)
			}
		}
	}
}

// Halving alone would leave half of them for the second stage.
func TestAPairedTestDropsWeakCandidates(t *testing.T) {
	l := landscape.Landscape{Params: 1, Active: 1, Chance: func(x []float64) float64 { return x[0] * x[0] * x[0] * x[0] }}
	var sizes []int
	must(tune.Run(t.Context(), landscape.Info, optionsFor(l, "random", 200_000), func(ctx context.Context, round *trial.Round) (*trial.Tally, error) {
		sizes = append(sizes, len(round.Candidates))
		return l.Player(1)(ctx, round)
	}))
	if sizes[1] > sizes[0]/5 {
		t.Errorf("the rounds have %v candidates", sizes)
	}
}

func TestLessIsBetterForALength(t *testing.T) {
	l := landscape.Landscape{Params: 1, Active: 1, Start: 0.8, Chance: func(x []float64) float64 { return x[0] }}
	info := &sim.Info{Seats: 1, Measure: sim.ShorterLength, LengthUnit: "shots"}
	r := must(tune.Run(t.Context(), info, optionsFor(l, "model", 2000), l.Player(1)))
	if r.Verdict != tune.Better || r.Difference > -0.5 || !r.LowerIsBetter || !r.CI95.Contains(l.Gain(r)) {
		t.Errorf("%+v", r)
	}
}

func TestParametersThatDoNothingStay(t *testing.T) {
	onlyTheDeal := func(_ context.Context, round *trial.Round) (*trial.Tally, error) {
		tally := round.NewTally()
		for i := range tally.Sums {
			tally.Sums[i] = int64(rng.Mix(round.First+uint64(i%round.Blocks)) % 2)
		}
		return tally, nil
	}
	for _, method := range tune.Methods {
		r := must(tune.Run(t.Context(), landscape.Info, optionsFor(landscape.Flat, method, 1000), onlyTheDeal))
		if err := r.Describe([]string{"bot"}); err != nil || r.Verdict != tune.Unchanged || r.Bot != "bot@x0=0.5,x1=0.5,x2=0.5,x3=0.5,x4=0.5" {
			t.Errorf("%s: %v, %s", method, err, must(json.Marshal(r)))
		}
		if effect := r.Params[0].Effect; effect > 0.01 {
			t.Errorf("%s finds an effect of %v", method, effect)
		}
	}
}
