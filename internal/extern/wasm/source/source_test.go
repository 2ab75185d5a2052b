package source

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern/wasm"
	"github.com/playout/playout/internal/extern/wasm/symbols"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

func recordsOf[O, A any](game *sim.Game[O, A]) RecordsFunc {
	records, _ := RecordsOf(game)
	return records
}

func buildFor[O, A any](t *testing.T, builder Builder, game *sim.Game[O, A], file string) ([]byte, error) {
	t.Helper()
	module, err := builder.Module(t.Context(), file, recordsOf(game))
	if errors.Is(err, exec.ErrNotFound) {
		testenv.Missing(t, "a compiler: "+err.Error())
	}
	return module, err
}

func open(t *testing.T, game *wumpus.Game, file string, options wasm.Options) wumpus.Entrant {
	t.Helper()
	module, err := buildFor(t, Builder{}, game, file)
	if err != nil {
		t.Fatal(err)
	}
	program, err := wasm.Load(t.Context(), module, options)
	if err != nil {
		t.Fatal(err)
	}
	entrant, err := wasm.NewEntrant(t.Context(), program, game)
	if err != nil {
		t.Fatal(err)
	}
	return entrant
}

func newGame(mode wumpus.Mode, players int) *wumpus.Game {
	game, _ := wumpus.New(wumpus.Standard(mode, players))
	return game
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCautiousExamplesPlayAsTheBuiltInBot(t *testing.T) {
	game := newGame(wumpus.PVP, 3)
	digest := func(t *testing.T, bot wumpus.Entrant, workers int) sim.Digest {
		arena, _ := sim.NewArena(game, bot, wumpus.Random(), bot)
		result, err := sim.Run(t.Context(), sim.Job{Arena: arena, Seed: 1, Games: 1000}, workers)
		if err != nil {
			t.Fatal(err)
		}
		return result.Digest
	}
	for _, l := range Languages {
		t.Run(l.Name, func(t *testing.T) {
			bot := open(t, game, filepath.Join(testenv.Root(t), "examples", "bots", "cautious"+l.Extension), wasm.Options{})
			for _, workers := range []int{1, 3} {
				if got, want := digest(t, bot, workers), digest(t, wumpus.Cautious(), 1); got != want {
					t.Errorf("on %d workers the digest is %v, and should be %v", workers, got, want)
				}
			}
		})
	}
}

// Each of these bots counts its turns on the heap, spends most of its fuel in spin, and fails in its third turn.
func TestEachLanguage(t *testing.T) {
	for file, c := range map[string]struct{ spin, trace string }{
		"busy.c":      {"spin (busy.c:", "unreachable\n  in act (busy.c:"},
		"with_libc.c": {"spin (with_libc.c:", "Assertion failed: *turns < 3"},
		"busy.rs":     {"bot::spin (busy.rs:", "third turn"},
		"busy.go":     {"main.spin (busy.go:", "in main.Act (busy.go:28)\nIt had printed:\n  turn 3 seat 0: -3 0.25 true\n  panic: third turn"},
	} {
		t.Run(file, func(t *testing.T) {
			var mutex sync.Mutex
			var inSpin, total int64
			game := newGame(wumpus.SP, 1)
			arena, _ := sim.NewArena(game, open(t, game, filepath.Join("testdata", file), wasm.Options{
				Params: []botref.Assignment{{Name: "depth", Value: "-3"}, {Name: "bold", Value: "TRUE"}},
				Sample: func(stack []symbols.Frame, fuel int64) {
					mutex.Lock()
					defer mutex.Unlock()
					if total += fuel; slices.ContainsFunc(stack, func(f symbols.Frame) bool { return strings.HasPrefix(f.String(), c.spin) }) {
						inSpin += fuel
					}
				},
			}))
			replay, err := arena.Replay(t.Context(), 1, 0, []int{0})
			if err != nil || len(replay.Steps) != 3 {
				t.Fatalf("got %+v, %v", replay, err)
			}
			if got, want := replay.Steps[1].Turns[0].Printed, "turn 2 seat 0: -3 0.25 true\n"; got != want {
				t.Errorf("it printed %q, want %q", got, want)
			}
			if fault := replay.Seats[0].Fault; fault == nil || !strings.Contains(fault.Detail, c.trace) || !strings.Contains(fault.Detail, file+":") {
				t.Errorf("its fault is %+v, want %q and a line", fault, c.trace)
			}
			if inSpin <= total/2 {
				t.Errorf("%s has %d of the %d fuel in the profile", c.spin, inSpin, total)
			}
			player, _ := arena.NewPlayer()
			defer player.Close()
			out := sim.NewOutcomes(1, 1)
			for range 2 {
				if err := player.Play(t.Context(), 1, 0, []int{0}, out); err != nil || out[0].Length != replay.Length {
					t.Errorf("the game lasts %d rounds, and %d in its replay (%v)", out[0].Length, replay.Length, err)
				}
			}
		})
	}
}

func TestPrintfWithoutALibrary(t *testing.T) {
	game := newGame(wumpus.SP, 1)
	arena, _ := sim.NewArena(game, open(t, game, write(t, t.TempDir(), "bot.c", `Action act(const Observation *obs) {
		printf("%d|%5d|%-4d|%04d|%lld|%zu|%02x|%c|%3s|%%|%f|%.0f|%6.2f|%.1f|%f", -12, 34, 5, -6, -9223372036854775807LL - 1,
			sizeof(int), 10, 'z', "ab", 0.1, 2.6, -0.999, 1e20, -1.0 / 0.0);
		return (Action){0};
	}`), wasm.Options{}))
	replay, _ := arena.Replay(t.Context(), 1, 0, []int{0})
	const want = "-12|   34|5   |-006|-9223372036854775808|4|0a|z| ab|%|0.100000|3| -1.00|100000000000000000.0e3|-inf"
	if got := replay.Steps[0].Turns[0].Printed; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTheCacheFollowsContent(t *testing.T) {
	for name, c := range map[string]struct{ main, neighbour, text string }{
		"my bot.c": {"#include \"a room.h\"\nAction act(const Observation *obs) { return (Action){ROOM}; }", "a room.h", "#define ROOM "},
		"my bot.rs": {`use playout::*; struct B; bot!(B); impl Bot for B { fn new() -> B { B }
			fn act(&mut self, _: &Observation) -> Action { Action { room: include!("a room.txt"), shoot: false } } }`, "a room.txt", ""},
		"my bot.go": {"package main\nimport _ \"embed\"\n//go:embed room.txt\nvar room string\n" +
			"func Act(*Observation) Action { return Action{Room: int32(room[0])} }", "room.txt", ""},
	} {
		t.Run(name, func(t *testing.T) {
			commands, game := 0, newGame(wumpus.SP, 1)
			builder := Builder{CacheDir: t.TempDir(), Confine: func(*exec.Cmd, string) error { commands++; return nil }}
			inNewFolder := func(builder Builder, room string) (module string, compiled bool) {
				dir, before := t.TempDir(), commands
				write(t, dir, c.neighbour, c.text+room)
				built, err := buildFor(t, builder, game, write(t, dir, name, c.main))
				if err != nil {
					t.Fatal(err)
				}
				return string(built), commands > before
			}
			first, _ := inNewFolder(builder, "1")
			if other, _ := inNewFolder(builder, "2"); other == first {
				t.Error("a changed neighbour gives the old module")
			}
			if again, compiled := inNewFolder(builder, "1"); again != first || compiled {
				t.Errorf("the same content is not taken from the cache (compiled: %v)", compiled)
			}
			if again, _ := inNewFolder(Builder{}, "1"); again != first {
				t.Error("another build of the same content gives another module, and so another hash")
			}
		})
	}
}

func TestCompilerErrors(t *testing.T) {
	game, file := newGame(wumpus.SP, 1), write(t, t.TempDir(), "bot.c", "\nAction act(const Observation *obs) { return obs->rom; }")
	if _, err := buildFor(t, Builder{}, game, file); err == nil || !strings.Contains(err.Error(), "bot.c:2:50: error: no member named 'rom'") {
		t.Errorf("got %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	_, err := Builder{}.Module(t.Context(), file, recordsOf(game))
	if !errors.Is(err, exec.ErrNotFound) || !strings.Contains(err.Error(), installClang) {
		t.Errorf("got %v", err)
	}
}

// A user's game may use any name that a layout allows.
func TestStartersForAwkwardNames(t *testing.T) {
	view := &sim.View[int, int]{}
	for _, layout := range []*sim.Layout{&view.Observation, &view.Action} {
		layout.Add(sim.Field{Name: "type", Type: sim.Uint8, Values: []string{"a b", "A-B", "", "é", "1st"}, Doc: "two\nlines \\"})
		layout.Add(sim.Field{Name: "int", Type: sim.Float64})
		layout.Add(sim.Field{Name: "x_1", Type: sim.Int16, Min: -2, Max: 2})
		layout.Add(sim.Field{Name: "x1", Type: sim.Bool, Values: []string{"no", "yes"}})
		layout.Add(sim.Field{Name: "self", Type: sim.Int32, Max: 3})
		layout.Add(sim.Field{Name: "move", Type: sim.Float32, Shape: []int{3, 40}, Count: "self", Rows: []string{"x", "y", "z"}})
		layout.Add(sim.Field{Name: "random", Type: sim.Uint8, Values: []string{"below"}})
	}
	game := &sim.Game[int, int]{Info: sim.Info{Name: "odd"}, View: func(bool) *sim.View[int, int] { return view }}
	for _, l := range Languages {
		t.Run(l.Name, func(t *testing.T) {
			file := write(t, t.TempDir(), "bot"+l.Extension, string(l.Starter(nil, recordsOf(game)(false))))
			if _, err := buildFor(t, Builder{}, game, file); err != nil {
				t.Error(err)
			}
		})
	}
}
