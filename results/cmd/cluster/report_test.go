package main

import (
	"strings"
	"testing"
	"time"
)

func TestTheEstimateScalesTheCostOfAShard(t *testing.T) {
	estimate := shardCost{wall: 25 * time.Millisecond, serverCPU: 100 * time.Millisecond, bytes: 1000}.estimate()
	for _, want := range []string{"lasts 50 s", "20 shards", "loses 0.05%", "at most 50%", "2.0 cores", "72 MB", "100 heartbeats"} {
		if !strings.Contains(estimate, want) {
			t.Errorf("want %q in:\n%s", want, estimate)
		}
	}
}
