package job_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func travelled[T any](value T) (arrived T) {
	err := json.Unmarshal(must(json.Marshal(value)), &arrived)
	return must(arrived, err)
}

func wumpusJob(kind job.Kind, games uint64, bots ...string) job.Job {
	settings := `{"mode":"PVE","rooms":50,"bats":5,"pits":5,"arrows":5,"round_cap":100}`
	return job.Job{Kind: kind, Games: games, Spec: registry.Spec{Game: "wumpus", Settings: []byte(settings), Seats: 2, Bots: bots, Seed: 4}}
}

func TestShardsInAnotherProcessGiveTheLocalResult(t *testing.T) {
	precise := wumpusJob(job.Run, 0, "random", "cautious")
	precise.Precision = 0.03
	for _, j := range []job.Job{precise, wumpusJob(job.Compare, 9000, "random", "cautious"), wumpusJob(job.Tournament, 900, "idle", "random", "cautious")} {
		work := must(j.Open(context.Background(), builtin.Games()))
		local := must(job.Local{Workers: 2, Trace: true}.Execute(t.Context(), work))

		remote := must(travelled(work.Job).Open(context.Background(), builtin.Games()))
		runner, total := sim.NewRunner(remote, 3), &job.Tally{}
		for next := uint64(0); next < remote.Plan().End && !remote.Settled(total); next = total.Count() {
			shard := travelled(must(runner.Range(t.Context(), next, min(next+23, sim.NextLook(next), remote.Plan().End))))
			if err := remote.CheckTally(shard); err != nil {
				t.Fatal(err)
			}
			total.Merge(shard)
		}
		figures := func(r *job.Result) string {
			text := string(must(json.Marshal(r.Value())))
			before, rest, _ := strings.Cut(text, `"workers"`)
			_, after, _ := strings.Cut(rest, `"bots"`)
			_, standings, _ := strings.Cut(rest, `"standings"`)
			return before + after + standings
		}
		if got := figures(travelled(remote.Result(total, job.Circumstances{}))); got != figures(local) || runner.Close() != nil {
			t.Errorf("%s in shards gave\n%s\nbut at once\n%s", j.Kind, got, figures(local))
		}
		if len(local.Trace) == 0 || local.Trace[0].Games != 32*work.GamesEach() {
			t.Errorf("%s has the trace %v", j.Kind, local.Trace)
		}
	}
}

func TestAStampedJobRefusesOtherRulesAndBots(t *testing.T) {
	for want, change := range map[string]func(*job.Job){
		"the rules version was 99":           func(j *job.Job) { j.Rules = 99 },
		"the file of bot random has changed": func(j *job.Job) { j.Hashes = []string{"", "abc"} },
	} {
		j := must(wumpusJob(job.Run, 10, "idle", "random").Open(context.Background(), builtin.Games())).Job
		change(&j)
		if _, err := j.Open(t.Context(), builtin.Games()); !errors.Is(err, job.ErrMismatch) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAJobWithKeysOfFormat2SaysSo(t *testing.T) {
	const sample = `{"kind":"run","spec":{"game":"wumpus","settings":{"mode":"SP","rooms":50,"bats":5,"pits":5,"arrows":5,"round_cap":100},` +
		`"seats":1,"bots":["idle"],"seed":1,"fuel":5000},"games":10,"format":2,"rules":1,"hashes":[""],"hash_format":2}`
	var j job.Job
	if err := json.Unmarshal([]byte(sample), &j); err != nil {
		t.Fatal(err)
	}
	if got := must(j.Open(t.Context(), builtin.Games())).Job.Format; got != 2 {
		t.Errorf("it has format %d", got)
	}
	j.Spec.Fuel = 0 // as when it has passed through a program that knows format 1 alone
	if _, err := j.Open(t.Context(), builtin.Games()); !errors.Is(err, job.ErrMismatch) {
		t.Errorf("without its key: %v", err)
	}
	if j.Format = 0; must(j.Open(t.Context(), builtin.Games())).Job.Format != 1 {
		t.Error("a job without such keys should keep format 1")
	}
}

func TestMarksAreLooks(t *testing.T) {
	for n := uint64(0); n < sim.MaxGames; n = job.NextMark(n) {
		if mark := job.NextMark(n); mark <= n || sim.NextLook(mark-1) != mark {
			t.Fatalf("the mark after %d is %d", n, mark)
		}
	}
}

func TestTheLogIsTheSameOnAnyWorkersAndAddsUpToTheResult(t *testing.T) {
	work := must(wumpusJob(job.Tournament, 72_000, "idle", "random", "cautious").Open(context.Background(), builtin.Games()))
	logOf := func(workers int) (string, *job.Result) {
		var text strings.Builder
		log := job.NewLog(&text, "log", false, 2)
		result := must(job.Local{Workers: workers, Log: must(log, log.Start())}.Execute(t.Context(), work))
		return text.String(), result
	}
	text, result := logOf(1)
	if other, _ := logOf(3); other != text {
		t.Error("three workers wrote another log than one")
	}
	rows, points := must(csv.NewReader(strings.NewReader(text)).ReadAll())[1:], map[string]float64{}
	for i, row := range rows {
		if row[1] != strconv.Itoa(i/6) {
			t.Fatalf("row %d is %v", i, row)
		}
		points[row[4]] += must(strconv.ParseFloat(row[5], 64))
		points[row[10]] += must(strconv.ParseFloat(row[11], 64))
	}
	for _, s := range result.Tournament.Standings {
		if mean := points[s.Bot] / float64(s.Games); len(rows) != 72_000 || mean != s.Mean {
			t.Errorf("%s has a mean of %v, but %v in %d rows", s.Bot, s.Mean, mean, len(rows))
		}
	}
}

func TestANameThatIsNotUTF8SurvivesStorage(t *testing.T) {
	var stored job.Job
	now := job.Job{Spec: registry.Spec{Settings: []byte("{}"), Bots: []string{"caf\xe9\xe9.py"}}}
	text, _ := json.Marshal(now)
	if err := json.Unmarshal(text, &stored); err != nil || job.Differences(stored, now) != nil {
		t.Errorf("%v, %v", err, job.Differences(stored, now))
	}
}
