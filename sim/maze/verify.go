package maze

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode"
)

// A Verifier finds the final answer in a model's response and checks it, in time linear in the length of the text.
// The zero Verifier is ready. It reuses its memory, so one goroutine may use it at a time.
//
// Reasoning inside <think> tags is no answer, and where there are <answer> tags only the last pair counts. In what
// remains the answer is the last grid, written as nested lists or as plain rows. A copy of the unsolved maze does not
// displace it; a later grid that is cut off, or a statement that there is no solution, withdraws it.
type Verifier struct {
	// Strict accepts only what the prompts ask for: a response that ends with a code block tagged python, which holds
	// nothing but a JSON array of rows of strings.
	Strict bool

	puzzle      Grid
	last, next  draft
	run         draft // consecutive lines that look like rows
	row         plainRow
	scan        scanner
	found       bool   // last holds the answer so far
	end         int    // where it ends in the text
	whyNoAnswer string // set if not found
}

// Verify judges a response to a valid maze.
func (v *Verifier) Verify(puzzle Grid, response []byte) Verdict {
	v.puzzle, v.found, v.whyNoAnswer = puzzle, false, "The response holds no grid as its final answer."
	if text := afterReasoning(response); v.Strict {
		v.findStrictly(text)
	} else {
		v.find(insideAnswerTags(text))
	}
	switch answer := &v.last; {
	case !v.found:
		return Verdict{Code: NoAnswer, Reason: v.whyNoAnswer}
	case answer.oddRow > 0:
		row, width := answer.oddRow, answer.oddWidth
		if answer.width != puzzle.Width {
			row, width = 1, answer.width
		}
		return Verdict{Code: Shape, Reason: fmt.Sprintf("Row %d of the answer has a length of %d, not %d.", row, width, puzzle.Width)}
	default:
		return Check(puzzle, answer.grid())
	}
}

// lastTag returns where the last instance of a tag starts, in any letter case, or -1.
func lastTag(text []byte, tag string) int {
	last := -1
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], '<')
		if at += next; next < 0 || at+len(tag) > len(text) {
			return last
		}
		if bytes.EqualFold(text[at:at+len(tag)], []byte(tag)) {
			last = at
		}
	}
}

func afterReasoning(text []byte) []byte {
	if at := lastTag(text, "</think>"); at >= 0 {
		text = text[at+len("</think>"):]
	}
	if at := lastTag(text, "<think>"); at >= 0 && lastTag(text, "<answer>") < at {
		return text[:at] // the reasoning never ended
	}
	return text
}

func insideAnswerTags(text []byte) []byte {
	if at := lastTag(text, "<answer>"); at >= 0 {
		text = text[at+len("<answer>"):]
		if at := lastTag(text, "</answer>"); at >= 0 {
			return text[:at]
		}
	}
	return text
}

func (v *Verifier) findStrictly(text []byte) {
	const fence, opening = "```", "```python"
	v.whyNoAnswer = "The response does not end with a python code block that holds only an array of rows of double-quoted cells."
	text, closed := bytes.CutSuffix(bytes.TrimRightFunc(text, unicode.IsSpace), []byte(fence))
	start := bytes.LastIndex(text, []byte(fence))
	if !closed || start < 0 || !bytes.HasPrefix(text[start:], []byte(opening)) {
		return
	}
	v.scan.text, v.scan.at = text[start+len(opening):], 0
	v.found = v.scan.peek() == '[' && v.scan.grid(&v.last) && !v.last.loose && json.Valid(v.scan.text)
}

// find reads the text once, line by line, and leaves the final answer in v.last.
func (v *Verifier) find(text []byte) {
	v.scan.text = text
	v.run.reset()
	for at := 0; at < len(text); {
		end := len(text)
		if next := bytes.IndexByte(text[at:], '\n'); next >= 0 {
			end = at + next
		}
		if !v.extendRun(text[at:end]) {
			v.endRun(at)
			end = v.findLists(at, end)
			if end < len(text) && text[end] != '\n' {
				at = end // a list ran on to this later line
				continue
			}
		}
		at = end + 1
	}
	v.endRun(len(text))
	if v.found && givesUp(text[v.end:]) {
		v.found, v.whyNoAnswer = false, "After its last grid, the response says that there is no solution."
	}
}

