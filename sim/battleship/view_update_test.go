package battleship

import (
	"bytes"
	"testing"

	"github.com/playout/playout/rng"
)

func TestUpdateGivesWhatEncodeAndMaskDo(t *testing.T) {
	again := Standard()
	again.Again = true
	for _, settings := range []Settings{{Rules: Standard()}, {Rules: Standard(), Duel: true}, {Rules: again, Duel: true, ShotsPerTurn: 3}} {
		game, err := New(settings)
		if err != nil {
			t.Fatal(err)
		}
		view, engine, random := game.View(false), game.NewEngine(), rng.New(1)
		size := view.Observation.Size
		for number := range uint64(10) {
			var kept [2][]byte
			for engine.Reset(1, number); engine.Acting() != 0; {
				var obs Observation
				seat, want := engine.Acting().First(), make([]byte, size+view.Discrete.Count)
				engine.Observe(seat, &obs)
				view.Encode(&obs, want[:size])
				view.Discrete.Mask(&obs, want[size:])
				if kept[seat] == nil {
					kept[seat] = want
				} else if view.Update(&obs, kept[seat][:size], kept[seat][size:]); !bytes.Equal(kept[seat], want) {
					t.Fatalf("%v, game %d, after %d shots:\n%x, want\n%x", settings, number, len(obs.Shots), kept[seat], want)
				}
				shot := Action{Shot: At(random.Below(11), random.Below(11))}
				if random.Below(40) == 0 {
					shot.Shot = NoCell
				}
				engine.Apply([]Action{shot, shot})
			}
		}
	}
}
