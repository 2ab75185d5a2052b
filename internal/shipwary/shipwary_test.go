package shipwary

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

type fleet = []battleship.Placement

func rulesOf(t *testing.T, width, height int, ships string) battleship.Rules {
	t.Helper()
	parsed, err := battleship.ParseFleet(ships)
	if err != nil {
		t.Fatal(err)
	}
	return battleship.Rules{Width: width, Height: height, Fleet: parsed}
}

// variants returns some rules under each way of answering, with and without touching.
func variants(base battleship.Rules) (all []battleship.Rules) {
	for _, announce := range []string{"name", "size", "sunk", "none"} {
		for flags := range 4 {
			rules := base
			_ = rules.SetAnnounces(announce)
			rules.NameHits, rules.NoTouch = flags&1 != 0, flags&2 != 0
			all = append(all, rules)
		}
	}
	return all
}

func deal(t *testing.T, rules battleship.Rules, random *rng.Stream) fleet {
	t.Helper()
	place, err := battleship.Uniform(rules)
	if err != nil {
		t.Fatal(err)
	}
	f := make(fleet, len(rules.Fleet))
	place(random, f)
	return f
}

func everyFleet(t *table) (all []fleet) {
	var extend func(f fleet)
	extend = func(f fleet) {
		if len(f) == len(t.rules.Fleet) {
			if t.rules.CheckFleet(f) == nil {
				all = append(all, slices.Clone(f))
			}
			return
		}
		for _, p := range t.placements {
			if int(p.Size) == t.rules.Fleet[len(f)].Size {
				extend(append(f, p.Placement))
			}
		}
	}
	extend(nil)
	return all
}

func agrees(rules *battleship.Rules, f fleet, shots []battleship.Shot) bool {
	var waters battleship.Waters
	waters.Place(rules, f)
	return !slices.ContainsFunc(shots, func(s battleship.Shot) bool { return waters.Fire(s.Cell) != s })
}

// play returns the shots with which a shooter sinks a fleet, in volleys of some size.
func play(t *testing.T, rules *battleship.Rules, shooter battleship.Shooter, f fleet, random *rng.Stream, volley int) (shots []battleship.Shot) {
	t.Helper()
	var waters battleship.Waters
	waters.Place(rules, f)
	for shooter.Reset(random); waters.Afloat() > 0; {
		from := len(shots)
		for range min(volley, rules.Cells()-from) {
			shot := waters.Fire(shooter.Aim())
			if shots = append(shots, shot); shot.Result == battleship.Wasted {
				t.Fatalf("%v: a wasted shot in %v", rules, shots)
			}
		}
		for _, shot := range shots[from:] {
			shooter.Learn(shot)
		}
	}
	return shots
}

func meanShots(t *testing.T, rules battleship.Rules, shooter battleship.Shooter, place battleship.Placer, games, volley int) (mean float64) {
	t.Helper()
	dealing, random, f := rng.New(1), rng.New(2), make(fleet, len(rules.Fleet))
	for range games {
		place(&dealing, f)
		if err := rules.CheckFleet(f); err != nil {
			t.Fatal(err)
		}
		mean += float64(len(play(t, &rules, shooter, f, &random, volley))) / float64(games)
	}
	return mean
}

// weightsIn returns a fleet's weight in each style, straight from the definition of a Prior.
func weightsIn(prior *Prior, f fleet) []float64 {
	var numbers []int32
	for _, p := range f {
		numbers = append(numbers, prior.number(p))
	}
	weights := slices.Repeat([]float64{math.Pow(prior.contact, prior.touchingPairs(numbers))}, len(prior.styles))
	for _, number := range numbers {
		for style, weight := range prior.weightsOf(number) {
			weights[style] *= weight
		}
	}
	return weights
}

func TestOddsUnderAPriorMatchBruteForce(t *testing.T) {
	random := rng.New(3)
	for _, rules := range variants(rulesOf(t, 5, 4, "3,2,2")) {
		again := deal(t, rules, &random)
		prior := Learn(rules, []fleet{again, deal(t, rules, &random), again})
		all, estimator := everyFleet(prior.table), NewEstimator(prior)
		history := play(t, &rules, battleship.Hunt(rules), deal(t, rules, &random), &random, 1)
		shots := history[:len(history)*2/3]

		total, chance, byStyle := 0.0, make([]float64, rules.Cells()), make([]float64, len(prior.styles))
		for _, f := range all {
			weights := weightsIn(prior, f)
			for style, weight := range weights {
				byStyle[style] += weight * estimator.scales[style]
			}
			if weight := floats.Dot(weights, estimator.scales); agrees(&rules, f, shots) {
				total += weight
				for _, p := range f {
					for i := range int(p.Size) {
						chance[rules.Index(p.Cell(i))] += weight
					}
				}
			}
		}
		for i, style := range prior.styles {
			if ratio := byStyle[i] / style.share; ratio < 0.7 || ratio > 1.4 {
				t.Errorf("%v: style %d has %.4f of the prior, not %.4f", rules, i, byStyle[i], style.share)
			}
		}
		odds := estimator.Odds(shots)
		for cell, weight := range chance {
			want, got := weight/total, odds.Chance[cell]
			if math.Abs(got-want) > 5*odds.ChanceError[cell]+1e-3 || odds.ChanceError[cell] > 0.03 || want == 0 && got != 0 {
				t.Fatalf("%v after %v: %v has %.4f ± %.4f, not %.4f", rules, shots, rules.CellAt(cell), got, odds.ChanceError[cell], want)
			}
		}
		if f, _ := Reading(rules, history); rules.CheckFleet(f) != nil || !agrees(&rules, f, history) {
			t.Errorf("%v: %v is no reading of %v", rules, f, history)
		}
	}
}

