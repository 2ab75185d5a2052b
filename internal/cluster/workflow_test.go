package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"

	mazegame "github.com/playout/playout/games/maze"
	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/sim"
)

func preciseRun() *job.Work {
	j := wumpusJob(job.Run, "SP", 1, 0, "random")
	j.Precision = 0.012
	return must(j.Open(context.Background(), builtin.Games()))
}

func eachKindOfJob() []*job.Work {
	comparison := wumpusJob(job.Compare, "SP", 1, 100_000, "cautious", "random")
	comparison.Precision = 0.02
	return []*job.Work{
		must(wumpusJob(job.Run, "PVP", 2, 3001, "cautious", "random").Open(context.Background(), builtin.Games())),
		preciseRun(),
		must(comparison.Open(context.Background(), builtin.Games())),
		must(wumpusJob(job.Compare, "SP", 1, 100_000, "cautious", "random").Open(context.Background(), builtin.Games())),
		must(wumpusJob(job.Tournament, "PVP", 2, 3000, "cautious", "random", "idle").Open(context.Background(), builtin.Games())),
	}
}

// wantLocal compares a result, its trace included, with that of a local run.
func wantLocal(t *testing.T, work *job.Work, got *JobState) {
	t.Helper()
	local := &job.State{Tally: work.NewTally()}
	must(job.Local{Workers: 1, From: local, Trace: true}.Execute(t.Context(), work))
	want := must(json.Marshal(work.Result(local.Tally, job.Circumstances{Trace: local.Trace})))
	timeless := *got
	timeless.Cores, timeless.Elapsed = 0, 0
	if have := must(json.Marshal(must((&State{Jobs: []*JobState{&timeless}}).Results())[0])); string(have) != string(want) {
		t.Errorf("%s: the cluster gives\n%s\nand a local run\n%s", work.Job.Kind, have, want)
	}
}

// unevenFleet really plays. Its shards come back in any order, and a third of them cut short.
func unevenFleet(t *testing.T, work *job.Work, seed uint64) *fleet {
	random, runner := rand.New(rand.NewPCG(seed, 0)), sim.NewRunner(work, 1)
	return &fleet{eventsEach: 70, answer: func(s shard) (shardResult, time.Duration, error) {
		if s.End = min(s.End, s.First+200); random.IntN(3) == 0 {
			s.End = s.First + 1 + random.Uint64N(s.size())
		}
		pieces := piecesOf(work, s.span, func(part span) *job.Tally { return must(runner.Range(t.Context(), part.First, part.End)) })
		y := shardResult{Pieces: pieces, Elapsed: time.Duration(s.size()) * time.Second / 7, Worker: fmt.Sprint(random.IntN(3)), Cores: 1}
		return y, time.Duration(1+random.IntN(20_000)) * time.Millisecond, nil
	}}
}

func TestShardsInAnyOrderGiveTheLocalResult(t *testing.T) {
	for i, work := range eachKindOfJob() {
		f := unevenFleet(t, work, uint64(i))
		wantLocal(t, work, must(toTheEnd(t, stateOf(work), f.environment)).Jobs[0])
		if i < 3 && f.runs < 2 {
			t.Errorf("job %d took one run of %d shards, so it did not continue as new", i, f.shards)
		}
	}
}

func TestTheRealActivityGivesTheLocalResultThoughAttemptsFail(t *testing.T) {
	works, shards := eachKindOfJob(), newShardWorker(t, BotFolder{})
	works[1].Job.Games, works[2].Job.Games, works[3].Job.Games = 20_000, 20_000, 5000 // or the first shard plays for a second
	for i := range works {
		works[i] = must(works[i].Job.Open(context.Background(), builtin.Games()))
	}
	state := must(toTheEnd(t, stateOf(works...), func() *testsuite.TestWorkflowEnvironment {
		env := newEnvironment()
		env.RegisterActivityWithOptions(func(ctx context.Context, s shard) (shardResult, error) {
			if activity.GetInfo(ctx).Attempt < 3 {
				return shardResult{}, errors.New("out of memory")
			}
			return shards.doShard(ctx, s)
		}, activity.RegisterOptions{Name: activityName})
		return env
	}))
	for i, work := range works {
		wantLocal(t, work, state.Jobs[i])
	}
}

func TestRetriesAreBounded(t *testing.T) {
	for message, want := range map[string]int{"out of memory": maxAttempts, "refused": 1} {
		env, attempts := newEnvironment(), 0
		env.RegisterActivityWithOptions(func(context.Context, shard) (shardResult, error) {
			attempts++
			return shardResult{}, temporal.NewApplicationErrorWithOptions(message, "", temporal.ApplicationErrorOptions{NonRetryable: want == 1})
		}, activity.RegisterOptions{Name: activityName})
		env.ExecuteWorkflow(workflowName, stateOf(preciseRun()))
		if err := env.GetWorkflowError(); attempts != want || err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%d attempts, want %d; error %v", attempts, want, err)
		}
	}
}

