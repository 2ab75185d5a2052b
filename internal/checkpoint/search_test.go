package checkpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/internal/tune"
	"github.com/playout/playout/sim"
)

var errCut = errors.New("cut short")

// A cutExecutor stops after some numbers, in the middle of a round.
type cutExecutor struct {
	tune.Executor
	task trial.Task
	left uint64
}

func (c *cutExecutor) Play(ctx context.Context, round *trial.Round, tally *trial.Tally, save func() error) error {
	if needed := round.Size() - tally.Count; needed <= c.left {
		c.left -= needed
		return c.Executor.Play(ctx, round, tally, save)
	}
	c.task.Round = round
	tally.Merge(must(sim.NewRunner(&c.task, 1).Range(ctx, tally.Count, tally.Count+c.left)))
	return errCut
}

// search is that of testdata/search1-METHOD.json, of which it plays at most some more games.
func search(name, method string, games, most uint64) (string, error) {
	ctx := context.Background()
	spec := must(must(builtin.Games().Find("wumpus")).Spec(ctx, nil, "hunter@return_rounds=90"))
	work := must(job.Job{Kind: job.Tune, Spec: spec, Games: games}.Open(ctx, builtin.Games()))
	params := must(tune.ParseParams([]string{"pit_risk=0.01:1:log", "return_rounds"}, work.Arena.Roster()[0].Params()))
	options, arena := tune.Options{Params: params, Method: method, Games: games}, work.Arena.(registry.Tunable)
	saved, err := OpenSearch(name, work.Job, options)
	if err != nil {
		return "", err
	}
	executor := &cutExecutor{tune.Local(arena, 0, 2), trial.Task{Arena: arena}, most}
	result, err := tune.Run(ctx, arena.Info(), options, saved.Player(executor))
	return string(must(json.Marshal(result))), errors.Join(err, executor.Close(), saved.Save())
}

func TestASearchResumesAnywhere(t *testing.T) {
	name := filepath.Join(t.TempDir(), "state")
	want := must(search("", "model", 900, 900))
	cuts := 0
	got, err := search(name, "model", 900, 131)
	for ; errors.Is(err, errCut) && cuts < 10; cuts++ {
		got, err = search(name, "model", 900, 131)
	}
	if err != nil || got != want || cuts < 5 {
		t.Errorf("after %d cuts: %v, %s, want %s", cuts, err, got, want)
	}
	if _, err := search(name, "spsa", 1000, 0); err == nil || !strings.Contains(err.Error(), "--games was 900, and is now 1000\n  --method was model") {
		t.Errorf("another search gives %v", err)
	}
	if _, err := Load(name, works(64)); err == nil || !strings.Contains(err.Error(), "another command") {
		t.Errorf("a run gives %v", err)
	}
}

// A released method must keep its choices, or its checkpoints could not resume. These samples hold every round.
func TestSearchesOfFormat1Resume(t *testing.T) {
	for _, method := range []string{"model", "spsa", "cma", "random"} {
		dir := t.TempDir()
		write(t, dir, "state", read("testdata", "search1-"+method+".json"))
		if got, err := search(filepath.Join(dir, "state"), method, 900, 0); err != nil || got != must(search("", method, 900, 900)) {
			t.Errorf("%s: %v, %s", method, err, got)
		}
	}
}

func FuzzSearch(f *testing.F) {
	var outer envelope
	if err := json.Unmarshal(read("testdata", "search1-spsa.json"), &outer); err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(outer.Content))
	f.Add(bytes.Replace(outer.Content, []byte(`"rounds":[`), []byte(`"rounds":[{},`), 1))
	f.Fuzz(func(t *testing.T, content []byte) {
		dir := t.TempDir()
		write(t, dir, "state", []byte(`{"playout_checkpoint":1,"sha256":"`+checksum(content)+`","content":`+string(content)+"}"))
		_, err := search(filepath.Join(dir, "state"), "spsa", 900, 0)
		if bytes.Equal(content, outer.Content) && err != nil {
			t.Fatal(err)
		}
	})
}
