package site

import (
	"io"
	"strings"

	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
)

// markdown writes the standings for a post on a forum, which has a narrow column and a limit on its length.
func (c *contest) markdown(w io.Writer) error {
	escape := tabular.MarkdownText
	blocks := []string{"## " + escape(c.Title), escape(c.Summary + ".")}
	if len(c.Modes) > 1 {
		table := tabular.Table{Header: []string{"rank", "entry", "author", "points"}}
		for _, m := range c.Modes {
			table.Header = append(table.Header, m.Name)
		}
		for _, e := range c.Entries {
			cells := []any{e.Rank, e.Name, e.Author, e.Points}
			for _, p := range e.Parts {
				cells = append(cells, p.Place())
			}
			table.Add(cells...)
		}
		blocks = append(blocks, "### Overall", report.WithoutEmptyColumns(table).Markdown(), c.Rule)
	}
	for _, m := range c.Modes {
		blocks = append(blocks, "### "+escape(m.Name), escape(strings.Join(append([]string{m.Summary}, m.Notes...), " ")))
		table := tabular.Table{Header: []string{"rank", "entry", "author", m.Measure, "95% interval"}}
		for _, p := range m.Ranked {
			author := p.Entry.Author
			if len(c.Modes) > 1 { // the overall table has it
				author = ""
			}
			table.Add(p.Standing.Rank, p.Entry.Name, author, p.Mean, p.Span)
		}
		if table.Rows != nil {
			blocks = append(blocks, report.WithoutEmptyColumns(table).Markdown())
		}
		for _, p := range m.Excluded {
			blocks = append(blocks, escape("Excluded: "+p.Entry.Name+": "+p.BriefReason()))
		}
	}
	_, err := io.WriteString(w, textio.Printable(strings.Join(blocks, "\n\n"))+"\n")
	return err
}

// BriefReason is the first line of the reason for an exclusion, with the last, where a traceback names its error.
func (p *part) BriefReason() string {
	lines := strings.Split(p.Exclusion.Reason, "\n")
	if len(lines) == 1 {
		return lines[0]
	}
	return strings.TrimSuffix(lines[0], "Traceback (most recent call last):") + " … " + strings.TrimSpace(lines[len(lines)-1])
}
