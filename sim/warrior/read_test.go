package warrior

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func sample(tb testing.TB) string {
	tb.Helper()
	text, err := os.ReadFile("testdata/format1.tower")
	if err != nil {
		tb.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestFormat1IsReadHoweverItIsSaved(t *testing.T) {
	want := &Tower{"cellar", []Level{{
		Story: "Something drips ahead.", Tip: "Walk.", Clue: "Keep walking.", Width: 4, Height: 2, Stairs: Point{3, 0},
		Facing: South, Abilities: 1<<Walk | 1<<Feel, TimeBonus: 20, AceScore: 30, RescuePoints: 50,
		Units: []Unit{{Captive, Point{0, 1}, East, 12}, {Sludge, Point{2, 0}, West, 0}, {Archer, Point{3, 1}, West, 0}},
	}, {
		Width: 4, Height: 1, Stairs: Point{3, 0}, Facing: East, Abilities: 1<<Walk | 1<<Feel | 1<<Attack, RescuePoints: 50,
		Units: []Unit{{Wizard, Point{2, 0}, West, 0}, {ThickSludge, Point{3, 0}, West, 0}},
	}}}
	text := sample(t)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, text := range map[string]string{
		"plain": text, "marked": "\ufeff" + text, "UTF-16": wide,
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"spaced": strings.NewReplacer("\n", " \n\n\t", ": ", " :  ", ",", " , ").Replace(text),
		"cased":  strings.NewReplacer("time bonus", "Time_Bonus", "walk!", "WALK", "east bomb", "East BOMB", "C..a", "c..A").Replace(text),
	} {
		if got, err := ReadTower(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestABadFileGetsItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "line 1: the file has no level",
		"format: 2":                            "line 1: the format is \"2\"",
		"|@>|":                                 "line 1: a map comes before any level",
		"level: 2":                             "line 1: the level is numbered \"2\", and level 1 comes next",
		"level: 1;@..>":                        "line 2: \"@..>\" is neither",
		"level: 1;colour: red":                 "line 2: unknown key \"colour\"",
		"level: 1;rules: dark":                 "line 2: \"rules\" is about the whole tower",
		"level: 1;|@>|;|...|":                  "line 3: the row has 3 squares, and the rows above have 2",
		"level: 1;|@x>|":                       "line 2: unknown character 'x' at 1,0",
		"level: 1;|@>":                         "line 2: a row of the map must end with |",
		"level: 1;|@@>|":                       "line 2: there is a second warrior",
		"level: 1;|@>>|":                       "line 2: there are stairs at 1,0 and at 2,0",
		";level: 1;|@.|":                       "line 2: the level has no stairs",
		"level: 1;|.>|;level: 2":               "line 1: the level's map has no warrior",
		"level: 1;|@.|;stairs: 5,0":            "line 3: the stairs at 5,0 must be inside",
		"level: 1;|@s>|;unit: 2,0 west":        "line 3: the map has no enemy or captive at 2,0",
		"level: 1;|@s>|;unit: 1,0 bomb 3":      "line 3: the Sludge at 1,0 has a bomb",
		"level: 1;|@C>|;unit: 1,0 up":          "line 3: unknown facing \"up\"",
		"level: 1;|@C>|;unit: 1,0 bomb 0":      "line 3: a bomb's turn must be a whole number from 1 to 1000",
		"level: 1;grants: light!":              "line 2: these rules have no ability \"light!\"",
		"level: 1;time bonus: 1001":            "line 2: time bonus must be a whole number from 0 to 1000",
		"level: 1;time bonus: 1;time bonus: 2": "line 3: \"time bonus\" is given twice",
		"level: 1;tip: caf\xe9":                "line 2: the text is not UTF-8",
		"level: 1;|@>" + strings.Repeat("s", 17) + "|": "line 2: the map has more than the limit of 16 units",
		"level: 1;|@>" + strings.Repeat(".", 31) + "|": "line 2: the row has 33 squares",
		"level: 1" + strings.Repeat(";|.|", 33):        "line 34: the map has more than the limit of 32 rows",
		"level: 1;" + strings.Repeat("#", 4097):        "line 2: the line is longer than the limit",
	} {
		_, err := ReadTower(strings.NewReader(strings.ReplaceAll(text, ";", "\n")))
		if _, located := errors.AsType[*LineError](err); !located || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzReadTower(f *testing.F) {
	f.Add(sample(f))
	f.Add(intermediateText)
	f.Fuzz(func(t *testing.T, text string) {
		tower, err := ReadTower(strings.NewReader(text))
		if err != nil {
			return
		}
		var written strings.Builder
		if err := tower.Write(&written); err != nil {
			t.Fatal(err)
		}
		if again, err := ReadTower(strings.NewReader(written.String())); err != nil || !reflect.DeepEqual(again, tower) {
			t.Fatalf("%+v comes back as %+v, %v", tower, again, err)
		}
	})
}

func FuzzParseAction(f *testing.F) {
	for _, text := range []string{"walk", " Pivot! ", "attack:LEFT", "rest:left", "none", "feel", "walk:"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if action, err := ParseAction(text); err == nil {
			if again, err := ParseAction(action.String()); err != nil || again != action {
				t.Fatalf("%v comes back as %v, %v", action, again, err)
			}
		}
	})
}
