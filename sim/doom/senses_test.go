package doom

import (
	"encoding/json"
	"math"
	"reflect"
	"testing"

	"github.com/playout/playout/rng"
)

// wander calls visit every few tics of random play in which the player can go anywhere.
func wander(t *testing.T, scenario Scenario, change func(*Settings), visits int, visit func(e *Env)) {
	t.Helper()
	e := newEnv(t, scenario, change, func(s *Settings) {
		s.Buttons, s.FrameSkip = ButtonList{MoveLeft, Attack, MoveForward, TurnLeft}, 9
	})
	random := rng.New(uint64(scenario))
	for game := range uint64(visits) {
		if e.Ending() != Running || game%40 == 0 {
			e.Reset(3, game)
		}
		e.Step(Buttons(random.Below(128)))
		if visit(e); t.Failed() {
			t.Fatalf("in %s at %+v", scenario, e.State().Player)
		}
	}
}

// trace finds what a ray meets by trying every side of everything, in the units of the direction's length.
func trace(e *Env, dx, dy float64, things []Thing) Ray {
	p, best := e.player.at.point(), Ray{Nothing, MaxDistance}
	try := func(x1, y1, x2, y2 float64, kind Kind) {
		across := dx*(y2-y1) - dy*(x2-x1)
		distance, along := ((x1-p.x)*(y2-y1)-(y1-p.y)*(x2-x1))/across, ((x1-p.x)*dy-(y1-p.y)*dx)/across
		if distance > 0 && distance < best.Distance && along >= -1e-12 && along <= 1+1e-12 {
			best = Ray{kind, distance}
		}
	}
	for _, l := range e.rules.settings.Scenario.Lines() {
		if l.Barrier == Solid {
			try(l.X1, l.Y1, l.X2, l.Y2, Wall)
		}
	}
	for _, t := range things {
		if r := t.Radius; max(math.Abs(t.X-p.x), math.Abs(t.Y-p.y)) > r {
			try(t.X-r, t.Y-r, t.X+r, t.Y-r, t.Kind)
			try(t.X-r, t.Y+r, t.X+r, t.Y+r, t.Kind)
			try(t.X-r, t.Y-r, t.X-r, t.Y+r, t.Kind)
			try(t.X+r, t.Y-r, t.X+r, t.Y+r, t.Kind)
		}
	}
	return best
}

func TestRaysMatchAPlainTrace(t *testing.T) {
	var obs Observation
	for _, scenario := range Scenarios() {
		for rays, view := range map[int]float64{1: 1, 32: 90, 17: 179, 24: 180, 45: 360} {
			change := func(s *Settings) { s.Sense, s.Rays, s.FieldOfView = SenseRays, rays, view }
			wander(t, scenario, change, 100, func(e *Env) {
				e.Observe(0, &obs)
				want(t, "rays", len(obs.Rays), rays)
				for i, got := range obs.Rays {
					offset := view * (0.5 - (float64(i)+0.5)/float64(rays))
					dy, dx := math.Sincos(math.Atan2(e.viewDirection().y, e.viewDirection().x) + offset*math.Pi/180)
					plain := trace(e, dx, dy, e.State().Things)
					if got.Kind != plain.Kind || math.Abs(got.Distance-plain.Distance) > 1e-6 {
						t.Errorf("ray %d of %d: got %v, want %v", i, rays, got, plain)
					}
				}
			})
		}
	}
}

func TestObjectsAreThoseInViewAndInSight(t *testing.T) {
	var obs Observation
	for _, scenario := range Scenarios() {
		for _, view := range []float64{90, 250, 360} {
			wander(t, scenario, func(s *Settings) { s.FieldOfView = view }, 100, func(e *Env) {
				e.ObserveAll(0, &obs)
				inView := 0
				for _, thing := range obs.State.Things {
					dx, dy := thing.X-obs.State.Player.X, thing.Y-obs.State.Player.Y
					bearing := wrapDegrees((math.Atan2(dy, dx) - math.Atan2(e.viewDirection().y, e.viewDirection().x)) * 180 / math.Pi)
					if math.Abs(bearing) > view/2 || trace(e, dx, dy, nil).Distance < 1 {
						continue
					}
					inView++
					listed := false
					for _, o := range obs.Objects {
						listed = listed || o.Kind == thing.Kind && math.Abs(wrapDegrees(o.Bearing-bearing)) < 1e-5 &&
							math.Abs(o.Distance-math.Hypot(dx, dy)) < 1e-6
					}
					want(t, thing.Kind.String()+" is listed", listed, true)
				}
				want(t, "objects", len(obs.Objects), inView)
				for i := 1; i < len(obs.Objects); i++ {
					want(t, "nearest first", obs.Objects[i-1].Distance <= obs.Objects[i].Distance, true)
				}
			})
		}
	}
}

