// Package site writes the results of a contest as web pages that need no server.
package site

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
)

//go:embed pages
var pageFiles embed.FS

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"text": textio.Printable, "style": report.Style, "percent": tabular.Percent, "grouped": textio.Grouped,
		"rating": report.Rating, "ratingSpan": report.RatingSpan, "countTable": report.CountTable, "rankSpan": report.RankSpan,
	}).ParseFS(pageFiles, "pages/*"))
})

// listFile names the files that were last written, so that those of an entry that has left can be removed, and no others.
const listFile = ".playout-files"

// Check tells, before any game is played, whether a site can be written to a folder. It makes the folder.
func Check(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return textio.CheckWritable(filepath.Join(folder, "index.html"))
}

// Write writes the site of a command's tournaments. The front page comes last, so that its links always lead somewhere.
// A replay that fails is left out, with a note.
func Write(ctx context.Context, folder, title string, results []*job.Result, notes io.Writer) error {
	c := newContest(title, results)
	w := &writer{folder: folder}
	w.writeReplays(ctx, c.replays(), notes)
	for _, e := range c.Entries {
		w.write(e.Page, func(out io.Writer) error { return pages().ExecuteTemplate(out, "entry.html", e) })
	}
	for _, m := range c.Modes {
		w.write(m.Page, func(out io.Writer) error { return report.HTML(out, []*job.Result{m.result}) })
	}
	w.write("standings.json", func(out io.Writer) error { return report.JSON(out, results) })
	w.write("standings.csv", func(out io.Writer) error { return report.CSV(out, results) })
	w.write("standings.md", c.markdown)
	w.write("index.html", func(out io.Writer) error { return pages().ExecuteTemplate(out, "index.html", c) })
	if w.err != nil {
		return w.err
	}
	return w.removeStale()
}

// A writer stops at its first error. Its names are relative, with slashes.
type writer struct {
	folder string

	mutex   sync.Mutex
	written []string
	err     error
}

func (w *writer) path(name string) string { return filepath.Join(w.folder, filepath.FromSlash(name)) }

func (w *writer) write(name string, content func(io.Writer) error) {
	if w.failed() {
		return
	}
	err := os.MkdirAll(filepath.Dir(w.path(name)), 0o777)
	if err == nil {
		err = textio.WriteFile(w.path(name), content)
	}
	w.keep(name, err)
}

func (w *writer) failed() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.err != nil
}

func (w *writer) keep(name string, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.written, w.err = append(w.written, name), errors.Join(w.err, err)
}

func (w *writer) removeStale() error {
	root, err := os.OpenRoot(w.folder)
	if err != nil {
		return err
	}
	defer root.Close()
	slices.Sort(w.written)
	earlier, _ := root.ReadFile(listFile) // a new site has none
	for _, name := range strings.Fields(string(earlier)) {
		if _, current := slices.BinarySearch(w.written, name); !current {
			if err := root.Remove(name); err != nil && !errors.Is(err, os.ErrNotExist) {
				return fmt.Errorf("cannot remove an old page of %s: %w", w.folder, err)
			}
		}
	}
	return textio.WriteBytes(w.path(listFile), []byte(strings.Join(w.written, "\n")+"\n"))
}