// With one ship there are no loose ships to be taken as independent, so the shooter's own chances are exact.
func TestChancesOfOneShipAreExact(t *testing.T) {
	random := rng.New(4)
	for _, rules := range variants(rulesOf(t, 6, 5, "3")) {
		prior := Learn(rules, []fleet{deal(t, rules, &random), deal(t, rules, &random)})
		s := newShooter(newBelief(prior), Wary())
		history := play(t, &rules, battleship.Random(rules), deal(t, rules, &random), &random, 1)
		s.Reset(&random)
		for n, shot := range history {
			total, chance := 0.0, make([]float64, rules.Cells())
			for _, f := range everyFleet(prior.table) {
				for style, weight := range weightsIn(prior, f) {
					if agrees(&rules, f, history[:n]) {
						total += weight * prior.styles[style].share
						for i := range 3 {
							chance[rules.Index(f[0].Cell(i))] += weight * prior.styles[style].share
						}
					}
				}
			}
			s.consider()
			for _, c := range s.candidates {
				if got, want := max(s.chance[c.cell], s.struck[c.cell].any), chance[c.cell]/total; math.Abs(float64(got)-want) > 1e-3 {
					t.Fatalf("%v after %v: %v has %.4f, not %.4f", rules, history[:n], rules.CellAt(c.cell), got, want)
				}
			}
			s.Learn(shot)
		}
	}
}

func TestReadingTellsOfAmbiguity(t *testing.T) {
	rules := rulesOf(t, 4, 4, "2,2")
	rules.Silent = true
	for text, want := range map[string]bool{"a1 hit, b1 hit, a2 hit, b2 hit": true, "a1 hit, b1 hit, a3 hit, b3 hit": false} {
		shots, _ := rules.ParseShots(text)
		if f, ambiguous := Reading(rules, shots); ambiguous != want || !agrees(&rules, f, shots) {
			t.Errorf("%s: %v, ambiguous %t", text, f, ambiguous)
		}
	}
}

func TestWaryAndCunningPlayAnyRules(t *testing.T) {
	russian, _ := battleship.Preset("russian")
	all := slices.Concat(variants(battleship.Standard()), variants(rulesOf(t, 14, 7, "4,4,3")), []battleship.Rules{russian})
	for _, rules := range all {
		for _, volley := range []int{1, 4} {
			rules.Salvo = volley > 1
			cunning, err := Cunning().Placer(rules)
			if err != nil {
				t.Fatal(err)
			}
			wary := meanShots(t, rules, Shooters(Stranger(rules), Wary())(), cunning, 16, volley)
			if hunt := meanShots(t, rules, battleship.Hunt(rules), cunning, 16, volley); wary > hunt {
				t.Errorf("%v: %.1f shots, against %.1f for hunt", rules, wary, hunt)
			}
		}
	}
}

func TestCunningIsHarderThanUniformOnOtherBoards(t *testing.T) {
	russian, _ := battleship.Preset("russian")
	for _, rules := range []battleship.Rules{rulesOf(t, 6, 6, "3,2"), rulesOf(t, 8, 8, "4,3,2,2"), rulesOf(t, 13, 11, "6,5,4,4,3,3,2"), russian} {
		cunning, _ := Cunning().Placer(rules)
		uniform, _ := battleship.Uniform(rules)
		hard, easy := meanShots(t, rules, battleship.Density(rules), cunning, 200, 1), meanShots(t, rules, battleship.Density(rules), uniform, 200, 1)
		if hard < easy+2 {
			t.Errorf("%v: %.1f shots, against %.1f for uniform fleets", rules, hard, easy)
		}
	}
}

func TestExtremeBoards(t *testing.T) {
	crowd := "26,9,8,7,6" + string(slices.Repeat([]byte(",3,2,1"), 6))
	for _, base := range []battleship.Rules{
		rulesOf(t, 1, 1, "1"), rulesOf(t, 1, 9, "4,2"), rulesOf(t, 3, 3, "3,3,3"), rulesOf(t, 5, 5, "1,1,1"),
		rulesOf(t, 26, 26, crowd), rulesOf(t, 26, 26, "1"+string(slices.Repeat([]byte(",2"), 63))),
	} {
		for _, announce := range []string{"name", "sunk", "none"} {
			rules, random := base, rng.New(5)
			_ = rules.SetAnnounces(announce)
			cunning, err := Cunning().Placer(rules)
			if err != nil {
				t.Fatal(err)
			}
			meanShots(t, rules, Shooters(Stranger(rules), Wary())(), cunning, 1, 1)
			if announce == "name" {
				meanShots(t, rules, Shooters(Learn(rules, []fleet{deal(t, rules, &random)}), Wary())(), cunning, 1, 1)
			}
		}
	}
}

