package main

import (
	"regexp"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
)

func try(t *testing.T, b bug, games uint64) *catch {
	t.Parallel()
	testenv.Program(t, "python3")
	if b.example == fastC {
		testenv.Program(t, "clang")
	}
	game, err := b.plant(testenv.Root(t), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if b.example == connect4 {
		game += "@rows=3,columns=4" // a board that soon fills
	}
	caught, err := b.hunt(t.Context(), testenv.Root(t), game, 1, games)
	if err != nil {
		t.Fatal(err)
	}
	return caught
}

func TestEachPlantedBugIsCaughtAndExplained(t *testing.T) {
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			if caught := try(t, b, 500); caught == nil {
				t.Error("it is not caught")
			} else if !regexp.MustCompile(b.told).MatchString(caught.failure.Error()) {
				t.Errorf("want %s in:\n%v", b.told, caught.failure)
			}
		})
	}
}

func TestTheExamplesPass(t *testing.T) {
	for _, e := range []example{connect4, liars, fastC, wumpus, battleship} {
		t.Run(e.file, func(t *testing.T) {
			if caught := try(t, bug{example: e}, 24); caught != nil {
				t.Error(caught.failure)
			}
		})
	}
}
