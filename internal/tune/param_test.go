package tune

import (
	"slices"
	"strings"
	"testing"

	"github.com/playout/playout/sim"
)

var declared = []sim.Param{
	{Name: "risk", Value: 0.123456, Default: 0.4}, {Name: "depth", Value: 3, Default: 3}, {Name: "bold", Value: false},
	{Name: "style", Value: "shy", Choices: []any{"shy", "wild"}}, {Name: "rate", Value: 0.01, Min: 1e-4, Max: 1, Log: true},
}

func TestRangesFollowTheDefault(t *testing.T) {
	for text, want := range map[string]string{
		"risk=0:1":          "real 0 0.333 0.5 1",
		" RISK = -1 : 1 ":   "real -1 -0.333 0 1",
		"risk=1e-6:1:log":   "real 1e-06 0.0001 0.001 1",
		"depth=1:4":         "whole 1 2 3 4",
		"depth=1:1000:log":  "whole 1 6 22 1000",
		"depth=8,1,2,08":    "choice 1 2 2 8",
		"bold":              "choice false false true true",
		"style":             "choice shy shy wild wild",
		"style=a:1|b|c":     "choice a:1 b b c",
		"rate":              "real 0.0001 0.00215 0.01 1",
		"risk=1000:1000.01": "real 1000 1000.00333 1000.005 1000.01",
	} {
		params, err := ParseParams([]string{text}, declared)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		p := params[0]
		if got := strings.Join([]string{string(p.Kind), p.At(0), p.At(1.0 / 3), p.At(0.5), p.At(1)}, " "); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
	if params, _ := ParseParams(nil, declared); len(params) != 2 || params[0].Name != "style" || params[1].Name != "rate" {
		t.Errorf("the declared ranges are %v", params)
	}
	if params, _ := ParseParams([]string{"risk=0:1"}, declared); params[0].At(params[0].Position("0.123456")) != "0.123456" {
		t.Error("the starting value was rounded")
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"rusk=0:1": "risk", "risk": "declares no range", "risk=1:0": "low end", "risk=0:1:log": "above 0", "risk=0,5:1": "with a point",
		"risk=0:1:0.1": "LOW:HIGH:log", "risk=nan:1": "-1e15 to 1e15", "risk=0:inf": "-1e15 to 1e15", "risk=0.5": "BOT@NAME=VALUE",
		"depth=0.5:2": "write the default as 3.0", "depth=1,x": "whole number", "bold=0:1": "true or false", "risk=0:1 risk=0:2": "twice",
		strings.Repeat("risk ", 101): "at most 100",
	} {
		if _, err := ParseParams(strings.Fields(text), declared); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gives %v, want %q", text, err, want)
		}
	}
}

// Whatever parses has values of the right type, within its range, that stay as they are when they are looked up again.
func FuzzParams(f *testing.F) {
	for _, text := range []string{"risk=0:1", "risk=1e-15:1e15:log", "depth=-3:9", "depth=1:1e15:log", "style=a,b", "risk=0:1e-300"} {
		f.Add(text, 0.37)
	}
	f.Fuzz(func(t *testing.T, text string, position float64) {
		params, err := ParseParams([]string{text}, declared)
		if err != nil || position != position {
			return
		}
		p := params[0]
		value := p.At(position)
		if _, err := p.Typed(value); err != nil {
			t.Fatal(err)
		}
		if p.Kind == Choice && !slices.Contains(p.Choices, value) || p.Kind != Choice && (number(value) < p.Low || number(value) > p.High) {
			t.Fatalf("%s is out of range", value)
		}
		if again := p.Position(value); !(again >= 0 && again <= 1) {
			t.Fatalf("%s is at %v", value, again)
		}
	})
}
