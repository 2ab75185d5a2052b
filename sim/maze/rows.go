package maze

import (
	"bytes"
	"slices"
)

// separators numbers the bytes that stand between the cells of an answer, as bits.
var separators = func() (bits [256]uint32) {
	for i, b := range []byte(" \r\n" + delimiters + "\"'`*/[](){}") {
		bits[b] = 1 << i
	}
	return bits
}()

var delimiterBits = separators[','] | separators[';'] | separators['\t'] | separators['|']

// A tokenizer cuts text into cells and other words. An arrow and a colon are words by themselves.
type tokenizer struct {
	text []byte
	at   int
}

// next returns the next word, which is empty at the end, and the separators before it with the count of delimiters.
func (t *tokenizer) next() (word []byte, gap uint32, delimited int) {
	text, at := t.text, t.at
	for ; at < len(text) && separators[text[at]] != 0; at++ {
		if gap |= separators[text[at]]; separators[text[at]]&delimiterBits != 0 {
			delimited++
		}
	}
	start := at
	switch {
	case startsWithArrow(text[at:]):
		at += len("→")
	case at < len(text) && text[at] == ':':
		at++
	default:
		for at < len(text) && separators[text[at]] == 0 && text[at] != ':' && !startsWithArrow(text[at:]) {
			at++
		}
	}
	t.at = at
	return text[start:at], gap, delimited
}

func startsWithArrow(text []byte) bool {
	return len(text) > 2 && text[0] == 0xe2 && text[1] == 0x86 && text[2]&0xf0 == 0x90
}

func hasArrow(text []byte) bool { return bytes.Contains(text, []byte("\xe2\x86")) }

// wordCell is cellOf, sparing prose a closer look.
func wordCell(word []byte) Cell {
	if len(word) > 1 && isLetter(word[0]) {
		return foreign
	}
	cell, _ := cellOf(word)
	return cell
}

// A rowKind says how a line of a response holds a row.
type rowKind uint8

const (
	notRow     rowKind = iota
	bareRow            // only cells, perhaps after a label such as "Row 2:"
	captioned          // cells after other words and a colon, as in a check of rays
	spelledRow         // the maze's numbers, with words such as "up" or "NE" in place of arrows
)

// cutRowLabel drops a label such as "Row 2:", "R2" or "第2行" from the start of a text.
func cutRowLabel(text []byte) (rest []byte, ok bool) {
	for _, name := range [...]string{"row", "line", "r", "第", "行"} {
		if !hasPrefixFold(text, name) {
			continue
		}
		number := bytes.TrimLeft(text[len(name):], " _")
		if rest = bytes.TrimLeft(number, "0123456789一二三四五六七八九十"); len(rest) < len(number) {
			rest = bytes.TrimPrefix(bytes.TrimLeft(rest, " "), []byte("行"))
			if remark := group(rest, '(', ')'); !hasArrow(remark) {
				rest = rest[len(remark):]
			}
			return bytes.TrimLeft(bytes.TrimLeft(rest, ".)"), "*\"'`:=- "), true
		}
	}
	return text, false
}

// cutLabel drops a bullet and a label from the start of a line.
func cutLabel(line []byte) (rest []byte, kind rowKind) {
	const maxLabelBytes = 60
	line = bytes.TrimPrefix(bytes.TrimPrefix(line, []byte("- ")), []byte("> "))
	rest = bytes.TrimLeft(line, "|*\"'`{ \t")
	if after, ok := cutRowLabel(rest); ok {
		return after, bareRow
	}
	if at := bytes.IndexAny(rest[:min(len(rest), maxLabelBytes)], ":="); at >= 0 && !hasArrow(rest[:at]) {
		return rest[at+1:], captioned
	}
	return line, bareRow
}

// A rowRun gathers consecutive lines of a response that look like the rows of a grid.
type rowRun struct {
	draft
	start    int     // in the text
	kind     rowKind // of the last row
	gapRows  int     // the rows before the last blank line or change of kind
	gapCells int
	line     []Cell
}

