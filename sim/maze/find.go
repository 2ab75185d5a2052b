package maze

import (
	"bytes"
)

// A finder reads the grids of a normalized response in order, and keeps the one that stands as the answer.
type finder struct {
	puzzle      Grid
	text        []byte
	last, next  draft
	sequence    draft
	run         rowRun
	scan        scanner
	found       bool   // last holds the answer so far
	end         int    // where the answer ends in the text, or what withdrew it; 0 if there was neither
	whyNoAnswer string // set if not found
	// tagged says that last was in answer tags before this text, so that only an announced grid displaces it.
	tagged bool
}

func (f *finder) reset(puzzle Grid) {
	f.puzzle, f.found, f.tagged, f.whyNoAnswer = puzzle, false, false, "The response holds no grid as its final answer."
}

// find reads the text line by line, and then what follows its last grid.
func (f *finder) find(text []byte) {
	f.text, f.scan.text, f.end = text, text, 0
	f.run.reset()
	for at, midLine := 0, false; at < len(text); {
		end := len(text)
		if next := bytes.IndexByte(text[at:], '\n'); next >= 0 {
			end = at + next
		}
		if midLine || !f.extendRun(at, end) {
			f.endRun(at)
			stopped := f.findLists(at, end)
			if midLine = false; stopped > end { // a list ran on to a later line
				at, midLine = stopped, !bytes.HasSuffix(bytes.TrimRight(text[:stopped], " \t"), []byte("\n"))
				continue
			}
		}
		at = end + 1
	}
	f.endRun(len(text))
	f.findSequences(len(text))
	if why := retraction(text[f.end:]); f.found && why != "" {
		f.found, f.whyNoAnswer = false, why
	}
}

// findLists reads the nested lists that start between at and end, and returns where it stopped.
func (f *finder) findLists(at, end int) int {
	for ; at < end; at++ {
		if !isOpener(f.text[at]) {
			continue
		}
		start := at
		if f.text[at] == '(' && !startsWithOpener(f.text[at+1:]) {
			continue
		}
		f.scan.at = at
		complete := f.scan.grid(&f.next)
		switch d := &f.next; {
		case complete && (d.hasMarks() || d.hasShapeOf(f.puzzle)):
			f.offer(d, start, f.scan.at, false)
		case complete:
		case f.scan.at == len(f.text),
			d.hasMarks() && (d.height > 0 || d.rowWidth >= f.puzzle.Width) && f.displaces(d, start, false):
			f.found, f.tagged, f.end = false, false, f.scan.at
			f.whyNoAnswer = "The last grid of the response is cut off or malformed."
		}
		at = f.scan.at - 1
	}
	return at
}

func startsWithOpener(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	return len(text) > 0 && isOpener(text[0])
}

// offer makes a complete grid the answer so far, unless it is an aside after an answer.
func (f *finder) offer(d *draft, start, end int, captioned bool) {
	if !f.found && hasArrow(f.text[min(f.end, start):start]) && !resembles(d.cells, d.width, f.puzzle) {
		f.findSequences(start)
	}
	f.take(d, start, end, captioned)
}

func (f *finder) take(d *draft, start, end int, captioned bool) {
	if !f.found || f.displaces(d, start, captioned) {
		f.last, *d = *d, f.last
		f.found, f.tagged, f.end = true, false, end
	}
}

// extendRun adds a line to the run of rows, if it is one or may stand between them.
func (f *finder) extendRun(start, end int) bool {
	run, line := &f.run, bytes.TrimSpace(f.text[start:end])
	switch {
	case len(line) == 0:
		if run.height == 0 || run.height >= f.puzzle.Height {
			return false
		}
		run.markGap()
		return true
	case len(line) > MaxSide*maxCellBytes || bytes.HasPrefix(line, []byte("```")):
		return false
	case isRule(line):
		return true
	}
	kind := run.read(line, f.puzzle)
	if kind == notRow {
		return false
	}
	if run.height > 0 && kind != run.kind {
		if run.markGap(); run.height >= f.puzzle.Height || run.kind == spelledRow && !run.hasMarks() && hasArrow(line) {
			f.endRun(start)
		}
	}
	if run.isHeader(f.puzzle) && (run.height == 0 || run.height == run.gapRows && !run.hasMarks()) {
		run.reset()
		return true
	}
	if run.kind = kind; run.height == 0 {
		run.start = start
	}
	for _, cell := range run.line {
		run.add(cell)
	}
	run.endRow()
	return true
}

func (f *finder) endRun(end int) {
	run := &f.run
	if run.height == 0 {
		return
	}
	// A few short lines such as "3 → 2" are notes, not a grid.
	switch run.trim(f.puzzle); {
	case run.hasMarks() && (run.height == f.puzzle.Height && run.height > 1 || run.height > 1 && run.width == f.puzzle.Width),
		run.hasShapeOf(f.puzzle) && (run.hasMarks() || resembles(run.cells, run.width, f.puzzle)),
		run.height > 1 && run.hasMarks() && resembles(run.cells, run.width, f.puzzle):
		f.offer(&run.draft, run.start, end, run.kind == captioned)
	}
	run.reset()
}

// findSequences looks after the last grid for cells in any other punctuation, such as "3 → → / ↓ ← 2 / 1 → ↓". They make
// a grid if some separator stands between all rows and inside none. Else they are one row, if they follow the maze.
func (f *finder) findSequences(end int) {
	if f.end >= end || !hasArrow(f.text[f.end:end]) {
		return
	}
	width, size := f.puzzle.Width, len(f.puzzle.Cells)
	d, start, between, inside := &f.sequence, 0, uint32(0), uint32(0)
	const labelBit = 1 << 31 // a row's label counts as a separator
	labelled := false
	d.reset()
	for t := (tokenizer{f.text[:end], f.end}); ; {
		before := t.at
		word, gap, _ := t.next()
		if rest, ok := cutRowLabel(t.text[t.at-len(word):]); ok {
			t.at, labelled = len(t.text)-len(rest), true
			continue
		} else if labelled {
			gap, labelled = gap|labelBit, false
		}
		cell, stop := foreign, bytes.HasSuffix(word, []byte("."))
		if len(word) > 0 && string(word) != "." {
			cell = wordCell(bytes.TrimSuffix(word, []byte(".")))
		}
		if cell != foreign {
			switch {
			case d.rowWidth == 0:
				start, between, inside = t.at-len(word), ^uint32(0), 0
			case d.rowWidth%width == 0:
				between &= gap
			default:
				inside |= gap
			}
			d.add(cell)
			before = t.at
		}
		if (cell == foreign || stop) && d.rowWidth > 0 {
			switch d.endRow(); {
			case !d.hasMarks() || d.width <= width && f.puzzle.Height > 1 || !resembles(d.cells, width, f.puzzle):
			case d.width%width == 0 && d.width == len(d.cells) && between&^inside != 0:
				d.width, d.height = width, d.width/width
				f.take(d, start, before, false)
			case !f.found || !repeats(&f.last, d.cells) || d.width < size && hasAny(f.leadIn(start), announcements):
				f.take(d, start, before, false)
			}
			d.reset()
		}
		if len(word) == 0 {
			return
		}
	}
}
