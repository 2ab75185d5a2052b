package sim_test

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// In digits, two seats each name a digit at once, three times, and score the number that they have written.
type digits struct {
	written [2]int64
	steps   int
}

func (d *digits) Reset(_, _ uint64)           { *d = digits{} }
func (d *digits) Observe(_ int, steps *int)   { *steps = d.steps }
func (d *digits) Forfeit(int)                 { d.steps = 3 }
func (d *digits) Clone() sim.Engine[int, int] { return new(*d) }
func (d *digits) Legal(_ int, list []int) []int {
	return append(list, 1, 2, 3, 4, 5, 6, 7)
}

func (d *digits) Acting() sim.Seats {
	if d.steps == 3 {
		return 0
	}
	return 0b11
}

func (d *digits) Apply(actions []int) {
	d.written = [2]int64{10*d.written[0] + int64(actions[0]), 10*d.written[1] + int64(actions[1])}
	d.steps++
}

func (d *digits) Outcome(out *sim.Outcome) {
	out.Length, out.Seats[0], out.Seats[1] = d.steps, sim.SeatOutcome{Score: d.written[0]}, sim.SeatOutcome{Score: d.written[1]}
}

type sameDigit int

func (sameDigit) Reset(int, rng.Stream) {}
func (d sameDigit) Act(*int) int        { return int(d) }

type digitAgent struct{}

func (digitAgent) Close() error { return nil }

func (digitAgent) Answer(_ context.Context, questions []sim.Question[int, int]) (*sim.Fault, error) {
	for i := range questions {
		if questions[i].First {
			questions[i].Action = 9
		}
	}
	return nil, nil
}

func digitsArena(openings int, newEngine func() sim.Engine[int, int]) (sim.Arena, error) {
	game := &sim.Game[int, int]{
		Info: sim.Info{Name: "digits", Seats: 2, Endings: []string{"over"}}, NewEngine: newEngine, Openings: openings,
		Shortcut: func([]sim.Bot[int, int]) sim.Shortcut {
			return func(_, _ uint64, _ []sim.Outcome) { panic("it knows no openings") }
		},
	}
	return sim.NewArena(game,
		sim.Entrant[int, int]{Name: "eight", New: func() sim.Bot[int, int] { return sameDigit(8) }},
		sim.Entrant[int, int]{Name: "nine", New: func() sim.Bot[int, int] { return sameDigit(9) }},
		sim.Entrant[int, int]{Name: "remote", Remote: &sim.Remote[int, int]{Batch: true, NewAgent: func(bool) sim.Agent[int, int] { return digitAgent{} }}})
}

func TestOpeningsAreRandomAndAlikeInEverySeating(t *testing.T) {
	arena, err := digitsArena(2, func() sim.Engine[int, int] { return new(digits) })
	if err != nil {
		t.Fatal(err)
	}
	player, _ := arena.NewPlayer()
	defer player.Close()
	var first [][2]int64
	for _, seating := range [][]int{{0, 1}, {1, 0}, {2, 0}} {
		out := sim.NewOutcomes(50, 2)
		if err := player.Play(t.Context(), 1, 0, seating, out); err != nil {
			t.Fatal(err)
		}
		var openings [][2]int64
		kinds := map[[2]int64]bool{}
		for _, game := range out {
			a, b := game.Seats[0].Score, game.Seats[1].Score
			if a%10 != int64(min(8+seating[0], 9)) || b%10 != int64(8+seating[1]) || a/10%10 > 7 {
				t.Fatalf("seating %v writes %d and %d", seating, a, b)
			}
			openings, kinds[[2]int64{a / 10, b / 10}] = append(openings, [2]int64{a / 10, b / 10}), true
		}
		if first == nil {
			first = openings
		}
		if !reflect.DeepEqual(openings, first) || len(kinds) < 45 {
			t.Errorf("seating %v opens with %v", seating, openings)
		}
	}
	replay, err := arena.Replay(t.Context(), 1, 7, []int{0, 1})
	if text, _ := json.Marshal(replay); err != nil || int64(replay.Seats[0].Score)/10 != first[7][0] || strings.Count(string(text), `"opening":true`) != 2 {
		t.Errorf("%s, %v", text, err)
	}
}

func TestOpeningsNeedLegalActions(t *testing.T) {
	_, err := digitsArena(1, func() sim.Engine[int, int] { return struct{ sim.Engine[int, int] }{new(digits)} })
	if err == nil || !strings.Contains(err.Error(), "does not list its legal actions") {
		t.Error(err)
	}
}
