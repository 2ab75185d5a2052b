package maze

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
)

// A Record is one maze of a file, with what came with it. Its slices are valid until the Reader's next call.
type Record struct {
	Line        int // where it starts, from 1
	Maze        Grid
	Response    []byte // from the key response, completion, gpt_response or messages; of chat messages, the last reply
	HasResponse bool
	ResponseErr error  // why HasResponse is false, if the record has a response that cannot be read
	ID          []byte // from the key id or trace_id
	Grade       []byte // from the key grade
	Strict      bool   // from the key strict: the record asks for a strict Verifier
}

// maxContainers is how deep a maze may lie in a record, as in extra_info, game_data_str, metadata.
const maxContainers = 4

// A recordParser reads SynLogic's records, verl's rows, and flat records with the keys maze and response. It is written
// out, where encoding/json would do for JSON alone, since it also reads Python's dictionaries and is most of a
// verifier's time.
type recordParser struct {
	Record
	draft, spare draft
	responses    responses
	hidden       error // a fault in a part of the record that matters only if there is no maze elsewhere
}

func (p *recordParser) parse(text []byte) error {
	p.Record, p.hidden = Record{Line: p.Line, Response: p.Response[:0], ID: p.ID[:0], Grade: p.Grade[:0]}, nil
	p.responses = responses{scratch: p.responses.scratch}
	s := scanner{text: text}
	var err error
	if s.peek() == '{' {
		err = p.object(&s, 0)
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
		return cmp.Or(p.hidden, errors.New(`the record has no maze: put it under the key "maze", or "maze" inside "metadata"`))
	}
	p.responses.settle(&p.Record)
	return nil
}

// members calls visit with each key of the object at the scanner, which must pass over the value.
func (s *scanner) members(visit func(key []byte) error) error {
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
		if err := visit(key); err != nil {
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

// value passes over a value and returns it as it is written.
func (s *scanner) value() ([]byte, error) {
	s.peek()
	start := s.at
	err := s.skipValue()
	return s.text[start:s.at], err
}

// lowerKey returns a key in lower case, or nothing if it is longer than any that is read.
func lowerKey(buffer *[16]byte, key []byte) []byte {
	if len(key) > len(buffer) {
		return nil
	}
	for i, b := range key {
		if buffer[i] = b; b-'A' < 26 {
			buffer[i] |= 0x20
		}
	}
	return buffer[:len(key)]
}

func (p *recordParser) object(s *scanner, depth int) error {
	var (
		hasMaze bool
		stated  statedSize
		buffer  [16]byte
	)
	err := s.members(func(key []byte) (err error) {
		switch name := lowerKey(&buffer, key); string(name) {
		case "maze":
			hasMaze = true
			return p.maze(s)
		case "metadata":
			return p.container(s, depth)
		case "extra_info", "info", "game_data_str", "reward_model", "ground_truth":
			value, err := s.value()
			if err == nil {
				err = p.container(&scanner{text: value}, depth)
				if err != nil && !errors.Is(err, errTwoMazes) {
					p.hidden, err = fmt.Errorf("in %q: %w", key, err), nil
				}
			}
			return err
		case "width", "columns", "cols":
			return stated.read(s, &stated.width)
		case "height", "rows":
			return stated.read(s, &stated.height)
		case "size":
			return stated.read(s, &stated.side)
		case "id", "trace_id":
			if len(name) == len("id") && depth == 0 || len(name) > len("id") && len(p.ID) == 0 {
				p.ID, err = appendText(p.ID[:0], s)
				return err
			}
		case "grade":
			p.Grade, err = appendText(p.Grade[:0], s)
			return err
		case "strict":
			value, err := s.value()
			p.Strict = p.Strict || depth == 0 && bytes.EqualFold(bytes.Trim(value, `"'`), []byte("true"))
			return err
		default:
			return p.responses.read(s, name, depth > 0)
		}
		return s.skipValue()
	})
	if err == nil && hasMaze {
		return stated.check(p.Maze)
	}
	return err
}

// container reads an object, or a string that holds one, as tables of data sets store it.
func (p *recordParser) container(s *scanner, depth int) error {
	if depth == maxContainers {
		return s.skipValue()
	}
	if isQuote(s.peek()) {
		text, err := appendText(nil, s)
		if s = (&scanner{text: text}); err != nil || s.peek() != '{' {
			return err
		}
	}
	if s.peek() != '{' {
		return s.skipValue()
	}
	return p.object(s, depth+1)
}

var errTwoMazes = errors.New("the record holds two different mazes: keep one")

func (p *recordParser) maze(s *scanner) (err error) {
	if value := s.text[s.at:]; isNull(bytes.TrimLeft(value[:min(len(value), 8)], " ")) {
		return s.skipValue() // a column that this row of a table lacks
	}
	d := &p.draft
	if p.Maze.Cells != nil {
		d = &p.spare
	}
	var g Grid
	switch b := s.peek(); {
	case isQuote(b):
		var text []byte
		if text, err = appendText(nil, s); err == nil && bytes.ContainsRune(text, '{') {
			return errors.New("the maze is a string that holds a record, not a grid")
		} else if err == nil {
			g, err = Parse(text)
		}
	case !isOpener(b) || !s.grid(d):
		return fmt.Errorf("the maze is not a list of rows: %w", s.expected("a row, a cell or a closing bracket"))
	default:
		if g, err = d.maze(); err == nil && d.loose {
			err = readZerosAsEmpty(g)
		}
	}
	switch {
	case err != nil:
	case p.Maze.Cells == nil:
		p.Maze = g
	case !p.Maze.Equal(g):
		return errTwoMazes
	}
	return err
}

func isNull(text []byte) bool {
	return bytes.HasPrefix(text, []byte("null")) || bytes.HasPrefix(text, []byte("None"))
}

// A statedSize is what the keys beside a maze say of its size; 0 where they say nothing.
type statedSize struct{ width, height, side int }

func (*statedSize) read(s *scanner, into *int) error {
	value, err := s.value()
	if len(value) > 0 && isDigit(value[0]) {
		*into, _ = strconv.Atoi(string(bytes.TrimSuffix(value, []byte(".0"))))
	}
	return err
}

func (z *statedSize) check(g Grid) error {
	what, stated := "width", z.width
	switch {
	case g.Cells == nil:
		return nil
	case z.width != 0 && z.width != g.Width:
	case z.height != 0 && z.height != g.Height:
		what, stated = "height", z.height
	case z.side != 0 && z.side != g.Width && z.side != g.Height && z.side != len(g.Cells):
		what, stated = "size", z.side
	default:
		return nil
	}
	return fmt.Errorf("the record states a %s of %d, but its maze is %d wide and %d high: correct the one that is wrong",
		what, stated, g.Width, g.Height)
}

// appendText appends the content of a string, nothing for null, or any other value as it is written.
func appendText(out []byte, s *scanner) ([]byte, error) {
	if isQuote(s.peek()) {
		raw, err := s.skipString()
		return appendUnescaped(out, raw), err
	}
	start := s.at
	err := s.skipValue()
	if value := s.text[start:s.at]; !isNull(value) {
		out = append(out, value...)
	}
	return out, err
}
