package mazetrace_test

import (
	"fmt"

	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazetrace"
)

func ExampleCheck() {
	puzzle, _ := maze.Parse([]byte("1 ."))
	number, cell := mazetrace.Place{Row: 1, Column: 1}, mazetrace.Place{Row: 1, Column: 2}
	steps := []mazetrace.Step{{
		Rule: mazetrace.OnlyRay, At: &cell,
		Bounds: []mazetrace.Bound{{Place: number, Arrow: "→", Limit: mazetrace.AtLeast, Length: 1}},
		Cells:  []mazetrace.Cell{{Place: cell, Arrow: "→"}},
	}}
	proof, err := mazetrace.Check(puzzle, steps)
	fmt.Println(proof.Solution, proof.Unique, err)
	mazetrace.Narrate(puzzle, steps, mazetrace.Chinese)
	fmt.Print(mazetrace.Text(steps))
	// Output:
	// 1 → true <nil>
	// 只有第1行第1列的数字1的→射线能到达第1行第2列，所以它至少有1个箭头。
}
