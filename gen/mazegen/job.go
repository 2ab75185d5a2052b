// Package mazegen makes Arrow Mazes whose grade and single solution a solver has checked, as SynLogic's records.
//
// A Job is a small value that can be serialized. Its candidate number i is a pure function of the job and i, so
// candidates can be made anywhere and in any order; a Writer then takes them in order, drops duplicates and writes
// records. Run does both on one machine. The output is the same however the work is spread.
package mazegen

import (
	"errors"
	"fmt"
	"slices"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

// Version is stamped on records. The mazes that a job gives change only with it.
const Version = 1

// A Grade says which method a maze with one solution needs.
type Grade string

// The grades. Any asks for none, and waives uniqueness: mazes come as they fall, most with many solutions.
const (
	Easy    Grade = "easy"    // propagation solves it
	Medium  Grade = "medium"  // it needs probing
	Hard    Grade = "hard"    // it needs search
	Extreme Grade = "extreme" // it needs search, and is made to need as much as Job.Effort can find
	Any     Grade = "any"
)

var gradeOf = map[mazesolve.Method]Grade{mazesolve.Propagation: Easy, mazesolve.Probing: Medium, mazesolve.Search: Hard}

// The default and the limit of Job.Effort.
const (
	DefaultEffort = 20
	MaxEffort     = 10_000
)

// A Language is that of a prompt.
type Language string

// The languages. Mixed draws one for each record.
const (
	English Language = "en"
	Chinese Language = "zh"
	Mixed   Language = "mixed"
)

// A Job says which mazes to make.
type Job struct {
	Seed       uint64   `json:"seed"`
	Count      uint64   `json:"count"`
	Width      int      `json:"width"`
	Height     int      `json:"height"`
	Difficulty Grade    `json:"difficulty"`
	Language   Language `json:"language"`
	// Each maze draws the share of its arrows to pre-fill from this range.
	MinFill float64 `json:"min_fill"`
	MaxFill float64 `json:"max_fill"`
	// MaxAttempts is the most candidates to try, over the whole job. Zero means as many as it takes.
	MaxAttempts uint64 `json:"max_attempts"`
	// Effort is the work for each extreme maze, in units of about a CPU-second. Zero means DefaultEffort.
	Effort int `json:"effort,omitzero"`
	// ResistMatching asks for extreme mazes that stay hard for a solver with the matching deduction.
	ResistMatching bool `json:"resist_matching,omitzero"`
	// Quick makes hard mazes of up to 400 cells by a faster method, which gives other mazes.
	Quick bool `json:"quick,omitzero"`
}

// Validate tells whether the job is well formed.
func (j Job) Validate() error {
	switch {
	case j.Count == 0:
		return errors.New("the count of mazes must be at least 1")
	case j.Width < 1 || j.Height < 1 || j.Width > maze.MaxSide || j.Height > maze.MaxSide:
		return fmt.Errorf("the width and height must be from 1 to %d, not %d and %d", maze.MaxSide, j.Width, j.Height)
	case j.Width*j.Height < 3:
		return errors.New("a maze needs at least 3 cells, since numbers may take only a third of them")
	case !slices.Contains([]Grade{Easy, Medium, Hard, Extreme, Any}, j.Difficulty):
		return fmt.Errorf("unknown difficulty %s: choose from easy, medium, hard, extreme, any", textio.Quote(string(j.Difficulty)))
	case !slices.Contains([]Language{English, Chinese, Mixed}, j.Language):
		return fmt.Errorf("unknown language %s: choose from en, zh, mixed", textio.Quote(string(j.Language)))
	case !(0 <= j.MinFill && j.MinFill <= j.MaxFill && j.MaxFill <= 1):
		return fmt.Errorf("the arrow fill rate must be a range within 0 to 1, not %v to %v", j.MinFill, j.MaxFill)
	case j.Effort < 0 || j.Effort > MaxEffort:
		return fmt.Errorf("the effort must be from 1 to %s, not %d", textio.Grouped(MaxEffort), j.Effort)
	case j.Difficulty != Extreme && (j.Effort != 0 || j.ResistMatching):
		return errors.New("only extreme mazes take an effort or resist matching: set the difficulty to extreme")
	case j.Difficulty != Hard && j.Quick:
		return errors.New("only hard mazes have a quick method")
	case j.Difficulty == Extreme && j.MaxFill > 0:
		return errors.New("pre-filled arrows would undo what makes a maze extreme: leave the arrow fill rate at 0")
	case j.MinFill == 1 && (j.Difficulty == Medium || j.Difficulty == Hard):
		return fmt.Errorf("a maze with every arrow pre-filled cannot be %s: lower the arrow fill rate", j.Difficulty)
	}
	return nil
}
