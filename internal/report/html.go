package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
)

//go:embed pages
var pageFiles embed.FS

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"text": textio.Printable, "trim": strings.TrimSpace, "chart": drawChart, "shade": shade,
	}).ParseFS(pageFiles, "pages/*"))
})

// Style returns the head that all pages share.
func Style() template.HTML {
	text, _ := pageFiles.ReadFile("pages/style.html") // it is embedded
	return template.HTML(text)
}

// HTML writes one page that needs no other file, and runs no script.
func HTML(w io.Writer, results []*job.Result) error {
	return writeHTML(w, results[0].Job, layOutAll(results))
}

func writeHTML(w io.Writer, j job.Job, documents []document) error {
	return pages().ExecuteTemplate(w, "report.html", struct {
		Program   string
		Kind      job.Kind
		Game      string
		Documents []document
		Contents  bool
	}{program.Name, j.Kind, j.Spec.Game, documents, len(documents) > 1 && j.Sweep == nil})
}

func drawChart(s section) (template.HTML, error) {
	if s.Chart == nil {
		return "", nil
	}
	svg, err := s.Chart()
	return template.HTML(svg), err // the plotting library escapes its text
}

// shade tints a cell blue above one half and orange below.
func shade(s section, row, column int) template.CSS {
	if s.Shades == nil || math.IsNaN(s.Shades[row][column]) {
		return ""
	}
	lead, tint := s.Shades[row][column]-0.5, colours[0]
	if lead < 0 {
		tint = colours[1]
	}
	return template.CSS(fmt.Sprintf("background:rgba(%d,%d,%d,%.2f)", tint.R, tint.G, tint.B, 0.7*math.Sqrt(math.Abs(lead))))
}
