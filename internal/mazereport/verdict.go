package mazereport

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/stats"
)

// AppendVerdict appends a verdict in words.
func AppendVerdict(out []byte, v maze.Verdict) []byte {
	if v.Correct() {
		return append(out, "correct"...)
	}
	return fmt.Appendf(out, "wrong (%s): %s", v.Code, v.Reason)
}

// AppendVerdictJSON appends the line that maze verify --json prints.
func AppendVerdictJSON(out []byte, record *maze.Record, v maze.Verdict) []byte {
	out = strconv.AppendBool(append(out, `{"correct":`...), v.Correct())
	out = append(append(out, `,"reason_code":"`...), v.Code.String()...)
	out = appendString(append(out, `","reason":`...), v.Reason)
	if v.Row > 0 {
		out = strconv.AppendInt(append(out, `,"row":`...), int64(v.Row), 10)
		out = strconv.AppendInt(append(out, `,"column":`...), int64(v.Column), 10)
	}
	out = strconv.AppendInt(append(out, `,"line":`...), int64(record.Line), 10)
	if len(record.ID) > 0 {
		out = appendString(append(out, `,"id":`...), string(record.ID))
	}
	return append(out, "}\n"...)
}

// appendString leaves to encoding/json only the strings that need escapes.
func appendString(out []byte, text string) []byte {
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			quoted, _ := json.Marshal(strings.Clone(text)) // the clone keeps text off the heap
			return append(out, quoted...)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}

// A Summary counts verdicts by size, grade and reason. The zero Summary is empty.
type Summary struct {
	Bad     int  // records that could not be read
	Partial bool // the input was not read to its end

	all     score
	sizes   map[[2]int]*score
	grades  map[string]*score
	reasons [maze.CountMismatch + 1]uint64
}

type score struct{ answers, correct uint64 }

// Past these limits a grade counts as "other", so that no input makes the summary grow without bound.
const (
	maxGrades     = 32
	maxGradeBytes = 40
)

// Add counts one verdict.
func (s *Summary) Add(record *maze.Record, v maze.Verdict) {
	if s.sizes == nil {
		s.sizes, s.grades = map[[2]int]*score{}, map[string]*score{}
	}
	grade := s.grades[string(record.Grade)]
	if grade == nil && (len(s.grades) >= maxGrades || len(record.Grade) > maxGradeBytes) {
		grade = entry(s.grades, "other")
	} else if grade == nil {
		grade = entry(s.grades, string(record.Grade))
	}
	for _, counts := range [...]*score{&s.all, grade, entry(s.sizes, [2]int{record.Maze.Width, record.Maze.Height})} {
		if counts.answers++; v.Correct() {
			counts.correct++
		}
	}
	s.reasons[v.Code]++
}

func entry[K comparable](scores map[K]*score, key K) *score {
	counts := scores[key]
	if counts == nil {
		counts = &score{}
		scores[key] = counts
	}
	return counts
}

func (c *score) cells(name string) []any {
	rate, interval := report.EstimatedPercent(float64(c.correct)/float64(c.answers), stats.Wilson(c.correct, c.answers))
	return []any{name, textio.Grouped(c.answers), textio.Grouped(c.correct), rate, interval}
}

// String lays the summary out as a headline and three tables. It needs at least one verdict.
func (s *Summary) String() string {
	headline := fmt.Sprintf("%s of %s correct (%s)", textio.Grouped(s.all.correct), textio.Counted(s.all.answers, "answer"),
		report.Percent(float64(s.all.correct)/float64(s.all.answers)))
	if s.Bad > 0 {
		headline += ", not counting " + textio.Counted(s.Bad, "bad record")
	}
	if s.Partial {
		headline += " (partial)"
	}

	sizes := report.Table{Header: []string{"size", "answers", "correct", "rate", "95% interval"}}
	byArea := func(a, b [2]int) int { return cmp.Or(a[0]*a[1]-b[0]*b[1], a[0]-b[0]) }
	for _, size := range slices.SortedFunc(maps.Keys(s.sizes), byArea) {
		sizes.Add(s.sizes[size].cells(fmt.Sprintf("%dx%d", size[0], size[1]))...)
	}
	grades := report.Table{Header: append([]string{"grade"}, sizes.Header[1:]...)}
	rank := map[string]int{"easy": -3, "medium": -2, "hard": -1, "": 1}
	byRank := func(a, b string) int { return cmp.Or(rank[a]-rank[b], strings.Compare(a, b)) }
	for _, grade := range slices.SortedFunc(maps.Keys(s.grades), byRank) {
		grades.Add(s.grades[grade].cells(cmp.Or(grade, "ungraded"))...)
	}
	reasons := report.Table{Header: []string{"reason", "answers", "share"}}
	for code, count := range s.reasons {
		if count > 0 {
			reasons.Add(maze.Code(code), textio.Grouped(count), report.Percent(float64(count)/float64(s.all.answers)))
		}
	}
	return fmt.Sprintf("%s\n\n%s\n%s\n%s", headline, sizes, grades, reasons)
}
