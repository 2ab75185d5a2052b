package maze

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"unicode"

	"github.com/playout/playout/internal/textio"
)

// This file cuts plain text into mazes by its layout. A maze ends at a title, a code fence or a rule, and at more blank
// lines than stand between its own rows.

// A plainLine is a row of a maze or a title.
type plainLine struct {
	fields  [][]byte
	text    []byte // the start of the line
	number  int
	gap     int  // the blank lines before it
	marked  bool // it marks a cell as empty
	words   bool // it has more words than cells
	title   bool
	divider divider // the strongest since the line before
}

type divider uint8

const (
	comment divider = iota + 1
	rule            // or a comment that names a maze
	fence
)

// plainText holds the lines that have been read and are in no maze yet.
type plainText struct {
	ahead   []plainLine
	row     plainRow
	marked  bool // some line has marked a cell as empty, so one of bare delimiters is blank
	blanks  int  // in a row, just read
	gap     int  // the most of those since the last line
	divider divider
}

var (
	numberedTitle = regexp.MustCompile(`^(\(?\d+[.):]|\d\d?[x×]\d\d?:?)$`)
	namesMaze     = regexp.MustCompile(`(?i)maze|puzzle|grid|迷宫|题`)
	likelyTitle   = regexp.MustCompile(namesMaze.String() + `|\d|:$`)
)

// add takes a line of the input.
func (p *plainText) add(text []byte, number int) {
	line := bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
	switch {
	case len(line) == 0 && text[0] != '\t', p.marked && isBare(line):
		p.blanks++
		p.gap = max(p.gap, p.blanks)
		return
	case len(line) > 0 && isRemark(line):
		p.blanks, p.divider = 0, max(p.divider, dividerOf(line))
		return
	}
	p.row.split(text)
	next := plainLine{
		fields: make([][]byte, len(p.row.fields)), text: bytes.Clone(line[:min(len(line), 400)]), number: number, gap: p.gap,
		words: p.row.others > p.row.known, divider: p.divider,
	}
	next.title = isTitle(next.text, &p.row)
	for i, field := range p.row.fields {
		next.fields[i] = bytes.Clone(field[:min(len(field), 2*maxCellBytes)])
		if cell, _ := cellOf(field); cell == Empty && len(field) > 0 && !next.title {
			next.marked, p.marked = true, true
		}
	}
	p.ahead, p.blanks, p.gap, p.divider = append(p.ahead, next), 0, 0, 0
}

func isBare(line []byte) bool { return len(bytes.Trim(line, ",;\t\" \n")) == 0 }

func dividerOf(remark []byte) divider {
	switch {
	case remark[0] == '`':
		return fence
	case isRule(remark) && bytes.ContainsAny(remark, "|+"):
		return 0 // the border of a table
	case isRule(remark) || namesMaze.Match(remark):
		return rule
	}
	return comment
}

// isTitle tells a title, which starts with a word and marks next to no cells, from a row with a typo.
func isTitle(line []byte, row *plainRow) bool {
	line = bytes.Trim(line, delimiters+`"*_=-[] `)
	if numberedTitle.Match(line) {
		// "3." and "1x2" could be rows, but "5x5" leaves its numbers no room in one.
		return line[len(line)-1] != '.' && (len(line) != 3 || line[0] > '3' && line[2] > '3' || line[1] != 'x')
	}
	letters := 0
	for _, r := range string(bytes.TrimLeft(line, "0123456789.) ")) {
		if unicode.Is(unicode.Han, r) {
			letters++
		} else if !unicode.IsLetter(r) || r|0x20 == 'x' && letters == 0 {
			break
		}
		letters++
	}
	return letters > 1 && (row.marks <= row.others || row.marks == 1)
}

// peekLine reads on until line i is ahead. It reports false at the end of the plain text, or after more than maxGap
// blank lines, so that a pipe gets its answer.
func (r *Reader) peekLine(i, maxGap int) (bool, error) {
	p := &r.plain
	for len(p.ahead) <= i && p.gap <= maxGap {
		if head, _ := r.in.Peek(1); len(head) == 0 || head[0] == '{' {
			break
		} else if head[0] == '[' {
			if head, _ = r.in.Peek(2); string(head) == "[[" || string(head) == "[\n" {
				break
			}
		}
		r.text = r.text[:0]
		if err := r.readLine(); err != nil {
			p.ahead = nil
			return false, err
		}
		p.add(r.text, r.line-1)
	}
	return len(p.ahead) > i, nil
}

const anyGap = 1 << 30

// startPlain reads plain text whose first line is in r.text.
func (r *Reader) startPlain() (found bool, err error) {
	p := &r.plain
	*p = plainText{row: p.row, marked: p.marked && isBare(r.text)}
	for line := range bytes.Lines(append(r.tabs, r.text...)) {
		p.add(line, r.parser.Line)
	}
	if len(p.ahead) == 0 {
		return false, nil
	}
	// A program that sends records through a pipe waits for the answer to a bad line, and sends no grid below it.
	last := p.ahead[len(p.ahead)-1]
	if r.lineMode || (last.words || last.title) && r.in.Buffered() == 0 && !likelyTitle.Match(last.text) {
		p.ahead = nil
		return true, notARow(last)
	}
	return r.readPlain()
}

