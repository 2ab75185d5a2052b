package maze_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/playout/playout/sim/maze"
)

const nestedRecord = `{"metadata": {"maze": [[12,"X","X"],["X","→",4]], "width": 3, "height": 2}}`

var notations = map[string]string{
	"json":              `[["12","X","X"],["X","→","4"]]`,
	"indented json":     "[\n  [\n    \"12\",\n    \"X\", \"X\"\n  ],\n  [\"X\", \"\\u2192\", \"4\"]\n]\n",
	"python":            "# a maze\nmaze = [\n  [12, 'x', '.'],  # isn't [it]\n  ('X', '→', 4),\n]\n",
	"tuples":            "((12, 'x', 'x'), ('x', '→', 4))",
	"text":              "12 x .\n\n X → 4 \n",
	"indented text":     "\t12 x x\n\t\n\tx → 4",
	"old line ends":     "12 x .\rx → 4\r",
	"csv":               "12,x,x\r\n\"x\",→,4.0\r\n",
	"csv with gaps":     "12,,\n,→,4\n",
	"spreadsheet":       "sep=;\n;;;;\n;12;x;x;\n;x;→;4;\n;;;;\n",
	"tabs":              "12\tx\tx\nx\t→\t4",
	"tabs with gaps":    "12\t\t\n\t→\t4",
	"markdown":          "```\n| 12 | x | x |\n|---|---|---|\n| x | → | 4 |\n```",
	"record":            `{"Maze": [[12,"X","X"],["X","→",4]], "more": {"maze": 1}}`,
	"synlogic":          `{"answer": "[[\"]", "metadata": {"maze": [["12","X","X"],["X","→","4"]], "solution": null}}`,
	"metadata as text":  `{"metadata": "{\"maze\": [[12,\"X\",\"X\"],[\"X\",\"→\",4]]}"}`,
	"maze as text":      `{"maze": "12 x x\nx → 4"}`,
	"python dictionary": "{'maze': [[12, 'X', 'X'],\n ['X', '→', 4]], 'ok': True}",
	"published row":     `{"extra_info": {"game_data_str": ` + strconv.Quote(nestedRecord) + `}, "info": "{broken"}`,
	"info as text":      `{"info": ` + strconv.Quote(`{"game_data_str": `+strconv.Quote(nestedRecord)+`}`) + `}`,
	"verl's row":        `{"reward_model": {"ground_truth": "{\"maze\": \"12 x x\\nx → 4\"}"}, "maze": null}`,
	"emoji":             "12 x x\nx ➡️ ４",
	"list of records":   "[\n {\n  \"maze\": [[12,\"X\",\"X\"],[\"X\",\"→\",4]]\n }\n]",
}

