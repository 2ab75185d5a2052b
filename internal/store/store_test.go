package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A dice arena makes up outcomes of every kind from the bots' hashes, and counts the games that it plays.
type dice struct {
	sim.Arena
	roster []sim.Member
	played int
}

var diceInfo = sim.Info{Name: "dice", Rules: 1, Seats: 2, Endings: make([]string, 3), Fates: make([]string, 200), Roles: make([]string, 3)}

func (d *dice) Info() *sim.Info                { return &diceInfo }
func (d *dice) Roster() []sim.Member           { return d.roster }
func (d *dice) NewPlayer() (sim.Player, error) { return d, nil }
func (d *dice) Close() error                   { return nil }

func (d *dice) Play(_ context.Context, seed, first uint64, seating []int, out []sim.Outcome) error {
	for _, bot := range seating {
		seed = rng.Fold(seed, uint64(d.roster[bot].Hash[0]))
	}
	for i := range out {
		r := rng.KeyOf(seed, first+uint64(i)).Deal()
		out[i].Length, out[i].Ending = r.Below(1000), r.Below(3)
		for seat, bot := range seating {
			out[i].Seats[seat] = sim.SeatOutcome{Score: int64(r.Uint64()) >> r.Below(64), Won: r.Below(2) == 0, Fate: uint8(r.Below(200)), Role: uint8(r.Below(3))}
			if r.Below(5) == 0 {
				out[i].Seats[seat].Fault = &sim.Fault{Kind: sim.FaultCrash, Detail: fmt.Sprint(d.roster[bot].Name, " line ", r.Below(2))}
			}
		}
	}
	d.played += len(out)
	return nil
}

// A request is for some deals of a table of a.py and b.py, unless it says otherwise.
type request struct {
	first, end uint64
	change     func(*registry.Spec, []sim.Member)
}

// play checks a store's answer against the arena's own, and returns how many games had to be played.
func play(t *testing.T, folder string, r request, notes io.Writer) int {
	t.Helper()
	spec := registry.Spec{Settings: []byte(`{}`), Seats: 2, Seed: 1}
	game := &dice{roster: []sim.Member{{Name: "a.py", Hash: "1"}, {Name: "b.py", Hash: "2"}}}
	if r.change != nil {
		r.change(&spec, game.roster)
	}
	spec.Bots = []string{game.roster[0].Name, game.roster[1].Name}
	s := must(Open(folder, notes))
	arena := must(s.Arena(spec, game))
	got, want := sim.NewOutcomes(int(r.end-r.first), 2), sim.NewOutcomes(int(r.end-r.first), 2)
	if err := errors.Join(must(arena.NewPlayer()).Play(t.Context(), spec.Seed, r.first, []int{0, 1}, got), s.Close()); err != nil {
		t.Fatal(err)
	}
	played := game.played
	if _ = game.Play(t.Context(), spec.Seed, r.first, []int{0, 1}, want); !reflect.DeepEqual(got, want) || int(arena.Reused())+played != len(got) {
		t.Fatalf("deals %d to %d differ from a fresh run's, with %d reused and %d played", r.first, r.end, arena.Reused(), played)
	}
	return played
}

func TestOnlyWhatIsMissingIsPlayed(t *testing.T) {
	folder, have, random := t.TempDir(), make([]bool, 400), rng.New(1)
	for range 30 {
		first := random.Below(360)
		end, missing := first+1+random.Below(40), 0
		for deal := first; deal < end; deal++ {
			if !have[deal] {
				have[deal], missing = true, missing+1
			}
		}
		if played := play(t, folder, request{first: uint64(first), end: uint64(end)}, nil); played != missing {
			t.Fatalf("deals %d to %d: %d were played, and %d missing", first, end, played, missing)
		}
	}
	play(t, folder, request{end: 30_000}, nil) // more than one record holds
	if played := play(t, folder, request{first: 7, end: 30_000}, nil); played != 0 {
		t.Errorf("%d games were played again", played)
	}
}

