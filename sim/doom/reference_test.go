package doom

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
)

// bare returns a scenario's walls with nothing in them, and a player who can use every button at once.
func bare(tb testing.TB, scenario Scenario, at point, degrees int) *Env {
	tb.Helper()
	e := newEnv(tb, scenario, func(s *Settings) {
		s.Buttons = ButtonList{MoveLeft, MoveRight, Attack, MoveForward, MoveBackward, TurnLeft, TurnRight}
		s.Timeout = 0
	})
	e.script = &script{weaponKind: pistol, damageFactor: 1}
	e.monsters, e.items, e.scriptDue, e.unfrozen = nil, nil, never, true
	e.weapon = weapon{ammo: 50, phase: weaponReady, due: never}
	e.player.at, e.player.facing, e.player.health = at.vec(), toAngle(degrees), fullHealth
	return e
}

func newEnv(tb testing.TB, scenario Scenario, changes ...func(*Settings)) *Env {
	tb.Helper()
	settings := Defaults(scenario, Current)
	for _, change := range changes {
		change(&settings)
	}
	e, err := New(settings)
	if err != nil {
		tb.Fatal(err)
	}
	return e
}

func TestMotionFollowsViZDoomsTraces(t *testing.T) {
	type pose struct {
		Buttons             Buttons
		X, Y, Angle, VX, VY float64
	}
	openFloor := []string{"accelerate_and_coast", "reverse", "turn_rates", "strafe", "diagonal_and_arc"}
	traces := 0
	for line := range bytes.Lines(testenv.ReadShared(t, "doom/motion.jsonl")) {
		var trace struct {
			Name  string
			Map   Scenario
			Start pose
			Tics  []pose
		}
		if err := json.Unmarshal(line, &trace); err != nil {
			t.Fatal(err)
		}
		traces++
		tolerance := 0.25
		if slices.Contains(openFloor, trace.Name) {
			tolerance = 0.02
		} else if trace.Name == "corridor_rail" {
			tolerance = 0.6
		}
		e, worst := bare(t, trace.Map, point{trace.Start.X, trace.Start.Y}, int(trace.Start.Angle)), 0.0
		for tic, want := range trace.Tics {
			e.Step(want.Buttons)
			got := e.State().Player
			worst = max(worst, math.Hypot(got.X-want.X, got.Y-want.Y))
			if worst > tolerance || math.Abs(got.Angle-want.Angle) > 1e-5 {
				t.Errorf("%s, tic %d: got %+v, want %+v", trace.Name, tic+1, got, want)
				break
			}
		}
		t.Logf("%s: within %.6f", trace.Name, worst)
	}
	if traces != 14 {
		t.Errorf("read %d traces, want 14", traces)
	}
}

func TestMapsAreViZDooms(t *testing.T) {
	for _, scenario := range Scenarios() {
		var recorded struct {
			Walls []struct {
				X1, Y1, X2, Y2, Step float64
				Blocking             bool
				Solid                bool `json:"blocks_shots"`
			}
			Things []struct {
				Kind string
				X, Y float64
			}
		}
		if err := json.Unmarshal(testenv.ReadShared(t, "doom/maps/"+scenario.String()+".json"), &recorded); err != nil {
			t.Fatal(err)
		}
		lines := scenario.Lines()
		for _, w := range recorded.Walls {
			want := Line{w.X1, w.Y1, w.X2, w.Y2, Step}
			switch {
			case w.Solid:
				want.Barrier = Solid
			case w.Blocking || w.Step > 24:
				want.Barrier = Fence
			case w.Step == 0:
				continue
			}
			if at := slices.Index(lines, want); at >= 0 {
				lines = slices.Delete(lines, at, at+1)
			} else {
				t.Errorf("%s lacks %+v", scenario, want)
			}
		}
		if len(lines) > 0 {
			t.Errorf("%s has lines too many: %+v", scenario, lines)
		}
		e := newEnv(t, scenario)
		for _, thing := range recorded.Things {
			at := point{thing.X, thing.Y}
			found := slices.ContainsFunc(e.State().Things, func(got Thing) bool {
				return got.Kind.String() == thing.Kind && got.place() == at
			})
			switch thing.Kind {
			case "player_start":
				found = scenario == MyWayHome || e.player.at == at.vec()
			case "spawn_spot":
				found = slices.Contains(homeSpots[:], at)
			case "patrol_point":
				continue
			}
			if !found {
				t.Errorf("%s lacks %+v", scenario, thing)
			}
		}
	}
}