func TestNotations(t *testing.T) {
	want := maze.Grid{Width: 3, Height: 2, Cells: []maze.Cell{
		maze.Number(12), maze.Empty, maze.Empty, maze.Empty, maze.Arrow(maze.Right), maze.Number(4),
	}}
	for name, text := range notations {
		if got, err := maze.Parse([]byte(text)); err != nil || !got.Equal(want) {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
	if got := parse(t, "3..\n..↑\nxx4"); !got.Equal(parse(t, puzzleJSON)) {
		t.Errorf("without spaces:\n%s", got)
	}
	if got := parse(t, "\t\t\n\t1\t\n\t\t\n\t\t1"); !got.Equal(parse(t, "x x x\nx 1 x\nx x x\nx x 1")) {
		t.Errorf("cells and rows left out between tabs:\n%s", got)
	}
}

func TestBadMazesGetTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "no maze",
		"[]":                    "no cells",
		"[[]]":                  "no cells",
		"1 x\nx":                "row 2 of the maze has 1 cell",
		"1 x\nx q":              `row 2, column 2 of the maze holds "q"`,
		"[[-1]]":                `"-1"`,
		"[[65001]]":             "up to 65000",
		"[[1, 'x'":              "cut off",
		"[[1, __import__('os')": "not a list of rows",
		"o 5 o\n. . .":          `row 1, column 1 of the maze holds "o"`,
		"hello there":           "expected a record",
		`{"id": 1}`:             "has no maze",
		`{"maze": [[0]]} 1`:     "the end of the record",
		`{"maze" [[0]]}`:        "a colon",
		"[[0]]\n[[0]]":          "more text follows",

		`{"maze": [[0]], "rows": 8}`:                              "states a height of 8",
		`{"size": 8, "maze": [[0]]}`:                              "states a size of 8",
		`{"maze": [[0]], "info": {"maze": [[1, "x"]]}}`:           "two different mazes",
		`{"extra_info": {"maze": [["q"]]}}`:                       `in "extra_info"`,
		"1 2 3 4\n9 . . .\n. . . .":                               "header",
		"9 0\n0 0":                                                "zeros",
		"4 . . . .\n4 . . . .\n\n4 . . . .\n4 . . . .\n4 . . . .": "a slip",
		"\x1f\x8b\x08":                                            "gzip",

		strings.Repeat("x ", 101):                      "limit of 100",
		strings.Repeat("x\n", 101):                     "limit of 100",
		strings.Repeat("x", 500):                       "limit of 100",
		`{"a": ` + strings.Repeat("[", 65) + "}":       "limit of 64",
		`{"a": "` + strings.Repeat("a", 16<<20) + `"}`: "limit of 16 MB",
	} {
		if _, err := maze.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v, want %q", text, err, want)
		}
	}
	if g := parse(t, strings.Repeat(strings.Repeat("x,", 99)+"65000\n", 100)); g.Width != 100 || g.Height != 100 {
		t.Errorf("the largest maze reads as %dx%d", g.Width, g.Height)
	}
}

// readAll lists the line of each record, negated for a bad one.
func readAll(t *testing.T, r io.Reader) (lines []int) {
	t.Helper()
	for reader := maze.NewReader(r); ; {
		record, err := reader.Next()
		if bad, ok := errors.AsType[*maze.RecordError](err); ok {
			lines = append(lines, -bad.Line)
		} else if err != nil {
			return lines
		} else if err := record.Maze.Validate(); err != nil {
			t.Fatal(err)
		} else {
			lines = append(lines, record.Line)
		}
	}
}

func TestABadRecordHidesNoOther(t *testing.T) {
	const good = `{"maze": [[1, "X"]]}` + "\n"
	for text, want := range map[string][]int{
		good + "\n" + `{"maze": [[1,` + "\n" + good: {1, -3, 4},
		`{"maze": [[1,` + "\n" + good:               {-1, 2},
		"oops\n" + good + "[1\n7\n" + good:          {-1, 2, -3, -4, 5},
		"7\n" + good:                                {1, 2},
		"[[1, 'x'],\n[[1, 'x']]\n":                  {-1, 2},
		"[" + good + ", {}, 5,\n" + good + "]":      {1, -2, -2, 3},
		"[" + good + ",":                            {1, -2},
		"[[[1, 'x']],\n [[0]]]":                     {1, 2},
		"1 x\n1 x\n\n\n2 x\nx 0\n":                  {1, 5},
		"{\n" + good[1:] + "{\n" + good[1:]:         {1, 3},
		good + "{\n" + good[1:] + good:              {1, -2, -3, 4},
	} {
		if got := readAll(t, iotest.OneByteReader(strings.NewReader(text))); !slices.Equal(got, want) {
			t.Errorf("%q: %v, want %v", text, got, want)
		}
	}
}

type mustNotRead struct{ *testing.T }

func (r mustNotRead) Read([]byte) (int, error) {
	r.Error("the reader waits for more than the line")
	return 0, io.EOF
}

func TestAnswersALineWithoutWaiting(t *testing.T) {
	for _, line := range []string{`{"maze": [[0]]}`, `{"maze": [[0]], "response": "cut`, "{oops", "not json", "[[0]]"} {
		_, _ = maze.NewReader(io.MultiReader(strings.NewReader(line+"\r\n"), mustNotRead{t})).Next()
	}
}

