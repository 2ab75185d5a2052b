package shipodds

import (
	"encoding/json"
	"flag"
	"math"
	"math/bits"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/playout/playout/internal/shipwary"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// The trainer behind master.json. It plays with some randomness, and follows a shipwary.Gradient.
var (
	trainRounds = flag.Int("train", 0, "improve master.json for this many rounds")
	trainSeed   = flag.Uint64("train.seed", 1000, "the seed of the first round")
	trainRate   = flag.Float64("train.rate", 0.1, "how far a round moves the weights toward its own fit")
	trainHeat   = flag.Float64("train.heat", 0.006, "a shot that costs this much more is tried e times less often")
)

type trainer struct {
	*master
	heat       float64
	gradient   *shipwary.Gradient
	steps      []shipwary.Step
	odds       []float64
	placements [2 * maxLines]placement
}

func (t *trainer) explore(random *rng.Stream, s *shipwary.Step) *candidate {
	if len(t.candidates) < 2 {
		return &t.candidates[0]
	}
	t.odds = t.odds[:0]
	top, total := math.Inf(-1), 0.0
	for i := range t.candidates {
		t.odds = append(t.odds, float64(t.policy[s.Situation].dot(&t.candidates[i].features))/t.heat)
		top = max(top, t.odds[i])
	}
	for i, score := range t.odds {
		if t.odds[i] = 0; score > top-6 {
			t.odds[i] = math.Exp(score - top)
		}
		total += t.odds[i]
	}
	var chosen *candidate
	var usual features
	left := random.Float64() * total
	for i, odds := range t.odds {
		if odds == 0 {
			continue
		}
		if left >= 0 {
			chosen, left = &t.candidates[i], left-odds
		}
		share := float32(odds / total)
		for k, f := range &t.candidates[i].features {
			usual[k] += share * f
		}
	}
	for k, f := range &chosen.features {
		s.Deviation = append(s.Deviation, f-usual[k])
	}
	return chosen
}

// surprise returns whether a ship is on a cell, less the chance of that given the history and the true places of all
// the other ships. Its mean is exactly 0.
func (t *trainer) surprise(waters *battleship.Waters, ship int, cell battleship.Cell) float64 {
	free, size, ownHit := t.notMissed, t.rules.Fleet[ship].Size, battleship.NoCell
	for other, p := range waters.Fleet() {
		for i := range int(p.Size) {
			if other != ship {
				free.remove(p.Cell(i))
			} else if t.hits.has(p.Cell(i)) {
				ownHit = p.Cell(i)
			}
		}
	}
	all, over := 0, 0
	if ownHit == battleship.NoCell {
		var starts lines
		all = free.fit(&starts, size, t.lineCount)
		over = len(t.through(t.placements[:0], &free, cell, size))
	} else {
		for _, b := range t.through(t.placements[:0], &free, ownHit, size) {
			if bits.OnesCount32(b.cells()&t.hits[b.direction][b.line]) == size-waters.Health(ship) {
				line, offset := locate(cell, b.direction)
				if all++; line == b.line && b.cells()>>offset&1 != 0 {
					over++
				}
			}
		}
	}
	if there, hit := waters.ShipAt(cell); hit && there == ship {
		over -= all
	}
	return -float64(over) / float64(all)
}

// observe may look at the true fleet: the forecast only lessens noise, since no choice depends on it.
func (t *trainer) observe(s *shipwary.Step, cell battleship.Cell, waters *battleship.Waters) {
	var hidden [3]float64 // ships not yet hit: of the smallest size afloat, the next, and the rest
	luck := &s.Luck
	for ship, kind := range t.rules.Fleet {
		if waters.Health(ship) == 0 {
			continue
		}
		surprise := t.surprise(waters, ship, cell)
		if waters.Health(ship) < kind.Size {
			luck[9] += surprise
			continue
		}
		rank := min(slices.IndexFunc(t.stats, func(v *shipStats) bool { return v.size == kind.Size }), 2)
		hidden[rank]++
		luck[rank] += surprise
	}
	a, b := float64(t.stats[0].bestExpected), float64(t.stats[min(1, len(t.stats)-1)].bestExpected)
	first, second := min(hidden[0], 1), min(hidden[1], 1)
	luck[3], luck[4], luck[5], luck[6] = luck[0]*a, luck[0]*b*second, luck[1]*a*first, luck[1]*b
	luck[7], luck[8], luck[10] = luck[2]*b, luck[0]*a*hidden[0], luck[9]*float64(t.open())
	whole := sum(t.afloat) - t.open()
	copy(s.State[:], []float64{
		1, first, a * first, a * a * first, a * hidden[0], hidden[1], b * hidden[1], b * second * first, a * b * second * first,
		hidden[2], float64(whole), float64(t.open()),
	})
}

func (t *trainer) play(random *rng.Stream, waters *battleship.Waters) {
	t.steps = t.steps[:0]
	for t.reset(); waters.Afloat() > 0; {
		t.steps = append(t.steps, shipwary.Step{Situation: t.situation()})
		s := &t.steps[len(t.steps)-1]
		if !t.consider() {
			cell, _ := t.greedy.choose()
			t.learn(waters.Fire(cell))
			continue
		}
		cell := t.explore(random, s).cell
		if s.Deviation != nil {
			t.observe(s, cell, waters)
		}
		t.learn(waters.Fire(cell))
	}
}

// round returns the mean length of its games, and the spread that is left after luck.
func (t *trainer) round(seed uint64, games int, rate, keep float64) (mean, spread float64) {
	var waters battleship.Waters
	deal, _ := battleship.Uniform(*t.rules)
	random, fleet := rng.New(seed), make([]battleship.Placement, len(t.fleet))
	var squares float64
	for range games {
		deal(&random, fleet)
		waters.Place(t.rules, fleet)
		t.play(&random, &waters)
		toCome := t.gradient.Review(t.steps)
		mean, squares = mean+toCome/float64(games), squares+toCome*toCome/float64(games)
	}
	t.gradient.Update(rate, 5, keep)
	return mean, math.Sqrt(squares - mean*mean)
}

// newTrainer fits the forecasts twice, since the first fit has all the luck in it.
func newTrainer(p *policy, heat float64) *trainer {
	rules := battleship.Standard()
	t := &trainer{master: newMaster(newEvidence(&rules), p), heat: heat}
	t.gradient = shipwary.NewGradient(situations, func(situation int) []float32 { return t.policy[situation][:] })
	t.round(998, 800, 0, 0)
	t.round(999, 1200, 0, 1)
	return t
}

func (p *policy) save(name string) error {
	var rows []string
	for _, weights := range p {
		for k, w := range weights {
			weights[k] = float32(math.Round(float64(w)*1e4) / 1e4)
		}
		row, err := json.Marshal(weights)
		if err != nil {
			return err
		}
		rows = append(rows, string(row))
	}
	return os.WriteFile(name, []byte("[\n"+strings.Join(rows, ",\n")+"\n]\n"), 0o600)
}

// With luck taken away, a few thousand games measure the bot as well as a hundred thousand would.
func TestMasterStrength(t *testing.T) {
	if testing.Short() {
		t.Skip("plays thousands of games")
	}
	p := *learned()
	if *trainRounds > 0 {
		trainer := newTrainer(&p, *trainHeat)
		for round := range uint64(*trainRounds) {
			mean, _ := trainer.round(*trainSeed+round, 15_000, *trainRate, 1)
			t.Logf("round %d: %.3f shots while exploring", round+1, mean)
			if err := p.save("master.json"); err != nil {
				t.Fatal(err)
			}
		}
	}
	const games, target = 2000, 43.95
	mean, spread := newTrainer(&p, 1e-6).round(1, games, 0, 1)
	if standardError := spread / math.Sqrt(games); mean+3*standardError > target {
		t.Errorf("%.3f ± %.3f shots is not clearly below %v", mean, standardError, target)
	}
}
