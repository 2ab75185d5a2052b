package maze

import (
	"bytes"
	"errors"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A plainRow is one line of a grid written as text, CSV or a Markdown table.
type plainRow struct {
	fields [][]byte
	known  int // fields that hold a cell
	others int // fields that hold other text
	marks  int // known fields that are no numbers
}

const delimiters = ",;\t|"

var isDelimiter = byteSet(delimiters)

// split cuts a line into fields: at commas, semicolons, tabs or bars if it has any, else at spaces. A line that is
// a single word such as "..3.x" has a cell for each character.
func (r *plainRow) split(line []byte) {
	const most = 4 * MaxSide // enough to tell that a row is too long
	r.fields = r.fields[:0]
	line = bytes.Trim(line, " \r\n|")
	inner := bytes.TrimSpace(line)
	indentOnly := bytes.ContainsRune(inner, ' ') && !bytes.ContainsAny(inner, delimiters)
	if bytes.ContainsAny(line, delimiters) && !indentOnly {
		start := 0
		for at := 0; at <= len(line) && len(r.fields) < most; at++ {
			if at == len(line) || isDelimiter[line[at]] {
				r.fields = append(r.fields, bytes.TrimFunc(line[start:at], isPadding))
				start = at + 1
			}
		}
	} else {
		for field := range bytes.FieldsFuncSeq(line, isPadding) {
			if r.fields = append(r.fields, field); len(r.fields) == most {
				break
			}
		}
	}
	r.count()
	if len(r.fields) == 1 && r.others == 1 {
		word := r.fields[0]
		for r.fields = r.fields[:0]; len(word) > 0 && len(r.fields) < most; {
			character, size := utf8.DecodeRune(word)
			if !unicode.Is(unicode.Variation_Selector, character) {
				r.fields = append(r.fields, word[:size])
			}
			word = word[size:]
		}
		r.count()
	}
}

func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r == '"' || r == '\'' || r == '[' || r == ']' || r == '*' || r == '\ufeff'
}

func (r *plainRow) count() {
	r.known, r.others, r.marks = 0, 0, 0
	for _, field := range r.fields {
		if cell, _ := cellOf(field); cell == foreign {
			r.others++
		} else if len(field) > 0 {
			if r.known++; !cell.IsNumber() {
				r.marks++
			}
		}
	}
}

// isRule tells whether a line only draws a table's border.
func isRule(line []byte) bool {
	return len(bytes.Trim(line, "-+=|: \r\n")) == 0 && bytes.ContainsAny(line, "-=")
}

func hasText(field []byte) bool { return len(field) > 0 }

// plainMaze makes a maze of lines. Where some cell is marked as empty, fields with no text are a spreadsheet's margins.
// A row or column that numbers the others is dropped if the maze adds up only without it.
func plainMaze(lines []plainLine, d *draft) (Grid, error) {
	marked := slices.ContainsFunc(lines, func(line plainLine) bool { return line.marked })
	rows, left, right := make([][][]byte, 0, len(lines)), 4*MaxSide, 0
	for _, line := range lines {
		for i, field := range line.fields {
			if hasText(field) || !marked {
				left, right = min(left, i), max(right, i+1)
			}
		}
		if !marked || slices.ContainsFunc(line.fields, hasText) {
			rows = append(rows, line.fields)
		}
	}
	for i, row := range rows {
		rows[i] = row[min(left, len(row)):min(right, len(row))]
	}
	read := func(rows [][][]byte, from int) (Grid, error) {
		d.reset()
		for _, row := range rows {
			for _, field := range row[min(from, len(row)):] {
				d.addText(field)
			}
			d.endRow()
		}
		g, err := d.maze()
		if err == nil {
			err = readZerosAsEmpty(g)
		}
		return g, err
	}
	if g, err := read(rows, 0); err == nil && addsUp(g) || len(rows) < 3 {
		return g, err
	}
	top := 0
	if numbersColumns(rows[0]) {
		top = 1
	}
	labels := numbersRows(rows[top:])
	if top == 1 {
		if g, err := read(rows[1:], 0); err == nil && addsUp(g) {
			return g, nil
		}
	}
	if labels {
		if g, err := read(rows[top:], 1); err == nil && addsUp(g) {
			return g, nil
		}
	}
	const unlikelyByChance = 4
	switch {
	case top == 1 && len(rows[0]) >= unlikelyByChance:
		return Grid{}, errors.New("the first row of the maze looks like a header that numbers the columns, and the maze " +
			"does not add up with it or without it: remove the header")
	case labels && len(rows) >= unlikelyByChance:
		return Grid{}, errors.New("the first column of the maze looks like the numbers of the rows, and the maze " +
			"does not add up with it or without it: remove those numbers")
	}
	return read(rows, 0)
}

func cellsOf(fields [][]byte) []Cell {
	cells := make([]Cell, len(fields))
	for i, field := range fields {
		cells[i], _ = cellOf(field)
	}
	return cells
}

// numbersColumns tells whether a row counts from 0 or 1, perhaps after a corner.
func numbersColumns(row [][]byte) bool {
	cells := cellsOf(row)
	if len(cells) > 0 && (len(row[0]) == 0 || cells[0] == foreign) {
		cells = cells[1:]
	}
	return len(cells) > 1 && isNumbering(cells, 1)
}

func numbersRows(rows [][][]byte) bool {
	var column [][]byte
	for _, row := range rows {
		column = append(column, row[:min(1, len(row))]...)
	}
	return len(column) == len(rows) && isNumbering(cellsOf(column), 1)
}

func addsUp(g Grid) bool {
	numbers, others := g.Totals()
	return numbers == others
}

// readZerosAsEmpty empties the zeros of a maze that has no empty cell, and adds up only without them.
func readZerosAsEmpty(g Grid) error {
	if slices.Contains(g.Cells, Empty) {
		return nil
	}
	zeros := 0
	for _, cell := range g.Cells {
		if cell == Number(0) {
			zeros++
		}
	}
	switch numbers, others := g.Totals(); {
	case numbers == others+zeros:
		for i, cell := range g.Cells {
			if cell == Number(0) {
				g.Cells[i] = Empty
			}
		}
	case numbers != others && 3*zeros >= len(g.Cells):
		return errors.New("the maze has zeros but no empty cell, and does not add up even if the zeros are empty cells: " +
			"write x or . for an empty cell")
	}
	return nil
}
