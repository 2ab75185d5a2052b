package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playout/playout/internal/shipwary"
)

func TestPageHasEveryFamily(t *testing.T) {
	folder := t.TempDir()
	if err := write(folder, 1000); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(folder, "battleship-wary.md"))
	for _, f := range append(usualFamilies(), otherFamilies()...) {
		if err != nil || !strings.Contains(string(text), "| "+f.name+" |") {
			t.Errorf("the page has no row for %q (%v)", f.name, err)
		}
		for _, laid := range lay(f.place, len(standard.Fleet), 1, 20) {
			if err := standard.CheckFleet(laid); err != nil {
				t.Errorf("%s: %v", f.name, err)
			}
		}
	}
}

func TestFitWritesNewWeights(t *testing.T) {
	folder := t.TempDir()
	if err := errors.Join(fitWary(folder, 3, 20), fitCunning(folder, 3, 20)); err != nil {
		t.Fatal(err)
	}
	var policy shipwary.Policy
	var scores shipwary.Scores
	for name, value := range map[string]any{"wary.json": &policy, "cunning.json": &scores} {
		if text, err := os.ReadFile(filepath.Join(folder, name)); err != nil || json.Unmarshal(text, value) != nil {
			t.Fatalf("%s cannot be read (%v)", name, err)
		}
	}
	if policy == *shipwary.Wary() || policy.Temperature != shipwary.Wary().Temperature || scores == *shipwary.Cunning() {
		t.Error("the weights did not move, or the temperatures did")
	}
}