func notARow(line plainLine) error {
	return fmt.Errorf("expected a record or a row of a maze, not %s", textio.Quote(string(line.text)))
}

// isMistypedRow tells a row of unknown symbols from a header that names each column differently.
func isMistypedRow(line, next plainLine) bool {
	if line.title || len(line.fields) != len(next.fields) {
		return false
	}
	names := map[string]bool{}
	for _, field := range line.fields {
		if cell, _ := cellOf(field); hasText(field) && (cell.IsNumber() || cell.IsArrow() || names[string(field)]) {
			return true
		}
		names[string(field)] = true
	}
	return false
}

// readPlain reads the maze that starts at the first line ahead. It finds nothing in a title above a list.
func (r *Reader) readPlain() (found bool, err error) {
	p := &r.plain
	first, titled := p.ahead[0], false
	r.parser.Record = Record{Line: first.number}
	for {
		// Look past a spreadsheet's empty rows for a title.
		i := 0
		more, err := r.peekLine(0, anyGap)
		for ; more && i < MaxSide && isBare(p.ahead[i].text); i++ {
			more, err = r.peekLine(i+1, anyGap)
		}
		if err != nil {
			return true, err
		} else if !more || !p.ahead[i].title && !p.ahead[i].words {
			break
		}
		if more, err = r.peekLine(i+1, anyGap); err != nil {
			return true, err
		} else if more && isMistypedRow(p.ahead[i], p.ahead[i+1]) {
			break
		}
		p.ahead, titled = p.ahead[i+1:], true
	}
	if len(p.ahead) == 0 {
		if head, _ := r.in.Peek(1); string(head) == "[" {
			return false, nil
		}
		return true, notARow(first)
	}
	r.parser.Line = p.ahead[0].number
	end, err := r.endOfBlock(0, titled)
	if err == nil {
		end, err = r.joinAtStrayBlanks(end, titled)
	}
	lines := p.ahead[:min(end, len(p.ahead))]
	if p.ahead = p.ahead[len(lines):]; err == nil {
		r.parser.Maze, err = plainMaze(lines, &r.parser.draft)
	}
	return true, err
}

// endOfBlock returns the index of the line after the evenly spaced rows that start at a line ahead.
func (r *Reader) endOfBlock(start int, titled bool) (end int, err error) {
	p := &r.plain
	spacing, ruled := anyGap, false
	for end = start + 1; ; end++ {
		if more, err := r.peekLine(end, spacing); !more {
			return end, err
		}
		line, height := p.ahead[end], end-start
		switch {
		case line.gap > spacing, line.divider == fence, line.title && titled:
			return end, nil
		case line.divider == rule && height > 1 && !ruled, line.divider == comment && height > 1 && height == len(line.fields):
			return end, nil
		case line.title && height > 1 && namesMaze.Match(line.text):
			return end, nil
		case line.gap > 0:
			// Closer rows after this gap make it the start of the next maze.
			if more, err := r.peekLine(end+1, line.gap); err != nil || more && p.ahead[end+1].gap < line.gap && !p.ahead[end].title {
				return end, err
			}
		}
		spacing, ruled = line.gap, ruled || line.divider == rule
		if height > 2*MaxSide { // too large already, so the rest need not be kept
			p.ahead = slices.Delete(p.ahead, end-1, end)
			end--
		}
	}
}

// joinAtStrayBlanks takes a blank line for a slip where the layout suggests it and the numbers confirm it: the rows on
// each side are as long, they make a square or unequal pieces, and they add up only together. It returns the new end.
func (r *Reader) joinAtStrayBlanks(end int, titled bool) (int, error) {
	const maxStrays = 8
	p := &r.plain
	measure := func(from, to int) (width, height int, whole bool) {
		g, err := plainMaze(p.ahead[from:to], &r.parser.draft)
		return g.Width, g.Height, err == nil && addsUp(g)
	}
	width, height, whole := measure(0, end)
	if width == 0 || height == width || whole && (height > width || p.ahead[0].number > 1) {
		return end, nil
	}
	for from, strays := end, 0; strays < maxStrays; strays++ {
		if more, err := r.peekLine(from, anyGap); !more || p.ahead[from].title || p.ahead[from].divider > comment {
			return end, err
		}
		to, err := r.endOfBlock(from, titled)
		if err != nil {
			return end, err
		}
		pieceWidth, pieceHeight, _ := measure(from, to)
		_, joinedHeight, joinedWhole := measure(0, to)
		switch {
		case pieceWidth != width || pieceHeight == width:
			return end, nil
		case whole && height > 1:
			more, err := r.peekLine(to, anyGap)
			if err == nil && !more && joinedWhole && joinedHeight == width && pieceHeight != height {
				return to, fmt.Errorf("the blank line above line %d may part two mazes or be a slip inside one: "+
					"remove it, or give each maze a title", p.ahead[from].number)
			}
			return end, err
		case joinedWhole && (joinedHeight == width || pieceHeight != height || height == 1):
			return to, nil
		}
		from = to
	}
	return end, nil
}
