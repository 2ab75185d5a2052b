package warrior

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"github.com/playout/playout/sim"
)

// floorOf reads one level, with lines parted by semicolons, and gives the warrior all the abilities of its rules.
func floorOf(t *testing.T, rules, lines string) *Floor {
	t.Helper()
	tower, err := ReadTower(strings.NewReader("rules: " + rules + "\nlevel: 1\n" + strings.ReplaceAll(lines, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	floor, err := tower.Floor(1, All)
	if err != nil {
		t.Fatal(err)
	}
	return floor
}

func after(t *testing.T, floor *Floor, actions string) State {
	t.Helper()
	state := floor.Start()
	for word := range strings.FieldsSeq(actions) {
		action, err := ParseAction(word)
		if err != nil || state.Ending() != Playing {
			t.Fatalf("cannot play %s: %v, %v", word, err, state.Ending())
		}
		floor.Step(&state, action)
	}
	return state
}

func TestRules(t *testing.T) {
	// want is the ending, the warrior's health and points, the total, and the units' healths.
	for _, c := range []struct{ name, rules, level, actions, want string }{
		{"a blow is answered", "released", "|@s>|", "attack", "playing 17 0 0 [7]"},
		{"the dead do not strike", "released", "|@s>|", "attack attack attack", "playing 14 12 0 [-3]"},
		{"backhands are weak on both sides", "released", "|s@>|", "attack:backward", "playing 18 0 0 [9]"},
		{"stepping into reach is free", "released", "|@.s>|", "walk", "playing 20 0 0 [12]"},
		{"stepping away dodges a blow", "released", "|.@s>|", "walk:backward", "playing 20 0 0 [12]"},
		{"but not a shot", "released", "|.@.a>|", "walk:backward walk:forward", "playing 14 0 0 [7]"},
		{"shots reach three squares", "released", "|@...w>|", "shoot none", "playing 20 0 0 [3]"},
		{"nobody shoots backward", "released", "|w.@>|", "none", "playing 20 0 0 [3]"},
		{"a unit shields", "released", "|@Cw>|", "rescue", "playing 20 20 0 [1 3]"},
		{"a dodged shot flies on", "released", "|s@.w|;|>...|", "walk:right", "playing 20 0 0 [1 3]"},
		{"binding stops a blow", "released", "|@s>|", "bind rest", "playing 20 0 0 [12]"},
		{"a freed enemy strikes at once", "released", "|@s>|", "bind rescue", "playing 17 0 0 [12]"},
		{"rest stops at full health", "released", "|.@s>|", "none walk:backward rest rest", "playing 20 0 0 [12]"},
		{"pivot turns backward", "released", "|>@|", "pivot walk", "passed 20 0 0 []"},
		{"a blast is a plus", "released", "|.s.|;|@SS|;|.a>|", "detonate", "playing 13 0 0 [8 16 20 3]"},
		{"a blast sets a bomb off", "released", "|@.C>|;unit: 2,0 bomb 9", "detonate", "exploded -80 0 0 [-99]"},
		{"his own blast pays", "released", "|@>|", strings.Repeat("detonate ", 5), "died 0 20 0 []"},
		{"a rescue on the last tick", "released", "|@C>|;unit: 1,0 bomb 2", "none rescue none", "playing 20 20 0 [1]"},
		{"the stairs on the last tick", "released", "|C@>|;unit: 0,0 bomb 1", "walk", "exploded -80 0 0 [-99]"},
		{"bonuses", "released", "time bonus: 10;|@C>|", "rescue walk walk", "passed 20 20 32 [1]"},
		{"no clear bonus", "released", "time bonus: 10;|C@>|", "walk", "passed 20 0 9 [1]"},
		{"a dead captive clears", "released", "time bonus: 12;|@C>|", "attack walk walk", "passed 20 1 12 [-4]"},
		{"but not in the dark", "dark", "time bonus: 12;|@C>|", "attack walk walk", "passed 20 1 10 [-4]"},
		{"the last turn passes", "released", "|@>|", strings.Repeat("none ", 999) + "walk", "passed 20 0 0 []"},
		{"the turn limit", "released", "|@>|", strings.Repeat("none ", 1000), "out of turns 20 0 0 []"},
		{"a throw is three by three", "dark", "|ss.s.|;|@.S.s|;|.C.s>|", "throw", "playing 17 1 0 [12 8 8 20 12 -3 8]"},
		{"no throw in the released game", "released", "|@.s>|", "throw", "playing 20 0 0 [12]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			floor := floorOf(t, c.rules, c.level)
			s, healths := after(t, floor, c.actions), []int{}
			for i := range floor.level.Units {
				healths = append(healths, s.UnitHealth(i))
			}
			if got := fmt.Sprint(s.Ending(), s.Health(), s.Points(), floor.Score(&s).Total, healths); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestTheTorchLightsSevenTurns(t *testing.T) {
	floor, lit := floorOf(t, "dark", "|@.s>|"), ""
	for turns := range 10 {
		s := after(t, floor, strings.Join(strings.Fields("light " + strings.Repeat("rest ", 9))[:turns], " "))
		obs := floor.Observe(&s)
		lit += map[bool]string{true: "+", false: "-"}[obs.Look(Forward)[1].Enemy()]
	}
	if lit != "-+++++++--" {
		t.Errorf("look works in turns %s", lit)
	}
}

func TestTheDarkTellsNoPlace(t *testing.T) {
	const want = `"health":20,"torch":0,"distance":4,"feel":{"forward":{"kind":"captive","bound":true},` +
		`"right":{"kind":"empty"},"backward":{"kind":"wall"},"left":{"kind":"wall"}},` +
		`"look":{"forward":[],"right":[],"backward":[],"left":[]},"listen":[{"kind":"sludge"},{"kind":"captive","bound":true}]}`
	for _, level := range []string{"|@C..>|;|..sa.|", "|.a.s.|;|>..C@|;warrior: west"} {
		floor := floorOf(t, "dark", level)
		obs := floor.ObserveAll(&floor.start)
		if _, _, open := obs.FullView(); open || !strings.HasSuffix(string(obs.AppendJSON(nil)), want) {
			t.Errorf("%s gives %s", level, obs.AppendJSON(nil))
		}
		game, _ := NewGame(floor)
		if _, open := game.NewEngine().(sim.FullViewer[Observation]); open {
			t.Error("the engine offers a full view")
		}
	}
}

func TestFullViewJSON(t *testing.T) {
	floor := floorOf(t, "released", "|@sC>|;unit: 2,0 north bomb 5")
	s := after(t, floor, "attack")
	text, err := json.Marshal(floor.ObserveAll(&s))
	var obs struct{ View json.RawMessage }
	if err != nil || json.Unmarshal(text, &obs) != nil {
		t.Fatal(string(text), err)
	}
	sameJSON(t, "view", obs.View, []byte(`{"stairs":{"x":3,"y":0},
		"warrior":{"x":0,"y":0,"facing":"east","health":17,"points":0},
		"units":[{"kind":"captive","x":2,"y":0,"bound":true,"ticking":true,"facing":"north","health":1,"timer":4},
		         {"kind":"sludge","x":1,"y":0,"facing":"west","health":7}]}`))
}

func TestGrades(t *testing.T) {
	got := ""
	for _, total := range []float64{101, 100, 99, 90, 89, 80, 79, 70, 69, 60, 59, 0} {
		got += Grade(total / 100)
	}
	if got != "SSAABBCCDDFF" {
		t.Error(got)
	}
}

func TestPlayIsSmallAndDoesNotAllocate(t *testing.T) {
	floor, _ := Intermediate().Floor(9, Normal)
	game, _ := NewGame(floor)
	engine, obs, actions := game.NewEngine(), new(Observation), []Action{{Do: Detonate}}
	allocations := testing.AllocsPerRun(10, func() {
		for engine.Reset(1, 0); engine.Acting() != 0; engine.Apply(actions) {
			engine.Observe(0, obs)
		}
	})
	if size := unsafe.Sizeof(State{}); allocations != 0 || size != 32 {
		t.Errorf("%v allocations, and a state of %d bytes", allocations, size)
	}
}

func TestThePictureIsWellFormed(t *testing.T) {
	floor := floorOf(t, "released", "|@sC>|;unit: 2,0 bomb 5")
	var picture struct {
		ViewBox string `xml:"viewBox,attr"`
		Caption string `xml:"text"`
	}
	s := after(t, floor, "attack")
	if err := xml.Unmarshal([]byte(floor.paint(&s)), &picture); err != nil || picture.ViewBox == "" ||
		picture.Caption != "turn 1 · health 17 · points 0" {
		t.Errorf("%+v, %v", picture, err)
	}
}
