package maze_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim/maze"
)

// generated returns some mazes with their solutions.
func generated(tb testing.TB, width, height, count int) (found []mazegen.Candidate) {
	tb.Helper()
	job := mazegen.Job{Seed: 7, Count: 1, Width: width, Height: height, Difficulty: mazegen.Easy, Language: mazegen.English}
	for c, err := range mazegen.Candidates(tb.Context(), job, 0, 1<<20, 1) {
		if err != nil {
			tb.Fatal(err)
		}
		if c.Found() {
			if found = append(found, c); len(found) == count {
				break
			}
		}
	}
	return found
}

// A style writes a grid. In row, @ stands for the cells and # for the row's number; in cell, @ stands for its text.
type style struct{ open, row, cell, betweenCells, betweenRows, close, arrows string }

func (s style) write(g maze.Grid) string {
	var rows, columns []string
	for row := range g.Height {
		var cells []string
		for column := range g.Width {
			cell := g.At(row, column)
			text := cell.String()
			if cell.IsArrow() && s.arrows != "" {
				text = strings.Fields(s.arrows)[cell.Direction()]
			}
			cells = append(cells, strings.ReplaceAll(s.cell, "@", text))
			if row == 0 {
				columns = append(columns, fmt.Sprint(column+1))
			}
		}
		rows = append(rows, strings.NewReplacer("@", strings.Join(cells, s.betweenCells), "#", fmt.Sprint(row+1)).Replace(s.row))
	}
	return strings.ReplaceAll(s.open, "#", strings.Join(columns, s.betweenCells)) + strings.Join(rows, s.betweenRows) + s.close
}

const (
	macros = `\uparrow \nearrow \rightarrow \searrow \downarrow \swarrow \leftarrow \nwarrow`
	emoji  = "⬆️ ↗️ ➡️ ↘️ ⬇️ ↙️ ⬅️ ↖️"
)

