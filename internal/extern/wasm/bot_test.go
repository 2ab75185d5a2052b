package wasm

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/playout/playout/internal/extern/wasm/symbols"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/doom"
	"github.com/playout/playout/sim/wumpus"
)

func TestFaults(t *testing.T) {
	forever := func(code string) string { return "\x03\x40" + code + "\x0c\x00\x0b" }
	for name, c := range map[string]struct{ act, helper, kind, detail string }{
		"endless loop":     {endless, "", sim.FaultFuel, "more than 5000000 fuel in one turn"},
		"endless fills":    {forever(i32(0x1000) + i32(1) + i32(100_000) + fill), "", sim.FaultFuel, "in function 6"},
		"endless draws":    {forever(i32(0x1000) + i32(10_000) + call(fnRandom)), "", sim.FaultFuel, "fuel"},
		"recursion":        {call(fnHelper), call(fnHelper), sim.FaultTrap, "stack overflow\n  in function 7"},
		"unreachable":      {call(fnHelper), "\x00", sim.FaultTrap, "it trapped: unreachable\n  in function 7\n  in function 6"},
		"division":         {i32(1) + i32(0) + "\x6d" + drop, "", sim.FaultTrap, "integer divide by zero"},
		"past the end":     {i32(2<<16-3) + load + drop, "", sim.FaultTrap, "out of bounds"},
		"print from afar":  {i32(2<<16-3) + i32(4) + call(fnPrint), "", sim.FaultTrap, "outside its memory"},
		"flood":            {forever(i32(0) + i32(1000) + call(fnPrint)), "", sim.FaultFlood, "more than 1 MiB"},
		"growth":           {forever(i32(3) + grow + drop), "", sim.FaultMemory, "1088 KiB of memory, and the limit is 1024 KiB"},
		"late declaration": {call(fnSetup), "", sim.FaultTrap, "declared a record in a turn"},
		"last words":       {i32(layoutsAt) + i32(9) + call(fnPrint) + "\x00", "", sim.FaultTrap, "It had printed:\n  some more"},
	} {
		t.Run(name, func(t *testing.T) {
			in := start(t, testModule{act: c.act, helper: c.helper}.binary(), Options{Fuel: 5e6, MaxMemory: 1 << 20})
			for range 2 {
				if fault := in.turn(); fault == nil || fault.Kind != c.kind || !strings.Contains(fault.Detail, c.detail) {
					t.Fatalf("got %+v, want %s with %q", fault, c.kind, c.detail)
				}
				checkRestored(t, in)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	defer func(fuel int64) { minSetupFuel = fuel }(minSetupFuel)
	minSetupFuel = 1e6
	good := testModule{}.binary()
	for want, module := range map[string][]byte{
		"not a WebAssembly binary":        []byte("(module)"),
		"cut short":                       good[:len(good)-3],
		"does not export the function":    []byte(strings.Replace(string(good), exportAct, "playout_cat", 1)),
		"not valid WebAssembly":           testModule{act: "\x20\x03" + drop}.binary(), // the local that metering would add
		"not valid WebAssembly 2.0":       testModule{act: "\x12" + leb(fnHelper)}.binary(),
		"changes a table":                 testModule{act: i32(0) + "\xd0\x70\x26\x00"}.binary(),
		`imports "open" from "env"`:       testModule{extraImport: sized("env") + sized("open") + "\x00\x00"}.binary(),
		`"refuel" from "playout:meter"`:   testModule{extraImport: sized("playout:meter") + sized("refuel") + "\x00\x00"}.binary(),
		"use a later playout":             testModule{extraImport: sized("playout_v2") + sized("seat") + "\x00\x03"}.binary(),
		"wrong types":                     testModule{extraImport: sized("playout_v1") + sized("seat") + "\x00\x00"}.binary(),
		"more than 1000000 fuel to set":   testModule{setup: endless}.binary(),
		"1000000 fuel to set up":          testModule{helper: endless, startsWithHelper: true}.binary(),
		"its seat while it was set up":    testModule{setup: call(fnExtra) + drop}.binary(),
		`"room:int" is not a new field`:   testModule{observation: "room:int"}.binary(),
		"outside its memory":              testModule{action: "a:float64[99999]"}.binary(),
		"a is larger than any memory":     testModule{action: "a:uint8[99999][99999][99999][99999]"}.binary(),
		"with 4096 KiB of memory, and th": []byte(strings.Replace(string(good), "\x05\x03\x01\x00\x02", "\x05\x03\x01\x00\x40", 1)),
	} {
		if _, err := Load(t.Context(), module, Options{Fuel: 10, MaxMemory: 1 << 20}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// An endless loop must let the garbage collector stop the world, and must end with its context.
func TestALongTurnYields(t *testing.T) {
	in := start(t, testModule{act: endless}.binary(), Options{Fuel: 1 << 60})
	ctx, cancel := context.WithCancel(t.Context())
	in.Context = ctx
	time.AfterFunc(10*time.Millisecond, func() {
		runtime.GC()
		cancel()
	})
	if fault := in.turn(); fault == nil || !strings.Contains(fault.Detail, "canceled") {
		t.Errorf("got %v", fault)
	}
}

// countDown takes five fuel for each step.
func countDown(n int) string {
	return i32(n) + "\x21\x00\x03\x40\x20\x00" + i32(1) + "\x6b\x22\x00\x0d\x00\x0b"
}

func TestSamplesAccountForFuel(t *testing.T) {
	fuel := map[int]int64{} // by the depth of the stack
	in := start(t, testModule{act: countDown(1000) + call(fnHelper), helper: countDown(3000)}.binary(), Options{
		Sample: func(stack []symbols.Frame, spent int64) { fuel[len(stack)] += spent },
	})
	in.startSampling()
	for range 5000 {
		in.turn()
	}
	total, share := fuel[1]+fuel[2], float64(fuel[2])/float64(in.used)
	if total > in.used || total < in.used-2*sampleSlice || share < 0.65 || share > 0.85 {
		t.Errorf("samples by depth are %v, of %d fuel; the helper should have three quarters", fuel, in.used)
	}
}

func seat[O, A any](t *testing.T, game *sim.Game[O, A], module testModule) (sim.Entrant[O, A], error) {
	t.Helper()
	p, err := Load(t.Context(), module.binary(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return NewEntrant(t.Context(), p, game)
}

func solo(t *testing.T, module testModule) (sim.Arena, error) {
	game, _ := wumpus.New(wumpus.Standard(wumpus.SP, 1))
	entrant, err := seat(t, game, module)
	if err != nil {
		return nil, err
	}
	return sim.NewArena(game, entrant)
}

// walker takes the first exit. It declares only the fields that it needs, with more room than the game's.
var walker = testModule{
	observation: "legal_moves:int16[60] room:int16", action: "room:int32",
	act: i32(actionAt) + i32(observationAt) + "\x2e\x00\x00" + store,
}

func TestAFaultForfeitsThatGameAlone(t *testing.T) {
	shaky := walker
	shaky.act += i32(layoutsAt) + i32(5) + call(fnPrint) + i32(observationAt+120) + "\x2e\x00\x00" + i32(30) + "\x46\x04\x40\x00\x0b"
	const games = 300
	play := func(module testModule) (sim.Arena, []sim.Outcome) {
		arena, err := solo(t, module)
		if err != nil {
			t.Fatal(err)
		}
		player, _ := arena.NewPlayer()
		out := sim.NewOutcomes(games, 1)
		if err := errors.Join(player.Play(t.Context(), 1, 0, []int{0}, out), player.Close()); err != nil {
			t.Fatal(err)
		}
		return arena, out
	}
	_, sound := play(walker)
	arena, out := play(shaky)
	faults, decisions, counted := 0, uint64(0), sim.Costs(arena)[0].Decisions
	for game := range uint64(games) {
		replay, err := arena.Replay(t.Context(), 1, game, []int{0})
		if err != nil {
			t.Fatal(err)
		}
		decisions += uint64(len(replay.Steps))
		last := replay.Steps[len(replay.Steps)-1].Turns[0]
		switch faulted := out[game].Seats[0].Fault != nil; {
		case faulted != strings.Contains(string(last.Observation), `"room":30,`) || faulted != (last.Fault != nil) || last.Printed != "legal":
			t.Fatalf("game %d has the fault %v, and its replay ends with %+v", game, out[game].Seats[0].Fault, last)
		case faulted:
			faults++
		case out[game].Digest(game) != sound[game].Digest(game):
			t.Fatalf("game %d went otherwise", game)
		}
	}
	if faults == 0 || counted != decisions {
		t.Errorf("%d games faulted, and %d decisions were counted of %d", faults, counted, decisions)
	}
}

func TestLayouts(t *testing.T) {
	for want, module := range map[string]testModule{
		"legal_moves:int16[8], and this game has legal_moves:int16[49]": {observation: "legal_moves:int16[8]"},
		"room:int32, and this game has room:int16":                      {observation: "room:int32"},
		"x:int32, which this game lacks":                                {action: "x:int32"},
	} {
		if _, err := solo(t, module); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}

	arena, _ := solo(t, testModule{action: "shoot:bool", act: i32(actionAt) + i32(7) + store})
	if replay, _ := arena.Replay(t.Context(), 1, 0, []int{0}); replay.Seats[0].Fault == nil || replay.Seats[0].Fault.Kind != sim.FaultGarbage {
		t.Errorf("a bool of 7 gives %+v", replay.Seats[0])
	}

	game, _ := doom.NewGame(doom.Defaults(doom.Basic, 0))
	for layout, want := range map[string]bool{"health:int32": false, "health:int32 player_x:float64": true} {
		if entrant, err := seat(t, game, testModule{observation: layout}); err != nil || entrant.FullView != want {
			t.Errorf("%s: full view is %v (%v)", layout, entrant.FullView, err)
		}
	}
}

func TestAnAgentTakesNewParameters(t *testing.T) {
	// Its action is the value of its one parameter, which has the first four letters of the layouts for a name.
	module := testModule{
		action: "room:int32", extraImport: sized("playout_v1") + sized("param_bool") + "\x00\x04",
		setup: i32(actionAt) + i32(layoutsAt) + i32(4) + i32(0) + call(fnExtra) + store,
	}
	game, _ := wumpus.New(wumpus.Standard(wumpus.SP, 1))
	entrant, err := seat(t, game, module)
	if err != nil {
		t.Fatal(err)
	}
	a := entrant.Remote.NewAgent(false).(*agent[wumpus.Observation, wumpus.Action])
	for i, value := range []bool{false, true, false} {
		a.SetParams([]sim.Param{{Name: entrant.Params[0].Name, Value: value}})
		a.Reset(0, rng.New(1))
		if got := a.Act(&wumpus.Observation{}).Room; got != i%2 {
			t.Errorf("with %v it chooses %d", value, got)
		}
	}
	a.SetParams([]sim.Param{{Name: "other", Value: 1}})
	if _, err := a.Answer(t.Context(), nil); err == nil || !strings.Contains(err.Error(), `no parameter "other"`) {
		t.Errorf("got %v", err)
	}
}

// A cluster's worker ends the context in which it opened a bot.
func TestLongTurnsOutliveTheFirstContext(t *testing.T) {
	slow := walker
	slow.act += countDown(fuelSlice / 4)
	digest := func(module testModule) sim.Digest {
		game, _ := wumpus.New(wumpus.Standard(wumpus.SP, 1))
		ctx, cancel := context.WithCancel(t.Context())
		p, _ := Load(ctx, module.binary(), Options{})
		entrant, _ := NewEntrant(ctx, p, game)
		cancel()
		arena, _ := sim.NewArena(game, entrant)
		result, err := sim.Run(t.Context(), sim.Job{Arena: arena, Seed: 1, Games: 3}, 1)
		if err != nil {
			t.Fatal(err)
		}
		return result.Digest
	}
	if digest(slow) != digest(walker) {
		t.Error("the slow bot plays other games")
	}
}
