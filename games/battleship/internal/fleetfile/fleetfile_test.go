package fleetfile

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/playout/playout/sim/battleship"
)

var (
	rules = battleship.Rules{Width: 4, Height: 4, Fleet: []battleship.Ship{{Name: "long", Size: 3}, {Name: "dot", Size: 1}}}
	first = []battleship.Placement{{Start: battleship.At(0, 0), Size: 3}, {Start: battleship.At(3, 3), Size: 1}}
	other = []battleship.Placement{{Start: battleship.At(1, 1), Size: 3, Down: true}, {Start: battleship.At(0, 0), Size: 1}}
)

// formatOne is a sample of format 1, which every later version must read.
const formatOne = `{"fleet": ["a1-c1", "d4"]}
{"fleet": ["b2-b4", "a1"]}
`

func saved(t *testing.T, text string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "past.jsonl")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func utf16(text string) string {
	return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
}

func TestFilesAsPeopleSaveThemAreReadAndExtended(t *testing.T) {
	for _, text := range []string{
		formatOne, utf16(formatOne), "\ufeff" + strings.ReplaceAll(formatOne, "\n", "\r\n\r\n"), strings.TrimSpace(formatOne),
		"# Sam's\n```json\n[" + strings.ReplaceAll(formatOne, "\n", ", // won\n") + "]\n```",
		"{\n \"Fleet\": [\"C1-A1\",\n \" d4 \"],\n \"date\": 3}\n" + `{"format": 1, "_won": true, "fleet": ["b2-b4", "a1-a1"]}`,
	} {
		name := saved(t, text)
		if err := Add(name, first); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadFor(name, rules); err != nil || !reflect.DeepEqual(got, [][]battleship.Placement{first, other, first}) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestAddMakesTheFile(t *testing.T) {
	name := filepath.Join(t.TempDir(), "new.jsonl")
	for _, fleet := range [][]battleship.Placement{first, other} {
		if err := Add(name, fleet); err != nil {
			t.Fatal(err)
		}
	}
	if text, _ := os.ReadFile(name); string(text) != formatOne {
		t.Errorf("the file holds %q", text)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for line, want := range map[string]string{
		`{"fleet": ["a1-c1", "b1"]}`:                     `line 3: ship "dot" at b1 overlaps`,
		`{"fleet": ["a1-c1"]}`:                           "line 3: 1 ship placed",
		`{"fleet": ["a1-c3", "d4"]}`:                     "is not straight",
		`{"fleet": "a1-c1 d4"}`:                          "line 3: fleet must list",
		`{"fleet": ["a1-c1", "d4"], "weight": 3}`:        `line 3: a fleet has no key "weight"`,
		`{"fleet": ["a1-c1", "d4"], "FLEET": ["a1-c1"]}`: "given twice",
		`{"fleet": ["a1-c1", "d4"], "format": 2}`:        "reads format 1",
		`{"fleet": ["a1-c1", "d4"]`:                      "line 3: not valid JSON",
		`["a1-c1", "d4"]`:                                "line 3: expected one JSON object",
		strings.Repeat(`{"fleet":["a1"]}`, maxFleets-1):  "limit of 100,000",
	} {
		if _, err := ReadFor(saved(t, formatOne+line), rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", line, err, want)
		}
	}
	if _, err := ReadFor(saved(t, "\n"), rules); err == nil || !strings.Contains(err.Error(), "holds no fleet") {
		t.Errorf("an empty file gives %v", err)
	}
}

func TestAddLeavesAnotherKindOfFileAlone(t *testing.T) {
	name := saved(t, "ships: []\n")
	err := Add(name, first)
	if text, _ := os.ReadFile(name); err == nil || string(text) != "ships: []\n" {
		t.Errorf("the file holds %q, after the error %v", text, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(formatOne)
	f.Add(`{"id": {"a": [1]}, "fleet": ["z26-z1"]} {`)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parse("f", []byte(text))
		if err != nil {
			return
		}
		_ = file.Check(rules)
		for _, fleet := range file.Fleets {
			if again, err := parse("f", []byte(Line(fleet))); err != nil || !reflect.DeepEqual(again.Fleets[0], fleet) {
				t.Errorf("%s does not read back: %v", Line(fleet), err)
			}
		}
	})
}
