package maze

import (
	"bytes"
	"errors"
	"fmt"
)

// A Record is one maze of a file, with what came with it. Its slices are valid until the Reader's next call.
type Record struct {
	Line        int // where it starts, from 1
	Maze        Grid
	Response    []byte // from the key response or gpt_response
	HasResponse bool
	ID          []byte // from the key id or trace_id
	Grade       []byte // from the key grade
}

// A recordParser reads SynLogic's records, and flat ones with the keys maze and response. It is written out, where
// encoding/json would do for JSON alone, since it also reads Python's dictionaries and is most of a verifier's time.
type recordParser struct {
	Record
	draft draft
}

func (p *recordParser) parse(text []byte) error {
	p.Record = Record{Line: p.Line, Response: p.Response[:0], ID: p.ID[:0], Grade: p.Grade[:0]}
	s := scanner{text: text}
	var err error
	if s.peek() == '{' {
		err = p.object(&s, false)
	} else {
		err = p.maze(&s)
	}
	if err != nil {
		return err
	}
	if b := s.peek(); b == ',' || b == ';' {
		s.at++
	}
	switch {
	case !s.atEnd():
		return s.expected("the end of the record")
	case p.Maze.Cells == nil:
		return errors.New(`the record has no maze: put it under the key "maze", or "maze" inside "metadata"`)
	}
	return nil
}

func (p *recordParser) object(s *scanner, nested bool) error {
	for s.at++; s.peek() != '}'; {
		if !isQuote(s.peek()) {
			return s.expected("a key in quotes")
		}
		key, err := s.skipString()
		if err != nil {
			return err
		}
		if s.peek() != ':' {
			return s.expected("a colon")
		}
		s.at++
		if err := p.field(s, key, nested); err != nil {
			return err
		}
		if b := s.peek(); b == ',' {
			s.at++
		} else if b != '}' {
			return s.expected("a comma or a closing brace")
		}
	}
	s.at++
	return nil
}

func (p *recordParser) field(s *scanner, key []byte, nested bool) (err error) {
	is := func(name string) bool { return len(key) == len(name) && bytes.EqualFold(key, []byte(name)) }
	switch {
	case is("maze") && (!nested || p.Maze.Cells == nil):
		return p.maze(s)
	case is("metadata") && !nested:
		return p.metadata(s)
	// A generated record has an empty gpt_response, which must not hide a response added beside it.
	case is("response") && !nested, is("gpt_response") && len(p.Response) == 0:
		earlier := len(p.Response)
		p.Response, err = appendText(p.Response, s)
		if earlier > 0 && len(p.Response) > earlier {
			p.Response = p.Response[earlier:]
		}
		p.HasResponse = true
	case is("id") && !nested, is("trace_id") && len(p.ID) == 0:
		p.ID, err = appendText(p.ID[:0], s)
	case is("grade"):
		p.Grade, err = appendText(p.Grade[:0], s)
	default:
		return s.skipValue()
	}
	return err
}

// metadata reads an object, or a string that holds one, as tables of data sets store it.
func (p *recordParser) metadata(s *scanner) error {
	if isQuote(s.peek()) {
		text, err := appendText(nil, s)
		if s = (&scanner{text: text}); err != nil || s.peek() != '{' {
			return err
		}
	}
	if s.peek() != '{' {
		return s.skipValue()
	}
	return p.object(s, true)
}

func (p *recordParser) maze(s *scanner) (err error) {
	switch b := s.peek(); {
	case isQuote(b):
		text, err := appendText(nil, s)
		if err != nil {
			return err
		}
		if bytes.ContainsRune(text, '{') {
			return errors.New("the maze is a string that holds a record, not a grid")
		}
		p.Maze, err = Parse(text)
		return err
	case !isOpener(b) || !s.grid(&p.draft):
		return fmt.Errorf("the maze is not a list of rows: %w", s.expected("a row, a cell or a closing bracket"))
	}
	p.Maze, err = p.draft.maze()
	return err
}

// appendText appends the content of a string, nothing for null, or any other value as it is written.
func appendText(out []byte, s *scanner) ([]byte, error) {
	if isQuote(s.peek()) {
		raw, err := s.skipString()
		return appendUnescaped(out, raw), err
	}
	start := s.at
	err := s.skipValue()
	if value := s.text[start:s.at]; string(value) != "null" && string(value) != "None" {
		out = append(out, value...)
	}
	return out, err
}
