package mazeverdict

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/playout/playout/sim/maze"
)

func TestVerdictJSONEscapes(t *testing.T) {
	var got struct{ ID, Reason string }
	line := AppendVerdictJSON(nil, &maze.Record{ID: []byte("a\"\\\x1b")}, maze.Verdict{Code: maze.Shape, Reason: "↑"})
	if err := json.Unmarshal(line, &got); err != nil || got.ID != "a\"\\\x1b" || got.Reason != "↑" {
		t.Errorf("%s: %v", line, err)
	}
}

func TestSummaryStaysSmall(t *testing.T) {
	var s Summary
	for i := range 1000 {
		s.Add(&maze.Record{Maze: maze.NewGrid(2, 1), Grade: fmt.Append(nil, i)}, maze.Verdict{Code: maze.Code(i % 2)})
	}
	if sizes := s.Sizes(); len(s.Grades()) != maxGrades+1 || len(sizes) != 1 || sizes[0] != (Score{"2x1", 1000, 500}) {
		t.Errorf("%d grades; sizes %v", len(s.Grades()), sizes)
	}
}
