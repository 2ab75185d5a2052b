package main

import (
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
)

func TestEveryRowAgreesWithViZDoom(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 50 million tics")
	}
	rows, err := readRows(testenv.Shared(t, "doom/returns.csv"))
	if err != nil || len(rows) != 54 {
		t.Fatalf("read %d rows (%v), want 54", len(rows), err)
	}
	for _, r := range rows {
		if err := r.play(2 * uint64(r.realReturn.episodes)); err != nil {
			t.Fatal(err)
		}
		if !r.agrees() {
			t.Errorf("%s with %s: return %+v against %+v, length %+v against %+v",
				r.scenario, r.policy, r.ourReturn, r.realReturn, r.ourLength, r.realLength)
		}
	}
}

func TestDifferentSamplesDisagree(t *testing.T) {
	for _, pair := range [][2]sample{
		{{100, 10, 1000}, {102, 10, 1000}},
		{{284, 0, 30}, {284.01, 0, 30}},
		{{-115.7, 0.005, 1000}, {-115.9, 0.005, 1000}},
	} {
		if pair[0].agrees(pair[1], 0.1) {
			t.Errorf("%+v agrees with %+v", pair[0], pair[1])
		}
	}
}
