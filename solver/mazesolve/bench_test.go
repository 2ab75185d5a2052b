package mazesolve_test

import (
	"fmt"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/solver/mazesolve"
	"github.com/playout/playout/solver/sat"
)

// BenchmarkHard settles each maze of hard.jsonl, uniqueness included: by itself, and as --sat cadical does.
func BenchmarkHard(b *testing.B) {
	for i, ref := range readReferences(b, "hard.jsonl") {
		for _, solver := range []string{"own", "cadical"} {
			b.Run(fmt.Sprintf("%d/%s/%dx%d/%s/%s", i+1, ref.Family, ref.Maze.Width, ref.Maze.Height, ref.Status, solver), func(b *testing.B) {
				for b.Loop() {
					var options mazesolve.Options
					if solver != "own" {
						options.SAT = sat.NewCommand(testenv.Program(b, solver))
					}
					if got := solve(b, ref.Maze, options); got.Status != ref.Status {
						b.Fatalf("%s, want %s", got.Status, ref.Status)
					}
				}
			})
		}
	}
}

// BenchmarkExtreme proves each maze of extreme.jsonl unique.
func BenchmarkExtreme(b *testing.B) {
	for i, ref := range readReferences(b, "extreme.jsonl") {
		b.Run(fmt.Sprintf("%d/%dx%d", i+1, ref.Maze.Width, ref.Maze.Height), func(b *testing.B) {
			for b.Loop() {
				if got := solve(b, ref.Maze, mazesolve.Options{}); got.Status != mazesolve.Unique {
					b.Fatal(got.Status)
				}
			}
		})
	}
}