// failingFrom makes every game from a number on fail, and fail sooner than any other shard returns.
func failingFrom(f *fleet, bad uint64) (failures *int) {
	play, failures := f.answer, new(int)
	f.answer = func(s shard) (shardResult, time.Duration, error) {
		if s.First >= bad {
			*failures++
			return shardResult{}, time.Microsecond, temporal.NewNonRetryableApplicationError(fmt.Sprint("panic in game ", s.First), faultyType, nil)
		}
		s.End = min(s.End, bad)
		return play(s)
	}
	return failures
}

func TestAFailureBeyondTheStoppingPointDoesNotCount(t *testing.T) {
	work := preciseRun()
	f := unevenFleet(t, work, 1)
	f.eventsEach = 7
	failures := failingFrom(f, must(job.Local{}.Execute(t.Context(), work)).Run.Games)
	wantLocal(t, work, must(toTheEnd(t, stateOf(work), f.environment)).Jobs[0])
	if *failures == 0 {
		t.Error("no shard failed")
	}
}

func TestAFailedJobNamesItsLowestFailureAndCanBeCarriedOn(t *testing.T) {
	work := preciseRun()
	f := unevenFleet(t, work, 2)
	failingFrom(f, 1234)
	_, err := toTheEnd(t, stateOf(work), f.environment)
	failure, ok := errors.AsType[*temporal.ApplicationError](err)
	var state State
	if !ok || failure.Message() != "panic in game 1234" || failure.Details(&state) != nil || state.Jobs[0].Tally.Count() != 1234 {
		t.Fatalf("error %v", err)
	}
	wantLocal(t, work, must(toTheEnd(t, &state, unevenFleet(t, work, 3).environment)).Jobs[0])
}

func TestACancelledJobKeepsAPartialResult(t *testing.T) {
	work := preciseRun()
	env := unevenFleet(t, work, 4).environment()
	env.RegisterDelayedCallback(env.CancelWorkflow, 30*time.Second)
	env.ExecuteWorkflow(workflowName, stateOf(work))
	cancelled, ok := errors.AsType[*temporal.CanceledError](env.GetWorkflowError())
	var state *State
	if !ok || cancelled.Details(&state) != nil {
		t.Fatalf("error %v", env.GetWorkflowError())
	}
	got := must(state.Results())[0].Run
	want := must(sim.NewRunner(work, 1).Range(t.Context(), 0, got.Games))
	if !got.Partial || got.Games == 0 || got.Digest != want.Run.Digest {
		t.Errorf("partial %v, %d games, digest %v, want %v", got.Partial, got.Games, got.Digest, want.Run.Digest)
	}
}

// pretendTally stands for a span's games without playing them. The digests of spans that tile a job add up to its end, squared.
func pretendTally(work *job.Work, s span) *job.Tally {
	tally, doubled := work.NewTally(), work.NewTally()
	doubled.Run.Add(0, sim.NewOutcomes(1, 1))
	for n := s.size(); n > 0; n /= 2 {
		if n%2 == 1 {
			tally.Merge(doubled)
		}
		doubled.Merge(doubled)
	}
	tally.Run.Digest = sim.Digest(s.End*s.End - s.First*s.First)
	return tally
}

