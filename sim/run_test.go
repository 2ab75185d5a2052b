package sim_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

func wumpusArena(t testing.TB, mode wumpus.Mode, bots ...wumpus.Entrant) sim.Arena {
	t.Helper()
	game, err := wumpus.New(wumpus.Standard(mode, len(bots)))
	if err != nil {
		t.Fatal(err)
	}
	arena, err := sim.NewArena(game, bots...)
	if err != nil {
		t.Fatal(err)
	}
	return arena
}

// watcher is the random bot, seen through another type so that the engine is stepped, with a hook on each observation.
type watcher struct {
	wumpus.Bot
	see func(*wumpus.Observation)
}

func (w watcher) Act(obs *wumpus.Observation) wumpus.Action {
	w.see(obs)
	return w.Bot.Act(obs)
}

func watching(see func(*wumpus.Observation)) wumpus.Entrant {
	return wumpus.Entrant{Name: "watcher", New: func() wumpus.Bot { return watcher{wumpus.Random().New(), see} }}
}

func untimed(t *testing.T, job sim.Job, workers int) *sim.Result {
	t.Helper()
	result, err := sim.Run(t.Context(), job, workers)
	if err != nil {
		t.Fatal(err)
	}
	result.Workers, result.Seconds, result.GamesPerSecond = 0, 0, 0
	return result
}

func TestOneResultForAnyNumberOfWorkers(t *testing.T) {
	arena := wumpusArena(t, wumpus.PVP, wumpus.Cautious(), wumpus.Random(), wumpus.Idle())
	for _, job := range []sim.Job{{Arena: arena, Seed: 1, Games: 10_007}, {Arena: arena, Seed: 1, Precision: 0.01}, {Arena: arena, Games: 3}} {
		want := untimed(t, job, 1)
		for _, workers := range []int{2, 7} {
			if got := untimed(t, job, workers); !reflect.DeepEqual(got, want) {
				t.Errorf("%d workers give %+v, one gives %+v", workers, got, want)
			}
		}
		job.Seed++
		if untimed(t, job, 2).Digest == want.Digest {
			t.Error("another seed gives the same digest")
		}
	}
}

func TestPrecisionStopsSoonAfterItIsReached(t *testing.T) {
	result := untimed(t, sim.Job{Arena: wumpusArena(t, wumpus.SP, wumpus.Random()), Precision: 0.004}, 2)
	if half := result.Seats[0].CI95.HalfWidth(); !*result.PrecisionMet || half > 0.004 || half < 0.0038 {
		t.Errorf("stopped at game %d with a half-width of %v", result.Games, half)
	}
}

func TestShardsMergeIntoTheWhole(t *testing.T) {
	job := sim.Job{Arena: wumpusArena(t, wumpus.AU, wumpus.Random(), wumpus.Random(), wumpus.Cautious()), Seed: 3, Games: 2000}
	runner := sim.NewRunner(job, 3)
	defer runner.Close()
	whole, err := runner.Range(t.Context(), 0, 2000)
	merged := job.NewTally()
	for _, shard := range [][2]uint64{{1301, 2000}, {0, 1}, {1, 1301}} {
		part, rangeErr := runner.Range(t.Context(), shard[0], shard[1])
		data, writeErr := json.Marshal(part)
		var read sim.Tally
		err = errors.Join(err, rangeErr, writeErr, json.Unmarshal(data, &read), read.Check(job.Arena.Info()))
		merged.Merge(&read)
	}
	if err != nil || !reflect.DeepEqual(merged, whole) {
		t.Errorf("merged %+v, whole %+v (%v)", merged, whole, err)
	}
	if merged.Endings[0].Count++; merged.Check(job.Arena.Info()) == nil {
		t.Error("a tally that does not add up passed its check")
	}
}

func TestACancelledRunHoldsExactlyTheFirstGames(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var rounds atomic.Int64
	arena := wumpusArena(t, wumpus.SP, watching(func(*wumpus.Observation) {
		if rounds.Add(1) == 20_000 {
			cancel()
		}
	}))
	partial, err := sim.Run(ctx, sim.Job{Arena: arena, Games: 1e12}, 3)
	if !errors.Is(err, context.Canceled) || !partial.Partial || partial.Games == 0 {
		t.Fatalf("%+v, %v", partial, err)
	}
	if whole := untimed(t, sim.Job{Arena: wumpusArena(t, wumpus.SP, wumpus.Random()), Games: partial.Games}, 1); whole.Digest != partial.Digest {
		t.Errorf("the first %d games have the digest %v, not %v", partial.Games, whole.Digest, partial.Digest)
	}
}

