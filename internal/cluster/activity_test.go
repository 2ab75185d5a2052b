package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	mazegame "github.com/playout/playout/games/maze"
	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/sim"
)

const payloadLimit = 2_000_000

func newShardWorker(t *testing.T, bots BotFolder) *shardWorker {
	w := &shardWorker{WorkerOptions: WorkerOptions{Games: builtin.Games(), Cores: 2, Bots: bots}, identity: "one"}
	t.Cleanup(w.close)
	return w
}

func doShard(w *shardWorker, s shard) (y shardResult, err error) {
	env := newSuite().NewTestActivityEnvironment()
	env.RegisterActivityWithOptions(w.doShard, activity.RegisterOptions{Name: activityName})
	answer, err := env.ExecuteActivity(activityName, s)
	if err != nil {
		return y, err
	}
	return y, answer.Get(&y)
}

func wantFinal(t *testing.T, err error, kind, text string) {
	t.Helper()
	failure, ok := errors.AsType[*temporal.ApplicationError](err)
	if !ok || !failure.NonRetryable() || failure.Type() != kind || !strings.Contains(failure.Message(), text) {
		t.Errorf("error %v, want one of type %s that is not retried and says %q", err, kind, text)
	}
}

func easyMazes(side int, count uint64) mazegen.Job {
	return mazegen.Job{Seed: 1, Count: count, Width: side, Height: side, Difficulty: mazegen.Easy, Language: mazegen.English}
}

func TestAWorkerRefusesOtherVersions(t *testing.T) {
	for text, change := range map[string]func(s *shard){
		"wumpus rules version 99":   func(s *shard) { s.Job.Rules = 99 },
		"job format 0":              func(s *shard) { s.Job.Format = 0 },
		"cluster format 2":          func(s *shard) { s.Format = 2 },
		"chess":                     func(s *shard) { s.Job.Spec.Game = "chess" },
		"either games or puzzles":   func(s *shard) { s.Job = nil },
		"maze generator version 99": func(s *shard) { s.Job, s.Gen, s.GenVersion = nil, encoded(easyMazes(5, 1)), 99 },
	} {
		s := shard{Format: Format, Job: &preciseRun().Job, span: span{0, 10}}
		change(&s)
		_, err := doShard(newShardWorker(t, BotFolder{}), s)
		wantFinal(t, err, refusedType, text)
	}
}

func TestAShardThatRunsOutOfTimeHandsBackWhatItHas(t *testing.T) {
	work := preciseRun()
	y := must(doShard(newShardWorker(t, BotFolder{}), shard{Format: Format, Job: &work.Job, span: span{40, 1e12}, Cores: 1}))
	want := must(sim.NewRunner(work, 1).Range(t.Context(), 40, 64))
	if len(y.Pieces) != 1 || y.Pieces[0].span != (span{40, 64}) || y.Pieces[0].Tally.Run.Digest != want.Run.Digest || y.Cores != 1 {
		t.Errorf("result %+v, want the games up to the first look, on one core", y)
	}
}

func TestMazesComeBackInPiecesThatFit(t *testing.T) {
	s := shard{Format: Format, Gen: encoded(easyMazes(8, 1e6)), GenVersion: mazegen.Version, span: span{0, 1e6}, Limit: time.Hour}
	y := must(doShard(newShardWorker(t, BotFolder{}), s))
	if size := len(must(payloads.ToPayload(y)).Data); size > payloadLimit/2 || y.Pieces[0].Found < 100 || y.Pieces[0].End == s.End {
		t.Errorf("%d mazes up to candidate %d in %d bytes", y.Pieces[0].Found, y.Pieces[0].End, size)
	}
}

func TestTheReaderTakesPiecesInAnyOrderAndOverlapping(t *testing.T) {
	mazes, w := easyMazes(4, 60), newShardWorker(t, BotFolder{})
	var got, want bytes.Buffer
	must(mazegen.Run(t.Context(), mazes, 1, &want, nil))
	r := &puzzleReader{writer: must(mazeGenerator.NewWriter(encoded(mazes), &got)), progress: func(uint64) {}}
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(40) {
		s := shard{Format: Format, Gen: encoded(mazes), GenVersion: mazegen.Version, span: span{uint64(i) * 20, uint64(i)*20 + 27}, Limit: time.Hour}
		if err := r.add(must(doShard(w, s)).Pieces); err != nil {
			t.Fatal(err)
		}
	}
	if got.String() != want.String() {
		t.Errorf("%d records that are not the local run's", r.writer.Written())
	}
}

func TestABotThatAlwaysFaultsIsNotTriedAgain(t *testing.T) {
	folder := botFolder(t, "sh")
	if err := os.WriteFile("rude.sh", []byte(`read line; echo '{"protocol":1}'; while read line; do echo no; done`), 0o600); err != nil {
		t.Fatal(err)
	}
	work := must(wumpusJob(job.Run, "SP", 1, 1e6, "exec:"+needShell(t)+" rude.sh").Open(context.Background(), builtin.Games()))
	_, err := doShard(newShardWorker(t, folder), shard{Format: Format, Job: &work.Job, span: span{1 << 19, 1e6}, Limit: time.Hour})
	wantFinal(t, err, faultyType, "See it with: playout replay wumpus")
}

var mazeGenerator = mazegame.Game.Entry().Generator

func encoded(job mazegen.Job) json.RawMessage { return must(json.Marshal(job)) }
