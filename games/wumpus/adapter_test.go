package wumpusgame

import (
	"strings"
	"testing"

	"github.com/playout/playout/sim/wumpus"
)

func TestShorthandHoldsTheValuesOfTheJSON(t *testing.T) {
	o := &wumpus.Observation{Mode: wumpus.Crewmate, Room: 12, LegalMoves: []int{1, 20, 33}, Pits: true, Others: true, Arrows: 2}
	for _, o.Corpse = range [][]int{{}, {0}, {3, 0}} {
		want := string(o.AppendJSON(nil))
		for _, key := range strings.Fields("mode room legal_moves bats pits wumpus others arrows corpse") {
			want = strings.Replace(want, `"`+key+`":`, "", 1)
		}
		if got := string(appendSenses(nil, o)); got != "["+strings.Trim(want, "{}")+"]" {
			t.Errorf("got %s for %s", got, want)
		}
	}
}