func TestAPanicNamesTheFirstGameThatHasIt(t *testing.T) {
	arena := wumpusArena(t, wumpus.PVE, wumpus.Idle(), watching(func(obs *wumpus.Observation) {
		if obs.Arrows == 7 {
			_ = obs.LegalMoves[99]
		}
	}))
	var games []uint64
	for _, workers := range []int{1, 2, 7} {
		_, err := sim.Run(t.Context(), sim.Job{Arena: arena, Games: 1e6}, workers)
		failure, ok := errors.AsType[*sim.PanicError](err)
		if !ok || !strings.Contains(err.Error(), fmt.Sprintf("bot watcher in seat 1 panicked in game %d, at ", failure.Game)) ||
			!strings.Contains(failure.Where, "run_test.go:") {
			t.Fatal(err)
		}
		games = append(games, failure.Game)
	}
	if len(slices.Compact(games)) != 1 || games[0] == 0 {
		t.Fatalf("the games named are %v", games)
	}
	untimed(t, sim.Job{Arena: arena, Games: games[0]}, 1)
	if replay, err := arena.Replay(t.Context(), 0, games[0], sim.InOrder(2)); err == nil || len(replay.Steps) == 0 {
		t.Errorf("the replay does not lead up to the panic: %v", err)
	}
}

func TestExampleGamesReplayToTheirEndings(t *testing.T) {
	arena := wumpusArena(t, wumpus.PVP, wumpus.Cautious(), wumpus.Random())
	result := untimed(t, sim.Job{Arena: arena, Seed: 5, Games: 500}, 2)
	if len(result.Endings) < 3 {
		t.Fatalf("endings: %v", result.Endings)
	}
	for _, ending := range result.Endings {
		replay, err := arena.Replay(t.Context(), 5, ending.Example, sim.InOrder(2))
		if err != nil || replay.Ending != ending.Name || len(replay.Steps) != replay.Length {
			t.Errorf("game %d should end by %s: %+v, %v", ending.Example, ending.Name, replay, err)
		}
	}
}

func TestAGameAllocatesNothing(t *testing.T) {
	for _, bot := range []wumpus.Entrant{wumpus.Random(), watching(func(*wumpus.Observation) {})} {
		job := sim.Job{Arena: wumpusArena(t, wumpus.PVP, bot, wumpus.Cautious())}
		worker, err := job.NewWorker()
		tally := job.NewTally()
		play := func() { err = errors.Join(err, worker.Work(t.Context(), 0, 1000, tally)) }
		if allocations := testing.AllocsPerRun(3, play); allocations > 0 || err != nil {
			t.Errorf("%s: %v allocations in 1,000 games (%v)", bot.Name, allocations, err)
		}
	}
}

// An idle player outlives an idle one half the time, by symmetry.
func TestIntervalsCoverTheTrueScore(t *testing.T) {
	arena, covered := wumpusArena(t, wumpus.PVP, wumpus.Idle(), wumpus.Idle()), 0
	const runs = 1000
	for seed := range uint64(runs) {
		if untimed(t, sim.Job{Arena: arena, Seed: seed, Games: 150}, 1).Seats[0].CI95.Contains(0.5) {
			covered++
		}
	}
	if math.Abs(float64(covered)/runs-0.95) > 0.025 {
		t.Errorf("%d of %d intervals cover the mean", covered, runs)
	}
}

func TestAScriptRepeats(t *testing.T) {
	game, _ := wumpus.New(wumpus.Standard(wumpus.SP, 1))
	script, err := sim.Script(game, "MOVE:3*2, shoot:4,none")
	if err != nil {
		t.Fatal(err)
	}
	bot, played := script.New(), ""
	for i := range 8 {
		if i == 0 || i == 7 {
			bot.Reset(0, rng.New(0))
		}
		played += bot.Act(nil).String() + " "
	}
	if want := "move:3 move:3 shoot:4 none move:3 move:3 shoot:4 move:3 "; played != want {
		t.Errorf("got %s, want %s", played, want)
	}
	for _, bad := range []string{"", "none,", "none*0", "none*x", "none*2*2", "jump"} {
		if _, err := sim.Script(game, bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func FuzzScript(f *testing.F) {
	f.Add("move:3*2,shoot:-4,none*1k")
	game, _ := wumpus.New(wumpus.Standard(wumpus.SP, 1))
	f.Fuzz(func(t *testing.T, items string) {
		script, err := sim.Script(game, items)
		if err != nil {
			return
		}
		action := script.New().Act(nil)
		if again, err := wumpus.ParseAction(action.String()); err != nil || again != action {
			t.Fatalf("%v is read back as %v, %v", action, again, err)
		}
	})
}

func ExampleRun() {
	game, _ := wumpus.New(wumpus.Standard(wumpus.PVP, 2))
	arena, _ := sim.NewArena(game, wumpus.Cautious(), wumpus.Random())
	result, _ := sim.Run(context.Background(), sim.Job{Arena: arena, Seed: 1, Games: 50_000}, 0)
	fmt.Printf("%s scores %.2f\n", result.Seats[0].Bot, result.Seats[0].MeanScore)
	// Output: cautious scores 0.65
}
