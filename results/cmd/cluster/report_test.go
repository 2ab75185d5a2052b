package main

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestTheEstimateTakesItsPlaceInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/cluster.md")
	if err != nil {
		t.Fatal(err)
	}
	cost := shardCost{wall: 25 * time.Millisecond, serverCPU: 100 * time.Millisecond, bytes: 1000}
	revised, err := withEstimate(string(manual), cost.estimate())
	for _, want := range []string{"| 50 s |", "| 20 |", "| 0.05% |", "| 50% |", "| 2.0 |", "| 72 MB an hour |", "| 100 |"} {
		if strings.Count(revised, want) != 1 {
			t.Errorf("want %q once in the manual (%v)", want, err)
		}
	}
}
