// Package hint tells a person the next step in a half-filled maze, or its first mistake.
package hint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
	"github.com/playout/playout/solver/mazetrace"
)

// A Status says what kind of hint there is.
type Status string

// The statuses.
const (
	Step          Status = "step"
	Mistake       Status = "mistake"
	Solved        Status = "solved"
	Unsatisfiable Status = "unsatisfiable" // the maze itself has no solution
)

// A Hint is one piece of advice.
type Hint struct {
	Status Status           `json:"status"`
	Text   string           `json:"text"`
	Row    int              `json:"row,omitempty"` // of the mistake, or of the first cell to fill
	Column int              `json:"column,omitempty"`
	Cells  []mazetrace.Cell `json:"cells,omitempty"` // those to fill
	Steps  []mazetrace.Step `json:"steps,omitempty"` // the reasoning, where it is short enough to follow
	Grid   maze.Grid        `json:"grid,omitzero"`   // after a step
}

func (h Hint) String() string {
	text := h.Text + "\n"
	if len(h.Steps) > 0 {
		text += "\n" + mazetrace.Text(h.Steps)
	}
	if h.Grid.Cells != nil {
		text += "\n" + h.Grid.String() + "\n"
	}
	return text
}

type phrases struct {
	place, put, cell, and, solved, unsatisfiable, changed, wrong, clashes, longSearch string
	drawn                                                                             *strings.Replacer // a trace takes drawn arrows for part of the maze
}

var languages = map[mazetrace.Language]phrases{
	mazetrace.English: {
		place: "row %d, column %d", put: "Put %s.", cell: "%s at %s", and: "; ", solved: "The maze is solved.",
		unsatisfiable: "The maze has no solution, whatever is drawn: check its numbers.",
		changed:       "The cell at %s holds %s, but the maze has %s there.",
		wrong:         "The %s at %s is a mistake: no solution has it.",
		clashes:       "The %s at %s is a mistake: no solution has both it and the arrows before it.",
		longSearch:    " Only a long search shows why.",
		drawn:         strings.NewReplacer("is pre-filled", "is drawn", "pre-filled ", "", "There is no solution", "That is a contradiction"),
	},
	mazetrace.Chinese: {
		place: "第%d行第%d列", put: "请填入：%s。", cell: "%[2]s为%[1]s", and: "；", solved: "迷宫已经解完。",
		unsatisfiable: "无论怎样填，此题都无解：请检查数字。",
		changed:       "%s是%s，但原题中是%s。",
		wrong:         "%[2]s的%[1]s是错的：任何解都不含它。",
		clashes:       "%[2]s的%[1]s是错的：没有哪个解同时含有它和它前面的箭头。",
		longSearch:    "其理由需要很长的搜索。",
		drawn:         strings.NewReplacer("预先填好", "已经画好", "此题无解", "出现矛盾"),
	},
}

// NumbersOf returns a grid without its arrows.
func NumbersOf(grid maze.Grid) maze.Grid {
	g := grid.Clone()
	for i, cell := range g.Cells {
		if cell.IsArrow() {
			g.Cells[i] = maze.Empty
		}
	}
	return g
}

type adviser struct {
	puzzle   maze.Grid
	language mazetrace.Language
	phrases
}

// For advises on a grid of the maze's size. Mistakes are sought in reading order.
func For(ctx context.Context, puzzle, grid maze.Grid, language mazetrace.Language) (Hint, error) {
	a := adviser{puzzle, language, languages[language]}
	var drawn []int
	for i, given := range puzzle.Cells {
		switch cell := grid.Cells[i]; {
		case cell == given:
		case given == maze.Empty && cell.IsArrow():
			drawn = append(drawn, i)
		default:
			return a.mistake(i, fmt.Sprintf(a.changed, a.placeOf(i), cell, given)), nil
		}
	}
	solved, err := solve(ctx, grid)
	switch {
	case err != nil:
		return Hint{}, err
	case solved.Solutions == 0:
		return a.firstMistake(ctx, grid, drawn)
	case !slices.Contains(grid.Cells, maze.Empty):
		return Hint{Status: Solved, Text: a.solved}, nil
	}
	return a.nextStep(ctx, grid, solved)
}

