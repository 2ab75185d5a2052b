package stats_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/stats"
)

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

func TestSPRTAndEloMatchTheReferenceValues(t *testing.T) {
	var vectors struct {
		Bounds struct{ Alpha, Beta, Lower, Upper float64 } `json:"sprt_bounds"`
		SPRT   []struct {
			Name            string `json:"source_case"`
			Counts          stats.Record
			Model, Decision string
			Elo0, Elo1      float64
			Published       float64 `json:"published_llr"`
			Recomputed      float64 `json:"recomputed_llr"`
		}
		Elo []struct {
			Name       string `json:"source_case"`
			Counts     stats.Record
			Recomputed stats.Lead
		}
	}
	if err := json.Unmarshal(testenv.ReadShared(t, "stats/vectors.json"), &vectors); err != nil {
		t.Fatal(err)
	}
	if len(vectors.SPRT) != 7 || len(vectors.Elo) != 3 {
		t.Fatalf("read %d SPRT and %d Elo cases", len(vectors.SPRT), len(vectors.Elo))
	}
	decisions := map[string]stats.Decision{"continue": stats.Continue, "H0": stats.AcceptH0, "H1": stats.AcceptH1}
	for _, v := range vectors.SPRT {
		test := stats.SPRT{Elo0: v.Elo0, Elo1: v.Elo1, Normalized: v.Model == "normalized", Alpha: vectors.Bounds.Alpha, Beta: vectors.Bounds.Beta}
		lower, upper := test.Bounds()
		wantNear(t, "the lower bound", lower, vectors.Bounds.Lower, 1e-6)
		wantNear(t, "the upper bound", upper, vectors.Bounds.Upper, 1e-6)
		wantNear(t, v.Name, test.LLR(v.Counts), v.Recomputed, 1e-4)
		wantNear(t, v.Name+", as published,", test.LLR(v.Counts), v.Published, 0.03)
		if got := test.Decide(v.Counts); got != decisions[v.Decision] {
			t.Errorf("%s: decision %d, want %s", v.Name, got, v.Decision)
		}
	}
	figures := func(l stats.Lead) []float64 {
		return []float64{l.Score, l.Elo, l.EloError, l.Normalized, l.NormalizedError, l.Superiority}
	}
	for _, v := range vectors.Elo {
		lead, _ := v.Counts.Lead()
		for i, want := range figures(v.Recomputed) {
			wantNear(t, v.Name, figures(lead)[i], want, 1e-4)
		}
	}
}

func TestLLROfAllWinsHasItsClosedForm(t *testing.T) {
	for _, pairs := range []uint64{1000, 1_000_000} {
		n, record := float64(pairs), stats.Record{0, 0, 0, 0, pairs}
		wantNear(t, "the logistic LLR of a pair", stats.SPRT{Elo1: 10}.LLR(record)/n, math.Log(2*stats.ScoreOfElo(10)), 1e-5)
		lead := 10 * math.Sqrt2 * math.Ln10 / 800
		wantNear(t, "the normalized LLR of a pair", stats.SPRT{Elo1: 10, Normalized: true}.LLR(record)/n, math.Log1p(lead/math.Hypot(1, lead)), 1e-5)
	}
}

func TestLLRIsFiniteAndMirrorsForAnyRecord(t *testing.T) {
	random := rng.New(1)
	for range 500 {
		record := make(stats.Record, 5)
		for i := range record {
			record[i] = uint64(random.Below(2) * random.Below(1<<random.Below(30)))
		}
		mirrored := slices.Clone(record)
		slices.Reverse(mirrored)
		elo, normalized := float64(random.Between(1, 100)), random.Below(2) == 0
		llr := stats.SPRT{Elo1: elo, Normalized: normalized}.LLR(record)
		wantNear(t, "the mirrored LLR", stats.SPRT{Elo1: -elo, Normalized: normalized}.LLR(mirrored), llr, 1e-3*(1+math.Abs(llr)))
	}
}

func TestLeadIsUndefinedWithoutSpread(t *testing.T) {
	for _, record := range []stats.Record{{0, 0, 0}, {0, 9, 0}, {0, 0, 0, 0, 9}, {1, 0, 9}} {
		if lead, ok := record.Lead(); ok {
			t.Errorf("%v has the lead %+v", record, lead)
		}
	}
}

func TestRatingsRecoverTheEloThatMadeATable(t *testing.T) {
	truth := []float64{250, 50, -100, -200}
	points := make([][]float64, len(truth))
	for i := range truth {
		for j := range truth {
			points[i] = append(points[i], 1e7*stats.ScoreOfElo(truth[i]-truth[j]))
		}
	}
	for i, rating := range stats.Ratings(points) {
		wantNear(t, "a rating", rating, truth[i], 0.01)
	}
	// With the added draw, 10 to 0 is 10.5 to 0.5.
	wantNear(t, "an unbeaten player's rating", stats.Ratings([][]float64{{0, 10}, {0, 0}})[0], 200*math.Log10(21), 0.01)
}

func TestHolmStopsAtTheFirstFailure(t *testing.T) {
	got := stats.Holm([]float64{0.04, 0.012, 0.016, 0.03}, 0.05)
	if want := []bool{false, true, true, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	wantNear(t, "the p-value of t = 2.262 among 10", stats.PValue(2.262157, 10, 10, 0), 0.05, 1e-6)
}

func TestAnytimeHoldsUnderLooksThatBreakStudent(t *testing.T) {
	const trials, chance = 400, 0.3
	random, anytimeMisses, studentMisses := rng.New(2), 0, 0
	for range trials {
		wins, anytime, student := 0.0, 0, 0
		for n := 1.0; n <= 4000; n++ {
			if random.Float64() < chance {
				wins++
			}
			if mean := wins / n; int(n)%32 == 0 {
				if !stats.Anytime(mean, mean*(1-mean), n, 1, 0.05).Contains(chance) {
					anytime = 1
				}
				if math.Abs(mean-chance) > stats.Z95*math.Sqrt(mean*(1-mean)/n) {
					student = 1
				}
			}
		}
		anytimeMisses, studentMisses = anytimeMisses+anytime, studentMisses+student
	}
	if anytimeMisses > trials/20 || studentMisses < trials/5 {
		t.Errorf("of %d, the anytime interval missed in %d and the ordinary one in %d", trials, anytimeMisses, studentMisses)
	}
}
