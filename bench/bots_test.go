package bench

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestTheBotsAreTheExamples(t *testing.T) {
	copies, _ := filepath.Glob("internal/bots/cautious*")
	for _, name := range copies {
		got, _ := os.ReadFile(name)
		if want, err := os.ReadFile(filepath.Join("..", "examples", "bots", filepath.Base(name))); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s differs from the example (%v)", name, err)
		}
	}
	if len(copies) == 0 {
		t.Error("no bots")
	}
}
