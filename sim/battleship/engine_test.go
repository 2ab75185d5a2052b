package battleship

import (
	"encoding/json"
	"encoding/xml"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func smallDuel() Settings {
	return Settings{Rules: Rules{Width: 4, Height: 3, Fleet: []Ship{{"tug", 2}, {"raft", 1}}}, Duel: true}
}

// play starts a game, and applies actions for whichever seat is to move.
func play(settings Settings, game uint64, script string) *Engine {
	e := must(New(settings)).NewEngine().(*Engine)
	e.Reset(1, game)
	for item := range strings.FieldsSeq(script) {
		action := must(ParseAction(item))
		e.Apply([]Action{action, action})
	}
	return e
}

func outcomeOf(e *Engine, seats int) sim.Outcome {
	out := sim.NewOutcomes(1, seats)[0]
	e.Outcome(&out)
	return out
}

func TestAnswers(t *testing.T) {
	for silent, want := range map[bool]string{
		false: "d3 miss, a1 hit, a1 wasted, z99 wasted, b1 sunk tug, b1 wasted",
		true:  "d3 miss, a1 hit, a1 wasted, z99 wasted, b1 hit, b1 wasted",
	} {
		rules := smallDuel().Rules
		rules.Silent = silent
		var waters Waters
		waters.Place(&rules, must(ParseAction("a1-b1+c2")).Fleet)
		for _, shot := range must(rules.ParseShots(want)) {
			if got := waters.Fire(shot.Cell); got != shot {
				t.Errorf("silent %v: got %s, want %s", silent, rules.Describe(got), rules.Describe(shot))
			}
		}
		if waters.Afloat() != 1 {
			t.Errorf("%d afloat, want 1", waters.Afloat())
		}
	}
}

func TestFirstMoveAlternates(t *testing.T) {
	for game := range uint64(4) {
		if got := play(smallDuel(), game, "none none").Acting().First(); got != int(game%2) {
			t.Errorf("seat %d starts game %d", got, game)
		}
	}
}

func TestEndings(t *testing.T) {
	calm := smallDuel()
	calm.NoSpysubs = true
	salvo := calm
	salvo.ShotsPerTurn = 3
	for name, c := range map[string]struct {
		settings               Settings
		script                 string
		ending, length, winner int
	}{
		"a fleet is sunk":   {calm, "a1-b1+c2 a1-b1+c2 d3 a1 d2 b1 d1 c2", EndSunk, 6, 1},
		"three shots":       {salvo, "a1-b1+c2 a1-b1+c2 a1 b1 c2", EndSunk, 1, 0},
		"overlapping ships": {calm, "none a1-b1+b1", EndIllegalFleet, 0, 0},
		"off the board":     {calm, "d1-e1+a1", EndIllegalFleet, 0, 1},
		"nobody shoots":     {calm, strings.Repeat("none ", 26), EndLimit, 24, nobody},
	} {
		e := play(c.settings, 0, c.script)
		out := outcomeOf(e, 2)
		if e.Acting() != 0 || out.Ending != c.ending || out.Length != c.length ||
			out.Seats[0].Won != (c.winner == 0) || out.Seats[1].Won != (c.winner == 1) {
			t.Errorf("%s: %+v", name, out)
		}
	}
}

func TestSoloForfeitCountsEveryCell(t *testing.T) {
	e := play(Settings{Rules: Standard()}, 0, "a1")
	e.Forfeit(0)
	if out := outcomeOf(e, 1); out.Length != 100 || out.Seats[0].Score != 0 {
		t.Errorf("%+v", out)
	}
}

func TestSpysubBonusGoesToTheOwnerForOneTurn(t *testing.T) {
	const games = 5000
	var seen [4]float64
	e := play(smallDuel(), 0, "")
	var obs Observation
	for game := range uint64(games) {
		e.Reset(1, 2*game)
		for _, item := range []string{"a1-b1+c2", "a1-b1+c2", "c2"} {
			e.Apply([]Action{must(ParseAction(item)), must(ParseAction(item))})
		}
		e.Observe(1, &obs)
		seen[obs.ShotsLeft-1]++
		for range obs.ShotsLeft + 1 {
			e.Apply([]Action{{Shot: NoCell}, {Shot: NoCell}})
		}
		if e.Observe(1, &obs); e.Acting().First() != 1 || obs.ShotsLeft != 1 {
			t.Fatalf("game %d: %d shots in the turn after the bonus", game, obs.ShotsLeft)
		}
	}
	for bonus, chance := range []float64{0.64, 0.16, 0.16, 0.04} {
		if math.Abs(seen[bonus]/games-chance) > 4*math.Sqrt(chance*(1-chance)/games) {
			t.Errorf("a bonus of %d came %v times in %d, want a share of %v", bonus, seen[bonus], games, chance)
		}
	}
}

func TestPlacers(t *testing.T) {
	rules, apart := Standard(), Standard()
	apart.NoTouch = true
	edge, spread := must(Edge(rules)), must(Apart(rules))
	random, fleet := rng.New(1), make([]Placement, 5)
	for range 200 {
		if spread(&random, fleet); apart.CheckFleet(fleet) != nil {
			t.Fatalf("apart placed %v", fleet)
		}
		edge(&random, fleet)
		for _, p := range fleet {
			if min(p.Start.Col(), p.Start.Row(), 9-p.End().Col(), 9-p.End().Row()) > 0 || rules.CheckFleet(fleet) != nil {
				t.Fatalf("edge placed %v", fleet)
			}
		}
	}
}

func TestObservationJSON(t *testing.T) {
	const want = `{"mode":"duel","phase":"shoot","width":4,"height":3,"fleet":[{"name":"tug","size":2},{"name":"raft","size":1}],` +
		`"touching":true,"announce":"name","shots":[{"cell":"d3","result":"sunk:raft"}],"shots_left":1,"spysubs":false,` +
		`"own_fleet":["a1-a2","c2"],"incoming":[{"cell":"a2","result":"hit"}]}`
	settings := smallDuel()
	settings.NoSpysubs = true
	var obs Observation
	play(settings, 0, "a2-a1+c2 a1-b1+d3 d3 a2").Observe(0, &obs)
	if got := string(must(json.Marshal(obs))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestPaintIsWellFormed(t *testing.T) {
	picture := play(smallDuel(), 0, "a1-b1+c2 a1-b1+c2 a1 none").Paint()
	if err := xml.Unmarshal([]byte(picture), new(struct{})); err != nil || strings.Count(picture, `rx="9"`) != 4 {
		t.Errorf("%v in %s", err, picture)
	}
}

func FuzzAction(f *testing.F) {
	for _, seed := range []string{`"e5"`, `"A1-e1+c3"`, `"none"`, `{"fleet":["a1-a3"],"guesses":[7,8]}`, `{"shot":"z999"}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var action, again Action
		if json.Unmarshal(data, &action) != nil {
			return
		}
		if len(action.Fleet) == 0 {
			action.Fleet = nil
		}
		if err := json.Unmarshal(must(json.Marshal(action)), &again); err != nil || !reflect.DeepEqual(action, again) {
			t.Fatalf("%+v came back as %+v (%v)", action, again, err)
		}
		play(smallDuel(), 0, "").Apply([]Action{action})
		play(smallDuel(), 0, "none none").Apply([]Action{action})
	})
}

func FuzzParseShots(f *testing.F) {
	f.Add("e5 miss, F6 hit; f7 sunk:Patrol Boat\nz99 wasted", "5,4,tug:3,3,2")
	f.Fuzz(func(t *testing.T, text, ships string) {
		rules := Standard()
		rules.Fleet, _ = ParseFleet(ships)
		if rules.Validate() != nil {
			return
		}
		shots, _ := rules.ParseShots(text)
		for _, shot := range shots {
			if again, err := rules.ParseShot(firstWord(rules.Describe(shot))); err != nil || again != shot {
				t.Fatalf("%+v came back as %+v (%v)", shot, again, err)
			}
		}
	})
}
