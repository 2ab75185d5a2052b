package extern

import (
	"bytes"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

func TestTrimmedRowsAreWholeRowsCutAfterTheLongestList(t *testing.T) {
	game, err := wumpus.New(wumpus.Standard(wumpus.SP, 1))
	if err != nil {
		t.Fatal(err)
	}
	codec := func(trim bool) *flatCodec[wumpus.Observation, wumpus.Action] {
		view, err := newFlatView(game, welcome{Trim: trim})
		if err != nil {
			t.Fatal(err)
		}
		return &flatCodec[wumpus.Observation, wumpus.Action]{flatView: view}
	}
	plain, trimming, random := codec(false), codec(true), rng.New(1)
	var whole, got []byte
	for range 300 {
		questions, longest := make([]sim.Question[wumpus.Observation, wumpus.Action], random.Between(1, 9)), 0
		for slot := range questions {
			obs := &wumpus.Observation{Room: slot, LegalMoves: make([]int, random.Below(50))}
			for i := range obs.LegalMoves {
				obs.LegalMoves[i] = 1 + i
			}
			questions[slot].Slot, questions[slot].Observation, longest = slot, obs, max(longest, len(obs.LegalMoves))
		}
		whole, got = plain.compose(whole, questions), trimming.compose(got, questions)
		stride := turnHeader + roundUp(trimming.list.Offset+2*longest)
		want := appendMessageHeader(nil, len(questions), stride, 0, 0)
		for rows := whole[messageHeader:]; len(rows) > 0; rows = rows[le.Uint32(whole[4:]):] {
			want = append(want, rows[:stride]...)
		}
		if !bytes.Equal(got, want) {
			t.Fatalf("the message is\n%x, not\n%x", got, want)
		}
	}
}
