package ansible

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

// A Record is one position of a file, or why it could not be read.
type Record struct {
	Line     int
	Position *shipodds.Position
	Err      error
}

// A PositionReader reads every kind of file that holds positions: JSON lines, one JSON position or a list of them,
// shots that are typed or in a table, and the role's variables.
type PositionReader struct {
	Rules battleship.Rules // for what a file leaves out
	Extra []string         // extra variables, for the role's files
	Visit func(Record) error
}

var (
	typedShot  = regexp.MustCompile(`(?i)^[a-z]\d+[\s:=]+(miss|hit|sunk|wasted)`)
	roleKey    = regexp.MustCompile(`(?i)\b(ships|shots|hosts|vars|vars_files|roles|tasks|import_playbook)["']?\s*:`)
	comment    = regexp.MustCompile(`(?m)^[ \t]*#[^\r\n]*`)
	jsonLine   = regexp.MustCompile(`(?m)^\{\s*".*\}\s*$`)
	shipsKey   = regexp.MustCompile(`"(ships|hosts)"\s*:`)
	errTooLong = fmt.Errorf("the line is longer than the limit of %s bytes", textio.Grouped(maxBytes))
)

// Read visits the positions in a file. Its own errors are for a file that cannot be read at all.
func (p *PositionReader) Read(name string, file io.Reader) error {
	in := bufio.NewReaderSize(file, maxBytes+1)
	line, first, err := 0, []byte(nil), error(nil)
	for ; len(bytes.TrimSpace(first)) == 0 && err == nil; line++ {
		first, err = in.ReadSlice('\n')
	}
	head := bytes.TrimSpace(first)
	if len(head) == 0 {
		return errors.Join(fmt.Errorf("%s holds no position", name), ignoreEOF(err))
	}
	all := io.MultiReader(strings.NewReader(strings.Repeat("\n", line-1)), bytes.NewReader(bytes.Clone(first)), in)
	spansLines := head[0] == '[' || string(head) == "{"
	if strings.EqualFold(filepath.Ext(name), ".jsonl") && !spansLines || head[0] == '{' && json.Valid(head) && !shipsKey.Match(head) {
		return p.lines(name, all)
	}
	text, err := io.ReadAll(io.LimitReader(all, maxBytes+1))
	switch {
	case err != nil:
		return fmt.Errorf("cannot read %s: %w", name, err)
	case head[0] != '[' && jsonLine.Match(text) && !shipsKey.Match(text) && !json.Valid(text):
		return p.lines(name, io.MultiReader(bytes.NewReader(text), all))
	case len(text) > maxBytes:
		return fmt.Errorf("%s is larger than the limit of %s bytes: only JSON lines may be larger", name, textio.Grouped(maxBytes))
	}
	return p.whole(name, text)
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (p *PositionReader) refuseExtra(name string) error {
	if len(p.Extra) > 0 {
		return fmt.Errorf("-e goes with the Ansible role's YAML, and %s is not that", name)
	}
	return nil
}

func (p *PositionReader) whole(name string, text []byte) error {
	head := bytes.TrimSpace(text)
	isJSON := bytes.ContainsAny(head[:min(1, len(head))], "{[") && !shipsKey.Match(text)
	typed := comment.ReplaceAll(text, nil)
	trimmed := bytes.TrimSpace(typed)
	if !isJSON && !typedShot.Match(trimmed) && (roleKey.Match(typed) || len(p.Extra) > 0 || len(trimmed) == 0) {
		var vars Vars
		err := vars.Read(name, text)
		for _, extra := range p.Extra {
			err = errors.Join(err, vars.Extra(extra))
		}
		if err != nil {
			return err
		}
		state, err := vars.State(p.Rules)
		if err != nil {
			return err
		}
		return p.Visit(Record{Line: 1, Position: &shipodds.Position{Rules: state.Rules, Shots: state.Answers()}})
	}
	if err := p.refuseExtra(name); err != nil {
		return err
	}
	if isJSON {
		return p.values(text)
	}
	shots, err := typedShots(&p.Rules, string(typed))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return p.Visit(Record{Line: 1, Position: &shipodds.Position{Rules: p.Rules, Shots: shots}})
}

// values reads positions, and lists of them, that may span lines. It cannot go on after a syntax error.
func (p *PositionReader) values(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	for line, counted, inList := 1, 0, false; ; {
		rest := bytes.TrimLeft(text[decoder.InputOffset():], ", \t\r\n")
		start := len(text) - len(rest)
		line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
		var raw json.RawMessage
		var err error
		switch {
		case len(rest) == 0 && !inList:
			return nil
		case len(rest) == 0:
			err = errors.New("the list is not closed")
		case rest[0] == '[' && !inList, rest[0] == ']' && inList:
			_, err = decoder.Token()
			inList = !inList
		default:
			err = decoder.Decode(&raw)
		}
		if err != nil {
			return p.Visit(Record{Line: line, Err: fmt.Errorf("not valid JSON: %w", err)})
		}
		if raw != nil {
			if err := p.record(line, raw); err != nil {
				return err
			}
		}
	}
}

func (p *PositionReader) record(line int, data []byte) error {
	position, err := shipodds.ParsePosition(data, p.Rules)
	return p.Visit(Record{line, position, err})
}

// returnParted visits lines that end in a carriage return alone, and returns the number of the last.
func (p *PositionReader) returnParted(line int, text []byte) (last int, err error) {
	if bytes.Contains(text, []byte("\r")) && json.Valid(text) { // one position, spread over such lines
		return line + bytes.Count(text, []byte("\r")), p.record(line, text)
	}
	for part := range bytes.SplitSeq(text, []byte("\r")) {
		if len(bytes.TrimSpace(part)) > 0 && err == nil {
			err = p.record(line, part)
		}
		line++
	}
	return line - 1, err
}

func (p *PositionReader) lines(name string, file io.Reader) error {
	if err := p.refuseExtra(name); err != nil {
		return err
	}
	in := bufio.NewReaderSize(file, maxBytes+1)
	for line := 1; ; line++ {
		text, err := in.ReadSlice('\n')
		var visitErr error
		if errors.Is(err, bufio.ErrBufferFull) {
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = in.ReadSlice('\n')
			}
			visitErr = p.Visit(Record{Line: line, Err: errTooLong})
		} else if text = bytes.TrimSpace(text); len(text) > 0 {
			line, visitErr = p.returnParted(line, text)
		}
		if visitErr != nil {
			return visitErr
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("cannot read %s: %w", name, err)
		}
	}
}
