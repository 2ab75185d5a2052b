package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/testkit/builtin"
)

func TestAStateOfFormat1IsStillRead(t *testing.T) {
	var state State
	if err := json.Unmarshal(must(os.ReadFile("testdata/state-1.json")), &state); err != nil || state.check() != nil {
		t.Fatal(err, state.check())
	}
	if got := must(state.Results())[0].Run; got.Games != 40 || got.Digest.String() != "a8d803450bd8f3f8" || got.Partial || got.Workers != 1 {
		t.Errorf("result %+v", got)
	}
	state.Format++
	env := newEnvironment()
	env.ExecuteWorkflow(workflowName, state)
	wantFinal(t, env.GetWorkflowError(), refusedType, "worker one refuses the shard: the job has cluster format 2")
}

func TestASettingOfALaterReleaseIsRefused(t *testing.T) {
	var state State
	text := strings.Replace(string(must(os.ReadFile("testdata/state-1.json"))), `"job":{`, `"job":{"handicap":2,`, 1)
	if err := json.Unmarshal([]byte(text), &state); err != nil || !strings.Contains(fmt.Sprint(state.check()), `unknown key "handicap"`) {
		t.Errorf("a state: %v, %v", err, state.check())
	}
	var s shard
	if err := json.Unmarshal([]byte(`{"format":1,"job":{"handicap":2},"end":5}`), &s); err != nil || s.unknownKey == nil || s.End != 5 {
		t.Errorf("a shard: %+v, %v", s, err)
	}
}

func TestTheLargestTournamentFitsAPayload(t *testing.T) {
	tournament := func(bots int) []*job.Work {
		var names []string
		for i := range bots {
			names = append(names, fmt.Sprintf("script:none*%d", i+1))
		}
		return []*job.Work{must(wumpusJob(job.Tournament, "SP", 1, 1e12, names...).Open(context.Background(), builtin.Games()))}
	}
	if _, err := ForJobs(tournament(201), Tuning{}); err == nil || !strings.Contains(err.Error(), "20,100 pairs") {
		t.Errorf("201 bots: %v", err)
	}
	works, random := tournament(200), rand.New(rand.NewPCG(1, 2))
	state := stateOf(works...)
	state.Jobs[0].Tally = *works[0].NewTally()
	// These have as many digits as the sums of 10^12 games in fixed point.
	for i := range state.Jobs[0].Tally.Match.Pairs {
		pair := &state.Jobs[0].Tally.Match.Pairs[i]
		pair.Difference.Add(random.Int64N(1e14))
		pair.HalfPoints.Add(random.Int64N(1e10))
	}
	if size := len(must(payloads.ToPayload(state)).Data); size > payloadLimit-maxRequestBytes {
		t.Errorf("the state takes %d bytes", size)
	}
}

// This test dials nothing.
func TestFlagsGoBeforeTheEnvironmentAndThatBeforeTheFile(t *testing.T) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "TEMPORAL_") {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	file := filepath.Join(t.TempDir(), "temporal.toml")
	t.Setenv("TEMPORAL_CONFIG_FILE", file)
	write := func(profile string) {
		t.Helper()
		if err := os.WriteFile(file, []byte("[profile.default]\n"+profile), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := Connection(nil).Target(); err == nil || !strings.Contains(err.Error(), file+", which does not exist") {
		t.Errorf("a missing file: %v", err)
	}
	write("")
	want := func(c Connection, settings string) {
		t.Helper()
		target := must(c.Target())
		if got := fmt.Sprintln(target.options.HostPort, target.options.Namespace, target.queue, target.options.ConnectionOptions.TLS != nil); got != settings+"\n" {
			t.Errorf("got %s, want %s", got, settings)
		}
	}
	want(nil, "127.0.0.1:7233 default playout false")
	write("address = 'file:1'\nnamespace = 'games'\n")
	want(nil, "file:1 games playout false")
	t.Setenv("TEMPORAL_ADDRESS", "environment:2")
	t.Setenv("TEMPORAL_TASK_QUEUE", "night")
	want(nil, "environment:2 games night false")
	want(Connection{"TEMPORAL_ADDRESS": "flag:3", "TEMPORAL_TLS": "true"}, "flag:3 games night true")

	write("api_key = 'made-up'\ntls.disabled = true\n")
	want(nil, "environment:2 default night false")
	want(Connection{"TEMPORAL_API_KEY": "made-up"}, "environment:2 default night true")
	want(Connection{"TEMPORAL_TLS_SERVER_NAME": "server"}, "environment:2 default night true")
	want(Connection{"TEMPORAL_API_KEY": "made-up", "TEMPORAL_TLS": "false"}, "environment:2 default night false")
	if _, err := (Connection{"TEMPORAL_TLS": "yes"}).Target(); err == nil {
		t.Error("TEMPORAL_TLS=yes is passed over")
	}
	write("namspace = 'games'\ncodec.endpoint = 'codec'\n")
	if got := must(Connection(nil).Target()).warnings; len(got) != 2 || !strings.Contains(got[0], "namspace") {
		t.Errorf("the warnings are %q", got)
	}
}
