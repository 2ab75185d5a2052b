package view

import (
	"context"
	_ "embed"
	"errors"
	"html/template"
	"io"
	"strings"

	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
	"github.com/playout/playout/solver/mazetrace"
)

var (
	//go:embed play.html
	playHTML string
	//go:embed play.js
	playScript string
)

// A playable is a maze as the page's script takes it.
type playable struct {
	Title    string     `json:"title"`
	Maze     maze.Grid  `json:"maze"`
	Solution maze.Grid  `json:"solution"`
	Unique   bool       `json:"unique"`
	Hints    []pageHint `json:"hints"`
}

// A pageHint is a step that fills cells, which holds once the cells of the hints before it are filled.
type pageHint struct {
	Text  string `json:"text"`
	Cells []int  `json:"cells"`
}

// Page writes one HTML file on which to solve the mazes. Where the context ends first, later mazes get hints without
// reasons.
func Page(ctx context.Context, w io.Writer, puzzles []Puzzle) error {
	page, err := template.New("play").Parse(playHTML)
	if err != nil {
		return err
	}
	mazes := make([]playable, len(puzzles))
	for i, p := range puzzles {
		hints, err := hintsFor(ctx, p)
		if err != nil {
			return err
		}
		mazes[i] = playable{p.title(i + 1), p.Maze, p.Solution, p.Unique, hints}
	}
	return page.Execute(w, map[string]any{"Rules": rules, "Palette": palette, "Mazes": mazes, "Script": template.JS(playScript)})
}

func hintsFor(ctx context.Context, p Puzzle) ([]pageHint, error) {
	const maxSteps, maxSentences = 20_000, 4
	hints := []pageHint{}
	if !p.Unique {
		return hints, nil
	}
	solved := mazesolve.Result{Status: mazesolve.Unique, Solution: p.Solution}
	steps, err := mazesolve.Trace(ctx, p.Maze, mazesolve.TraceOptions{Solved: &solved, MaxSteps: maxSteps})
	if err != nil && !errors.Is(err, mazesolve.ErrTraceTooLong) && ctx.Err() == nil {
		return nil, err
	}
	mazetrace.Narrate(p.Maze, steps, mazetrace.English)
	var sentences []string
	for _, step := range steps {
		for _, c := range step.Cases {
			sentences = append(sentences, c.Text)
		}
		if step.Rule != mazetrace.Blocked || len(step.Cells) > 0 {
			sentences = append(sentences, step.Text)
		}
		if len(step.Cells) == 0 {
			continue
		}
		hint := pageHint{Text: strings.Join(sentences[max(0, len(sentences)-maxSentences):], " ")}
		for _, cell := range step.Cells {
			hint.Cells = append(hint.Cells, (cell.Row-1)*p.Maze.Width+cell.Column-1)
		}
		hints, sentences = append(hints, hint), sentences[:0]
	}
	return hints, nil
}
