package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/playout/playout/internal/shipwary"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// A score is a mean number of shots with its standard error.
type score struct{ mean, err float64 }

func (s score) String() string { return fmt.Sprintf("%.2f ± %.2f", s.mean, s.err) }

// measure plays solo games, and shows each to the model unless that is nil.
func measure(shooter battleship.Shooter, place battleship.Placer, seed uint64, games int, model *shipwary.CostModel) score {
	var waters battleship.Waters
	var sum, squares float64
	f := make(fleet, len(standard.Fleet))
	for game := range uint64(games) {
		key := rng.KeyOf(seed, game)
		dealing, random := key.Deal(), key.Seat(0)
		place(&dealing, f)
		waters.Place(&standard, f)
		shots := 0
		for shooter.Reset(&random); waters.Afloat() > 0; shots++ {
			shooter.Learn(waters.Fire(shooter.Aim()))
		}
		if model != nil {
			model.Add(f, shots)
		}
		sum, squares = sum+float64(shots), squares+float64(shots*shots)
	}
	n := float64(games)
	return score{sum / n, math.Sqrt(max(squares/n-sum*sum/n/n, 0) / n)}
}

func always(f fleet) battleship.Placer { return func(_ *rng.Stream, out fleet) { copy(out, f) } }

// worstFleet searches for the fleet that costs a shooter most. Each generation holds the best few fleets so far, and
// variants of them with one ship moved; the first is drawn from start. Successive halving picks the best of a generation,
// from so many games of each at first.
func worstFleet(shooter battleship.Shooter, start battleship.Placer, seed uint64, generations, games int) fleet {
	const population, parents = 64, 4
	type entry struct {
		fleet fleet
		shots float64
	}
	random, entries := rng.New(seed), make([]entry, population)
	for i := range entries {
		entries[i].fleet = make(fleet, len(standard.Fleet))
		start(&random, entries[i].fleet)
	}
	for generation := range generations {
		for i := range entries {
			if entries[i].shots = 0; generation > 0 && i >= parents {
				entries[i].fleet = moveOne(&random, entries[i%parents].fleet)
			}
		}
		for left := population; left >= parents; left /= 2 {
			seed, n := random.Uint64(), games*population/left
			for i := range entries[:left] {
				entries[i].shots += float64(n) * measure(shooter, always(entries[i].fleet), seed, n, nil).mean
			}
			slices.SortStableFunc(entries[:left], func(a, b entry) int { return cmp.Compare(b.shots, a.shots) })
		}
	}
	return entries[0].fleet
}

// moveOne moves a ship anywhere or, half the time, to a place that overlaps or adjoins its own.
func moveOne(random *rng.Stream, from fleet) fleet {
	i, near := random.Below(len(from)), random.Below(2) == 0
	for choices := placements(int(from[i].Size)); ; {
		f := slices.Clone(from)
		if f[i] = rng.Pick(random, choices); disjoint(f) && (!near || steps(f[i], from[i]) <= 1) {
			return f
		}
	}
}
