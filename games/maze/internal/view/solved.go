// Package view lays out solved mazes: as text, as JSON and as pictures.
package view

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
	"github.com/playout/playout/solver/mazetrace"
)

// Solved is a maze with what solving it found.
type Solved struct {
	mazesolve.Result
	Line    int
	Maze    maze.Grid
	Rating  *float64
	Partial bool // solving was interrupted

	Explained     bool // steps were asked for
	Steps         []mazetrace.Step
	StepsComplete bool
}

// MarshalJSON writes the line that maze solve --json prints.
func (s Solved) MarshalJSON() ([]byte, error) {
	needs := &s.Needs
	if s.Needs == "" {
		needs = nil
	}
	var complete *bool
	if s.Explained {
		complete = &s.StepsComplete
	}
	return json.Marshal(struct {
		Status    mazesolve.Status  `json:"status"`
		Solutions int               `json:"solutions"`
		Exact     bool              `json:"exact"`
		Needs     *mazesolve.Method `json:"needs"`
		Solution  maze.Grid         `json:"solution"`
		Conflicts int64             `json:"conflicts"`
		Line      int               `json:"line"`
		Rating    *float64          `json:"rating"`
		Steps     []mazetrace.Step  `json:"steps,omitempty"`
		Complete  *bool             `json:"steps_complete,omitempty"`
		Partial   bool              `json:"partial,omitempty"`
	}{s.Status, s.Solutions, s.Exact, needs, s.Solution, s.Conflicts, s.Line, s.Rating, s.Steps, complete, s.Partial})
}

// String gives a headline, any steps, and the solution.
func (s Solved) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "line %d, %dx%d: %s (%s)\n", s.Line, s.Maze.Width, s.Maze.Height, s.Status, s.detail())
	count := 0
	for line := range mazetrace.Lines(s.Steps) {
		count++
		fmt.Fprintf(&text, "%4d. %-13s %s%s\n", count, line.Rule, strings.Repeat("  ", line.Depth), line.Text)
	}
	if s.Explained && !s.StepsComplete {
		fmt.Fprintln(&text, "The steps stop short of the end; a larger --max-steps, --budget, --timeout or --max-solutions may complete them.")
	}
	if s.Rating != nil {
		fmt.Fprintf(&text, "rating %.1f\n", *s.Rating)
	}
	if s.Solutions > 0 {
		fmt.Fprintln(&text, s.Solution)
	}
	return text.String()
}

func (s Solved) detail() string {
	count := textio.Counted(s.Solutions, "solution")
	switch {
	case s.Partial:
		return "partial: " + count + " before the interruption"
	case s.Needs == mazesolve.Total:
		numbers, others := s.Maze.Totals()
		return fmt.Sprintf("the numbers add up to %d, but the other cells to %d; needs total", numbers, others)
	case s.Needs != "":
		return count + "; needs " + string(s.Needs)
	case s.Exact:
		return count
	case s.Status == mazesolve.Multiple:
		return "at least " + count
	}
	return count + " so far; a larger --budget, --timeout or --max-solutions may settle it"
}
