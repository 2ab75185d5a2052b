package wumpus

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

const tetrahedron = "0 1\n0 2\n0 3\n1 2\n1 3\n2 3\n"

func TestCaveFilesAsPeopleWriteThem(t *testing.T) {
	want := Cave{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}
	for _, text := range []string{
		tetrahedron,
		"My cave\nfrom,to\n\n3,2\n3,1\n2,1\n3,0\n2,0\n1,0\n,\n0,1",
		"# tunnels\n0-1 # the first\n0 -- 2\n0 -> 3\n(1, 2)\n\"1\";\"3\"\n  2.0\t3 {}\n",
		"1 2\n1 3\n1 4\n2 3\n2 4\n3 4\n",
		tetrahedron + "0 1 {'weight': 7}\n0,2,checked\n",
	} {
		got, renumbered, err := ParseCave(text)
		if err != nil || !reflect.DeepEqual(got, want) || renumbered != strings.Contains(text, "4") {
			t.Errorf("%q: got %v, %v, %v", text, got, renumbered, err)
		}
	}
}

func TestBadCavesAreRefusedWithTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "no tunnels",
		tetrahedron + "4 0\n4 1\n": "room 4 has 2 tunnels",
		tetrahedron + "4 5\n4 6\n4 7\n5 6\n5 7\n6 7\n": "not connected: no way leads from room 0 to room 4",
		"1 2\n1 3\n1 4\n2 3\n2 4\n":                    "room 3 has 2 tunnels",
		tetrahedron + "2 2\n":                          "line 7: a tunnel joins room 2 to itself",
		tetrahedron + "0 1 2\n":                        `line 7: "0 1 2" is not a tunnel`,
		tetrahedron + "0 x\n":                          `line 7: "x" is not a room number`,
		tetrahedron + "x 0\n":                          `line 7: "x" is not a room number`,
		"NaN,1\n" + tetrahedron:                        `line 1: "NaN" is not a room number`,
		tetrahedron + "0 -1\n":                         "line 7: there is no room -1",
		tetrahedron + "0 1024\n":                       "there is no room 1024",
		tetrahedron + "0 99999999999\n":                "line 7:",
	} {
		if _, _, err := ParseCave(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParseCave(f *testing.F) {
	f.Add(tetrahedron)
	f.Add("a,b\n1-2\n(1, 3)\n1 4 # c\n2 3\n2 4\n3 4")
	f.Fuzz(func(t *testing.T, text string) {
		cave, _, err := ParseCave(text)
		if err != nil {
			return
		}
		var written strings.Builder
		for _, tunnel := range cave {
			fmt.Fprintln(&written, tunnel[0], tunnel[1])
		}
		if again, _, err := ParseCave(written.String()); err != nil || !reflect.DeepEqual(again, cave) {
			t.Fatalf("%v is read back as %v, %v", cave, again, err)
		}
		e := newEngine(newRules(Settings{Mode: SP, Players: 1, Rooms: cave.Rooms(), RoundCap: 1, Cave: cave}))
		if e.Reset(0, 0); e.Check() != nil {
			t.Fatal(e.Check())
		}
	})
}
