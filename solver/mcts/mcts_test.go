package mcts

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// play seats the search first, and random bots in the other seats.
func play(game *sim.Game[int, int], simulations int, games uint64, workers int) (*sim.Result, error) {
	params := Default()
	params.Simulations = simulations
	search, err := New(game, params)
	if err != nil {
		return nil, err
	}
	entrants := []sim.Entrant[int, int]{search}
	for random, _ := Random(game); len(entrants) < game.Seats; {
		entrants = append(entrants, random)
	}
	arena, err := sim.NewArena(game, entrants...)
	if err != nil {
		return nil, err
	}
	return sim.Run(context.Background(), sim.Job{Arena: arena, Seed: 3, Games: games}, workers)
}

func meanScore(t *testing.T, rules *toy, simulations int, games uint64) float64 {
	t.Helper()
	result, err := play(rules.game(), simulations, games, 1)
	if err != nil {
		t.Fatal(err)
	}
	return result.Seats[0].MeanScore
}

func TestItCannotBeatAGameOfPureGuessing(t *testing.T) {
	// The standard error is 0.011.
	if got := meanScore(t, guessing(), 60, 3000); math.Abs(got-0.5) > 0.04 {
		t.Errorf("it scores %v, where a guesser scores 0.5", got)
	}
	leaky := guessing()
	leaky.redraw = nil
	if got := meanScore(t, leaky, 200, 300); got < 1 {
		t.Errorf("it scores only %v when the number is not redrawn, so this test would not show a leak", got)
	}
}

func TestItPlansOnWhatItWillKnow(t *testing.T) {
	if got := meanScore(t, gamble(true), 500, 50); got != 10 {
		t.Errorf("it scores %v with a coin that it will see", got)
	}
	if got := meanScore(t, gamble(false), 2000, 50); got != 6 {
		t.Errorf("it scores %v with a coin that it will not see, so it gambled", got)
	}
}

func TestARivalCannotSeeASimultaneousChoice(t *testing.T) {
	if got := meanScore(t, hiding(), 500, 200); got < 2.3 {
		t.Errorf("it scores %v, where hiding gives 2.6", got)
	}
}

func TestThreeSeats(t *testing.T) {
	if got := meanScore(t, pile(), 300, 500); got < 0.55 {
		t.Errorf("it scores %v", got)
	}
}

func TestOneSeedGivesOneDigest(t *testing.T) {
	for _, simulations := range []int{1, 2, 40} {
		alone, err := play(hiding().game(), simulations, 300, 1)
		if err != nil {
			t.Fatal(err)
		}
		if spread, _ := play(hiding().game(), simulations, 300, 5); spread.Digest != alone.Digest {
			t.Errorf("with %d simulations, the games depend on the workers", simulations)
		}
	}
}

func TestASimulationThatNeverEndsIsCutShort(t *testing.T) {
	trap := &toy{seats: 1, choices: always(2), apply: func(s *state, actions []int) {
		if s.step == 0 && actions[0] == 1 {
			s.scores[0], s.acting = 1, 0
		}
	}}
	if got := meanScore(t, trap, 20, 3); got != 1 {
		t.Errorf("it scores %v", got)
	}
}

func TestAWarmSearchDoesNotAllocate(t *testing.T) {
	game, random := pile().game(), rng.New(1)
	engine := game.NewEngine()
	engine.Reset(1, 1)
	s, position := newSearch[int, int](&game.Info, Default(), hasherOf[turn[int, int]]()), sim.NewPosition(engine, 0)
	if n := testing.AllocsPerRun(20, func() { s.choose(position, 0, 3, &random) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

type unlisted struct{ sim.Engine[int, int] }

type unsampled struct {
	sim.Engine[int, int]
	sim.Lister[int]
}

func TestRefusals(t *testing.T) {
	changing := guessing()
	changing.choices = func(s *state, _ int) int { return 2 + s.secret }
	stuck := guessing()
	stuck.choices = func(s *state, _ int) int { return 2 - 2*s.step }
	with := func(engine sim.Engine[int, int]) *sim.Game[int, int] {
		game := guessing().game()
		game.NewEngine = func() sim.Engine[int, int] { return engine }
		return game
	}
	for want, game := range map[string]*sim.Game[int, int]{
		"does not list its legal actions":                with(unlisted{}),
		"a search would see hidden state or future dice": with(unsampled{}),
		"Resample must not change them":                  changing.game(),
		"lists no legal action for seat 0":               stuck.game(),
	} {
		if _, err := play(game, 50, 5, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHashesFollowContents(t *testing.T) {
	type padded struct {
		small int8
		large int64
	}
	type observation struct {
		name  string
		flag  bool
		cells [2][]int16
		rows  []padded
		seen  map[string]float64
		extra any
		self  *observation
	}
	fresh := func() *observation {
		o := &observation{"a", false, [2][]int16{{1, 2}, {3}}, []padded{{1, 2}}, map[string]float64{"x": 1, "y": 2, "z": 3}, [2]int{4, 5}, nil}
		o.self = o
		return o
	}
	hash := hasherOf[observation]()
	if one, other := fresh(), fresh(); hash(one) != hash(other) {
		t.Error("equal observations differ")
	}
	for i, change := range []func(*observation){
		func(o *observation) { o.name = "b" }, func(o *observation) { o.flag = true },
		func(o *observation) { o.cells[0][1]++ }, func(o *observation) { o.cells = [2][]int16{{1}, {2, 3}} },
		func(o *observation) { o.rows[0].large++ }, func(o *observation) { o.seen["x"], o.seen["y"] = 2, 1 },
		func(o *observation) { o.extra = [2]int{5, 4} }, func(o *observation) { o.self = nil },
	} {
		changed := fresh()
		if change(changed); hash(changed) == hash(fresh()) {
			t.Errorf("change %d goes unseen", i)
		}
	}
}

func ExampleNew() {
	// Calling a coin that has been shown is worth 10 points.
	game := gamble(true).game()
	search, _ := New(game, Default())
	arena, _ := sim.NewArena(game, search)
	result, _ := sim.Run(context.Background(), sim.Job{Arena: arena, Seed: 1, Games: 20}, 0)
	fmt.Println(result.Seats[0].MeanScore)
	// Output: 10
}
