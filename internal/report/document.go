// Package report lays results out for people.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
)

// A Format writes the results of one command.
type Format func(w io.Writer, results []*job.Result) error

// FormatOf chooses a format by a file's extension. Standard output, "-", gets JSON.
func FormatOf(file string) (Format, error) {
	switch extension := strings.ToLower(filepath.Ext(file)); {
	case extension == ".html" || extension == ".htm":
		return HTML, nil
	case extension == ".md" || extension == ".markdown":
		return Markdown, nil
	case extension == ".csv":
		return CSV, nil
	case extension == ".json" || extension == ".jsonl" || file == "-":
		return JSON, nil
	case extension == ".txt":
		return Text, nil
	}
	return nil, fmt.Errorf("cannot tell the format of %s: end its name in .html, .md, .csv, .json or .txt", file)
}

// A document is one result, laid out for any format that people read. All its text is plain, and not yet escaped.
type document struct {
	Title    string
	Headline string
	Notes    []string // what to know before trusting the figures
	Sections []section
	Excluded string
	Faults   string
	Footer   string
	Replay   string
}

type section struct {
	Heading string
	Table   tabular.Table
	Lines   []string
	Code    string // a line to copy
	// Shades, if set, has a figure from 0 to 1 for the cells of the table that are to be tinted, and NaN for others.
	Shades [][]float64
	Chart  func() (svg string, err error)
	// Detail keeps the section out of the terminal, and Wide out of Markdown as well.
	Detail, Wide bool
}

func (s section) isEmpty() bool { return len(s.Table.Rows) == 0 && len(s.Lines) == 0 }

func layOut(r *job.Result) document {
	switch {
	case r.Compare != nil:
		return comparisonDocument(r)
	case r.Tournament != nil:
		return tournamentDocument(r)
	default:
		return runDocument(r)
	}
}

// JSON writes one line for each result.
func JSON(w io.Writer, results []*job.Result) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, r := range results {
		if err := encoder.Encode(withSweep(r)); err != nil {
			return err
		}
	}
	return nil
}

// Text writes results for a terminal.
func Text(w io.Writer, results []*job.Result) error {
	if len(results) > 0 && results[0].Job.Sweep != nil {
		return writeText(w, layOutAll(results)[:1])
	} else if len(results) > 0 && results[0].Run != nil {
		return Run(w, results[0].Run, runReplay(results[0]))
	}
	return writeText(w, layOutAll(results))
}

func layOutAll(results []*job.Result) (documents []document) {
	for _, r := range results {
		d := layOut(r)
		if r.Job.Sweep != nil {
			d.Title = fmt.Sprintf("With %s: %s", r.Job.Sweep, d.Title)
		}
		documents = append(documents, d)
	}
	if len(results) > 0 && results[0].Job.Sweep != nil {
		return slices.Insert(documents, 0, sweepDocument(results, documents))
	}
	return documents
}

func writeText(w io.Writer, documents []document) error {
	var parts []string
	for _, d := range documents {
		var text strings.Builder
		text.WriteString(lines(d.Title) + lines(d.Notes...))
		if d.Headline != "" {
			text.WriteString("\n" + lines(d.Headline))
		}
		for _, s := range d.Sections {
			if s.Detail || s.Wide || s.isEmpty() {
				continue
			}
			text.WriteString("\n")
			if len(s.Table.Rows) > 0 {
				text.WriteString(s.Table.String())
			}
			text.WriteString(lines(s.Lines...))
			if s.Code != "" {
				text.WriteString(lines("  " + s.Code))
			}
		}
		if d.Footer != "" {
			text.WriteString("\n" + lines(d.Footer) + "See a game with: " + d.Replay + "\n")
		}
		parts = append(parts, text.String()+d.Excluded+d.Faults)
	}
	_, err := io.WriteString(w, textio.Printable(strings.Join(parts, "\n\n")))
	return err
}

// lines gives each text one line, so that a bot's name cannot forge another.
func lines(list ...string) string {
	var text strings.Builder
	for _, line := range list {
		text.WriteString(strings.ReplaceAll(line, "\n", " ") + "\n")
	}
	return text.String()
}

// Markdown writes results with GitHub's tables.
func Markdown(w io.Writer, results []*job.Result) error { return writeMarkdown(w, layOutAll(results)) }

func writeMarkdown(w io.Writer, documents []document) error {
	var blocks []string
	paragraphs := func(list ...string) {
		for _, text := range list {
			if text != "" {
				blocks = append(blocks, tabular.MarkdownText(text))
			}
		}
	}
	// An indented block has no fence that its text could close.
	code := func(text string) { blocks = append(blocks, "    "+indented(strings.TrimSpace(text), "    ")) }
	for _, d := range documents {
		blocks = append(blocks, "# "+tabular.MarkdownText(d.Title))
		if d.Headline != "" {
			blocks = append(blocks, "**"+tabular.MarkdownText(d.Headline)+"**")
		}
		paragraphs(d.Notes...)
		for _, s := range d.Sections {
			if s.Wide || s.isEmpty() {
				continue
			}
			blocks = append(blocks, "## "+tabular.MarkdownText(s.Heading))
			if len(s.Table.Rows) > 0 {
				blocks = append(blocks, s.Table.Markdown())
			}
			if paragraphs(s.Lines...); s.Code != "" {
				code(s.Code)
			}
		}
		if d.Excluded != "" {
			blocks = append(blocks, "## Excluded")
			code(d.Excluded)
		}
		if d.Faults != "" {
			blocks = append(blocks, "## Faults")
			code(d.Faults)
		}
		if d.Footer != "" {
			paragraphs(d.Footer + ". See a game with:")
			code(d.Replay)
		}
	}
	_, err := io.WriteString(w, textio.Printable(strings.Join(blocks, "\n\n"))+"\n")
	return err
}
