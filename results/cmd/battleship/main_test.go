package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPageAndPlotNameEveryBot(t *testing.T) {
	folder := t.TempDir()
	if err := write(folder, 20_000); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"battleship.md", "battleship.svg"} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		for _, s := range shooters {
			if err != nil || !strings.Contains(string(text), s.name) {
				t.Errorf("%s does not name %s (%v)", name, s.name, err)
			}
		}
	}
}
