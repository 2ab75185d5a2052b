package maze

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/playout/playout/internal/textio"
)

const (
	maxNesting   = 64 // brackets inside one another, in a record
	maxCellBytes = 40 // the text of one cell, escapes included
)

// A scanner reads JSON and Python literals. It evaluates nothing, and never moves back further than one row.
type scanner struct {
	text    []byte
	at      int
	scratch []byte
}

// peek skips white space and comments, and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	if s.at < len(s.text) {
		if b := s.text[s.at]; b == '"' || b > '/' && b < utf8.RuneSelf || b == ',' {
			return b
		}
	}
	return s.skipSpace()
}

func (s *scanner) skipSpace() byte {
	for ; s.at < len(s.text); s.at++ {
		switch b := s.text[s.at]; {
		case b == ' ' || b == '\n' || b == '\t' || b == '\r':
		case b == '#' || b == '/' && bytes.HasPrefix(s.text[s.at:], []byte("//")):
			s.at = lineEnd(s.text, s.at) - 1
		case b == 0xc2 && bytes.HasPrefix(s.text[s.at:], []byte("\u00a0")):
			s.at++
		default:
			return b
		}
	}
	return 0
}

func (s *scanner) atEnd() bool { return s.peek() == 0 && s.at == len(s.text) }

// lineEnd returns the index of the first line break at or after from, or the length of the text.
func lineEnd(text []byte, from int) int {
	for from < len(text) && text[from] != '\n' && text[from] != '\r' {
		from++
	}
	return from
}

func isQuote(b byte) bool  { return b == '"' || b == '\'' }
func isOpener(b byte) bool { return b == '[' || b == '(' }
func isCloser(b byte) bool { return b == ']' || b == ')' }

// expected describes the place where the scanner stopped.
func (s *scanner) expected(what string) error {
	if s.atEnd() {
		return fmt.Errorf("the text is cut off where %s should follow", what)
	}
	return fmt.Errorf("expected %s at %s", what, textio.Quote(string(s.text[s.at:min(len(s.text), s.at+24)])))
}

// grid reads a list of rows into d, from its opening bracket. If it fails, the scanner is left where another grid
// could start.
func (s *scanner) grid(d *draft) bool {
	d.reset()
	s.at++
	for {
		switch b := s.peek(); {
		case isCloser(b):
			s.at++
			return true
		case b == ',' && d.height > 0:
			s.at++
		case !isOpener(b) || !s.row(d):
			return false
		}
	}
}

func (s *scanner) row(d *draft) bool {
	start := s.at
	s.at++
	for {
		s.commonCells(d)
		switch b := s.peek(); {
		case isCloser(b):
			s.at++
			d.endRow()
			return true
		case b == ',' && d.rowWidth > 0:
			s.at++
		case isOpener(b):
			if d.rowWidth == 0 {
				s.at = start
			}
			return false
		case !s.cell(d):
			return false
		}
	}
}

// commonCells is the fast path for a run of cells such as "X", "7", "→", each with the comma after it.
func (s *scanner) commonCells(d *draft) {
	text, at := s.text, s.at
	for at+7 <= len(text) && text[at] == '"' {
		next := text[at : at+7]
		switch {
		case next[1] == 0xe2 && next[2] == 0x86 && next[3]&0xf0 == 0x90 && next[4] == '"' && arrowsByByte[next[3]&0x0f] != foreign:
			d.add(arrowsByByte[next[3]&0x0f])
			at += 5
		case next[2] == '"' && next[1] == 'X':
			d.add(Empty)
			at += 3
		case next[2] == '"' && isDigit(next[1]):
			d.add(Number(int(next[1] - '0')))
			at += 3
		default:
			s.at = at
			return
		}
		if text[at] == ',' {
			if at++; text[at] == ' ' {
				at++
			}
		}
	}
	s.at = at
}

func (s *scanner) cell(d *draft) bool {
	if s.at == len(s.text) {
		return false
	}
	if isQuote(s.text[s.at]) {
		near := scanner{text: s.text[:min(len(s.text), s.at+maxCellBytes)], at: s.at}
		raw, err := near.skipString()
		if err == nil {
			s.at, s.scratch = near.at, appendUnescaped(s.scratch[:0], raw)
			d.addText(s.scratch)
		} else if len(near.text) == len(s.text) {
			s.at = len(s.text) // cut off
		}
		return err == nil
	}
	word := s.word()
	if len(word) == 0 {
		return false
	}
	d.loose = true
	d.addText(word)
	return true
}

var endsWord = byteSet(" \t\r\n,:[](){}\"'#`")

func byteSet(members string) (set [256]bool) {
	for _, b := range []byte(members) {
		set[b] = true
	}
	return set
}

// word reads text that has no quotes, such as 12, → or null.
func (s *scanner) word() []byte {
	start := s.at
	for s.at < len(s.text) && !endsWord[s.text[s.at]] {
		s.at++
	}
	return s.text[start:s.at]
}

var (
	errTooDeep  = fmt.Errorf("brackets are nested deeper than the limit of %d", maxNesting)
	isStructure = byteSet("[](){}\"'")
)

// skipValue passes over one value, checking only that its strings and brackets close.
func (s *scanner) skipValue() error {
	if b := s.peek(); !isQuote(b) && !isOpener(b) && b != '{' {
		if len(s.word()) == 0 {
			return s.expected("a value")
		}
		return nil
	}
	for depth := 0; s.at < len(s.text); {
		switch b := s.text[s.at]; {
		case !isStructure[b]:
			s.at++
			continue
		case isQuote(b):
			if _, err := s.skipString(); err != nil {
				return err
			}
		case isOpener(b) || b == '{':
			s.at++
			if depth++; depth > maxNesting {
				return errTooDeep
			}
		default:
			s.at++
			depth--
		}
		if depth == 0 {
			return nil
		}
	}
	return s.expected("a closing bracket")
}
