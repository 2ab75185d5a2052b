package doom

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

func digestOf(t *testing.T, settings Settings, bot string, shortcut bool) string {
	t.Helper()
	game, err := NewGame(settings)
	if err != nil {
		t.Fatal(err)
	}
	if !shortcut {
		game.Shortcut, game.Loop = nil, nil
	}
	entrant, err := NewEntrant(bot, settings)
	if bot == "script" {
		entrant, err = sim.Script(game, settings.Buttons.String()+"*9")
	}
	if err != nil {
		t.Fatal(err)
	}
	arena, err := sim.NewArena(game, entrant)
	if err != nil {
		t.Fatal(err)
	}
	result, err := sim.Run(t.Context(), sim.Job{Arena: arena, Seed: 1, Games: 20}, 2)
	if err != nil {
		t.Fatal(err)
	}
	return result.Digest.String()
}

func TestShortcutPlaysTheSameGames(t *testing.T) {
	for _, scenario := range Scenarios() {
		for _, bot := range append(BotNames(scenario), "script") {
			for _, skip := range []int{1, 3, 10} {
				settings := Defaults(scenario, Current)
				settings.FrameSkip, settings.Timeout = skip, 500
				want(t, scenario.String()+" "+bot, digestOf(t, settings, bot, true), digestOf(t, settings, bot, false))
			}
		}
	}
}

// These change only with RulesVersion.
func TestSeedsGiveTheSameEpisodesAsEver(t *testing.T) {
	for scenario, digests := range [scenarioCount]string{
		"ad727e07928f738a 935e452bcc9efbb5",
		"54ae355d3ed66bd6 7f51e8e1fe3ee052",
		"f95be8caf928b3ef 42106dacaae05baf",
		"f065b084d70af661 156648afb2748a1b",
		"5a7ce8c1527e36ba c61cf93ea9c9ee38",
		"f5a9da217df52330 48bf6dc443e65523",
		"d0be62fbc9617eb4 96d8624c97e49805",
		"da6e7e8ddd5db275 fa6b41bff021bfc1",
	} {
		settings, bots := Defaults(Scenario(scenario), Current), BotNames(Scenario(scenario))
		got := digestOf(t, settings, "random", true) + " " + digestOf(t, settings, bots[len(bots)-1], true)
		want(t, settings.Scenario.String(), got, digests)
	}
}

func saved(tb testing.TB, e *Env) []byte {
	tb.Helper()
	state, err := e.MarshalBinary()
	if err != nil {
		tb.Fatal(err)
	}
	return state
}

func TestARestoredStateHasTheSameFuture(t *testing.T) {
	for _, scenario := range Scenarios() {
		e, twin, random := newEnv(t, scenario), newEnv(t, scenario), rng.New(5)
		for game := range uint64(4) {
			e.Reset(9, game)
			for e.Ending() == Running {
				twin.Reset(game, game)
				if err := twin.UnmarshalBinary(saved(t, e)); err != nil {
					t.Fatal(err)
				}
				for range 25 {
					held := Buttons(random.Below(128))
					want(t, "reward", twin.Step(held), e.Step(held))
				}
				if !bytes.Equal(saved(t, e), saved(t, twin)) {
					t.Fatalf("%s, game %d: the futures differ by tic %d", scenario, game, e.Tics())
				}
			}
		}
	}
}

func TestAStateOfFormatOneStillLoads(t *testing.T) {
	text, err := os.ReadFile("testdata/state-1.hex")
	if err != nil {
		t.Fatal(err)
	}
	state, _ := hex.DecodeString(strings.Join(strings.Fields(string(text)), ""))
	e, played := newEnv(t, DefendTheLine), newEnv(t, DefendTheLine)
	if err := e.UnmarshalBinary(state); err != nil {
		t.Fatal(err)
	}
	want(t, "tics", e.Tics(), 150)
	playOut(e, Attack)
	playOut(played, Attack)
	want(t, "the end", string(saved(t, e)), string(saved(t, played)))
}

func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(bytes.Clone(body), crc32.ChecksumIEEE(body))
}

func TestABadStateIsRefusedAndChangesNothing(t *testing.T) {
	e := newEnv(t, TakeCover)
	good := saved(t, e)
	body := good[:len(good)-crc32.Size]
	for cause, state := range map[string][]byte{
		"not a saved":      []byte("hello, world"),
		"damaged":          good[:len(good)-1],
		"is damaged":       sealed(body[:len(body)-1]),
		"format 3":         sealed(append([]byte(saveMagic+"\x06"), body[5:]...)),
		"another scenario": saved(t, newEnv(t, TakeCover, func(s *Settings) { s.Skill = 5 })),
	} {
		if err := e.UnmarshalBinary(state); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
		want(t, "the state", string(saved(t, e)), string(good))
	}
}

func FuzzRestore(f *testing.F) {
	for _, scenario := range Scenarios() {
		e := newEnv(f, scenario)
		ticsOf(e, 70, during(Attack, 20, 60), e.Tics)
		state := saved(f, e)
		f.Add(uint8(scenario), state[:len(state)-crc32.Size])
	}
	f.Fuzz(func(t *testing.T, scenario uint8, body []byte) {
		e := newEnv(t, Scenario(scenario%scenarioCount), func(s *Settings) { s.Sense = SenseRays })
		if e.UnmarshalBinary(sealed(body)) != nil {
			return
		}
		var obs Observation
		var frame Frame
		for tic := range 100 {
			e.Step(Buttons(tic * 37))
			e.ObserveAll(0, &obs)
		}
		e.Render(&frame, 16, 12)
	})
}

func TestPlayAllocatesNothingOnceWarm(t *testing.T) {
	for _, scenario := range Scenarios() {
		for _, sense := range []Sense{SenseObjects, SenseRays, SenseFrame} {
			e := newEnv(t, scenario, func(s *Settings) { s.Sense, s.Width, s.Height, s.Timeout = sense, 16, 12, 600 })
			twin, obs := e.Copy(), Observation{}
			want(t, scenario.String()+" allocations", testing.AllocsPerRun(2, func() {
				random := rng.New(1)
				for e.Reset(1, 1); e.Ending() == Running; e.Step(Buttons(random.Below(128))) {
					e.ObserveAll(0, &obs)
					twin.CopyFrom(e)
				}
			}), 0)
		}
	}
}

func TestAnEnvironmentTakesUnder32Kilobytes(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for _, scenario := range Scenarios() {
		newEnv(t, scenario) // builds the map, which all environments share
		envs, before := make([]*Env, 32), heap()
		for i := range envs {
			envs[i] = newEnv(t, scenario, func(s *Settings) { s.Sense = SenseRays })
			envs[i].Reset(1, uint64(i))
			playOut(envs[i], 0)
			envs[i].State()
		}
		size := (heap() - before) / int64(len(envs))
		if t.Logf("%s: %d bytes", scenario, size); size >= 32_000 {
			t.Fail()
		}
		runtime.KeepAlive(envs)
	}
}
