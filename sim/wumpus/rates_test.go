package wumpus_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

func play(settings wumpus.Settings, bots string, games uint64) (*sim.Result, error) {
	game, err := wumpus.New(settings)
	if err != nil {
		return nil, err
	}
	known := map[string]wumpus.Entrant{"idle": wumpus.Idle(), "random": wumpus.Random(), "cautious": wumpus.Cautious()}
	var entrants []wumpus.Entrant
	for name := range strings.FieldsSeq(bots) {
		entrants = append(entrants, known[name])
	}
	arena, err := sim.NewArena(game, entrants...)
	if err != nil {
		return nil, err
	}
	return sim.Run(context.Background(), sim.Job{Arena: arena, Seed: 1, Games: games}, 0)
}

func TestReferenceRates(t *testing.T) {
	rows, err := csv.NewReader(bytes.NewReader(testenv.ReadShared(t, "wumpus/rates.csv"))).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatal("no rows: ", err)
	}
	number := func(text string) float64 {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	for _, row := range rows[1:] {
		theirs, scores := number(row[2]), strings.Fields(row[4])
		ours := theirs / 10
		if testing.Short() {
			ours /= 40
		}
		result, err := play(wumpus.Standard(wumpus.Mode(row[0]), len(scores)), row[1], uint64(ours))
		if err != nil {
			t.Fatal(err)
		}
		agree := func(what string, got, want, sd float64) {
			if math.Abs(got-want) > 3.5*sd*math.Sqrt(1/ours+1/theirs) {
				t.Errorf("%s %s: %s is %v, want %v", row[0], row[1], what, got, want)
			}
		}
		agree("the mean length", result.MeanLength, number(row[3]), result.SDLength)
		for i, seat := range result.Seats {
			agree("a mean score", seat.MeanScore, number(scores[i]), seat.SDScore)
		}
	}
}

// A change to one of these needs a new RulesVersion.
func TestSeedsGiveTheGamesOfThisRulesVersion(t *testing.T) {
	large := wumpus.Standard(wumpus.PVE, 2)
	large.Rooms = 200
	for _, c := range []struct {
		settings     wumpus.Settings
		bots, digest string
	}{
		{wumpus.Standard(wumpus.SP, 1), "random", "6f0fa3e264f63d8b"},
		{wumpus.Standard(wumpus.PVP, 3), "random cautious idle", "c6d0fb165fb66d7e"},
		{wumpus.Standard(wumpus.AU, 3), "random cautious idle", "4b5de9d9fe601f59"},
		{large, "cautious random", "f67ad58bb528127c"},
	} {
		if result, err := play(c.settings, c.bots, 1000); err != nil || result.Digest.String() != c.digest {
			t.Errorf("%v: digest %v, want %s (%v)", c.settings, result.Digest, c.digest, err)
		}
	}
}

func Example() {
	game, _ := wumpus.New(wumpus.Standard(wumpus.SP, 1))
	engine := game.NewEngine()
	engine.Reset(1, 0)
	var obs wumpus.Observation
	engine.Observe(0, &obs)
	engine.Apply([]wumpus.Action{wumpus.Shoot(obs.Room)})
	out := &sim.NewOutcomes(1, 1)[0]
	engine.Outcome(out)
	fmt.Println(game.Endings[out.Ending], "in round", out.Length)
	// Output: own_arrow in round 1
}