var styles = map[string]style{
	"python":          {"```python\n[", "[@]", `"@"`, ", ", ",\n ", "]\n```", ""},
	"tuples":          {"(", "(@)", "'@'", ", ", ", ", ")", ""},
	"list of tuples":  {"grid = [\n", "  (@)", "'@'", ", ", ",\n", ",\n]", ""},
	"numpy":           {"np.array([", "[@]", "'@'", " ", "\n ", "])", ""},
	"curly":           {"[", "[@]", "‘@’", ", ", ", ", "]", ""},
	"full-width":      {"答案：［", "［@］", "“@”", "，", "，\n", "］。", ""},
	"lenticular":      {"【", "【@】", "@", "、", "，", "】", ""},
	"emoji":           {"", "@", "@", " ", "\n", "", emoji},
	"row strings":     {"[", `"@"`, "@", " ", ", ", "]", ""},
	"strings by line": {"rows = [", `"@"`, "@", " ", ",\n", "]", ""},
	"json string":     {`{"answer": "[`, "[@]", `\"@\"`, ", ", `,\n`, `]"}`, ""},
	"escaped twice":   {`"[`, "[@]", `\\\"@\\\"`, ",", ",", `]"`, `\\u2191 \\u2197 \\u2192 \\u2198 \\u2193 \\u2199 \\u2190 \\u2196`},
	"rows in string":  {`{"grid": "`, "@", "@", " ", `\n`, `"}`, ""},
	"array":           {"\\[\n\\boxed{\\begin{array}{|*{3}{c|}}\n\\hline\n", "@", "@", " & ", " \\\\\n\\hline\n", "\\\\\n\\hline\n\\end{array}}\n\\]", macros},
	"tight matrix":    {`$\begin{pmatrix}`, "@", "@", "&", `\\`, `\end{pmatrix}$`, macros},
	"text matrix":     {`\left[\begin{matrix}`, "@", `\text{"@"}`, " & ", ` \\[2pt] `, `\end{matrix}\right]`, ""},
	"labelled array":  {`\begin{array}{c|cc} & # \\ \hline `, `# & @`, `\mathbf{@}`, " & ", ` \\ `, ` \end{array}`, macros},
	"list in array":   {`\boxed{\begin{aligned}[`, "&[@]", `\texttt{"}@\texttt{"}`, `,\ `, `,\\`, `]\end{aligned}}`, macros},
	"macros in table": {"", "| @ |", "$@$", " | ", "\n", "", macros},
	"labelled table":  {"| r\\c | # |\n|:-:|:-:|\n", "| **#** | @ |", "@", " | ", "\n", "", ""},
	"named rows":      {"| | A | B |\n|--|--|\n", "| Row # | @ |", "`@`", " | ", "\n", "", ""},
	"data frame":      {"   #\n", "#  @", "@", "  ", "\n", "", ""},
	"bullets":         {"", "- **Row #:** [@]", `"@"`, ", ", "\n", "", ""},
	"numbered":        {"", "#. @", "@", ", ", "\n", "", ""},
	"colons":          {"", "#: @ ✓", "@", " ", "\n", "", ""},
	"chinese rows":    {"", "第#行：@", "@", "　", "\n\n", "", ""},
	"box":             {"┌──┬──┐\n", "│ @ │", "@", " │ ", "\n├──┼──┤\n", "\n└──┴──┘", ""},
	"html":            {"<table>\n", "<tr>\n@\n</tr>", "<td>@</td>", "\n", "\n", "</table>", ""},
	"slashes":         {"It is ", "@", "@", " ", " / ", ".", ""},
	"braces":          {"{", "{@}", "@", ",", ",", "}", ""},
	"no outer list":   {"", "[@]", `"@"`, ", ", ", ", "", ""},
	"labels in line":  {"", "Row #: @", "@", " ", "; ", "", ""},
	"labels above":    {"", "Row # (from the top):\n@", "@", ", ", "\n\n", "", ""},
	"object of rows":  {"{\n", `  "row_#": [@]`, `"@"`, ", ", ",\n", "\n}", ""},
	"object in line":  {"{", `"r#": [@]`, `"@"`, ", ", ", ", "}", ""},
	"runs of tabs":    {"", "@", "@", "\t\t\t", "\n", "", ""},
	"tagged":          {"<answer>", "@", "@", " ", "\n", "</answer><|eot_id|>", ""},
	"channel":         {"<|channel|>final<|message|>", "@", "@", " ", "\n", "<|return|>", ""},
}

// spoiled returns a solution with one arrow turned.
func spoiled(solution maze.Grid) maze.Grid {
	g := solution.Clone()
	for i := len(g.Cells) - 1; ; i-- {
		if g.Cells[i].IsArrow() {
			g.Cells[i] = maze.Arrow((g.Cells[i].Direction() + 4) % maze.Directions)
			return g
		}
	}
}

// rayChecks writes the rays of a solution out again, as models do to check them.
func rayChecks(g maze.Grid) []string {
	var table, wide, pairs, bullets, arrows []string
	for i, cell := range g.Cells {
		var own []string
		for d := range maze.Direction(maze.Directions) {
			if length := g.RayLength(i/g.Width, i%g.Width, d); cell.IsNumber() && length > 0 {
				table = append(table, fmt.Sprintf("| %s | %s | %d |", cell, d, length))
				wide = append(wide, fmt.Sprintf("| %d | %d | %s | %s | %d |", i/g.Width, i%g.Width, cell, d, length))
				pairs = append(pairs, fmt.Sprintf(`("%s", %d)`, d, length))
				arrows = append(arrows, "["+strings.Repeat(d.String()+", ", length)+"]")
				own = append(own, strings.Repeat(d.String()+" ", length))
			}
		}
		if own != nil {
			bullets = append(bullets, fmt.Sprintf("- %s at (%d, %d): %s", cell, i/g.Width, i%g.Width, strings.Join(own, "")))
		}
	}
	return []string{
		"| number | ray | length |\n|-|-|-|\n" + strings.Join(table, "\n"), strings.Join(wide, "\n"), strings.Join(bullets, "\n"),
		"rays = [" + strings.Join(pairs, ", ") + "]", "[" + strings.Join(arrows, ", ") + "]",
		"as in the example, " + `[["2", "→", "→"], ["←", "←", "2"]]`, "The cells [(x, y), (0, 1)] were hard :(",
	}
}

