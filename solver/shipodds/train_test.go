package shipodds

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// The trainer behind master.json: natural policy gradient (Kakade, 2001). It plays with some randomness, regresses the
// shots that each game still took on how the chosen shot's features differed from the usual, and moves the weights
// toward the fitted ones.

var (
	trainRounds = flag.Int("train", 0, "improve master.json for this many rounds")
	trainGames  = flag.Int("train.games", 40_000, "games in a round")
	trainSeed   = flag.Uint64("train.seed", 1000, "the seed of the first round; keep these apart from seeds that measure")
	trainRate   = flag.Float64("train.rate", 0.2, "how far a round moves the weights toward its own fit")
	trainHeat   = flag.Float64("train.heat", 0.04, "a shot that costs this much more is tried e times less often")
	trainAfresh = flag.Bool("train.afresh", false, "start from plain greed, not from master.json")
)

// A regression is a least-squares fit in the making.
type regression struct {
	size    int
	xx, xy  []float64
	samples int
}

func (r *regression) add(x []float64, y float64) {
	if r.xx == nil {
		r.size, r.xx, r.xy = len(x), make([]float64, len(x)*len(x)), make([]float64, len(x))
	}
	r.samples++
	for i, a := range x {
		if a == 0 {
			continue
		}
		r.xy[i] += a * y
		row := r.xx[i*r.size:][i:r.size]
		for j, b := range x[i:] {
			row[j] += a * b
		}
	}
}

// solve pulls each coefficient toward 0 with the strength of ridge.
func (r *regression) solve(fit []float64, ridge float64) {
	if r.samples == 0 {
		return
	}
	for i := range r.size {
		r.xx[i*r.size+i] += ridge
	}
	var factors mat.Cholesky
	if factors.Factorize(mat.NewSymDense(r.size, r.xx)) {
		_ = factors.SolveVecTo(mat.NewVecDense(r.size, fit), mat.NewVecDense(r.size, r.xy)) // only warns of conditioning
	}
}

// The shots still to come are forecast from the state, and from luck: terms with mean 0 that say which ship, if any, a
// shot found. Taking both away leaves far less noise around the effect of the choice.
const (
	stateTerms = 10
	luckTerms  = 10
)

type step struct {
	situation int
	terms     [stateTerms + luckTerms]float64
	deviation [featureCount]float64 // the chosen shot's features, less their mean under the policy
	chosen    bool
}

type trainer struct {
	*master
	heat      float64
	forecasts [situations][stateTerms + luckTerms]float64
	steps     []step
	odds      []float64
}

func (t *trainer) explore(random *rng.Stream, s *step) *candidate {
	if s.chosen = len(t.candidates) > 1; !s.chosen {
		return &t.candidates[0]
	}
	t.odds = t.odds[:0]
	top, total := math.Inf(-1), 0.0
	for i := range t.candidates {
		t.odds = append(t.odds, float64(t.policy[s.situation].dot(&t.candidates[i].features))/t.heat)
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
		s.deviation[k] = float64(f - usual[k])
	}
	return chosen
}

func (t *trainer) observe(s *step, c *candidate, waters *battleship.Waters) {
	if !s.chosen {
		s.terms[0] = 1
		return
	}
	first, second := t.surveys[0], t.surveys[min(1, len(t.surveys)-1)]
	loose := min(t.belief.loose[first.size], 1)
	a, b := float64(first.bestExpected), float64(second.bestExpected)*t.belief.loose[second.size]
	copy(s.terms[:], []float64{
		0, 1, a, a * loose, a * a * loose, b, b * a, loose, float64(sum(t.afloat)), float64(t.open()),
	})
	ship, hit := waters.ShipAt(c.cell)
	surprise := func(happened bool, chance float64) float64 {
		if happened {
			return 1 - chance
		}
		return -chance
	}
	luck := s.terms[stateTerms:]
	luck[0] = surprise(hit, float64(c.chance))
	luck[1], luck[2] = luck[0]*a*loose, luck[0]*float64(c.chance)
	var size int
	if hit {
		size = t.rules.Fleet[ship].Size
	}
	if t.open() > 0 {
		// Which ship was hit shows only later, so luck here is whether the shot sank one.
		luck[3] = surprise(hit && waters.Health(ship) == 1, float64(c.features[sinkChance]))
		luck[4] = luck[3] * a
		return
	}
	share := float64(c.chance / c.features[plainChance])
	for rank, v := range t.surveys[:min(2, len(t.surveys))] {
		found := surprise(size == v.size, share*t.belief.loose[v.size]*float64(v.density[c.cell])/float64(v.placements))
		luck[3+3*rank], luck[4+3*rank], luck[5+3*rank] = found, found*a, found*b
	}
}

