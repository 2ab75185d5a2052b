package sim_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/sim/doom"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/sim/wumpus"
)

type object = map[string]any

// A flatRecord reads fields by name, as a bot outside Go would.
type flatRecord struct {
	layout *sim.Layout
	bytes  []byte
}

func (r flatRecord) has(name string) bool              { return r.layout.Field(name) != nil }
func (r flatRecord) number(name string, i int) float64 { return r.layout.Field(name).Get(r.bytes, i) }
func (r flatRecord) whole(name string, i int) int      { return int(r.number(name, i)) }
func (r flatRecord) flag(name string, i int) bool      { return r.number(name, i) == 1 }
func (r flatRecord) word(name string, i int) string {
	return r.layout.Field(name).Values[r.whole(name, i)]
}

func (r flatRecord) plane(name string) []byte {
	field := r.layout.Field(name)
	return r.bytes[field.Offset:][:field.Len()]
}

// rows makes an item of each row in use, and leaves out nil.
func (r flatRecord) rows(name string, item func(i int) any) []any {
	field, items := r.layout.Field(name), []any{}
	count := field.Shape[0]
	if field.Count != "" {
		count = r.whole(field.Count, 0)
	}
	for i := range count {
		if value := item(i); value != nil {
			items = append(items, value)
		}
	}
	return items
}

func (r flatRecord) namesSet(name string) []any {
	return r.rows(name, func(i int) any { return map[bool]any{true: r.layout.Field(name).Rows[i]}[r.flag(name, i)] })
}

func (r flatRecord) numbers(prefix string, i int, keys ...string) object {
	values := object{}
	for _, key := range keys {
		values[key] = r.number(prefix+key, i)
	}
	return values
}

func plainJSON(t *testing.T, value any) (plain any) {
	t.Helper()
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &plain)
	}
	if err != nil {
		t.Fatal(err)
	}
	return plain
}

