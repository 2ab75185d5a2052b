package engine

import (
	"slices"
	"testing"

	"github.com/playout/playout/sim"
)

func TestScoresAndForfeits(t *testing.T) {
	for _, c := range []struct {
		scoreRange, scores []float64
		forfeits           sim.Seats
		want               []float64
		winner             int
	}{
		{nil, []float64{1, 3, 2}, 0, []float64{1, 3, 2}, 1},
		{nil, []float64{3, 3, 2}, 0, []float64{3, 3, 2}, -1},
		{nil, []float64{1, 1, 2}, 0, []float64{1, 1, 2}, 2},
		{nil, []float64{0.1 + 0.2, 0.3000001}, 0, []float64{0.3, 0.3}, -1},
		{nil, []float64{1, 3}, 2, []float64{1, 0}, 0},
		{nil, []float64{-4, 4}, 2, []float64{-4, -4}, -1},
		{[]float64{-9, 9}, []float64{-4, 4}, 2, []float64{-4, -9}, 0},
		{nil, []float64{0}, 0, []float64{0}, -1},
		{nil, []float64{0.5}, 0, []float64{0.5}, 0},
		{[]float64{1, 9}, []float64{5}, 1, []float64{1}, -1},
	} {
		out := &sim.NewOutcomes(1, len(c.scores))[0]
		(&Welcome{ScoreRange: c.scoreRange}).score(1, c.scores, c.forfeits, out)
		for seat, got := range out.Seats {
			if got.Score != millionths(c.want[seat]) || got.Won != (seat == c.winner) {
				t.Errorf("%+v gives %+v", c, out.Seats)
			}
		}
	}
}

func stateOf(t *testing.T, text string) *State {
	answers, err := readAnswers([]byte("["+text+"]"), 1)
	if err != nil {
		t.Fatal(err)
	}
	return &answers[0].State
}

func TestDifferencesAreToldInWords(t *testing.T) {
	const first = `{"turns":[{"seat":1,"observation":{"a":[1,0],"b":9007199254740993},"legal":[[1,2],"x"]}]}`
	for other, want := range map[string]string{
		`{"turns":[{"seat":1,"observation":{"b":9007199254740993,"a":[1.0,-0.0]},"legal":["\u0078",[1, 2e0]]}]}`: "",
		`{"turns":[{"seat":1,"observation":{"a":[1,0],"b":9007199254740992}}]}`:                                  `seat 1's observation["b"] is 9007199254740993 here, but 9007199254740992 there`,
		`{"turns":[{"seat":1,"observation":{"a":[true,0]}}]}`:                                                    `seat 1's observation["a"][0] is 1 here, but true there`,
		`{"turns":[{"seat":1,"observation":{}}]}`:                                                                `seat 1's observation["a"] is [1,0] here, but missing there`,
		`{"turns":[{"seat":1,"observation":{"a":[1,0],"b":9007199254740993},"legal":["x"]}]}`:                    `seat 1 may play [1,2] here, but not there`,
		`{"turns":[{"seat":0},{"seat":1},{"seat":3}]}`:                                                           "seat 1 acts here, but seats 0, 1 and 3 act there",
		`{"scores":[0,1]}`: "seat 1 acts here, but the game is over there",
	} {
		if got := (Comparison{"here", "there", true}).States(stateOf(t, first), stateOf(t, other)); got != want {
			t.Errorf("%s gives %q", other, got)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add([]byte(`[{"turns":[{"seat":1,"observation":{"a":1e400},"legal":[null,1.5]},{"seat":0,"observation":0,"legal":[1]}]}]`))
	f.Add([]byte(`[{"scores":[1e300,0]}]`))
	f.Fuzz(func(t *testing.T, line []byte) {
		answers, err := readAnswers(line, 1)
		if err != nil {
			return
		}
		state, err := (&Welcome{Seats: 2}).StateOf(&answers[0])
		if err != nil {
			return
		}
		step := state.Apply(0, 2, func(turn *Turn) int { return turn.Find([]byte(Canonical(turn.Legal[0]))) })
		if slices.Contains(step.Choices, 0) == state.Over() || (Comparison{}).States(state, state) != "" {
			t.Errorf("%s gives %+v", line, step)
		}
	})
}
