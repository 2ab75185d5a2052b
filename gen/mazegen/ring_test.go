package mazegen

import (
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/solver/mazesolve"
)

func TestARingIsNearlyAlwaysASecondSolution(t *testing.T) {
	a := annealer{search: newSearch(9, 9), recipe: pigeonholeRecipe}
	if a.random = rng.New(1); !a.start(t.Context()) {
		t.Fatal("no layout")
	}
	rings, others, wrong := 0, 0, 0
	for range 1000 {
		a.step(a.hot)
		if a.layout.copyFrom(a.saved); !a.layout.mutate(rng.Pick(&a.random, a.window), a.goal) {
			continue
		}
		result, _ := mazesolve.Solve(t.Context(), a.layout.write(a.puzzle), mazesolve.Options{})
		switch ring, several := a.rings.finds(a.layout, a.saved), result.Status == mazesolve.Multiple; {
		case ring && !several:
			wrong++
		case ring:
			rings++
		case several:
			others++
		}
	}
	if rings < 100 || others > rings || 50*wrong > rings {
		t.Errorf("rings show %d second solutions, miss %d and invent %d", rings, others, wrong)
	}
}
