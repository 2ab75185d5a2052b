package maze_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim/maze"
)

const (
	puzzleJSON = `[["3", "X", "X"], ["X", "X", "↑"], ["X", "X", "4"]]`
	rightJSON  = `[["3", "→", "→"], ["↓", "↖", "↑"], ["←", "←", "4"]]`
	wrongJSON  = `[["3", "→", "→"], ["↓", "↓", "↑"], ["←", "←", "4"]]`
)

func parse(tb testing.TB, text string) maze.Grid {
	tb.Helper()
	g, err := maze.Parse([]byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func python(text string) string { return "```python\n" + text + "\n```" }

func ExampleVerifier() {
	puzzle, _ := maze.Parse([]byte("3 . .\n. . .\n. . 4"))
	var verifier maze.Verifier
	verdict := verifier.Verify(puzzle, []byte("I get [[3, →, →], [↓, ↓, ↑], [←, ←, 4]]."))
	fmt.Println(verdict.Code, verdict.Reason)
	// Output: arrow_uncovered The ↓ at row 2, column 2 lies on no ray.
}

func TestEachCheckNamesTheFirstCellAtFault(t *testing.T) {
	for _, c := range []struct {
		answer      string
		code        maze.Code
		row, column int
	}{
		{"3 → →/↓ ↖ ↑/← ← 4", maze.OK, 0, 0},
		{"3 → ↑/↓ ↘ ↑/← ← 4", maze.OK, 0, 0},
		{"3 → →/↓ ↖ ↑", maze.Shape, 0, 0},
		{"3 → →/↓ ↖/← ← 4", maze.Shape, 0, 0},
		{"3 X →/↓ ↖ ↑/← ← 5", maze.ClueChanged, 3, 3},
		{"3 0 →/↓ X ↑/X ← 4", maze.BlankLeft, 2, 2},
		{"3 → →/↓ ↖ ↓/0 ← 4", maze.NotAnArrow, 3, 1},
		{"3 → ⇒/↓ ↖ ↑/← ← 4", maze.NotAnArrow, 1, 3},
		{"3 ← →/↓ ↖ ↓/← ← 4", maze.GivenArrowChanged, 2, 3},
		{"3 ← →/↓ ↖ ↑/← ← 4", maze.ArrowUncovered, 1, 2},
		{"3 → →/↓ ↘ ↑/← ← 4", maze.CountMismatch, 1, 1},
	} {
		response := "[[" + strings.NewReplacer(" ", ", ", "/", "], [").Replace(c.answer) + "]]"
		got := new(maze.Verifier).Verify(parse(t, puzzleJSON), []byte(response))
		if got.Code != c.code || got.Row != c.row || got.Column != c.column {
			t.Errorf("%s: %+v, want %s at row %d, column %d", c.answer, got, c.code, c.row, c.column)
		}
	}
}

var responses = []struct {
	name, text      string
	lenient, strict maze.Code
}{
	{"as asked", "Done.\n" + python(rightJSON) + "\n", maze.OK, maze.OK},
	{"wrong as asked", python(wrongJSON), maze.ArrowUncovered, maze.ArrowUncovered},
	{"escapes", python(strings.ReplaceAll(rightJSON, "→", `\u2192`)), maze.OK, maze.OK},
	{"after reasoning", "<think>" + python(wrongJSON) + "</think>" + python(rightJSON), maze.OK, maze.OK},
	{"text after", python(rightJSON) + "\nCells [[1, 2], [0, 0]] were hard.", maze.OK, maze.NoAnswer},
	{"single quotes", python(strings.ReplaceAll(rightJSON, `"`, "'")), maze.OK, maze.NoAnswer},
	{"integers", python(strings.ReplaceAll(rightJSON, `"3"`, "3")), maze.OK, maze.NoAnswer},
	{"variation selector", python(strings.ReplaceAll(rightJSON, "↖", "↖\ufe0f")), maze.OK, maze.NoAnswer},
	{"assignment", python("grid = " + rightJSON), maze.OK, maze.NoAnswer},
	{"last comma", python(strings.Replace(rightJSON, "]]", "],]", 1)), maze.OK, maze.NoAnswer},
	{"json block", "```json\n" + rightJSON + "\n```", maze.OK, maze.NoAnswer},
	{"plain rows", "So:\n3 → →\n↓ ↖ ↑\n← ← 4\nDone.", maze.OK, maze.NoAnswer},
	{"csv", "3,→,→\r\n↓,↖,↑\r\n←,←,4\r\n", maze.OK, maze.NoAnswer},
	{"table", "| 3 | → | → |\n|---|---|---|\n| ↓ | ↖ | ↑ |\n| ← | ← | **4** |", maze.OK, maze.NoAnswer},
	{"rows without outer brackets", "[3, →, →]\n[↓, ↖, ↑]\n[←, ←, 4]", maze.OK, maze.NoAnswer},
	{"outer bracket on its own line", "[\n[3, →, →],\n[↓, ↖, ↑],\n[←, ←, 4]\n]", maze.OK, maze.NoAnswer},
	{"notes after", rightJSON + "\n3 → 2\n", maze.OK, maze.NoAnswer},
	{"answer tags", "<ANSWER>" + rightJSON + "</ANSWER> not " + wrongJSON, maze.OK, maze.NoAnswer},
	{"copy of the maze after", rightJSON + " solves " + puzzleJSON, maze.OK, maze.NoAnswer},
	{"only the maze", python(puzzleJSON), maze.BlankLeft, maze.BlankLeft},
	{"broken draft first", `[["3", "→"` + "\n" + rightJSON, maze.OK, maze.NoAnswer},
	{"right draft withdrawn", rightJSON + " no: " + wrongJSON, maze.ArrowUncovered, maze.NoAnswer},
	{"right draft, then plain rows", rightJSON + "\n3 → →\n↓ ↓ ↑\n← ← 4", maze.ArrowUncovered, maze.NoAnswer},
	{"right draft, then cut off", rightJSON + " no: " + wrongJSON[:20], maze.NoAnswer, maze.NoAnswer},
	{"right draft, then cut off early", rightJSON + ` no: [["3`, maze.NoAnswer, maze.NoAnswer},
	{"right draft, then gives up", rightJSON + "\nNo, this maze has no solution.", maze.NoAnswer, maze.NoAnswer},
	{"claims uniqueness", rightJSON + "\nThere is no solution other than this.", maze.OK, maze.NoAnswer},
	{"reasoning never ends", "<think>" + python(rightJSON), maze.NoAnswer, maze.NoAnswer},
	{"code is not run", python(`[["3"] + ["→"] * 2, ["↓", "↖", "↑"], ["←", "←", "4"]]`), maze.NoAnswer, maze.NoAnswer},
	{"words for arrows", `[[3, "e", "e"], ["s", "nw", "n"], ["w", "w", 4]]`, maze.NotAnArrow, maze.NoAnswer},
	{"end token", python(rightJSON) + "</s>\n<|endoftext|>", maze.OK, maze.OK},
	{"as SynLogic asks", "<think>Hm.</think><answer>" + python(rightJSON) + "\n</answer><|im_end|>", maze.OK, maze.OK},
	{"tags are only named", python(rightJSON) + " needs no <answer>...</answer> tags", maze.OK, maze.NoAnswer},
	{"tags left empty", python(rightJSON) + "<answer></answer>", maze.NoAnswer, maze.NoAnswer},
	{"tags overruled", "<answer>" + rightJSON + "</answer> Wait: " + wrongJSON, maze.ArrowUncovered, maze.NoAnswer},
	{"reasoning after", python(rightJSON) + "<reflection>" + wrongJSON + "</reflection>", maze.OK, maze.OK},
	{"opened in the prompt", python(rightJSON) + "</think>Hm.", maze.NoAnswer, maze.NoAnswer},
	{"one row again", rightJSON + ` starts with [["3", "→", "→"]].`, maze.OK, maze.NoAnswer},
	{"two rows checked", rightJSON + "\nCheck:\nRow 1: 3 → →\nRow 2: ↓ ↖ ↑\nFine.", maze.OK, maze.NoAnswer},
	{"no gaps", "3→→\n↓↖↑\n←←4", maze.OK, maze.NoAnswer},
	{"blank in a table", "| 3 | → | → |\n| ↓ |  | ↑ |\n| | ← | 4 |", maze.BlankLeft, maze.NoAnswer},
	{"note above", "3 → 2\n\n3 → →\n↓ ↖ ↑\n← ← 4", maze.OK, maze.NoAnswer},
	{"one row too long", "3 → →\n2 ↓ ↖ ↑\n← ← 4", maze.Shape, maze.NoAnswer},
	{"right draft, then no numbers", rightJSON + strings.NewReplacer("3", "→", "4", "←").Replace(rightJSON), maze.ClueChanged, maze.NoAnswer},
	{"right draft, then flat", rightJSON + " or [3, →, →, ↓, ↓, ↑, ←, ←, 4]", maze.Shape, maze.NoAnswer},
	{"nothing", "", maze.NoAnswer, maze.NoAnswer},
}

func TestFindsTheFinalAnswer(t *testing.T) {
	lenient, strict := maze.Verifier{}, maze.Verifier{Strict: true}
	for _, c := range responses {
		if got := lenient.Verify(parse(t, puzzleJSON), []byte(c.text)); got.Code != c.lenient {
			t.Errorf("%s: %+v, want %s", c.name, got, c.lenient)
		}
		if got := strict.Verify(parse(t, puzzleJSON), []byte(c.text)); got.Code != c.strict {
			t.Errorf("%s, strictly: %+v, want %s", c.name, got, c.strict)
		}
	}
}

// At this size, time that grew with the square of the text would outlast the test's timeout.
func TestLongHostileResponses(t *testing.T) {
	for _, piece := range []string{"[", "[[", `["→", "1"],`, `[["`, "[#", "[[1,", "<", "<think>", "→ →\n", "[ ", "```", "\\", "[[\n", "[[a]\n", "(", "( ", "<answer></answer>", "→ ", "3 → /", `\begin{a}`, "<td> ", "<|a|>", "[[→]]", "final answer: ", "[/"} {
		text := "[" + strings.Repeat(piece, 1_000_000/len(piece))
		if got := new(maze.Verifier).Verify(parse(t, puzzleJSON), []byte(text)); got.Correct() {
			t.Errorf("%q repeated is correct", piece)
		}
	}
}

func TestRecordedVerdicts(t *testing.T) {
	data := testenv.ReadShared(t, "maze/responses.jsonl")
	reader, verifier, count := maze.NewReader(bytes.NewReader(data)), maze.Verifier{}, 0
	for line := range bytes.Lines(data) {
		var want struct {
			Kind, Response string
			Code           string `json:"reason_code"`
		}
		record, err := reader.Next()
		if err != nil || json.Unmarshal(line, &want) != nil || string(record.Response) != want.Response {
			t.Fatalf("line %d is misread: %v", count+1, err)
		}
		if got := verifier.Verify(record.Maze, record.Response); got.Code.String() != want.Code {
			t.Errorf("%s (%s): %+v, want %s", record.ID, want.Kind, got, want.Code)
		}
		count++
	}
	if count != 82 {
		t.Errorf("%d responses, want 82", count)
	}
}

func FuzzVerify(f *testing.F) {
	for _, c := range responses {
		f.Add([]byte(c.text))
	}
	puzzle := parse(f, puzzleJSON)
	f.Fuzz(func(t *testing.T, text []byte) {
		lenient, strict := maze.Verifier{}, maze.Verifier{Strict: true}
		first := lenient.Verify(puzzle, text)
		if again := lenient.Verify(puzzle, text); again != first {
			t.Errorf("%+v, and then %+v", first, again)
		}
		strict.Verify(puzzle, text)
		final := append(bytes.Clone(text), "</think></think>"+python(rightJSON)...)
		if !lenient.Verify(puzzle, final).Correct() || !strict.Verify(puzzle, final).Correct() {
			t.Error("the reasoning hides the answer after it")
		}
	})
}
