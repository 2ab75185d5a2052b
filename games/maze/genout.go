package mazegame

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playout/playout/games/maze/internal/view"
	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

// otherFormats gives advice for the extensions that promise something other than JSON lines.
var otherFormats = map[string]string{
	"maze dataset writes Parquet":                                    ".parquet .pq .arrow .feather",
	"pipe the output through gzip or another program to compress it": ".gz .gzip .tgz .zip .zst .bz2 .xz .7z .tar",
	"maze solve --out draws a maze":                                  ".svg .png .jpg .jpeg .gif .webp",
	"name a file that ends in .jsonl": ".csv .tsv .xls .xlsx .ods .yaml .yml .toml .xml .md .tex .doc .docx .pkl .pickle .npy .npz " +
		".pt .h5 .hdf5 .orc .avro .db .sqlite .cnf",
}

func extensionOf(name string) string { return strings.ToLower(filepath.Ext(name)) }

// forPeople tells whether a file is a book or a page to play on, which holds no records.
func forPeople(name string) bool {
	return slices.Contains([]string{".pdf", ".html", ".htm"}, extensionOf(name))
}

// maxCellsForPeople bounds a book or a page, which is made in memory.
const maxCellsForPeople = 1_000_000

// checkGenOut tells whether maze gen can write a job to a file of this name.
func checkGenOut(name string, job mazegen.Job) error {
	if most := uint64(maxCellsForPeople / max(100, job.Width*job.Height)); forPeople(name) && job.Count > most {
		return fmt.Errorf("a book or a page holds at most %s of this size: lower --count", textio.Counted(most, "maze"))
	}
	for advice, extensions := range otherFormats {
		if slices.Contains(strings.Fields(extensions), extensionOf(name)) {
			return fmt.Errorf("--out is %s, but the records are JSON lines: %s", textio.Quote(name), advice)
		}
	}
	return textio.CheckWritable(name)
}

// convertRecords has generate write records, and gives w what the file's name asks for: those, a book or a page.
// A run that stops short gives the mazes made so far, and its error.
func convertRecords(ctx context.Context, name string, w io.Writer, generate func(io.Writer) error) error {
	if !forPeople(name) {
		return generate(w)
	}
	var (
		records bytes.Buffer
		puzzles []view.Puzzle
	)
	stopped := generate(&records)
	for line := range bytes.Lines(records.Bytes()) {
		var record struct {
			Metadata struct {
				Maze, Solution maze.Grid
				Grade          string
				Status         mazesolve.Status
			}
		}
		if err := json.Unmarshal(line, &record); err != nil {
			return err
		}
		m := record.Metadata
		puzzles = append(puzzles, view.Puzzle{Maze: m.Maze, Solution: m.Solution, Grade: m.Grade, Unique: m.Status == mazesolve.Unique})
	}
	switch {
	case len(puzzles) == 0:
		return stopped
	case extensionOf(name) == ".pdf":
		return cmp.Or(view.Book(w, puzzles), stopped)
	}
	return cmp.Or(view.Page(ctx, w, puzzles), stopped)
}
