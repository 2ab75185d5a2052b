package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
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
	caught, err := b.hunt(t.Context(), testenv.Root(t), game, games)
	if err != nil {
		t.Fatal(err)
	}
	return caught
}

func TestEachPlantedBugIsCaughtAndExplained(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "results", "fuzz.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			if caught := try(t, b, 500); caught == nil {
				t.Error("it is not caught")
			} else if !regexp.MustCompile(b.told).MatchString(caught.failure.Error()) {
				t.Errorf("want %s in:\n%v", b.told, caught.failure)
			} else if !strings.Contains(string(page), b.row(caught)) {
				t.Errorf("results/fuzz.md lacks the row %s", b.row(caught))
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
