package maze

import (
	"bytes"
	"slices"
)

// displaces tells whether a later grid takes the place of the answer so far. It does unless it is recognised as an
// aside, so that a right draft does not save a wrong final answer.
func (f *finder) displaces(d *draft, start int, captioned bool) bool {
	switch {
	case isPartOf(f.puzzle, d):
		return false
	case f.tagged && !hasAny(f.leadIn(start), announcements):
		return false
	case d.height < f.puzzle.Height && d.width == f.puzzle.Width && f.last.hasShapeOf(f.puzzle) && repeats(&f.last, d.cells):
		// Some of its rows again are a quotation, or else a final answer that lacks the others.
		leadIn := f.leadIn(start)
		return !hasAny(leadIn, checks) && (d.height > 1 || hasAny(leadIn, announcements))
	case resembles(d.cells, d.width, f.puzzle):
		return true
	case captioned || isRayCheck(d, f.puzzle):
		return false
	}
	leadIn := f.leadIn(start)
	if hasAny(leadIn, announcements) {
		return true
	}
	return !hasAny(leadIn, illustrations) && (d.hasShapeOf(f.puzzle) || slices.ContainsFunc(d.cells, Cell.IsArrow))
}

var (
	announcements = []string{"final", "actually", "instead", "corrected", "correction", "revised", "wait", "最终", "更正", "修正"}
	checks        = []string{"check", "verif", "验证", "检查"}
	illustrations = []string{"format", "example", "e.g.", "such as", "格式", "例如", "示例"}
)

// leadIn returns, in lower case, the words between the answer so far and a later grid.
func (f *finder) leadIn(start int) []byte {
	const maxBytes = 120
	return bytes.ToLower(f.text[max(min(f.end, start), start-maxBytes):start])
}

func hasAny(text []byte, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return bytes.Contains(text, []byte(phrase)) })
}

// isPartOf tells whether a draft only repeats the start of the maze, with a cell left empty.
func isPartOf(puzzle Grid, d *draft) bool {
	return len(d.cells) <= len(puzzle.Cells) && slices.Equal(d.cells, puzzle.Cells[:len(d.cells)]) && slices.Contains(d.cells, Empty)
}

// repeats tells whether some cells are those of a draft, from the start of one of its rows.
func repeats(d *draft, cells []Cell) bool {
	for row := range min(d.height, MaxSide) {
		if at := row * d.width; at+len(cells) <= len(d.cells) && slices.Equal(d.cells[at:at+len(cells)], cells) {
			return true
		}
	}
	return false
}

// resembles tells whether rows of some width, laid over the maze, agree with it at most of the places where either
// has a number.
func resembles(cells []Cell, width int, puzzle Grid) bool {
	if width == 0 || width >= len(cells) {
		width = puzzle.Width
	}
	agree, differ := 0, 0
	for i, cell := range cells {
		given := Empty
		if row, column := i/width, i%width; row < puzzle.Height && column < puzzle.Width {
			given = puzzle.At(row, column)
		}
		if !sameNumber(cell, given) {
			differ++
		} else if cell.IsNumber() {
			agree++
		}
	}
	return agree > differ
}

// isRayCheck recognises a list of rays: its rows start with numbers, or a column holds only numbers, or each row has
// arrows of one direction and no number.
func isRayCheck(d *draft, puzzle Grid) bool {
	if d.height == 0 {
		return false
	} else if d.numberedRows == d.height || d.oddRow > 0 && d.height > 2 && d.numberedRows == d.height-1 {
		return true
	}
	for column := 0; d.oddRow == 0 && column < min(d.width, len(d.cells)); column++ {
		at := column
		for at < len(d.cells) && d.cells[at].IsNumber() {
			at += d.width
		}
		if at >= len(d.cells) && (d.height > 1 || d.width != puzzle.Width) {
			return true
		}
	}
	return !d.hasShapeOf(puzzle) && d.straightRows == d.height
}

var (
	surrenders = []string{
		"no solution", "no valid solution", "unsolvable", "not solvable", "cannot be solved", "cannot be completed",
		"i give up", "i withdraw", "i retract", "无解", "没有解", "我放弃",
	}
	hedges = []string{"other", "if ", "would", "unless", "without", "not unsolvable", "否则", "其他", "如果", "并非"}
	finals = []string{"final answer", "final grid", "final solution", "最终答案"}
)

func startsGrid(line []byte) bool {
	_, labelled := cutRowLabel(line)
	return labelled || hasArrow(line) || isDigit(line[0]) || line[0] == '|' || line[0] == '{' || isRule(line)
}

// retraction says how the text after the last grid takes it back, if it does.
func retraction(text []byte) (why string) {
	if text = bytes.Trim(text, "` \r\n"); len(text) == 0 {
		return ""
	}
	text = bytes.ToLower(text)
	endsSentence := func(r rune) bool { return r == '.' || r == '\n' || r == '。' }
	for sentence := range bytes.FieldsFuncSeq(text, endsSentence) {
		if hasAny(sentence, surrenders) && !hasAny(sentence, hedges) {
			return "After its last grid, the response gives up or says that there is no solution."
		}
	}
	for _, phrase := range finals {
		at := bytes.LastIndex(text, []byte(phrase))
		if at < 0 || hasAny(text[bytes.LastIndexByte(text[:at], '\n')+1:at], checks) {
			continue
		}
		rest := bytes.TrimLeft(bytes.TrimPrefix(text[at+len(phrase):], []byte(" is")), "* ")
		if rest, announced := bytes.CutPrefix(rest, []byte(":")); announced {
			rest = bytes.TrimPrefix(bytes.TrimLeft(rest, "*` \r\n"), []byte("python"))
			line, _, _ := bytes.Cut(bytes.TrimSpace(rest), []byte("\n"))
			if len(line) == 0 || startsGrid(line) && !bytes.Contains(line, []byte("above")) {
				return "The final answer that the response announces is cut off, or is no grid."
			}
		}
	}
	return ""
}