func TestResponseKeys(t *testing.T) {
	const (
		none   = "(none)"
		asked  = `{"role": "user", "content": "q"}`
		replyA = `{"role": "assistant", "content": "a"}`
		parts  = `[{"type": "thinking", "thinking": "t"}, {"type": "text", "text": "a"}, {"type": "text", "text": "b"}]`
	)
	for fields, want := range map[string]string{
		`"gpt_response": "a"`:                   "a",
		`"gpt_response": ""`:                    "",
		`"response": ""`:                        "",
		`"response": "b", "gpt_response": ""`:   "b",
		`"gpt_response": "a", "response": "b"`:  "b",
		`"gpt_response": "", "completion": "c"`: "c",
		`"response": null, "completion": "c"`:   "c",
		`"response": [[0]]`:                     "[[0]]",

		`"response": [{"role": "assistant", "content": "x"}, ` + asked + `, ` + replyA + `]`: "a",
		`"completion": ` + replyA: "a",
		`"gpt_response": "", "messages": [` + asked + `, ` + replyA + `]`:              "a",
		`"response": [{"role": "assistant", "content": ` + parts + `}]`:                "ab",
		`"response": {"choices": [{"message": ` + replyA + `}]}`:                       "a",
		`"response": [{"role": "assistant", "content": null, "reasoning": "t"}]`:       "",
		`"response": [{"role": "assistant", "channel": "analysis", "content": "t"}]`:   "",
		`"response": [{'from': 'human', 'value': 'q'}, {'from': 'gpt', 'value': 'a'}]`: "a",

		`"response": null`:                                      none,
		`"messages": [` + asked + `]`:                           none,
		`"info": {"game_data_str": "{\"gpt_response\": \"\"}"}`: none,

		`"response": 7`:                        "error: expected text",
		`"response": []`:                       "error: expected text",
		`"response": ["a", "b"]`:               "error: expected text",
		`"response": {"final": "a"}`:           "error: expected text",
		`"response": [` + asked + `]`:          "error: the assistant's",
		`"response": {"choices": [{}, {}]}`:    "error: 2 choices",
		`"response": "a", "completion": "b"`:   "error: keep one",
		`"gpt_response": "", "output": "text"`: `error: "output"`,
	} {
		record, err := maze.NewReader(strings.NewReader(`{"maze": [[0]], ` + fields + "}")).Next()
		if err != nil {
			t.Fatal(fields, err)
		}
		cause, isError := strings.CutPrefix(want, "error: ")
		if record.HasResponse == (isError || want == none) || record.HasResponse && string(record.Response) != want ||
			(record.ResponseErr != nil) != isError || isError && !strings.Contains(record.ResponseErr.Error(), cause) {
			t.Errorf("%s: %q, %v, %v; want %q", fields, record.Response, record.HasResponse, record.ResponseErr, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, text := range notations {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		readAll(t, bytes.NewReader(text))
		if g, err := maze.Parse(text); err == nil {
			// In plain text, a maze that does not add up may be taken to have a header, or zeros for empty cells.
			numbers, others := g.Totals()
			if numbers == others && !parse(t, g.String()).Equal(g) || !parse(t, string(g.AppendJSON(nil))).Equal(g) {
				t.Errorf("does not read back:\n%s", g)
			}
		}
	})
}

// FuzzStrings holds the reading of strings to that of encoding/json.
func FuzzStrings(f *testing.F) {
	f.Add(`a \"quoted\" word, \\\" and \\\\ then \u2191\ud83d\ude00\ud83d \/\n\\`)
	f.Fuzz(func(t *testing.T, raw string) {
		var want string
		if !utf8.ValidString(raw) || json.Unmarshal([]byte(`"`+raw+`"`), &want) != nil {
			return
		}
		record, err := maze.NewReader(strings.NewReader(fmt.Sprintf(`{"a": "%s", "response": "%[1]s", "maze": [[0]]}`, raw))).Next()
		if err != nil || string(record.Response) != want {
			t.Errorf("%+v, %v; want %q", record, err, want)
		}
	})
}
