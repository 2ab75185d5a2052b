package warrior

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim"
)

var releasedTowers = map[string]*Tower{"beginner": Beginner(), "intermediate": Intermediate()}

// sameJSON compares a value of ours with recorded JSON.
func sameJSON(t *testing.T, what string, ours any, recorded json.RawMessage) {
	t.Helper()
	text, err := json.Marshal(ours)
	if err != nil {
		t.Fatal(err)
	}
	var got, want any
	if json.Unmarshal(text, &got) != nil || json.Unmarshal(recorded, &want) != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %s\nwant %s", what, text, recorded)
	}
}

func TestLevelsMatchTheGem(t *testing.T) {
	var recorded []struct {
		Tower                  string
		Level, Width, Height   int
		Stairs, Warrior, Units json.RawMessage
		Abilities              []string
		TimeBonus              int `json:"time_bonus"`
		AceScore               int `json:"ace_score"`
	}
	if err := json.Unmarshal(testenv.ReadShared(t, "warrior/levels.json"), &recorded); err != nil || len(recorded) != 18 {
		t.Fatalf("%d levels, %v", len(recorded), err)
	}
	for _, want := range recorded {
		got := releasedTowers[want.Tower].Levels[want.Level-1]
		var owned draft
		if err := owned.grant(want.Abilities); err != nil {
			t.Fatal(err)
		}
		if got.Width != want.Width || got.Height != want.Height || got.TimeBonus != want.TimeBonus ||
			got.AceScore != want.AceScore || got.Abilities != owned.Abilities {
			t.Errorf("%s %d is %+v", want.Tower, want.Level, got)
		}
		units := []any{}
		for _, u := range got.Units {
			unit := map[string]any{"kind": u.Kind, "x": u.At.X, "y": u.At.Y, "facing": u.Facing}
			if u.Bomb > 0 {
				unit["bomb_timer"] = u.Bomb
			}
			units = append(units, unit)
		}
		sameJSON(t, "units", units, want.Units)
		sameJSON(t, "stairs", got.Stairs, want.Stairs)
		sameJSON(t, "warrior", map[string]any{"x": got.Start.X, "y": got.Start.Y, "facing": got.Facing}, want.Warrior)
	}
}

type trace struct {
	ID, Tower, Abilities, Outcome string
	Level, Turns                  int
	Actions                       []Action
	States, Senses                []json.RawMessage
	Score                         json.RawMessage
}

func TestTracesMatchTheGem(t *testing.T) {
	games, turns, sensed := 0, 0, 0
	for line := range bytes.Lines(testenv.ReadShared(t, "warrior/traces.jsonl")) {
		var game trace
		if err := json.Unmarshal(line, &game); err != nil {
			t.Fatal(err)
		}
		checkTrace(t, &game)
		games, turns, sensed = games+1, turns+game.Turns, sensed+min(len(game.Senses), 1)
	}
	if games != 540 || turns != 10757 || sensed != 54 {
		t.Errorf("checked %d games, %d turns and %d games with senses", games, turns, sensed)
	}
}

func checkTrace(t *testing.T, game *trace) {
	kit, err := ParseKit(game.Abilities)
	if err != nil {
		t.Fatal(err)
	}
	floor, err := releasedTowers[game.Tower].Floor(game.Level, kit)
	if err != nil {
		t.Fatal(err)
	}
	state, aloud := floor.Start(), floor.Start()
	for turn, action := range game.Actions {
		if game.Senses != nil {
			sameJSON(t, game.ID+" senses", recordSenses(floor.Observe(&state)), game.Senses[turn])
		}
		floor.Step(&state, action)
		floor.StepAloud(&aloud, action, "Warrior", func(sim.Event) {})
		sameJSON(t, game.ID+" state", recordState(floor, &state), game.States[turn])
		if aloud != state || state.Ending() != Playing && turn != game.Turns-1 {
			t.Fatalf("%s: turn %d gives %+v, and aloud %+v", game.ID, turn+1, state, aloud)
		}
	}
	if got := strings.Replace(state.Ending().String(), "playing", "unfinished", 1); got != game.Outcome {
		t.Fatalf("%s: %s, want %s", game.ID, got, game.Outcome)
	}
	var graded *struct {
		Score
		Grade any `json:"grade"`
	}
	if state.Ending() == Passed {
		graded = &struct {
			Score
			Grade any `json:"grade"`
		}{Score: floor.Score(&state)}
		if ace := floor.level.AceScore; ace > 0 {
			graded.Grade = Grade(float64(graded.Total) / float64(ace))
		}
	}
	sameJSON(t, game.ID+" score", graded, game.Score)
}

func recordState(f *Floor, s *State) []any {
	healths, status := []int{}, ""
	for i := range f.level.Units {
		healths = append(healths, s.UnitHealth(i))
		status += string("xfb"[s.Present()>>i&1+s.Bound()>>i&1])
	}
	if s.Health() <= 0 {
		return []any{nil, nil, nil, s.Health(), s.Points(), healths, status}
	}
	at := f.Position(s)
	return []any{at.X, at.Y, string("NESW"[s.Facing()]), s.Health(), s.Points(), healths, status}
}

func recordSenses(o Observation) map[string]any {
	var feel, look []any
	for d := range Direction(4) {
		line := o.Look(d)
		feel, look = append(feel, recordSpaces(o.Feel(d))[0]), append(look, recordSpaces(line[:]...))
	}
	directions, distances := []string{}, []int{}
	for _, space := range o.Listen(nil) {
		directions, distances = append(directions, o.DirectionOf(space).String()), append(distances, o.DistanceOf(space))
	}
	senses := map[string]any{}
	for sense, value := range map[Ability]any{
		Health: o.Health(), Feel: feel, Look: look, Listen: recordSpaces(o.Listen(nil)...),
		DirectionOf: directions, DistanceOf: distances, DirectionOfStairs: o.DirectionOfStairs().String(),
	} {
		if o.Abilities().Has(sense) {
			senses[sense.String()] = value
		}
	}
	return senses
}

func recordSpaces(spaces ...Space) []any {
	records := []any{}
	for _, s := range spaces {
		flags := ""
		for i, set := range []bool{s.Wall(), s.Empty(), s.Stairs(), s.Enemy(), s.Captive(), s.Ticking()} {
			if set {
				flags += []string{"W", "_", ">", "E", "C", "T"}[i]
			}
		}
		at, _ := s.Location()
		records = append(records, []any{at.X, at.Y, string(s.Character()), s.String(), flags})
	}
	return records
}
