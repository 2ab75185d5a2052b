package maze

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A plainRow is one line of a grid written as text, CSV or a Markdown table.
type plainRow struct {
	fields [][]byte
	known  int // fields that hold a cell
	others int // fields that hold other text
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
	r.known, r.others = 0, 0
	for _, field := range r.fields {
		if cell, _ := cellOf(field); cell == foreign {
			r.others++
		} else if len(field) > 0 {
			r.known++
		}
	}
}

// isRule tells whether a line only draws a table's border.
func isRule(line []byte) bool {
	return len(bytes.Trim(line, "-+=|: \r\n")) == 0 && bytes.ContainsAny(line, "-=")
}

// A plainGrid gathers the rows of a maze written as text.
type plainGrid struct {
	rows   [][][]byte
	marked bool // some cell is marked as empty, so fields with no text are a spreadsheet's margins
}

func (p *plainGrid) add(row *plainRow) {
	if len(p.rows) > 2*MaxSide {
		return // too large already
	}
	fields := make([][]byte, len(row.fields))
	for i, field := range row.fields {
		fields[i] = bytes.Clone(field[:min(len(field), 2*maxCellBytes)])
		if cell, _ := cellOf(field); cell == Empty && len(field) > 0 {
			p.marked = true
		}
	}
	p.rows = append(p.rows, fields)
}

func (p *plainGrid) maze(d *draft) (Grid, error) {
	hasText := func(field []byte) bool { return len(field) > 0 }
	left, right := 0, 4*MaxSide
	if p.marked {
		left, right = right, left
		for _, row := range p.rows {
			for i, field := range row {
				if hasText(field) {
					left, right = min(left, i), max(right, i+1)
				}
			}
		}
	}
	d.reset()
	for _, row := range p.rows {
		if p.marked && !slices.ContainsFunc(row, hasText) {
			continue
		}
		for _, field := range row[left:min(right, len(row))] {
			d.addText(field)
		}
		d.endRow()
	}
	return d.maze()
}

// isWhole tells whether the rows so far make a maze whose numbers add up.
func (p *plainGrid) isWhole(d *draft) bool {
	if len(p.rows) < 2 || len(p.rows) > MaxSide {
		return false
	}
	g, err := p.maze(d)
	numbers, others := g.Totals()
	return err == nil && numbers == others
}
