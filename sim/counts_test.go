package sim_test

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

// A countingBot plays as cautious does.
type countingBot struct {
	sim.Counter
	inner wumpus.Bot
	count func(*sim.Counter, *wumpus.Observation)
}

func (b *countingBot) Reset(seat int, random rng.Stream) { b.inner.Reset(seat, random) }

func (b *countingBot) Act(obs *wumpus.Observation) wumpus.Action {
	b.count(&b.Counter, obs)
	return b.inner.Act(obs)
}

func counting(count func(*sim.Counter, *wumpus.Observation)) wumpus.Entrant {
	return wumpus.Entrant{Name: "cautious", New: func() wumpus.Bot { return &countingBot{inner: wumpus.Cautious().New(), count: count} }}
}

func TestCountsAgreeWithReplaysAndLeaveTheDigest(t *testing.T) {
	const games = 300
	arena := wumpusArena(t, wumpus.SP, counting(func(c *sim.Counter, obs *wumpus.Observation) {
		if c.CountBy("half turns", 0.5); obs.Pits {
			c.Count("breeze")
		}
	}))
	result := untimed(t, sim.Job{Arena: arena, Seed: 1, Games: games}, 3)
	plain := untimed(t, sim.Job{Arena: wumpusArena(t, wumpus.SP, wumpus.Cautious()), Seed: 1, Games: games}, 1)
	if result.Digest != plain.Digest || plain.Seats[0].Counts != nil {
		t.Errorf("the digests are %v and %v, and the plain bot counted %v", result.Digest, plain.Digest, plain.Seats[0].Counts)
	}
	steps, breezy := map[bool]float64{}, map[bool]uint64{}
	for game := range uint64(games) {
		replay, err := arena.Replay(t.Context(), 1, game, []int{0})
		if err != nil {
			t.Fatal(err)
		}
		felt := false
		for _, step := range replay.Steps {
			turn := step.Turns[0]
			want := "half turns: 0.5"
			if strings.Contains(string(turn.Observation), `"pits":true`) {
				want, felt = "breeze: 1, "+want, true
			}
			if turn.Counts.String() != want {
				t.Fatalf("game %d, step %d counts %q, not %q", game, step.Number, turn.Counts, want)
			}
		}
		if steps[replay.Seats[0].Won] += float64(len(replay.Steps)); felt {
			breezy[replay.Seats[0].Won]++
		}
	}
	counts := result.Seats[0].Counts
	breeze, turns := counts.Names[0], counts.Names[1]
	if breeze.InWins.Count != breezy[true] || breeze.InLosses.Count != breezy[false] ||
		math.Abs(2*turns.InWins.Mean*float64(counts.Wins)-steps[true]) > 1e-6 ||
		math.Abs(2*turns.InLosses.Mean*float64(counts.Losses)-steps[false]) > 1e-6 {
		t.Errorf("got %+v, but the replays have %v steps and %v breezy games", counts, steps, breezy)
	}
}

func TestTooManyNamesGiveOneResultHoweverTheGamesAreSplit(t *testing.T) {
	job := sim.Job{Seed: 1, Games: 400, Arena: wumpusArena(t, wumpus.SP, counting(func(c *sim.Counter, obs *wumpus.Observation) {
		for i := range 1 + obs.Room {
			c.Count(fmt.Sprint("at ", obs.Room, ".", i))
		}
		c.Count("turn")
	}))}
	want := untimed(t, job, 1).Seats[0].Counts
	if len(want.Names) != 64 || !want.Further || want.Names[0].Name != "turn" || want.Names[0].InLosses.Rate != 1 {
		t.Fatalf("got %+v", want)
	}
	runner, merged := sim.NewRunner(job, 2), job.NewTally()
	defer runner.Close()
	for first := job.Games; first > 0; first -= 5 {
		part, err := runner.Range(t.Context(), first-5, first)
		data, _ := json.Marshal(part)
		var read sim.Tally
		if err != nil || json.Unmarshal(data, &read) != nil || read.Check(job.Arena.Info()) != nil {
			t.Fatalf("%v: %s", err, data)
		}
		merged.Merge(&read)
	}
	if got := merged.Seats[0].CountsResult(); !reflect.DeepEqual(got, want) {
		t.Errorf("shards give %+v, and one run %+v", got, want)
	}
	merged.Seats[0].Counts[0].Losses.Games.Count++
	if merged.Check(job.Arena.Info()) == nil {
		t.Error("a name may be in more games than there are")
	}
}

func FuzzCounts(f *testing.F) {
	for _, seed := range []string{`{"a\n\u001b[2J":1.5,"":-1e300}`, `{"` + strings.Repeat("é", 200) + `":0}`, `{"(further names)":2,"1":1e-7}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var counts, again sim.Counts
		if json.Unmarshal(data, &counts) != nil {
			return
		}
		for name, amount := range counts.All() {
			if name == "" || len([]rune(name)) > 64 || strings.ContainsAny(name, "\n\x1b") || math.Abs(amount) > 1e12 {
				t.Errorf("%q is %v", name, amount)
			}
		}
		if text, _ := json.Marshal(&counts); json.Unmarshal(text, &again) != nil || !reflect.DeepEqual(counts, again) {
			t.Errorf("%v comes back as %v", &counts, &again)
		}
	})
}
