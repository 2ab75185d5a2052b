package shipodds

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim/battleship"
)

func solve(tb testing.TB, rules battleship.Rules, shots []battleship.Shot, adjust ...func(*Solver)) *Odds {
	tb.Helper()
	solver, err := NewSolver(rules)
	if err != nil {
		tb.Fatal(err)
	}
	for _, change := range adjust {
		change(solver)
	}
	odds, err := solver.Solve(shots)
	if err != nil {
		tb.Fatal(err)
	}
	return odds
}

func TestRecordedPositionsMatchToTheInteger(t *testing.T) {
	for line := range bytes.Lines(testenv.ReadShared(t, "battleship/positions.jsonl")) {
		p, err := ParsePosition(line, battleship.Standard())
		if err != nil {
			t.Fatal(err)
		}
		var want struct {
			Total uint64
			Cells []uint64
		}
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		if testing.Short() && p.Rules.NoTouch && len(p.Shots) < 3 {
			continue
		}
		t.Run(p.ID, func(t *testing.T) {
			odds := solve(t, p.Rules, p.Shots)
			if !odds.Exact || odds.Total != want.Total || !slices.Equal(odds.Cells, want.Cells) {
				t.Errorf("exact %v, total %d, cells %v\nwant total %d, cells %v", odds.Exact, odds.Total, odds.Cells, want.Total, want.Cells)
			}
			if (odds.Contradiction != nil) != (want.Total == 0) {
				t.Errorf("contradiction %v with a total of %d", odds.Contradiction, want.Total)
			}
		})
	}
}
