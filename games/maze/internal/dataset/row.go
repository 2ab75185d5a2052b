package dataset

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/sim/maze"
)

// A row has the columns that verl reads.
type row struct {
	DataSource  string    `json:"data_source" parquet:"data_source,dict"`
	Prompt      []message `json:"prompt" parquet:"prompt,list"`
	Ability     string    `json:"ability" parquet:"ability,dict"`
	RewardModel struct {
		Style       string `json:"style" parquet:"style,dict"`
		GroundTruth string `json:"ground_truth" parquet:"ground_truth"`
	} `json:"reward_model" parquet:"reward_model"`
	ExtraInfo extraInfo `json:"extra_info" parquet:"extra_info"`
}

// A workedRow adds the conversation for supervised training.
type workedRow struct {
	row
	Messages []message `json:"messages,omitempty" parquet:"messages,list"`
}

type message struct {
	Role    string `json:"role" parquet:"role,dict"`
	Content string `json:"content" parquet:"content"`
}

type extraInfo struct {
	Split    string  `json:"split" parquet:"split,dict"`
	Index    int64   `json:"index" parquet:"index"`
	ID       string  `json:"trace_id" parquet:"trace_id"`
	Hash     string  `json:"hash" parquet:"hash"`
	Width    int64   `json:"width" parquet:"width"`
	Height   int64   `json:"height" parquet:"height"`
	Grade    string  `json:"grade" parquet:"grade,dict"`
	Rating   decimal `json:"rating" parquet:"rating"`
	Fill     decimal `json:"arrow_fill_rate" parquet:"arrow_fill_rate"`
	Language string  `json:"language" parquet:"language,dict"`
	Format   int64   `json:"format" parquet:"format"`
}

// A decimal always has a point in JSON, so that readers which infer a column's type see a float.
type decimal float64

func (d decimal) MarshalJSON() ([]byte, error) {
	text := strconv.FormatFloat(float64(d), 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return []byte(text), nil
}

func newRow(job mazegen.Job, it *item, split string, index int) (r workedRow) {
	question := job.Question(it.Candidate)
	r.DataSource, r.Ability, r.Prompt = "playout/arrow_maze", "logic", []message{{"user", question.Text}}
	truth := it.Maze.AppendJSON([]byte(`{"maze":`))
	truth = it.Solution.AppendJSON(append(truth, `,"solution":`...))
	r.RewardModel.Style, r.RewardModel.GroundTruth = "rule", string(append(truth, '}'))
	r.ExtraInfo = extraInfo{
		Split: split, Index: int64(index), ID: question.ID, Hash: fmt.Sprintf("%016x", mazegen.Hash(it.Maze)),
		Width: int64(job.Width), Height: int64(job.Height), Grade: string(job.Difficulty), Rating: decimal(it.rating) / 10,
		Fill: decimal(it.Fill), Language: string(question.Language), Format: Version,
	}
	if it.answer != "" {
		r.Messages = []message{r.Prompt[0], {"assistant", it.answer}}
	}
	return r
}

var spaced = strings.NewReplacer("[[", "[\n  [", "],", "],\n  ", "]]", "]\n]", ",", ", ")

func codeBlock(g maze.Grid) string {
	return "```python\n" + spaced.Replace(string(g.AppendJSON(nil))) + "\n```"
}

// A rowWriter writes one file of a data set.
type rowWriter interface {
	write(*workedRow) error
	close() error
}

func newRowWriter(spec Spec, w io.Writer) rowWriter {
	switch {
	case !spec.Parquet:
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		return jsonLines{encoder}
	case spec.MaxTrace > 0:
		return newParquetRows(w, func(r *workedRow) workedRow { return *r })
	}
	return newParquetRows(w, func(r *workedRow) row { return r.row })
}

type jsonLines struct{ *json.Encoder }

func (j jsonLines) write(r *workedRow) error { return j.Encode(r) }
func (jsonLines) close() error               { return nil }

type parquetRows[Row any] struct {
	*parquet.GenericWriter[Row]
	columns func(*workedRow) Row
	text    int // bytes in the open row group
}

func newParquetRows[Row any](w io.Writer, columns func(*workedRow) Row) rowWriter {
	// Plain encoding and Snappy are what every reader knows. The bounds of a column of prompts are of no use.
	return &parquetRows[Row]{columns: columns, GenericWriter: parquet.NewGenericWriter[Row](w,
		parquet.Compression(&parquet.Snappy), parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain), parquet.DataPageVersion(1),
		parquet.CreatedBy("playout", strconv.Itoa(Version), ""),
		parquet.SkipPageBounds("prompt", "list", "element", "content"), parquet.SkipPageBounds("messages", "list", "element", "content"),
		parquet.SkipPageBounds("reward_model", "ground_truth"))}
}

func (p *parquetRows[Row]) write(r *workedRow) error {
	const maxGroupText = 32 << 20 // a row group is held in memory, by the writer and by readers
	if _, err := p.Write([]Row{p.columns(r)}); err != nil {
		return err
	}
	p.text += len(r.Prompt[0].Content) + len(r.RewardModel.GroundTruth)
	for _, m := range r.Messages {
		p.text += len(m.Content)
	}
	if p.text < maxGroupText {
		return nil
	}
	p.text = 0
	return p.Flush()
}

func (p *parquetRows[Row]) close() error { return p.Close() }