// read leaves the cells of a line in r.line, without any remark after them.
func (r *rowRun) read(line []byte, puzzle Grid) rowKind {
	line, kind := cutLabel(line)
	if line = bytes.TrimSpace(line); len(line) == 0 || isListLine(line) {
		return notRow
	}
	r.line = r.line[:0]
	known, others, aligned := 0, 0, bytes.Count(line, []byte("\t")) > puzzle.Width+1 // by runs of tabs
	mayBeSpelled := r.height < puzzle.Height && len(line) <= len("down-right, ")*puzzle.Width
	for t := (tokenizer{text: line}); ; {
		word, gap, delimited := t.next()
		if len(r.line) == 0 && gap&separators[','] != 0 {
			delimited++ // a leading bar is a border, but a leading comma follows an empty cell
		}
		for ; delimited > 1 && (gap&delimiterBits != separators['\t'] || !aligned); delimited-- {
			r.line = append(r.line, Empty)
		}
		if len(word) == 0 {
			break
		}
		cell := wordCell(word)
		if cell == foreign && len(word) > 1 && word[len(word)-1] == '.' && t.at == len(line) {
			cell = wordCell(word[:len(word)-1]) // a full stop
		}
		if len(r.line) >= puzzle.Width && (cell == foreign || string(word) == "." && gap == 0) {
			mayBeSpelled = false
			break
		} else if cell != foreign {
			known++
		} else if len(r.line) > 0 { // the first may be a label
			others++
		}
		mayBeSpelled = mayBeSpelled && len(r.line) < puzzle.Width && sameNumber(cell, puzzle.At(r.height, len(r.line)))
		if 3*others > puzzle.Width && !mayBeSpelled {
			return notRow
		}
		r.line = append(r.line, cell)
	}
	switch {
	case len(r.line) != puzzle.Width && r.readCharacters(line, puzzle.Width), known > 2*others && (known > 1 || len(r.line) == 1):
		return kind
	case mayBeSpelled && len(r.line) == puzzle.Width:
		return spelledRow
	}
	return notRow
}

func sameNumber(a, b Cell) bool { return a == b || !a.IsNumber() && !b.IsNumber() }

// isListLine tells whether a line is more than one row in brackets, so that lists are read across lines.
func isListLine(line []byte) bool {
	first := bytes.IndexAny(line, "[(")
	if first < 0 {
		return false
	}
	rest := bytes.TrimLeft(line[first+1:], " ")
	return len(rest) == 0 || isOpener(rest[0]) || line[first] == '[' && bytes.IndexByte(rest, '[') >= 0
}

// readCharacters reads a row with no gaps, such as "←31↓", if it has a character for each column.
func (r *rowRun) readCharacters(line []byte, width int) bool {
	line = bytes.Trim(line, "\"'`|,[] ")
	before := len(r.line)
	for len(line) > 0 {
		size := 1
		if startsWithArrow(line) {
			size = len("→")
		}
		cell := wordCell(line[:size])
		if cell == foreign || line[0] == ' ' || line[0] == '\t' {
			break
		}
		r.line, line = append(r.line, cell), line[size:]
	}
	if len(line) > 0 || len(r.line)-before != width {
		r.line = r.line[:before]
		return false
	}
	r.line = slices.Delete(r.line, 0, before)
	return true
}

// isHeader tells whether the line only numbers the columns.
func (r *rowRun) isHeader(puzzle Grid) bool {
	cells := r.line
	if len(cells) == puzzle.Width+1 && !cells[0].IsArrow() {
		cells = cells[1:]
	}
	return len(cells) == puzzle.Width && isNumbering(cells, 1) && !slices.Equal(cells, puzzle.Cells[:puzzle.Width])
}

// isNumbering tells whether the cells, taken at a stride, count up from 0 or 1.
func isNumbering(cells []Cell, stride int) bool {
	for i := 0; i < len(cells); i += stride {
		if cells[i] != cells[0]+Cell(i/stride) {
			return false
		}
	}
	return len(cells) > 0 && (cells[0] == Number(0) || cells[0] == Number(1))
}

func (r *rowRun) markGap() { r.gapRows, r.gapCells = r.height, len(r.cells) }

// trim drops the notes before a gap if a whole grid follows it, and then a column of labels.
func (r *rowRun) trim(puzzle Grid) {
	if rows := r.height - r.gapRows; r.gapRows > 0 && rows == puzzle.Height && r.evenRows >= rows {
		r.cells = slices.Delete(r.cells, 0, r.gapCells)
		r.width, r.height, r.oddRow = r.lastWidth, rows, 0
	}
	if r.oddRow > 0 || r.width != puzzle.Width+1 || len(r.cells) != r.width*r.height {
		return
	}
	words := true
	for row := range slices.Chunk(r.cells, r.width) {
		words = words && row[0] == foreign
	}
	if words || isNumbering(r.cells, r.width) {
		for row := range r.height {
			copy(r.cells[row*puzzle.Width:], r.cells[row*r.width+1:][:puzzle.Width])
		}
		r.cells, r.width = r.cells[:r.height*puzzle.Width], puzzle.Width
	}
}

func (r *rowRun) reset() {
	r.draft.reset()
	r.gapRows, r.gapCells = 0, 0
}