// findLists reads the nested lists that start between at and end, and returns where it stopped.
func (v *Verifier) findLists(at, end int) int {
	for at < end {
		next := bytes.IndexByte(v.scan.text[at:end], '[')
		if next < 0 {
			return end
		}
		v.scan.at = at + next
		complete := v.scan.grid(&v.next)
		at = v.scan.at
		switch {
		case complete && (v.next.hasMarks() || v.next.hasShapeOf(v.puzzle)):
			v.offer(&v.next, at)
		case complete:
		case v.next.hasMarks() && !v.isPartOfPuzzle(&v.next), at == len(v.scan.text):
			v.found, v.whyNoAnswer = false, "The last grid of the response is cut off or malformed."
		}
	}
	return at
}

// isPartOfPuzzle tells whether a draft only repeats the start of the maze, with a cell left empty.
func (v *Verifier) isPartOfPuzzle(d *draft) bool {
	cells := v.puzzle.Cells
	return len(d.cells) <= len(cells) && slices.Equal(d.cells, cells[:len(d.cells)]) && slices.Contains(d.cells, Empty)
}

// offer makes a complete grid the answer so far, unless it is a copy of the maze after an answer.
func (v *Verifier) offer(d *draft, end int) {
	if !v.found || !v.isPartOfPuzzle(d) {
		v.last, *d = *d, v.last
		v.found, v.end = true, end
	}
}

// extendRun adds a line to the run of plain rows, if it is one.
func (v *Verifier) extendRun(line []byte) bool {
	line = bytes.TrimSpace(line)
	if len(line) == 0 || len(line) > MaxSide*maxCellBytes || startsAsProse(line) || bytes.Count(line, []byte("[")) > 1 {
		return false
	}
	if isRule(line) {
		return v.run.height > 0
	}
	if line[0] == '[' && line[len(line)-1] != ']' && !bytes.HasSuffix(line, []byte("],")) {
		return false
	}
	v.row.split(bytes.TrimSuffix(line, []byte(",")))
	if v.row.known <= 2*v.row.others {
		return false
	}
	for _, field := range v.row.fields {
		v.run.addText(field)
	}
	v.run.endRow()
	return true
}

// startsAsProse spares most lines a closer look.
func startsAsProse(line []byte) bool {
	isWordLetter := func(b byte) bool { b |= 0x20; return b >= 'a' && b <= 'z' && b != 'x' }
	return line[0] == '`' || len(line) > 1 && isWordLetter(line[0]) && isWordLetter(line[1])
}

func (v *Verifier) endRun(end int) {
	run := &v.run
	if run.height == 0 {
		return
	}
	// A few short lines such as "3 → 2" are notes, not a grid.
	if run.hasMarks() && (run.height == v.puzzle.Height || run.height > 1 && run.width == v.puzzle.Width) {
		v.offer(run, end)
	}
	run.reset()
}

var (
	surrenders = []string{
		"no solution", "no valid solution", "unsolvable", "not solvable", "cannot be solved", "cannot be completed",
		"无解", "没有解",
	}
	hedges = []string{"other", "if ", "would", "unless", "without", "not unsolvable", "否则", "其他", "如果", "并非"}
)

// givesUp tells whether a sentence of the text says plainly that the maze has no solution.
func givesUp(text []byte) bool {
	if text = bytes.Trim(text, "` \r\n"); len(text) == 0 {
		return false
	}
	endsSentence := func(r rune) bool { return r == '.' || r == '\n' || r == '。' }
	for sentence := range bytes.FieldsFuncSeq(bytes.ToLower(text), endsSentence) {
		has := func(phrase string) bool { return bytes.Contains(sentence, []byte(phrase)) }
		if slices.ContainsFunc(surrenders, has) && !slices.ContainsFunc(hedges, has) {
			return true
		}
	}
	return false
}
