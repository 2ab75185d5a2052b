package view

import (
	"strings"
	"testing"

	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

func TestTwoStandardBoardsShareEightyColumns(t *testing.T) {
	rules := battleship.Standard()
	for columns, rows := range map[int]int{80: 12, 60: 24} {
		lines := strings.Split(strings.TrimSuffix(Text(false, columns, Shots("a", &rules, nil), Shots("b", &rules, nil)), "\n"), "\n")
		if len(lines) != rows || len(lines[rows-1]) > columns {
			t.Errorf("in %d columns:\n%s", columns, strings.Join(lines, "\n"))
		}
	}
}

func TestOnlyACountCallsACellCertain(t *testing.T) {
	rules := battleship.Rules{Width: 3, Height: 1, Fleet: []battleship.Ship{{Name: "tug", Size: 2}}}
	for budget, want := range map[int64]string{1e6: "[!!]", 0: "[99]"} {
		solver, err := shipodds.NewSolver(rules)
		if err != nil {
			t.Fatal(err)
		}
		solver.Budget, solver.Samples = budget, 100
		odds, err := solver.Solve(nil)
		if err != nil {
			t.Fatal(err)
		}
		if text := Odds(&rules, nil, odds, false); !strings.Contains(text, want) {
			t.Errorf("with a budget of %d, want %s in\n%s", budget, want, text)
		}
	}
}