// plainPixel returns the depth and the label seen along one line of sight: left and up are its slopes.
func plainPixel(e *Env, wall, left, up float64) (depth float64, label Kind) {
	plane := math.Inf(1)
	if up > 0 {
		plane = (e.level.ceiling - eyeHeight) / up
	} else if up < 0 {
		plane = -eyeHeight / up
	}
	depth = min(wall, plane)
	for _, thing := range e.view.Things {
		p := thing.place().minus(e.player.at.point()).seenAlong(e.viewDirection())
		for _, patch := range spritePatches[thing.Kind] {
			height := eyeHeight + up*p.x
			if p.x >= nearPlane && p.x < depth && math.Abs(left*p.x-p.y) < patch.halfWidth &&
				height > patch.bottom && height < patch.top {
				depth, label = p.x, thing.Kind
			}
		}
	}
	return depth, label
}

func TestFramesMatchAPlainTraceOfEveryPixel(t *testing.T) {
	var f Frame // reused across sizes
	for _, scenario := range Scenarios() {
		for _, size := range [][2]int{{40, 30}, {1, 1}, {7, 33}, {77, 5}} {
			pixels, wrong := 0, 0
			wander(t, scenario, func(*Settings) {}, 40, func(e *Env) {
				e.Render(&f, size[0], size[1])
				e.State()
				for x := range f.Width {
					left, ahead := 1-float64(2*x+1)/float64(f.Width), e.viewDirection()
					wall := trace(e, ahead.x-left*ahead.y, ahead.y+left*ahead.x, nil).Distance
					for y := range f.Height {
						depth, label := plainPixel(e, wall, left, (1-float64(2*y+1)/float64(f.Height))/pixelStretch)
						at := y*f.Width + x
						shown := colour(f.RGB[3*at:])
						open := shown == ceilingColour && 2*y < f.Height || (shown == floorColour || shown == acidColour) && 2*y >= f.Height
						pixels++
						if Kind(f.Labels[at]) != label || math.Abs(float64(f.Depth[at])+0.5-min(depth/DepthUnit, 255)) > 0.501 ||
							open != (label == Nothing && depth < wall) {
							wrong++
						}
					}
				}
			})
			// A pixel whose centre lies exactly on an edge may go either way.
			if wrong*2000 > pixels {
				t.Errorf("%s at %v: %d of %d pixels differ", scenario, size, wrong, pixels)
			}
		}
	}
}

func TestObservationsSurviveJSON(t *testing.T) {
	for _, sense := range []Sense{SenseObjects, SenseRays, SenseFrame} {
		wander(t, DefendTheLine, func(s *Settings) { s.Sense, s.Width, s.Height = sense, 8, 6 }, 20, func(e *Env) {
			obs, back := Observation{Objects: []Object{}, Rays: []Ray{}}, Observation{}
			e.ObserveAll(0, &obs)
			if err := json.Unmarshal(obs.AppendJSON(nil), &back); err != nil {
				t.Error(err)
			}
			if obs.Frame != nil {
				obs.Frame.scratch = nil
			}
			if !reflect.DeepEqual(obs, back) {
				t.Errorf("%+v came back as %+v", obs, back)
			}
			e.Observe(0, &obs)
			want(t, "the state after a plain observation", obs.State, nil)
		})
	}
}

func TestActionsFromJSON(t *testing.T) {
	for text, held := range map[string]Buttons{
		`["move_left", "ATTACK"]`: MoveLeft | Attack, `"TURN_LEFT+attack"`: TurnLeft | Attack, `[]`: 0, `null`: 0, `"NOOP"`: 0,
	} {
		got := MoveRight
		if err := json.Unmarshal([]byte(text), &got); err != nil || got != held {
			t.Errorf("%s: got %v (%v), want %v", text, got, err, held)
		}
	}
	for _, text := range []string{`3`, `["JUMP"]`, `[1, 0]`, `""`, `{}`} {
		if err := json.Unmarshal([]byte(text), new(Buttons)); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}
