package warrior

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/playout/playout/internal/textio"
)

const towerFormat = 1

// The limits of a tower file.
const (
	MaxLevels = 100_000
	maxLine   = 4096 // bytes
	maxText   = 4000 // bytes in a name, story, tip or clue, so that each fits one line
)

var (
	towerKeys = []string{"format", "tower", "rules", "rescue points"}
	levelKeys = []string{"level", "story", "tip", "clue", "grants", "time bonus", "ace score", "stairs", "warrior", "unit"}
	allKeys   = slices.Concat(towerKeys, levelKeys)
	// Lines with these keys add up; any other may be given once.
	repeatableKeys = []string{"level", "story", "tip", "clue", "grants", "unit"}
)

// A LineError is a fault in a tower file.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *LineError) Unwrap() error { return e.Err }

// ReadTower reads a tower file, such as:
//
//	format: 1
//	tower: cellar
//
//	level: 1
//	story: Something drips ahead.
//	grants: walk! feel attack! rescue!
//	time bonus: 20
//	|@..s.C>|
//	unit: 5,0 west bomb 12
//
// A fault in the text is a *LineError. A file may hold MaxLevels levels, in lines of up to 4,096 bytes.
func ReadTower(r io.Reader) (*Tower, error) {
	reader := towerReader{tower: &Tower{Name: "custom"}, given: map[string]bool{}}
	lines := bufio.NewScanner(textio.Decode(r))
	lines.Buffer(nil, maxLine+len("\r\n"))
	lines.Split(scanAnyLine)
	for lines.Scan() {
		reader.line++
		if err := reader.read(lines.Text()); err != nil {
			return nil, reader.locate(err)
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, &LineError{reader.line + 1, errLongLine}
	} else if err != nil {
		return nil, err
	}
	if reader.draft == nil {
		return nil, &LineError{max(reader.line, 1), errors.New(`the file has no level: start one with "level: 1"`)}
	}
	if err := reader.finishLevel(); err != nil {
		return nil, err
	}
	return reader.tower, nil
}

var errLongLine = fmt.Errorf("the line is longer than the limit of %d bytes", maxLine)

// scanAnyLine is bufio.ScanLines, for which a lone CR also ends a line.
func scanAnyLine(data []byte, atEOF bool) (int, []byte, error) {
	if at := bytes.IndexAny(data, "\r\n"); at >= 0 && at+1 < len(data) && data[at] == '\r' && data[at+1] != '\n' {
		return at + 1, data[:at], nil
	}
	return bufio.ScanLines(data, atEOF)
}

type towerReader struct {
	tower *Tower
	line  int
	given map[string]bool // the keys met in this level, or above the first
	base  Level           // what the next level inherits
	draft *draft
}

func (r *towerReader) locate(err error) error {
	if _, located := errors.AsType[*LineError](err); located {
		return err
	}
	return &LineError{r.line, err}
}

func (r *towerReader) read(line string) error {
	if len(line) > maxLine {
		return errLongLine
	}
	if !utf8.ValidString(line) {
		return errors.New("the text is not UTF-8: save the file as UTF-8")
	}
	line = strings.TrimFunc(line, func(c rune) bool { return unicode.IsSpace(c) || c == '\ufeff' || c == '\x1a' })
	if strings.Trim(line, "-") == "" || line[0] == '#' {
		return nil
	}
	if line[0] == '|' {
		if r.draft == nil {
			return errors.New(`a map comes before any level: put "level: 1" above it`)
		}
		return r.draft.addRow(line)
	}
	name, value, found := strings.Cut(line, ":")
	if !found {
		return fmt.Errorf(`%s is neither "key: value" nor a row of the map between two |`, textio.Quote(line))
	}
	index, err := textio.Choose("key", strings.Join(strings.Fields(strings.ReplaceAll(name, "_", " ")), " "), allKeys)
	if err != nil {
		return err
	}
	key, value := allKeys[index], strings.Join(strings.Fields(value), " ")
	if r.given[key] && !slices.Contains(repeatableKeys, key) {
		return fmt.Errorf("%q is given twice", key)
	}
	r.given[key] = true
	switch ofTower := index < len(towerKeys); {
	case key == "level":
		return r.startLevel(value)
	case ofTower && r.draft != nil:
		return fmt.Errorf("%q is about the whole tower: put it above the first level", key)
	case ofTower:
		return r.setTower(key, value)
	case r.draft == nil:
		return fmt.Errorf(`%q comes before any level: put "level: 1" above it`, key)
	}
	return r.draft.set(key, value, r.line)
}

func (r *towerReader) setTower(key, value string) (err error) {
	switch key {
	case "format":
		if value != strconv.Itoa(towerFormat) {
			return fmt.Errorf("the format is %s, and this version of Playout reads format %d", textio.Quote(value), towerFormat)
		}
	case "tower":
		if value == "" {
			return errors.New("the tower's name is empty")
		}
		r.tower.Name = ""
		err = extend(&r.tower.Name, "name", value)
	case "rules":
		var rules int
		rules, err = textio.Choose("rules", value, []string{"released", "dark"})
		r.base.Dark = rules == 1
	case "rescue points":
		r.base.RescuePoints, err = parseNumber(key, value, 1, MaxPoints)
	}
	return err
}

func (r *towerReader) startLevel(value string) error {
	if r.draft != nil {
		if err := r.finishLevel(); err != nil {
			return err
		}
	}
	next := len(r.tower.Levels) + 1
	if next > MaxLevels {
		return fmt.Errorf("the file has more than the limit of %s levels", textio.Grouped(MaxLevels))
	}
	if number, err := strconv.Atoi(value); err != nil || number != next {
		return fmt.Errorf("the level is numbered %s, and level %d comes next", textio.Quote(value), next)
	}
	r.draft = &draft{Level: r.base, line: r.line}
	r.draft.Facing = East
	clear(r.given)
	return nil
}

func (r *towerReader) finishLevel() error {
	if err := r.draft.finish(); err != nil {
		return err
	}
	r.tower.Levels = append(r.tower.Levels, r.draft.Level)
	r.base.Abilities = r.draft.Abilities
	return nil
}

func parseNumber(what, text string, least, most int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%s must be a whole number from %d to %d, not %s", what, least, most, textio.Quote(text))
	}
	return n, nil
}
