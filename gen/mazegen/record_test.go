package mazegen_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/sim/maze"
)

// Splits of stored data sets follow from the hash, so its values must stay.
func TestHash(t *testing.T) {
	for text, want := range map[string]bool{
		"2 . .\n. . 2": true, ". . 2\n2 . .": true, "2 .\n. .\n. 2": true, "2 → .\n. . 2": true, "2 . 2\n. . .": false, "3 . .\n. . 1": false,
	} {
		g, err := maze.Parse([]byte(text))
		if got := mazegen.Hash(g); err != nil || (got == 0xe6959744392cdf56) != want {
			t.Errorf("%q: %#x, %v", text, got, err)
		}
	}
}

func TestDifferentQuestionsHaveDifferentIDs(t *testing.T) {
	base := newJob(mazegen.Easy, 30, 4, 3)
	english, chinese := base, base
	english.Language, chinese.Language = mazegen.English, mazegen.Chinese
	questions := map[string]string{}
	for _, job := range []mazegen.Job{base, english, chinese, filled(base, 0.3, 0.3), filled(base, 0.6, 0.6), newJob(mazegen.Easy, 30, 3, 4)} {
		text, _, _ := generate(t, job, 1)
		for line := range bytes.Lines(text) {
			var r struct {
				Question string
				Metadata struct {
					ID        string `json:"trace_id"`
					Hash      string
					Candidate uint64
					Maze      maze.Grid
				}
			}
			if err := json.Unmarshal(line, &r); err != nil {
				t.Fatal(err)
			}
			m := r.Metadata
			if earlier, seen := questions[m.ID]; seen && earlier != r.Question {
				t.Fatalf("%s is the id of\n%s\nand of\n%s", m.ID, earlier, r.Question)
			}
			questions[m.ID] = r.Question
			q := job.Question(mazegen.Candidate{Index: m.Candidate, Maze: m.Maze, Status: "unique"})
			if q.ID != m.ID || q.Text != r.Question || m.Hash != fmt.Sprintf("%016x", mazegen.Hash(m.Maze)) {
				t.Fatalf("%+v is not in\n%s", q, line)
			}
		}
	}
}
