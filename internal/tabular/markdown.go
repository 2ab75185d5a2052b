package tabular

import "strings"

// Markdown writes the table for GitHub, without a final newline.
func (t Table) Markdown() string {
	row := func(cells []string) string {
		line := "|"
		for _, cell := range cells {
			line += " " + MarkdownText(cell) + " |"
		}
		return line
	}
	rows := []string{row(t.Header), strings.Repeat("|---", len(t.Header)) + "|"}
	for _, cells := range t.Rows {
		rows = append(rows, row(cells))
	}
	return strings.Join(rows, "\n")
}

// MarkdownText escapes text for a line of Markdown.
var MarkdownText = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", " ", `\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`",
	"[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`, "#", `\#`,
).Replace
