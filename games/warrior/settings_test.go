package warriorgame

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
)

func TestALargeFileStaysOutOfTheSettings(t *testing.T) {
	text := strings.Repeat("# a comment\n", 100_000) + "level: 1\ngrants: walk! rescue!\n|@C>|\nlevel: 2\n|@.C>|\n"
	file := filepath.Join(t.TempDir(), "floors")
	if err := os.WriteFile(file, []byte(strings.ReplaceAll(text, "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	open := func() *job.Work {
		t.Helper()
		spec, err := Game.Entry().Spec(t.Context(), []string{"--floors", file}, "random")
		if err != nil {
			t.Fatal(err)
		}
		work, err := job.Job{Kind: job.Run, Spec: spec, Games: 1}.Open(t.Context(), registry.Games{Game.Entry()})
		if err != nil {
			t.Fatal(err)
		}
		return work
	}
	plain := open()
	if size := len(plain.Job.Spec.Settings); size > 200 {
		t.Errorf("the settings take %d bytes", size)
	}

	// Jobs share the levels that were read, so the points of one must not reach another.
	generous := plain.Job
	generous.Spec.Settings = json.RawMessage(strings.Replace(string(plain.Job.Spec.Settings), "{", `{"rescue_points":50,`, 1))
	var scores []float64
	for _, j := range []job.Job{generous, plain.Job} {
		work, err := j.Open(t.Context(), registry.Games{Game.Entry()})
		if err != nil {
			t.Fatal(err)
		}
		scores = append(scores, work.Arena.Info().MaxScore)
	}
	if scores[0] != 60 || scores[1] != 24 {
		t.Errorf("the highest scores are %v", scores)
	}

	// A checkpoint of release 1 has the whole text.
	for stored, differences := range map[string]int{text: 0, text + "#": 1} {
		was := plain.Job
		was.Spec.Settings, _ = json.Marshal(towerSettings{Tower: "custom", Text: stored, Abilities: "normal"})
		if got := job.Differences(was, plain.Job); len(got) != differences {
			t.Errorf("the differences are %q", got)
		}
	}

	registry.InlineAll()
	if size := len(open().Job.Spec.Settings); size < len(text) {
		t.Errorf("the settings for a cluster take only %d bytes", size)
	}
}