func TestAPriorIsWorthWhatItsFleetsForetell(t *testing.T) {
	rules := battleship.Standard()
	uniform, _ := battleship.Uniform(rules)
	random := rng.New(6)
	favourites := []fleet{deal(t, rules, &random), deal(t, rules, &random), deal(t, rules, &random)}
	where := func(keep func(battleship.Placement) bool) battleship.Placer {
		return func(random *rng.Stream, f fleet) {
			for uniform(random, f); slices.ContainsFunc(f, func(p battleship.Placement) bool { return !keep(p) }); {
				uniform(random, f)
			}
		}
	}
	for name, c := range map[string]struct {
		place  battleship.Placer
		atMost float64
	}{
		"three favourites": {func(random *rng.Stream, f fleet) { copy(f, rng.Pick(random, favourites)) }, 21},
		"the top half":     {where(func(p battleship.Placement) bool { return p.End().Row() < 5 }), 35},
		"all in rows":      {where(func(p battleship.Placement) bool { return !p.Down }), 43},
		"no habit":         {uniform, 46.5},
	} {
		past := make([]fleet, 20)
		for i := range past {
			past[i] = make(fleet, len(rules.Fleet))
			c.place(&random, past[i])
		}
		if mean := meanShots(t, rules, Shooters(Learn(rules, past), Informed())(), c.place, 300, 1); mean > c.atMost {
			t.Errorf("%s: %.1f shots, which is more than %v", name, mean, c.atMost)
		}
	}
}

func TestContactIsLearned(t *testing.T) {
	rules, random := battleship.Standard(), rng.New(7)
	apart := rules
	apart.NoTouch = true
	for _, c := range []struct {
		laid      battleship.Rules
		low, high float64
	}{{apart, 0, 0.05}, {rules, 0.7, 1.3}} {
		var past []fleet
		for range 60 {
			past = append(past, deal(t, c.laid, &random))
		}
		if contact := Learn(rules, past).contact; contact < c.low || contact > c.high {
			t.Errorf("contact is %.3f, not from %v to %v", contact, c.low, c.high)
		}
	}
}

// The placer and the trainer's chain sample the same scores in different ways.
func TestSamplersFollowTheScores(t *testing.T) {
	rules, random := rulesOf(t, 5, 4, "3,2"), rng.New(8)
	var scores Scores
	for i := range scores {
		scores[i] = random.Float64() - 0.5
	}
	table, want, total := newTable(rules), map[string]float64{}, 0.0
	for _, f := range everyFleet(table) {
		ships := []*placement{&table.placements[table.number(f[0])], &table.placements[table.number(f[1])]}
		weight := math.Exp(scores[shipFeature(ships[0])] + scores[shipFeature(ships[1])] + scores.pair(table, ships[0], ships[1]) + scores.enclosed(ships))
		want[fmt.Sprint(f)], total = weight, total+weight
	}
	place, _ := scores.Placer(rules)
	fleets := newChain(table, &scores, deal(t, rules, &random))
	for name, place := range map[string]battleship.Placer{"placer": place, "chain": func(random *rng.Stream, f fleet) { copy(f, fleets.next(random)) }} {
		const draws = 20_000
		seen, f, chiSquared := map[string]float64{}, make(fleet, 2), 0.0
		for range draws {
			place(&random, f)
			seen[fmt.Sprint(f)]++
		}
		for key, weight := range want {
			expected := draws * weight / total
			chiSquared += (seen[key] - expected) * (seen[key] - expected) / expected
		}
		if n := float64(len(want)); chiSquared > n+5*math.Sqrt(2*n) {
			t.Errorf("%s: chi-squared is %.0f for %v fleets", name, chiSquared, n)
		}
	}
}

func TestTrainingImprovesAPoorPolicy(t *testing.T) {
	rules, policy := rulesOf(t, 6, 6, "3,2"), Policy{Temperature: Wary().Temperature}
	trainer, err := NewTrainer(Stranger(rules), &policy)
	if err != nil {
		t.Fatal(err)
	}
	opponents := []Opponent{{new(Scores), 600}}
	trainer.Round(1, opponents, 0)
	before, after := trainer.Round(2, opponents, 0.3)[0], 0.0
	for seed := range uint64(4) {
		after = trainer.Round(3+seed, opponents, 0.3)[0]
	}
	uniform, _ := battleship.Uniform(rules)
	plain := meanShots(t, rules, Shooters(Stranger(rules), &policy)(), uniform, 2000, 1)
	if after > before-2 || math.Abs(plain-after) > 0.6 {
		t.Errorf("%.2f shots before and %.2f after, less luck; %.2f as played", before, after, plain)
	}
}