func TestATrillionGamesStayInsideTemporalsLimits(t *testing.T) {
	for _, c := range []struct {
		name                           string
		workers, perSecond             int
		inputBytes, resultBytes, least int
	}{
		{"a thousand workers", 1000, 2_500_000, 0, 2 << 10, 1000},
		{"one worker", 1, 200_000_000, 0, 2 << 10, 2},
		{"large yields", 1000, 500_000_000, 0, 1 << 20, 8},
		{"large settings", 1000, 500_000_000, 200 << 10, 2 << 10, 30},
	} {
		t.Run(c.name, func(t *testing.T) {
			if testing.Short() && c.least == 1000 {
				t.Skip("slow")
			}
			games := uint64(1e12)
			j := wumpusJob(job.Run, "SP", 1, games, "random")
			j.GameFlags = []string{strings.Repeat("x", c.inputBytes)}
			work, random := must(j.Open(context.Background(), builtin.Games())), rand.New(rand.NewPCG(1, 2))
			f := &fleet{eventsEach: 7, tick: time.Second / 2}
			f.answer = func(s shard) (shardResult, time.Duration, error) {
				s.End = min(s.End, s.First+uint64(s.Limit.Seconds()*float64(c.perSecond)))
				y := shardResult{Pieces: piecesOf(work, s.span, func(part span) *job.Tally { return pretendTally(work, part) })}
				y.Elapsed = time.Duration(float64(s.size()) / float64(c.perSecond) * float64(time.Second))
				y.Bytes, y.Worker, y.Cores = c.resultBytes, fmt.Sprint(f.shards%c.workers), 1
				return y, y.Elapsed + time.Duration(1+random.IntN(1000))*time.Millisecond, nil
			}
			state := must(toTheEnd(t, stateOf(work), f.environment))
			if tally := state.Jobs[0].Tally.Run; tally.Games() != games || tally.Digest != sim.Digest(games*games) {
				t.Errorf("%d games with digest %v: some were lost or counted twice", tally.Games(), tally.Digest)
			}
			accounts := fmt.Sprintf("%d shards in %d runs; at most %d pending, %d events, %d bytes of history, %d in a message",
				f.shards, f.runs, f.maxPending, f.maxEvents, f.maxBytes, f.maxSent)
			if t.Log(accounts); f.maxPending >= 2000 || f.maxEvents >= 51_200 || f.maxBytes >= 50e6 || f.maxSent >= 4e6 {
				t.Error("past a limit")
			}
			if f.runs < 2 || f.maxPending < c.least {
				t.Errorf("want several runs, and %d shards in flight", c.least)
			}
		})
	}
}

func TestAMazeJobEndsByItself(t *testing.T) {
	for _, c := range []struct{ oneIn, attempts, least, from, to uint64 }{
		{oneIn: 3, from: 3000, to: 3300},
		{oneIn: 3, attempts: 500, from: 500, to: 500},
		{oneIn: 3, least: 9000, from: 9000, to: 9100},
		{oneIn: 1e9, from: triesPerPuzzle, to: 2000},
	} {
		f := &fleet{eventsEach: 7, answer: func(s shard) (shardResult, time.Duration, error) {
			s.End = min(s.End, s.First+50)
			p := piece{span: s.span, Found: s.End/c.oneIn - s.First/c.oneIn}
			return shardResult{Pieces: []piece{p}, Bytes: 100, Elapsed: 5 * time.Second, Cores: 1}, time.Second, nil
		}}
		state := ForGen(mazegame.Game.Entry(), encoded(mazegen.Job{Count: 1000, MaxAttempts: c.attempts}), Tuning{ShardTime: 5 * time.Second})
		state.Gen.MinEnd = c.least
		if m := must(toTheEnd(t, state, f.environment)).Gen; m.Next < c.from || m.Next > c.to || m.Found != m.Next/c.oneIn {
			t.Errorf("%+v: ended at candidate %d with %d mazes", c, m.Next, m.Found)
		}
	}
}

func TestSlowMazesKeepEveryCoreOfAWorkerBusy(t *testing.T) {
	const cores, count = 8, 400
	f := &fleet{eventsEach: 7, answer: func(s shard) (shardResult, time.Duration, error) {
		s.End = min(s.End, s.First+cores)
		return shardResult{Pieces: []piece{{span: s.span, Found: s.size()}}, Bytes: 100, Elapsed: 20 * time.Second, Cores: cores}, 20 * time.Second, nil
	}}
	job := mazegen.Job{Count: count, Width: 20, Height: 20, Difficulty: mazegen.Extreme, Language: mazegen.English}
	m := must(toTheEnd(t, ForGen(mazegame.Game.Entry(), encoded(job), Tuning{ShardTime: 5 * time.Second}), f.environment)).Gen
	if m.Found < count || f.shards > count/cores+10 {
		t.Errorf("%d mazes in %d shards", m.Found, f.shards)
	}
}

func TestPiecesDoNotPileUpBehindASlowShard(t *testing.T) {
	work := must(wumpusJob(job.Run, "SP", 1, 1e12, "random").Open(context.Background(), builtin.Games()))
	state := stateOf(work)
	w := &window{state: state, cursor: must(state.cursor(time.Time{}))}
	const first = 1 << 30 // a mark, with the next 2^29 further on
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(300) {
		s := span{first - 1000 + uint64(i)*10, first - 1000 + uint64(i+1)*10}
		w.receive(s, shardResult{Pieces: []piece{{span: s, Tally: pretendTally(work, s)}}}, time.Time{})
	}
	var counts []uint64
	for _, p := range w.waiting {
		counts = append(counts, p.Tally.Count())
	}
	if !slices.Equal(counts, []uint64{1000, 2000}) {
		t.Errorf("pieces of %v games wait, want one on each side of the mark", counts)
	}
}
