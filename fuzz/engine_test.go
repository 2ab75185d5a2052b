package fuzz

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// counter is a game of adding digits until the total passes 200, with a choice of faults.
type counter struct {
	fault  string
	total  *int
	secret int
	nines  int
}

func (c *counter) Reset(seed, _ uint64) {
	if c.fault != "stale" {
		*c.total = 0
	}
	c.secret, c.nines = int(seed%7), 0
}

func (c *counter) Acting() sim.Seats { return map[bool]sim.Seats{true: 1}[*c.total <= 200] }
func (c *counter) Forfeit(int)       { *c.total = 999 }

func (c *counter) Observe(_ int, obs *int) {
	if *obs = *c.total; c.fault == "leak" {
		*obs += 1000 * c.secret
	}
}

func (c *counter) Apply(digits []int) {
	*c.total += digits[0]
	if c.nines += digits[0] / 9; c.fault == "panic" && c.nines == 2 {
		panic("two nines")
	}
}

func (c *counter) Outcome(out *sim.Outcome) {
	if out.Length, out.Ending = *c.total, 0; c.fault != "unwritten" {
		out.Seats[0] = sim.SeatOutcome{}
	}
}

func (c *counter) Clone() sim.Engine[int, int] {
	clone := *c
	if c.fault != "shallow" {
		clone.total = new(*c.total)
	}
	return &clone
}

func (c *counter) Scramble(_ int, random *rng.Stream) { c.secret = random.Below(7) }

func counterSuite(fault string) Suite {
	return Engine("counter", func(*rng.Stream, int) (Subject[int, int], error) {
		return Subject[int, int]{
			Game: &sim.Game[int, int]{
				Info:      sim.Info{Seats: 1, Endings: []string{"passed"}},
				NewEngine: func() sim.Engine[int, int] { return &counter{fault: fault, total: new(int)} },
			},
			Action: func(random *rng.Stream, _ int, _ *int) int { return random.Below(10) },
		}, nil
	})
}

func TestEachBreachOfTheContractIsCaught(t *testing.T) {
	if _, err := counterSuite("").Run(t.Context(), Options{Trials: 200}); err != nil {
		t.Fatal(err)
	}
	for fault, want := range map[string]string{
		"stale": "played another game first", "leak": "only hidden state", "shallow": "played another game first",
		"unwritten": "seat 0 scores -1 in an engine that played another game first", "panic": "panic: two nines",
	} {
		if failure := mustCatch(t, counterSuite(fault)); !strings.Contains(failure.Message, want) {
			t.Errorf("%s: %v", fault, failure)
		}
	}
}

func TestAFailureIsShrunkTheSameOnAnyWorkers(t *testing.T) {
	_, alone := counterSuite("panic").Run(t.Context(), Options{Seed: 3, Workers: 1})
	_, spread := counterSuite("panic").Run(t.Context(), Options{Seed: 3, Workers: 7})
	if failure, ok := errors.AsType[*Failure](alone); !ok || len(failure.Steps) > 2 || alone.Error() != spread.Error() {
		t.Errorf("one worker finds %v\nseven find %v", alone, spread)
	}
}

func TestASavedCaseOfFormat1StillReplays(t *testing.T) {
	data, _ := os.ReadFile("testdata/failure-v1.json")
	saved, err := ParseFailure(data)
	if err != nil {
		t.Fatal(err)
	}
	// The sample tells the same difference in binary: 111 and 101.
	const want = "after step 12, seats 0, 1 and 2 act in the engine, but seats 0 and 2 act in the reference"
	if again := wumpusEngine("crewmates hurt crewmates").Replay(saved.Case); again == nil || again.Message != want || !slices.Equal(again.Story, saved.Story) {
		t.Errorf("saved as %v\nreplays as %v", saved, again)
	}
}

func FuzzParseFailure(f *testing.F) {
	f.Add([]byte(`{"format":1,"suite":"counter","seed":1,"trial":2,"size":3,"steps":[-1,5]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if saved, err := ParseFailure(data); err == nil && counterSuite("").Replay(saved.Case) != nil {
			t.Fatalf("%+v fails a sound game", saved.Case)
		}
	})
}

func ExampleProperty() {
	suite := Property("abs", func(random *rng.Stream, size int) error {
		if n := random.Between(-size, size); max(n, -n) < 0 {
			return fmt.Errorf("%d has a negative size", n)
		}
		return nil
	})
	fmt.Println(suite.Run(context.Background(), Options{Trials: 500}))
	// Output: 500 <nil>
}