func (t *trainer) play(random *rng.Stream, waters *battleship.Waters) {
	t.steps = t.steps[:0]
	for t.reset(); waters.Afloat() > 0; {
		t.steps = append(t.steps, step{situation: t.situation()})
		s := &t.steps[len(t.steps)-1]
		if !t.consider() {
			t.learn(waters.Fire(t.greedy.choose()))
			continue
		}
		c := t.explore(random, s)
		t.observe(s, c, waters)
		t.learn(waters.Fire(c.cell))
	}
}

// round returns the mean length of its games, and the spread that is left after luck.
func (t *trainer) round(seed uint64, games int, rate float64) (mean, spread float64) {
	var forecasts, effects [situations]regression
	var waters battleship.Waters
	deal, _ := battleship.Uniform(*t.rules)
	random, fleet := rng.New(seed), make([]battleship.Placement, len(t.fleet))
	var squares float64
	for range games {
		deal(&random, fleet)
		waters.Place(t.rules, fleet)
		t.play(&random, &waters)
		toCome := 0.0
		for i := len(t.steps) - 1; i >= 0; i-- {
			s := &t.steps[i]
			if toCome++; !s.chosen {
				continue
			}
			forecasts[s.situation].add(s.terms[:], toCome)
			forecast := &t.forecasts[s.situation]
			toCome -= dot(forecast[stateTerms:], s.terms[stateTerms:])
			saved := dot(forecast[:stateTerms], s.terms[:stateTerms]) - toCome
			for k, d := range &s.deviation {
				saved -= d * float64(t.policy[s.situation][k])
			}
			effects[s.situation].add(s.deviation[:], saved)
		}
		mean, squares = mean+toCome/float64(games), squares+toCome*toCome/float64(games)
	}
	for situation := range situations {
		forecasts[situation].solve(t.forecasts[situation][:], 10)
		var change [featureCount]float64
		effects[situation].solve(change[:], 100)
		for k := range change {
			t.policy[situation][k] += float32(rate * change[k])
		}
	}
	return mean, math.Sqrt(squares - mean*mean)
}

func dot(a, b []float64) (total float64) {
	for i := range a {
		total += a[i] * b[i]
	}
	return total
}

func greedyPolicy() *policy {
	p := new(policy)
	for situation := range p {
		p[situation][relativeChance] = 0.5
	}
	return p
}

func newTrainer(p *policy, heat float64) *trainer {
	rules := battleship.Standard()
	t := &trainer{master: newMaster(newChart(&rules), p), heat: heat}
	t.countedUpTo = 3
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

func TestTrain(t *testing.T) {
	p := greedyPolicy()
	if !*trainAfresh {
		text, _ := os.ReadFile("master.json")
		_ = json.Unmarshal(text, p)
	}
	tr := newTrainer(p, *trainHeat)
	tr.round(*trainSeed, 3000, 0)
	for round := range *trainRounds {
		mean, spread := tr.round(*trainSeed+uint64(round)+1, *trainGames, *trainRate)
		fmt.Printf("round %d: %.3f shots, spread %.2f\n", round+1, mean, spread)
		if err := p.save("master.json"); err != nil {
			t.Fatal(err)
		}
	}
}
