package view_test

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playout/playout/games/maze/internal/view"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

func puzzleOf(t *testing.T, text string) view.Puzzle {
	t.Helper()
	g, err := maze.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	solved, err := mazesolve.Solve(t.Context(), g, mazesolve.Options{})
	if err != nil || solved.Solutions == 0 {
		t.Fatal(solved.Status, err)
	}
	return view.Puzzle{Maze: g, Solution: solved.Solution, Grade: "easy", Unique: solved.Status == mazesolve.Unique}
}

func TestPlayingInChromium(t *testing.T) {
	file := filepath.Join(t.TempDir(), "play.html")
	puzzles := []view.Puzzle{puzzleOf(t, "5 . .\n. . ↑\n. ← 2"), puzzleOf(t, "1 .\n. 1"), puzzleOf(t, "2 5 . .\n. . . 1\n. . . .\n4 . . .")}
	if err := textio.WriteFile(file, func(w io.Writer) error { return view.Page(t.Context(), w, puzzles) }); err != nil {
		t.Fatal(err)
	}
	b := startBrowser(t)
	b.open(file)
	cell := func(row, column int) params {
		return b.eval(fmt.Sprintf(`(({x, y}) => ({x, y}))(new DOMPoint(%d, %d).matrixTransform(board.getScreenCTM()))`, 100*column-50, 100*row-50)).(params)
	}
	expect := func(after, cells, status string) {
		t.Helper()
		gotCells, gotStatus := b.eval(`game.cells.join("")`), b.eval(`document.getElementById("status").textContent`).(string)
		if cells != "" && gotCells != cells || !strings.Contains(gotStatus, status) {
			t.Fatalf("after %s: %s and %q, want %s and %q", after, gotCells, gotStatus, cells, status)
		}
	}

	b.drag(cell(1, 1), cell(2, 2), cell(1, 3))
	expect("a drag", "5→→XX↑X←2", "")
	b.drag(cell(1, 3))
	expect("a click", "5→XXX↑X←2", "")
	b.click("undo")
	b.drag(cell(3, 3), cell(2, 2))
	b.click("check")
	expect("a wrong ray", "5→→X↖↑X←2", "row 2, column 2 is wrong")
	b.swipe(cell(1, 1), cell(2, 2), cell(3, 3))
	expect("a swipe over it", "5→→X↘↑X←2", "")
	b.open(file)
	b.press("Enter")
	expect("a reload", "5→→X↘↑X←2", "No mistakes so far, with 2 cells")
	b.press("X", "X", "Backspace")
	expect("keys", "5→→↓↘↑X←2", "")
	b.press("U")
	expect("undoing by key", "5→→↓↘↑↓←2", "Solved")

	b.click("next")
	b.press("X", "ArrowRight", "W")
	expect("either of two solutions", "1↑↓1", "Solved")
	b.press("U", "U", "ArrowLeft", "D", "ArrowDown", "A")
	expect("the other", "1→←1", "Solved")

	b.click("next")
	b.click("hint")
	expect("a hint", "25XXXXX1XXXX4XXX", "Only the → ray of the 4")
	for range 2 * 12 {
		b.press("H")
	}
	expect("all the hints", "", "Solved")
}

func TestTheBookHasItsAnswersAtTheBack(t *testing.T) {
	var puzzles []view.Puzzle
	for range 40 {
		puzzles = append(puzzles, puzzleOf(t, "2 5 . .\n. . . 1\n. . . .\n4 . . ."))
	}
	var book, again bytes.Buffer
	if err := view.Book(&book, puzzles); err != nil || view.Book(&again, puzzles) != nil || !bytes.Equal(book.Bytes(), again.Bytes()) {
		t.Fatal("two books differ: ", err)
	}
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "pdftotext"), "-", "-")
	cmd.Stdin = &book
	text, err := cmd.Output()
	front, back, _ := strings.Cut(string(text), "\fAnswers")
	for i := range puzzles {
		if title := fmt.Sprintf("Maze %d (easy)", i+1); err != nil || strings.Count(front, title) != 1 || strings.Count(back, title) != 1 {
			t.Fatalf("%v: no %s on both sides of\n%s", err, title, text)
		}
	}
}