func TestEveryNotationOfAnAnswer(t *testing.T) {
	var verifier maze.Verifier
	for _, size := range [][2]int{{3, 3}, {5, 5}, {3, 6}, {8, 4}, {11, 11}} {
		for _, c := range generated(t, size[0], size[1], 6) {
			right, wrong := styles["python"].write(c.Solution), styles["python"].write(spoiled(c.Solution))
			short := maze.Grid{Width: size[0], Height: size[1] - 1, Cells: c.Solution.Cells[:size[0]*(size[1]-1)]}
			for name, style := range styles {
				expect := func(correct bool, parts ...string) {
					t.Helper()
					text := strings.Join(parts, "\n")
					if got := verifier.Verify(c.Maze, []byte(text)); got.Correct() != correct {
						t.Fatalf("%s: %+v for\n%s", name, got, text)
					}
				}
				written := style.write(c.Solution)
				expect(true, written)
				expect(true, wrong, "So it is", written, "Done.")
				expect(false, right, "So it is", style.write(spoiled(c.Solution)))
				expect(false, right, "Final answer:", style.write(short))
				expect(false, right, "Final answer:", written[:len(written)/2])
				for _, check := range rayChecks(c.Solution) {
					expect(true, written, "", "Check:", check)
				}
			}
			for _, arrows := range []string{"N NE E SE S SW W NW", "^ a > b v c < d", "⇑ ⇗ ⇒ ⇘ ⇓ ⇙ ⇐ ⇖"} {
				text := right + "\nOr rather:\n" + style{"", "@", "@", " ", "\n", "", arrows}.write(c.Solution)
				if got := verifier.Verify(c.Maze, []byte(text)); got.Correct() {
					t.Fatalf("the draft counts in\n%s", text)
				}
			}
		}
	}
}

func TestReasoningIsNoAnswer(t *testing.T) {
	puzzle, right := parse(t, puzzleJSON), python(rightJSON)
	for open, end := range map[string]string{
		"<think>": "</think>", "<Thinking>": "</Thinking>", "<reasoning>": "</reasoning>", "[THINK]": "[/THINK]",
		"◁think▷": "◁/think▷", "<|begin_of_thought|>": "<|end_of_thought|>", "<seed:think>": "</seed:think>",
		"<|channel|>analysis<|message|>": "<|end|><|start|>assistant<|channel|>final<|message|>", "analysisWe": "assistantfinal",
	} {
		for text, want := range map[string]bool{
			open + right:                                   false,
			open + "<answer>" + right + "</answer>":        false,
			open + "<reflection>Hm.</reflection>" + right:  false,
			open + right + end:                             false,
			open + right + end + "I am stuck.":             false,
			open + python(wrongJSON) + end + right:         true,
			open + "Hm." + end + right + "<｜end▁of▁text｜>": true,
		} {
			for _, verifier := range []maze.Verifier{{}, {Strict: true}} {
				if got := verifier.Verify(puzzle, []byte(text)); got.Correct() != want {
					t.Errorf("%q: %+v", text, got)
				}
			}
		}
	}
}

func TestLabelledAnswers(t *testing.T) {
	data := testenv.ReadShared(t, "cases/maze/answers.jsonl")
	reader := maze.NewReader(bytes.NewReader(data))
	for line := range bytes.Lines(data) {
		var want struct{ Correct bool }
		record, err := reader.Next()
		if err != nil || json.Unmarshal(line, &want) != nil || !record.HasResponse {
			t.Fatalf("%s is misread: %v", line, err)
		}
		verifier := maze.Verifier{Strict: record.Strict}
		if got := verifier.Verify(record.Maze, record.Response); got.Correct() != want.Correct {
			t.Errorf("%s: %+v", record.ID, got)
		}
	}
}