func TestWhatATableIsKeyedBy(t *testing.T) {
	folder := t.TempDir()
	play(t, folder, request{end: 20}, nil)
	for name, change := range map[string]func(*registry.Spec, []sim.Member){
		"seed":            func(s *registry.Spec, _ []sim.Member) { s.Seed = 2 },
		"settings":        func(s *registry.Spec, _ []sim.Member) { s.Settings = []byte(`{"x":1}`) },
		"limit":           func(s *registry.Spec, _ []sim.Member) { s.Fuel = 5 },
		"hash":            func(_ *registry.Spec, bots []sim.Member) { bots[1].Hash = "3" },
		"order":           func(_ *registry.Spec, bots []sim.Member) { slices.Reverse(bots) },
		"command":         func(_ *registry.Spec, bots []sim.Member) { bots[0].Name = "exec:a" },
		"same: moved":     func(_ *registry.Spec, bots []sim.Member) { bots[0].Name = "late/c.py" },
		"same: a default": func(s *registry.Spec, _ []sim.Member) { s.MoveTimeout = registry.DefaultMoveTimeout },
	} {
		if played := play(t, folder, request{end: 20, change: change}, nil); (played == 0) != strings.HasPrefix(name, "same") {
			t.Errorf("%s: %d games were played", name, played)
		}
	}
}

func gamesFile(folder string) string { return must(filepath.Glob(filepath.Join(folder, "*.games")))[0] }

// A kill or a full disk leaves a file cut off at any byte.
func TestACutOrDamagedFileLosesOnlyItsRecord(t *testing.T) {
	folder := t.TempDir()
	for first := uint64(0); first < 6; first += 2 {
		play(t, folder, request{first: first, end: first + 2}, nil)
	}
	name := gamesFile(folder)
	whole := must(os.ReadFile(name))
	for at := 0; at < len(whole); at += 5 {
		var notes strings.Builder
		must(0, os.WriteFile(name, whole[:at], 0o666))
		if played := play(t, folder, request{end: 6}, &notes); played == 0 || notes.Len() > 0 || play(t, folder, request{end: 6}, &notes) > 0 {
			t.Fatalf("cut at %d: %d games were played; %s", at, played, &notes)
		}
		damaged := bytes.Clone(whole)
		damaged[at] ^= 0x10
		must(0, os.WriteFile(name, damaged, 0o666))
		if played := play(t, folder, request{end: 6}, &notes); played != 2 || at < len(whole)/2 && !strings.Contains(notes.String(), "damage") {
			t.Fatalf("damaged at %d: %d games were played; %s", at, played, &notes)
		}
	}
}

func TestAFailedWriteIsAnError(t *testing.T) {
	s := must(Open(t.TempDir(), nil))
	defer s.Close()
	arena := must(s.Arena(registry.Spec{Bots: []string{"a"}}, &dice{roster: []sim.Member{{Hash: "1"}}}))
	must(0, arena.file.file.Close())
	if err := must(arena.NewPlayer()).Play(t.Context(), 0, 0, []int{0, 0}, sim.NewOutcomes(1, 2)); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestOpenRefuses(t *testing.T) {
	folder := t.TempDir()
	first := must(Open(folder, nil))
	if _, err := Open(folder, nil); !errors.Is(err, ErrLocked) {
		t.Errorf("a second writer: %v", err)
	}
	must(0, first.Close())
	for file, want := range map[[2]string]string{
		{formatFile, "playout store 2\r\n"}: "of format 2", {formatFile, "A4"}: "is damaged", {"thesis.tex", ""}: "is not a store",
	} {
		folder := t.TempDir()
		must(0, os.WriteFile(filepath.Join(folder, file[0]), []byte(file[1]), 0o666))
		if _, err := Open(folder, nil); err == nil || !strings.Contains(err.Error(), want) || len(must(os.ReadDir(folder))) != 1 {
			t.Errorf("%q: %v", file, err)
		}
	}
}

func TestAStoreOfFormat1IsStillRead(t *testing.T) {
	folder := t.TempDir()
	must(0, os.CopyFS(folder, os.DirFS("testdata/format1")))
	if played := play(t, folder, request{end: 40}, nil); played != 0 {
		t.Errorf("%d games were played again", played)
	}
}

func FuzzRecord(f *testing.F) {
	sample := must(os.ReadFile(gamesFile("testdata/format1")))
	f.Add(sample[headerSize:])
	f.Fuzz(func(t *testing.T, body []byte) {
		file := &gameFile{}
		must(file.index(bytes.NewReader(body)))
		file.take(body, 0)
		from, c, out := cursor{rest: body}, codec{info: &diceInfo, names: []string{"a", "b"}}, sim.NewOutcomes(1, 2)
		for c.read(&from, &out[0]) == nil {
			if seat := out[0].Seats[1]; out[0].Ending >= 3 || out[0].Length < 0 || seat.Fate >= 200 || seat.Role >= 3 {
				t.Fatalf("%+v is no outcome of the game", out[0])
			}
		}
	})
}
