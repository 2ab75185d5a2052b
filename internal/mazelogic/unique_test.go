package mazelogic_test

import (
	"testing"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/solver/mazesolve"
)

func TestProverAgreesWithSAT(t *testing.T) {
	var (
		board  mazelogic.Board
		prover mazelogic.Prover
	)
	searched := map[bool]int{}
	for _, job := range []mazegen.Job{
		{Count: 1500, Width: 6, Height: 5, Difficulty: mazegen.Any}, {Count: 100, Width: 8, Height: 8, Difficulty: mazegen.Medium},
	} {
		job.Language = mazegen.English
		for c, err := range mazegen.Candidates(t.Context(), job, 0, job.Count, 1) {
			if err != nil {
				t.Fatal(err)
			} else if !c.Found() {
				continue
			}
			board.Load(c.Maze)
			board.Propagate()
			open := board.Open()
			cases, unique := prover.Prove(&board, &c.Solution, 1e6)
			if unique != (c.Status == mazesolve.Unique) || board.Open() != open {
				t.Fatalf("unique is %v for a maze that is %s:\n%s", unique, c.Status, c.Maze)
			}
			if cases > 0 {
				searched[unique]++
				if _, unique := prover.Prove(&board, &c.Solution, cases-1); unique {
					t.Fatalf("a proof of %d cases fits a smaller budget:\n%s", cases, c.Maze)
				}
			}
		}
	}
	if searched[true] < 20 || searched[false] < 20 {
		t.Errorf("too few mazes needed cases: %v", searched)
	}
}