// checkRebuilds plays random numbered actions, a tenth of them unmasked, and rebuilds each observation's JSON from its
// record alone.
func checkRebuilds[O, A any](t *testing.T, game *sim.Game[O, A], full bool, games uint64, rebuild func(flatRecord) object) {
	t.Helper()
	view, engine, random := game.View(full), game.NewEngine(), rng.New(1)
	record, mask := flatRecord{&view.Observation, make([]byte, view.Observation.Size)}, make([]byte, view.Discrete.Count)
	actions, observe := make([]A, game.Seats), engine.Observe
	if full {
		observe = engine.(sim.FullViewer[O]).ObserveAll
	}
	var obs O
	for number := range games {
		engine.Reset(1, number)
		for step := 0; engine.Acting() != 0 && step < 120; step++ {
			for acting := engine.Acting(); acting != 0; acting = acting.Rest() {
				observe(acting.First(), &obs)
				fill := func() { view.Encode(&obs, record.bytes); view.Discrete.Mask(&obs, mask) }
				if fill(); step == 0 && testing.AllocsPerRun(1, fill) > 0 {
					t.Fatalf("%s: filling the view allocates", game.Variant)
				}
				if err := view.Observation.Check(record.bytes); err != nil {
					t.Fatalf("%s: %v", game.Variant, err)
				}
				if got, want := plainJSON(t, rebuild(record)), plainJSON(t, &obs); !reflect.DeepEqual(got, want) {
					t.Fatalf("%s, game %d: the record gives\n%v, want\n%v", game.Variant, number, got, want)
				}
				choice := random.Below(len(mask))
				for mask[choice] == 0 && random.Below(10*len(mask)) > 0 {
					choice = random.Below(len(mask))
				}
				actions[acting.First()] = view.Discrete.Action(&obs, choice)
			}
			engine.Apply(actions)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func rebuildWumpus(r flatRecord) object {
	obs := r.numbers("", 0, "room", "arrows")
	obs["mode"] = r.word("mode", 0)
	for _, name := range []string{"bats", "pits", "wumpus", "others"} {
		obs[name] = r.flag(name, 0)
	}
	for _, name := range []string{"legal_moves", "corpse"} {
		obs[name] = r.rows(name, func(i int) any { return r.number(name, i) })
	}
	return obs
}

func TestTheWumpusViewCarriesTheObservation(t *testing.T) {
	crowded, hub := wumpus.Standard(wumpus.AU, 10), wumpus.Standard(wumpus.PVE, 32)
	crowded.Rooms, crowded.Bats, crowded.Pits = 14, 1, 0
	hub.Rooms = 300
	for room := 1; room < hub.Rooms; room++ {
		hub.Cave = append(hub.Cave, [2]int{0, room}, [2]int{room, room%(hub.Rooms-1) + 1})
	}
	for _, settings := range []wumpus.Settings{wumpus.Standard(wumpus.SP, 1), crowded, hub} {
		checkRebuilds(t, must(wumpus.New(settings)), false, 4, rebuildWumpus)
	}
}

func TestTheBattleshipViewCarriesTheObservation(t *testing.T) {
	silent := battleship.Settings{Rules: battleship.Standard(), Duel: true, ShotsPerTurn: 3, NoSpysubs: true}
	silent.Width, silent.Silent, silent.NoTouch = 12, true, true
	for _, settings := range []battleship.Settings{{Rules: battleship.Standard()}, {Rules: battleship.Standard(), Duel: true}, silent} {
		checkRebuilds(t, must(battleship.New(settings)), false, 2, rebuildBattleship)
	}
}

func rebuildBattleship(r flatRecord) object {
	cell := func(x, y int) string { return fmt.Sprintf("%c%d", 'a'+x, y+1) }
	shots := func(prefix string) []any {
		return r.rows(prefix+"x", func(i int) any {
			x, y, result := r.whole(prefix+"x", i), r.whole(prefix+"y", i), r.word(prefix+"result", i)
			if prefix == "shot_" && result != "wasted" {
				result = r.word("board", y*r.whole("width", 0)+x)
			}
			if result == "sunk" {
				result += ":" + r.word(prefix+"ship", i)
			}
			return object{"cell": cell(x, y), "result": result}
		})
	}
	obs := r.numbers("", 0, "width", "height", "shots_left")
	obs["mode"], obs["phase"], obs["announce"] = r.word("mode", 0), r.word("phase", 0), r.word("announce", 0)
	obs["touching"], obs["shots"] = r.flag("touching", 0), shots("shot_")
	obs["fleet"] = r.rows("fleet", func(i int) any {
		return object{"name": r.layout.Field("fleet").Rows[i], "size": r.number("fleet", i)}
	})
	if obs["mode"] == "duel" {
		obs["spysubs"], obs["incoming"] = r.flag("spysubs", 0), shots("incoming_")
		obs["own_fleet"] = r.rows("own_fleet", func(i int) any {
			end := func(at int) string { return cell(r.whole("own_fleet", at), r.whole("own_fleet", at+1)) }
			return end(4*i) + "-" + end(4*i+2)
		})
	}
	return obs
}

func TestTheWarriorViewCarriesTheObservation(t *testing.T) {
	var floors []*warrior.Floor
	for level := 1; level <= 9; level++ {
		floors = append(floors, must(warrior.Intermediate().Floor(level, warrior.Kit(level%2))))
	}
	checkRebuilds(t, must(warrior.NewGame(floors...)), false, 9, rebuildWarrior)
	checkRebuilds(t, must(warrior.NewGame(floors...)), true, 9, rebuildWarrior)
	dark := must(warrior.ReadTower(strings.NewReader("rules: dark\nlevel: 1\n|C@...s|\n|.C....|\n|S...a>|\nunit: 1,1 bomb 40")))
	checkRebuilds(t, must(warrior.NewGame(must(dark.Floor(1, warrior.All)))), false, 6, rebuildWarrior)
}

func warriorSpace(r flatRecord, prefix string, i int) object {
	space := object{}
	if !r.flag("dark", 0) {
		space = r.numbers(prefix, i, "x", "y")
	}
	space["kind"] = r.word(prefix+"kind", i)
	for _, name := range []string{"stairs", "bound", "ticking"} {
		if r.flag(prefix+name, i) {
			space[name] = true
		}
	}
	return space
}

func rebuildWarrior(r flatRecord) object {
	obs, floor, contents, feel, look := r.numbers("", 0, "turn"), r.numbers("", 0, "width", "height"), object{}, object{}, object{}
	for i, kind := range r.layout.Field("contents").Rows {
		if count := r.number("contents", i); count > 0 {
			contents[kind] = count
		}
	}
	abilities, owns := r.namesSet("abilities")[1:], map[any]bool{}
	floor["contents"], obs["floor"], obs["abilities"] = contents, floor, abilities
	for _, ability := range abilities {
		owns[ability] = true
	}
	for d, direction := range r.layout.Field("feel_kind").Rows {
		line := []any{}
		for i := 3 * d; i < 3*d+3 && r.word("look_kind", i) != "unknown"; i++ {
			line = append(line, warriorSpace(r, "look_", i))
		}
		feel[direction], look[direction] = warriorSpace(r, "feel_", d), line
	}
	heard := r.rows("listen_kind", func(i int) any {
		space := warriorSpace(r, "listen_", i)
		if owns["direction_of"] {
			space["direction"] = r.word("listen_direction", i)
		}
		if owns["distance_of"] {
			space["distance"] = r.number("listen_distance", i)
		}
		return space
	})
	owns["torch"] = owns["light"]
	for sense, value := range (object{
		"health": r.number("health", 0), "torch": r.number("torch", 0), "distance": r.number("distance", 0),
		"direction_of_stairs": r.word("direction_of_stairs", 0), "feel": feel, "look": look, "listen": heard,
	}) {
		if owns[sense] {
			obs[sense] = value
		}
	}
	if r.has("unit_count") {
		hero := r.numbers("warrior_", 0, "x", "y", "health", "points")
		hero["facing"] = r.word("warrior_facing", 0)
		obs["view"] = object{"stairs": r.numbers("stairs_", 0, "x", "y"), "warrior": hero, "units": r.rows("unit_kind", func(i int) any {
			unit := warriorSpace(r, "unit_", i)
			if unit["facing"], unit["health"] = r.word("unit_facing", i), r.number("unit_health", i); unit["ticking"] == true {
				unit["timer"] = r.number("unit_timer", i)
			}
			return unit
		})}
	}
	return obs
}

func TestTheDoomViewCarriesTheObservation(t *testing.T) {
	for _, scenario := range doom.Scenarios() {
		for _, sense := range []doom.Sense{doom.SenseObjects, doom.SenseRays, doom.SenseFrame} {
			s := doom.Defaults(scenario, doom.Current)
			s.Sense, s.FrameSkip, s.Rays, s.Width, s.Height = sense, 12, 5, 8, 6
			checkRebuilds(t, must(doom.NewGame(s)), sense != doom.SenseRays, 1, rebuildDoom)
		}
	}
}

func rebuildDoom(r flatRecord) object {
	thing := func(prefix string, i int, keys ...string) object {
		values := r.numbers(prefix, i, keys...)
		values["kind"] = r.word(prefix+"kind", i)
		return values
	}
	things := func(prefix string, keys ...string) []any {
		if !r.has(prefix + "kind") {
			return []any{}
		}
		return r.rows(prefix+"kind", func(i int) any { return thing(prefix, i, keys...) })
	}
	obs := r.numbers("", 0, "tic", "health", "ammo", "kills", "reward")
	obs["buttons"], obs["objects"], obs["rays"] = r.namesSet("buttons"), things("object_", "distance", "bearing"), things("ray_", "distance")
	if r.has("rgb") {
		shape := r.layout.Field("rgb").Shape
		obs["frame"] = object{"height": shape[0], "width": shape[1], "rgb": r.plane("rgb"), "depth": r.plane("depth"), "labels": r.plane("labels")}
	}
	if keys := strings.Fields("id x y vx vy angle radius health"); r.has("thing_count") {
		obs["state"] = object{"player": thing("player_", 0, keys...), "things": things("thing_", keys...)}
	}
	return obs
}

// decode fills an action's fields by name.
func decode[O, A any](game *sim.Game[O, A], fields map[string][]float64) string {
	view := game.View(false)
	record := make([]byte, view.Action.Size)
	for name, values := range fields {
		for i, value := range values {
			view.Action.Field(name).Set(record, i, value)
		}
	}
	action, err := view.Decode(record)
	if err != nil {
		return err.Error()
	}
	return string(must(json.Marshal(action)))
}

func TestActionsAreDecodedAndBadOnesNamed(t *testing.T) {
	type fields = map[string][]float64
	cave, sea := must(wumpus.New(wumpus.Standard(wumpus.SP, 1))), must(battleship.New(battleship.Settings{Rules: battleship.Standard()}))
	tower, arena := must(warrior.NewGame(must(warrior.Beginner().Floor(1, warrior.All)))), must(doom.NewGame(doom.Defaults(doom.Basic, doom.Current)))
	for _, c := range [][2]string{
		{decode(cave, fields{"room": {-1}}), `{"shoot":false,"room":-1}`},
		{decode(cave, fields{"room": {70_000}, "shoot": {1}}), `{"shoot":true,"room":70000}`},
		{decode(cave, fields{"shoot": {7}}), "shoot is 7: it must be from 0 to 1"},
		{decode(sea, fields{"x": {4}, "y": {11}}), `"e12"`},
		{decode(sea, fields{"x": {32}}), `"none"`},
		{decode(sea, fields{"y": {-1}, "guesses": {8, 0}}), `{"shot":"none","guesses":[8,0]}`},
		{decode(sea, fields{"fleet_count": {2}, "fleet": {4, 0, 0, 0, 1, 2, 1, 5}}), `{"shot":"a1","fleet":["a1-e1","b3-b6"]}`},
		{decode(sea, fields{"fleet_count": {1}, "fleet": {0, 0, 1, 1}}), `row 0 of fleet: "a1-b2" is not straight: a ship's ends share a row or a column`},
		{decode(sea, fields{"fleet_count": {1}, "fleet": {0, 0, 40, 0}}), "element 2 of fleet is 40: it must be from 0 to 25"},
		{decode(sea, fields{"fleet_count": {6}}), "fleet_count is 6: it must be from 0 to 5"},
		{decode(tower, fields{"action": {2}, "direction": {3}}), `"attack:left"`},
		{decode(tower, fields{"action": {11}}), "action is 11: it must be from 0 to 10"},
		{decode(tower, fields{"direction": {4}}), "direction is 4: it must be from 0 to 3"},
		{decode(arena, fields{"buttons": {1, 0, 1}}), `["MOVE_LEFT","ATTACK"]`},
		{decode(arena, fields{"buttons": {0, 2}}), "element 1 of buttons is 2: it must be from 0 to 1"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestFieldsLieAsInACStruct(t *testing.T) {
	var layout sim.Layout
	var offsets []int
	for _, field := range []sim.Field{
		{Name: "a", Type: sim.Uint8}, {Name: "b", Type: sim.Float64}, {Name: "c", Type: sim.Bool, Shape: []int{3}},
		{Name: "d", Type: sim.Int16, Shape: []int{2, 2}, Count: "a"}, {Name: "e", Type: sim.Float32}, {Name: "f", Type: sim.Bool},
	} {
		offsets = append(offsets, layout.Add(field).Offset)
	}
	if got := fmt.Sprint(offsets, layout.Size); got != "[0 8 16 20 28 32] 40" {
		t.Errorf("the offsets and the size are %s", got)
	}
	for _, bad := range []sim.Field{
		{Name: "a", Type: sim.Bool}, {Name: "Two words", Type: sim.Bool}, {Name: "x"}, {Name: "x", Type: sim.Bool, Shape: []int{0}},
		{Name: "x", Type: sim.Uint8, Max: 256}, {Name: "x", Type: sim.Bool, Shape: []int{2}, Count: "y"},
		{Name: "x", Type: sim.Bool, Shape: []int{2}, Rows: []string{"one"}},
	} {
		func() {
			defer func() {
				if value := recover(); !strings.HasPrefix(fmt.Sprint(value), "sim: field") {
					t.Errorf("%+v gives %v", bad, value)
				}
			}()
			layout.Add(bad)
		}()
	}
}