func solve(ctx context.Context, g maze.Grid) (mazesolve.Result, error) {
	result, err := mazesolve.Solve(ctx, g, mazesolve.Options{Budget: 1_000_000})
	if err == nil && result.Status == mazesolve.Unknown {
		err = errors.New("the maze is too hard to give a hint for: try maze solve with a larger --budget")
	}
	return result, err
}

func (a adviser) placeOf(at int) string {
	return fmt.Sprintf(a.place, at/a.puzzle.Width+1, at%a.puzzle.Width+1)
}

func (a adviser) mistake(at int, text string) Hint {
	return Hint{Status: Mistake, Text: text, Row: at/a.puzzle.Width + 1, Column: at%a.puzzle.Width + 1}
}

// firstMistake finds the first drawn arrow that leaves no solution with those before it.
func (a adviser) firstMistake(ctx context.Context, grid maze.Grid, drawn []int) (Hint, error) {
	with := func(cells []int) maze.Grid {
		g := a.puzzle.Clone()
		for _, at := range cells {
			g.Cells[at] = grid.Cells[at]
		}
		return g
	}
	var failure error
	fails := func(cells []int) bool {
		result, err := solve(ctx, with(cells))
		failure = cmp.Or(failure, err)
		return result.Solutions == 0
	}
	count := sort.Search(len(drawn), func(n int) bool { return fails(drawn[:n]) })
	if count == 0 || failure != nil {
		return Hint{Status: Unsatisfiable, Text: a.unsatisfiable}, failure
	}
	at, format := drawn[count-1], a.clashes
	if fails(drawn[count-1 : count]) {
		format = a.wrong
	}
	h := a.mistake(at, fmt.Sprintf(format, grid.Cells[at], a.placeOf(at)))

	const maxSteps = 12
	g, none := with(drawn[:count]), mazesolve.Result{Status: mazesolve.Unsatisfiable}
	if steps, err := mazesolve.Trace(ctx, g, mazesolve.TraceOptions{Solved: &none, MaxSteps: maxSteps}); err == nil {
		h.Steps = a.narrate(g, steps)
	}
	return h, cmp.Or(failure, ctx.Err())
}

func (a adviser) nextStep(ctx context.Context, grid maze.Grid, solved mazesolve.Result) (Hint, error) {
	const maxSteps = 500
	h, note := Hint{Status: Step, Grid: grid.Clone()}, ""
	steps, err := mazesolve.NextSteps(ctx, grid, mazesolve.TraceOptions{Solved: &solved, MaxSteps: maxSteps})
	switch at := slices.Index(grid.Cells, maze.Empty); {
	case errors.Is(err, mazesolve.ErrTraceTooLong):
		place := mazetrace.Place{Row: at/grid.Width + 1, Column: at%grid.Width + 1}
		h.Cells, note = []mazetrace.Cell{{Place: place, Arrow: solved.Solution.Cells[at].String()}}, a.longSearch
	case err != nil:
		return Hint{}, err
	default:
		h.Cells, h.Steps = steps[len(steps)-1].Cells, a.narrate(grid, steps)
	}
	var cells []string
	for _, cell := range h.Cells {
		at := (cell.Row-1)*grid.Width + cell.Column - 1
		for d := range maze.Direction(maze.Directions) {
			if d.String() == cell.Arrow {
				h.Grid.Cells[at] = maze.Arrow(d)
			}
		}
		cells = append(cells, fmt.Sprintf(a.cell, cell.Arrow, a.placeOf(at)))
	}
	h.Row, h.Column, h.Text = h.Cells[0].Row, h.Cells[0].Column, fmt.Sprintf(a.put, strings.Join(cells, a.and))+note
	return h, nil
}

// narrate words the steps, without those that only restate what is on the page.
func (a adviser) narrate(grid maze.Grid, steps []mazetrace.Step) (shown []mazetrace.Step) {
	mazetrace.Narrate(grid, steps, a.language)
	for _, step := range steps {
		if step.Rule == mazetrace.Contradiction || step.At != nil && a.puzzle.At(step.At.Row-1, step.At.Column-1) == maze.Empty {
			step.Text = a.drawn.Replace(step.Text)
		}
		restates := step.Rule == mazetrace.Given || step.Rule == mazetrace.Blocked && grid.At(step.At.Row-1, step.At.Column-1) != maze.Empty
		if !restates || len(step.Cells) > 0 {
			shown = append(shown, step)
		}
	}
	return shown
}
