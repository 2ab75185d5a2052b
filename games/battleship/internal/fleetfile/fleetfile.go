// Package fleetfile reads and extends files of Battleships fleets.
//
// Such a file, format 1, has a JSON object on each line, like {"fleet": ["a1-e1", ...]}, with the ships in the order of
// the rules.
package fleetfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
)

const (
	format    = 1
	maxBytes  = 32 << 20
	maxFleets = 100_000
	example   = `{"fleet": ["a1-e1", "a3-d3", ...]}`
)

// A File is fleets that are legal on some board, for some ships.
type File struct {
	Name   string
	Fleets [][]battleship.Placement
	lines  []int
}

// Read reads a file, which may hold no fleet.
func Read(name string) (*File, error) {
	text, err := textio.ReadFile(name, maxBytes)
	if err != nil {
		return nil, err
	}
	return parse(name, text)
}

// ReadSome reads a file that must hold one or more fleets.
func ReadSome(name string) (*File, error) {
	file, err := Read(name)
	if err == nil && len(file.Fleets) == 0 {
		return nil, fmt.Errorf("%s holds no fleet: write one on each line, like %s", name, example)
	}
	return file, err
}

// ReadFor is ReadSome for fleets that must be legal under the rules.
func ReadFor(name string, rules battleship.Rules) ([][]battleship.Placement, error) {
	file, err := ReadSome(name)
	if err != nil {
		return nil, err
	}
	return file.Fleets, file.Check(rules)
}

// Check returns why the first fleet that is illegal under the rules is so.
func (f *File) Check(rules battleship.Rules) error {
	for i, fleet := range f.Fleets {
		if err := rules.CheckFleet(fleet); err != nil {
			return fmt.Errorf("%s, line %d: %w", f.Name, f.lines[i], err)
		}
	}
	return nil
}

func parse(name string, text []byte) (*File, error) {
	file := &File{Name: name}
	for line, counted, end := 1, 0, 0; ; {
		start := len(text) - len(skipToFleet(text[end:]))
		if line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start; start == len(text) {
			return file, nil
		}
		if len(file.Fleets) == maxFleets {
			return nil, fmt.Errorf("%s holds more than the limit of %s fleets", name, textio.Grouped(maxFleets))
		}
		decoder := json.NewDecoder(bytes.NewReader(text[start:]))
		fleet, err := decodeFleet(decoder)
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", name, line, err)
		}
		file.Fleets, file.lines = append(file.Fleets, fleet), append(file.lines, line)
		end = start + int(decoder.InputOffset())
	}
}

// skipToFleet passes over comments, the fences of a code block, and the punctuation of a JSON array.
func skipToFleet(text []byte) []byte {
	for {
		text = bytes.TrimLeft(text, " \t\r\n[,]")
		if !bytes.HasPrefix(text, []byte("#")) && !bytes.HasPrefix(text, []byte("//")) && !bytes.HasPrefix(text, []byte("```")) {
			return text
		}
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
}

func decodeFleet(decoder *json.Decoder) ([]battleship.Placement, error) {
	members, err := decodeObject(decoder)
	if err != nil {
		return nil, err
	}
	if version, given := members["format"]; given && string(version) != fmt.Sprint(format) {
		return nil, fmt.Errorf("the fleet has format %s, and this version reads format %d", textio.Quote(string(version)), format)
	}
	known := []string{"fleet", "format"}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains(known, key) && !textio.IsLabel(key) {
			return nil, textio.UnknownKey("a fleet", key, known)
		}
	}
	var ships []string
	if json.Unmarshal(members["fleet"], &ships) != nil || len(ships) == 0 {
		return nil, fmt.Errorf("fleet must list each ship's two ends, like %s", example)
	}
	fleet := make([]battleship.Placement, len(ships))
	for i, ship := range ships {
		if fleet[i], err = battleship.ParsePlacement(ship); err != nil {
			return nil, err
		}
	}
	return fleet, nil
}

// decodeObject returns an object's members by their keys in lower case.
func decodeObject(decoder *json.Decoder) (map[string]json.RawMessage, error) {
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil, fmt.Errorf("expected one JSON object on each line, like %s", example)
	}
	members := map[string]json.RawMessage{}
	for {
		token, err := decoder.Token()
		if token == json.Delim('}') {
			return members, nil
		}
		var value json.RawMessage
		if err == nil {
			err = decoder.Decode(&value)
		}
		if err != nil {
			return nil, fmt.Errorf("not valid JSON: %w", err)
		}
		key := strings.ToLower(fmt.Sprint(token))
		if members[key] != nil {
			return nil, fmt.Errorf("the key %s is given twice: put each fleet on a line of its own", textio.Quote(key))
		}
		members[key] = value
	}
}

// Add puts a fleet at the end of a file, which need not exist. The file is replaced whole, so that a failure leaves it as
// it was, and so that one in UTF-16 does not end in another encoding.
func Add(name string, fleet []battleship.Placement) error {
	text, err := textio.ReadFile(name, maxBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	text = append(text, Line(fleet)+"\n"...)
	if _, err := parse(name, text); err != nil {
		return err
	}
	return textio.WriteBytes(name, text)
}

// Line writes one fleet as a file holds it.
func Line(fleet []battleship.Placement) string {
	ships := make([]string, len(fleet))
	for i, p := range fleet {
		ships[i] = p.String()
	}
	return `{"fleet": ["` + strings.Join(ships, `", "`) + `"]}`
}
