package cli

import (
	"strings"
	"testing"
)

func TestSweepValues(t *testing.T) {
	for text, want := range map[string]string{
		"pits=0:3": "0 1 2 3", "--pits = 1, 4": "1 4", "x=0:0.35:0.1": "0 0.1 0.2 0.3", "x=-1:1:1e0": "-1 0 1", "ships=5,4|3,2": "5,4 3,2",
		"x=0:1.0": "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1", "x=a:b,c": "a:b c",
		"pits": "", "pits=3": "", "=1,2": "", "x=1,,2": "", "x=3:1": "", "x=0:1:0": "", "x=0:1e99": "",
	} {
		if _, values, err := parseSweep(text); (err != nil) != (want == "") || err == nil && strings.Join(values, " ") != want {
			t.Errorf("%s gives %q and %v, want %q", text, values, err, want)
		}
	}
}

func FuzzSweep(f *testing.F) {
	f.Add("x=0:1:0.25")
	f.Fuzz(func(t *testing.T, text string) {
		if name, values, err := parseSweep(text); err == nil && (name == "" || len(values) < 2 || len(values) > maxSweepValues) {
			t.Errorf("%q gives %q and %q", text, name, values)
		}
	})
}
