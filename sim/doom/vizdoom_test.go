package doom

import (
	"compress/gzip"
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
)

// A recording is what python/tests/record_vizdoom.py kept of the real engine.
type recording struct {
	Views []struct {
		Scenario              Scenario
		Width, Height, Stride int
		StatusBar             bool `json:"status_bar"`
		Pose                  [3]float64
		Things                [][6]any // id, name, x, y and velocity
		Depth, Kinds          [][]int
		Objects               [][3]float64
	}
	Traces []struct {
		Scenario  Scenario
		Variables []Variable
		Actions   [][]int
		Values    [][]float64
	}
}

func recorded(t *testing.T) (r recording) {
	t.Helper()
	file, err := os.Open("../../python/tests/testdata/vizdoom.json.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err == nil {
		err = json.NewDecoder(text).Decode(&r)
	}
	if err != nil || len(r.Views) == 0 || len(r.Traces) != scenarioCount {
		t.Fatalf("the recording is not whole: %v", err)
	}
	return r
}

// stage puts the player and the things where ViZDoom had them. The senses take an item for any kind of thing.
func stage(e *Env, pose [3]float64, things [][6]any) {
	kinds := map[any]Kind{
		"Zombieman": Zombieman, "ShotgunGuy": ShotgunGuy, "ChaingunGuy": ChaingunGuy, "DoomImp": Imp, "Demon": Demon,
		"MarineChainsawVzd": ChainsawMarine, "Cacodemon": Cacodemon, "DoomImpBall": Fireball, "Rocket": Rocket,
		"Medikit": Medkit, "GreenArmor": Vest,
	}
	e.player.at, e.player.facing = point{pose[0], pose[1]}.vec(), angle(int(math.Round(pose[2]/360*fullTurn)))
	e.monsters, e.missiles, e.items = nil, nil, nil
	things = slices.Clone(things)
	slices.SortFunc(things, func(a, b [6]any) int { return int(a[0].(float64) - b[0].(float64)) })
	for _, thing := range things {
		kind := kinds[thing[1]]
		if exploding := (kind == Fireball || kind == Rocket) && thing[4] == 0.0 && thing[5] == 0.0; kind != Nothing && !exploding {
			e.addItem(kind, point{thing[2].(float64), thing[3].(float64)}.vec())
		}
	}
}

func TestTheBridgeListsTheSameObjects(t *testing.T) {
	listed := 0
	for i, view := range recorded(t).Views {
		e := newEnv(t, view.Scenario)
		stage(e, view.Pose, view.Things)
		ours := append(e.Objects(nil), make([]Object, len(view.Objects))...)
		for j, theirs := range view.Objects {
			o := ours[j]
			if listed += min(int(o.Kind), 1); o.Kind != Kind(theirs[0]) || math.Abs(o.Distance-theirs[1]) > 0.01 || math.Abs(o.Bearing-theirs[2]) > 0.1 {
				t.Errorf("view %d of %s, object %d: got %v, and the bridge %v", i, view.Scenario, j, o, theirs)
			}
		}
	}
	want(t, "enough objects", listed > 100, true)
}

func TestTheViZDoomCameraShowsWhatViZDoomDoes(t *testing.T) {
	type tally struct{ pixels, close, either, both int }
	var tallies [scenarioCount]tally
	var f Frame
	for _, view := range recorded(t).Views {
		e := newEnv(t, view.Scenario, func(s *Settings) { s.Camera, s.StatusBar = ViZDoomCamera, view.StatusBar })
		stage(e, view.Pose, view.Things)
		e.Render(&f, view.Width, view.Height)
		sum := &tallies[view.Scenario]
		for y, row := range view.Depth {
			for x, depth := range row {
				at := (y*f.Width + x) * view.Stride
				ours, theirs := int(f.Labels[at]), view.Kinds[y][x]
				sum.pixels++
				sum.close += int(oneIf(math.Abs(float64(int(f.Depth[at])-depth)) <= 2+0.1*float64(depth)))
				sum.either += min(ours+theirs, 1)
				sum.both += int(oneIf(ours == theirs && ours != 0))
			}
		}
	}
	for scenario, sum := range tallies {
		t.Logf("%s: %+v", Scenario(scenario), sum)
		if sum.close*100 < sum.pixels*98 || sum.both*100 < sum.either*50 {
			t.Errorf("%s: %d of %d depths are close, and %d of %d labels agree",
				Scenario(scenario), sum.close, sum.pixels, sum.both, sum.either)
		}
	}
}

func TestVariablesFollowViZDooms(t *testing.T) {
	for _, trace := range recorded(t).Traces {
		e := newEnv(t, trace.Scenario, func(s *Settings) { s.StartTime, s.Variables = 1, trace.Variables })
		e.Reset(2, 0) // in which, as in the recording, nothing is hit or picked up
		for tic, values := range trace.Values {
			for i, v := range trace.Variables {
				if got := e.Variable(v); math.Abs(got-values[i]) > 0.02 {
					t.Fatalf("%s, after %d tics: %s is %v, and %v in ViZDoom", trace.Scenario, tic, v, got, values[i])
				}
			}
			var held Buttons
			for i, down := range trace.Actions[min(tic, len(trace.Actions)-1)] {
				held |= e.rules.settings.Buttons[i] * Buttons(down)
			}
			e.Step(held)
		}
	}
}

func TestTheViewBobsAsViZDoomsDoes(t *testing.T) {
	e := newEnv(t, HealthGathering, func(s *Settings) { s.Camera = ViZDoomCamera })
	for _, measured := range []struct {
		tic int32
		bob float64
	}{{6, 1.31}, {12, -1.17}, {15, -4.62}, {21, 0}} {
		for e.tic < measured.tic {
			e.Step(MoveForward)
		}
		if got := e.viewHeight() - eyeHeight; math.Abs(got-measured.bob) > 0.02 {
			t.Errorf("in tic %d the eye is raised by %v, and by %v in ViZDoom", e.tic, got, measured.bob)
		}
	}
}
